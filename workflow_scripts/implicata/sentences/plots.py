"""The word-by-word figure."""

from collections import Counter
from collections.abc import Iterable, Sequence
from textwrap import wrap
from typing import Any

import numpy as np

from implicata.report.figures import GREY, PALETTE, subplots
from implicata.sentences.contrasts import Cells
from implicata.sentences.results import Results, Scored
from implicata.sentences.texts import Text
from implicata.stats.resampling import Floats

Slot = tuple[str, int]
"""A region, and how many words before or after it. With no region, a position from 1."""

_AROUND = 4
_MOST_SLOTS = 24
_MARKERS = "osD^v"


def slots(text: Text) -> dict[Slot, list[int]]:
    """Sentences of unequal length are lined up at their regions."""
    marked = text.marked()
    if not marked:
        return {("", at + 1): [at] for at in range(min(len(text.words), _MOST_SLOTS))}
    region = next(iter(marked))
    end = marked[region][0]
    found = {}
    for at in range(max(end - _AROUND, 0), len(text.words)):
        if own := text.regions[at]:
            region, end = own, at
            found[region, 0] = marked[region]
        elif at - end <= _AROUND:
            found[region, at - end] = [at]
    return found


def _label(slot: Slot, words: str) -> str:
    region, offset = slot
    name = f"{region}{offset:+}".replace("-", "−") if region and offset else region or offset
    lines = wrap(words, 9, break_long_words=False, max_lines=3, placeholder="…")
    return "\n".join([str(name), *(own if len(own) < 13 else f"{own[:11]}…" for own in lines)])


def lined_up(every: Iterable[Slot]) -> list[Slot]:
    counts = Counter(every)
    regions = list(dict.fromkeys(region for region, _ in counts))
    # Places that few sentences reach would show those sentences, and not the conditions.
    common = [slot for slot in counts if 2 * counts[slot] >= max(counts.values())]
    return sorted(common, key=lambda slot: (regions.index(slot[0]), slot[1]))[:_MOST_SLOTS]


def draw_condition(axis: Any, index: int, count: int, value: Floats, errors: Floats) -> None:
    # A condition's line runs on past a word that only other conditions have.
    [places] = np.nonzero(~np.isnan(value))
    axis.errorbar(
        places + 0.24 * ((index + 0.5) / count - 0.5),
        value[places],
        np.nan_to_num(errors)[..., places],
        color=PALETTE[index % len(PALETTE)],
        marker=_MARKERS[index % len(_MARKERS)],
        markersize=3.5,
        linewidth=1,
        elinewidth=0.6,
    )


def label_slots(
    figure: Any, axes: Any, shown: Sequence[Slot], words: Sequence[str], names: Sequence[str]
) -> None:
    for axis in axes:
        for at in (at for at, (_, offset) in enumerate(shown) if not offset):
            axis.axvspan(at - 0.4, at + 0.4, color=GREY, alpha=0.1, linewidth=0)
    axes[-1].set_xticks(range(len(shown)), map(_label, shown, words))
    axes[-1].tick_params("x", labelsize=min(8, 80 / max(len(shown), 1)))
    figure.legend(axes[0].containers, names, loc="outside upper center", ncols=min(len(names), 5))


def word_by_word(results: Results, cells: Cells, models: Sequence[Scored]) -> Any:
    design, texts = results.stored.design, results.stored.stimuli
    own = [slots(text) for text in texts]
    # Fillers have no regions, and may outnumber the sentences that do.
    rows = sorted(set(design.stimuli))
    rows = [row for row in rows if texts[row].marked()] or rows
    shown = lined_up(slot for row in rows for slot in own[row])
    drawn = sorted({design.conditions[row] for row in rows})
    figure, axes = subplots(len(models), height=0.7 + 1.9 * len(models), sharex=True, squeeze=False)
    for axis, model in zip(axes[:, 0], models, strict=True):
        means = [
            cells.means(np.array([model.over(row, at.get(slot)) for row, at in enumerate(own)]))
            for slot in shown
        ]
        for index, weights in enumerate(np.eye(len(design.names))[drawn]):
            tested = (cells.test(grid, weights, results.resampling.confidence)[0] for grid in means)
            found = (mean.times(results.per_nat) for mean in tested)
            value, low = np.array([(mean.value, mean.low) for mean in found], float).T
            draw_condition(axis, index, len(drawn), value, value - low)
        axis.set(title=model.name, ylabel=f"Surprisal ({results.unit})")
    example = [texts[rows[0]].at(own[rows[0]].get(slot, ())) for slot in shown]
    label_slots(figure, axes[:, 0], shown, example, [design.names[at] for at in drawn])
    return figure
