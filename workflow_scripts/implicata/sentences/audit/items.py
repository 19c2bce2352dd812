"""A design as its author sees it: items, the conditions to compare, and where they differ."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache, cached_property
from itertools import chain, combinations
from operator import add
from typing import NamedTuple

import numpy as np

from implicata.languages import gaps
from implicata.sentences.stored import Stored
from implicata.sentences.texts import WHOLE, Text
from implicata.stats.resampling import Floats

DIFFERING = "differing words"


class Pair(NamedTuple):
    """Two conditions that differ in one factor."""

    first: int
    second: int
    name: str
    within: bool

    def of(self, grid: Floats) -> Floats:
        """Each item's two values. Within items, one counts only with the other."""
        values = grid[:, [self.first, self.second]]
        return np.where(np.isnan(values).any(axis=1, keepdims=True) & self.within, np.nan, values)


class Items:
    def __init__(self, stored: Stored) -> None:
        self.stored, self.design, self.texts = stored, stored.design, stored.stimuli
        design, names = stored.design, stored.design.names or [""]
        self.names, self.language = names, stored.texts[0].language
        self.rows: list[dict[int, int]] = [{} for _ in range(max(design.items) + 1)]
        """For each item, its first row in each of its conditions."""
        for row, item in enumerate(design.items):
            self.rows[item].setdefault(design.conditions[row] if design.names else 0, row)
        self.labels = [design.labels[min(rows.values())] for rows in self.rows]
        self.sets: dict[tuple[int, ...], list[int]] = {
            tuple(own): [item for item, rows in enumerate(self.rows) if min(rows) in own]
            for own in design.sets or [[0]]
        }
        """The items that have these conditions, or should."""
        within = any(len(conditions) > 1 for conditions in self.sets)
        alone = {first for first, *others in self.sets if not others}
        self.fillers = alone if within and len(design.factors) < 2 else design.aside
        """Conditions that are compared with no other."""
        self.tested = {own: items for own, items in self.sets.items() if own[0] not in self.fillers}
        self.whole = [
            [item for item in items if len(self.rows[item]) == len(own)]
            for own, items in self.tested.items()
        ]
        """Of each tested set, the items that have all its conditions."""

    @cached_property
    def pairs(self) -> list[Pair]:
        found, levels = [], self.design.levels
        for a, b in combinations(sorted(set(range(len(levels))) - self.fillers), 2):
            if sum(x != y for x, y in zip(levels[a], levels[b], strict=True)) == 1:
                within = any(a in own and b in own for own in self.sets)
                found.append(Pair(a, b, f"{self.names[a]} - {self.names[b]}", within))
        # Without factors, sets of items that have conditions of their own are separate experiments.
        return [p for p in found if p.within or len(self.design.factors) > 1] or found

    def having(self, pair: Pair) -> list[tuple[int, int, int]]:
        """Each item that has both conditions, with its two rows."""
        return [
            (item, rows[pair.first], rows[pair.second])
            for item, rows in enumerate(self.rows)
            if pair.first in rows and pair.second in rows
        ]

    @cached_property
    def differing(self) -> dict[Pair, dict[int, list[int]]]:
        """By row, the positions of the words that the item's other sentence lacks."""
        return {
            pair: {
                row: positions
                for _, a, b in self.having(pair)
                for row, positions in zip(
                    (a, b), _unshared(self.texts[a], self.texts[b]), strict=True
                )
            }
            for pair in self.pairs
            if pair.within
        }

    @cached_property
    def varied(self) -> dict[int, set[int]]:
        """The positions at which each row differs from any that it is compared with."""
        found = defaultdict(set)
        for row, positions in chain(*(own.items() for own in self.differing.values())):
            found[row].update(positions)
        return found

    @cached_property
    def critical(self) -> dict[tuple[int, str], dict[int, tuple[Text, list[int]]]]:
        """By condition, place and item: each region's words, and the differing ones outside."""
        found: dict[tuple[int, str], dict[int, tuple[Text, list[int]]]] = defaultdict(dict)
        for item in chain(*self.tested.values()):
            for condition, row in self.rows[item].items():
                text = self.texts[row]
                for region, positions in text.marked().items():
                    found[condition, place(region)][item] = text, positions
                if others := sorted(at for at in self.varied[row] if not text.regions[at]):
                    found[condition, place(DIFFERING)][item] = text, others
        return found


def _unshared(first: Text, second: Text) -> tuple[list[int], list[int]]:
    matcher = SequenceMatcher(None, first.words, second.words)
    changes = [spans for tag, *spans in matcher.get_opcodes() if tag != "equal"]
    return (
        [at for start, end, _, _ in changes for at in range(start, end)],
        [at for _, _, start, end in changes for at in range(start, end)],
    )


def place(region: str) -> str:
    return f"the {region}" if region in (WHOLE, DIFFERING) else f"region {region}"


@cache
def bare(word: str) -> str:
    """Without the punctuation round it."""
    return word.strip("".join(c for c in word if unicodedata.category(c).startswith("P")))


def marked_up(text: Text, words: Sequence[str] = (), start: str = "[", end: str = "]") -> str:
    """The text with its regions marked, and perhaps with its words in another form."""
    shown = list(words or text.words)
    for positions in text.marked().values():
        shown[positions[0]] = start + shown[positions[0]]
        shown[positions[-1]] += end
    return "".join(map(add, gaps(text.words, text.language), shown))
