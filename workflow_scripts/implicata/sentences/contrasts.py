"""Weighted sums of conditions' means, tested over items.

One calculation gives the paired t-test, Welch's test, and the main effects and interactions of
designs within items, between items and mixed.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from implicata.sentences.design import Design
from implicata.stats.metrics import Estimate
from implicata.stats.resampling import Floats, sum_of_means


@dataclass(frozen=True)
class Contrast:
    first: str
    second: str
    weights: Floats
    """One for each condition."""
    effect: str = ""
    """Empty for two conditions."""


class Cells:
    """The grid of items by conditions."""

    def __init__(self, design: Design) -> None:
        self._rows = np.unique(design.stimuli)
        self._at = np.take(design.items, self._rows), np.take(design.conditions, self._rows)
        self.counts = np.zeros((max(design.items) + 1, len(design.names)))
        np.add.at(self.counts, self._at, 1)
        self._sets = design.sets

    def means(self, values: Floats) -> Floats:
        """From a value for each row. NaN where any of a cell's stimuli lacks one."""
        sums = np.zeros_like(self.counts)
        np.add.at(sums, self._at, values[self._rows])
        return sums / np.where(self.counts, self.counts, np.nan)

    def test(
        self, means: Floats, weights: Floats, confidence: float, noise: float = 0
    ) -> tuple[Estimate, int]:
        """The estimate and its number of items. Values within `noise` of each other are equal."""
        samples = []
        for conditions in self._sets:
            if used := [at for at in conditions if weights[at]]:
                values = means[:, used] @ weights[used]
                samples.append(values[~np.isnan(values)])
        return sum_of_means(samples, confidence, noise), sum(map(len, samples))


def between_conditions(design: Design) -> Iterator[Contrast]:
    own = np.eye(len(design.names))
    for a, b in combinations(sorted(set(range(len(own))) - design.aside), 2):
        yield Contrast(design.names[a], design.names[b], own[a] - own[b])


def factorial_effects(design: Design) -> Iterator[Contrast]:
    """Main effects and interactions, for each two levels of each factor involved."""
    if len(design.factors) < 2:
        return
    columns = dict(zip(design.factors, np.array(design.levels).T, strict=True))
    levels = {f: dict.fromkeys(filter(None, own.tolist())) for f, own in columns.items()}
    pairs = {factor: list(combinations(own, 2)) for factor, own in levels.items()}
    uses = Counter(level for own in columns.values() for level in set(own))
    for order in range(1, len(columns) + 1):
        for factors in combinations(columns, order):
            for chosen in product(*(pairs[factor] for factor in factors)):
                signs, sides = np.ones(len(design.names)), ["", ""]
                for factor, (a, b) in zip(factors, chosen, strict=True):
                    signs *= (columns[factor] == a).astype(float) - (columns[factor] == b)
                    inner = " - ".join(f"({own})" if " - " in own else own for own in sides)
                    names = (f"{factor} {own}" if uses[own] > 1 else own for own in (a, b))
                    sides = [f"{inner} in {name}" if any(sides) else name for name in names]
                effect = f"{'interaction' if order > 1 else 'main effect'} of "
                weights = signs * 2**order / np.abs(signs).sum()
                yield Contrast(sides[0], sides[1], weights, effect + " and ".join(factors))
