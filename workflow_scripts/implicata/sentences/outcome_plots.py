"""People's outcomes by region and condition, and against surprisal."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from implicata.report.figures import BLUE, GREY, subplots
from implicata.report.parts import Part
from implicata.sentences.analysis import Analysis, Table
from implicata.sentences.plots import Slot, draw_condition, label_slots, lined_up, slots
from implicata.sentences.results import Results
from implicata.sentences.texts import WHOLE
from implicata.trials.table import Outcome

_MOST_PANELS, _BINS = 3, 8


def draw(
    part: Part, results: Results, outcomes: Sequence[Outcome], table: Table, analysis: Analysis
) -> None:
    models = {own.name: own.columns[0] for own in analysis.predictors if own.language}
    rows = {own: table.centred(own) for own in outcomes[:_MOST_PANELS]}
    rows = {outcome: own for outcome, own in rows.items() if len(own)}
    if rows and results.stored.design.names and not table.rows["filler"].all():
        part.figure(
            "outcomes",
            _by_region(results, table, rows, models),
            f"{part.label}: people’s means by region and condition, above the same words’ "
            "surprisal. Where a region was measured word by word, both are per word. "
            f"Times are geometric means. Bars are {part.level} intervals, within "
            "participants for people and within items for models (Cousineau and Morey’s) as far "
            "as these share the conditions.",
        )
    if rows and models:
        part.figure(
            "against-surprisal",
            _against_surprisal(results, rows, dict(list(models.items())[:_MOST_PANELS])),
            f"{part.label}: each measured word or region’s mean, with participants’ own means made "
            f"equal, against its surprisal. The line joins the means of {_BINS} equal bins. "
            "Nothing else is held constant.",
        )


def within(cells: pd.DataFrame, confidence: float) -> tuple[pd.Series, pd.Series]:
    """Each column's mean and half its interval, less each row's own level (Morey 2008)."""
    errors, counts = cells - cells.mean(), cells.count(axis=1)
    errors = errors.sub(errors.mean(axis=1).where(counts > 1, 0), axis=0)
    errors = errors.mul(np.sqrt(counts / (counts - 1).clip(lower=1)), axis=0)
    return cells.mean(), errors.sem() * stdtrit(cells.count() - 1, (1 + confidence) / 2)


def _axis_label(outcome: Outcome) -> str:
    return outcome.title[:1].upper() + outcome.title[1:] + f" ({outcome.unit})" * bool(outcome.unit)


def _by_region(
    results: Results, table: Table, rows: dict[Outcome, pd.DataFrame], models: dict[str, str]
) -> Any:
    texts, tokens = results.stored.texts, table.rows.query("filler == 0").drop_duplicates("token")
    of_text = {row: slots(texts[row]) for row in tokens["row"].unique()}
    of_token: dict[int, Slot] = {}
    words: dict[tuple[int, Slot], list[str]] = {}
    for own in tokens[["token", "row", "first", "last", "region", "measured"]].itertuples():
        # Words that were read together go with their region, or else lie where they end.
        found = [
            slot
            for slot, at in of_text[own.row].items()
            if own.first <= at[-1] and at[0] <= own.last
        ]
        found = [(WHOLE, 0)] if own.region == WHOLE else found
        if found:
            of_token[own.token] = slot = min(found, key=lambda slot: abs(slot[1]))
            words.setdefault((own.row, slot), []).append(own.measured)
    # A sentence counts once in a region, in however many words that was measured.
    shown = lined_up(slot for _, slot in words)
    numbers = {slot: at for at, slot in enumerate(shown)}
    places = pd.Series({token: numbers.get(slot, np.nan) for token, slot in of_token.items()})
    panels = [
        (own, "participant", own["_value"], outcome.kind == "time", "", _axis_label(outcome))
        for outcome, own in rows.items()
    ] + [
        (tokens, "item", tokens[own] * results.per_nat, False, name, f"Surprisal ({results.unit})")
        for name, own in models.items()
    ]
    names = [name for name in results.stored.design.names if name in set(tokens["condition"])]
    figure, axes = subplots(len(panels), height=0.7 + 1.9 * len(panels), sharex=True, squeeze=False)
    for axis, (own, unit, values, logged, title, label) in zip(axes[:, 0], panels, strict=True):
        keys = [own["token"].map(places), own[unit], own["condition"]]
        cells = values.groupby(keys, observed=True).mean().unstack().reindex(columns=names)
        means, halves = np.full((2, len(shown), len(names)), np.nan)
        for at, grid in cells.groupby(level=0):
            means[int(at)], halves[int(at)] = within(grid, results.resampling.confidence)
        ends = np.array([means, means - halves, means + halves])
        for index, (value, low, high) in enumerate(
            (np.exp(ends) if logged else ends).transpose(2, 0, 1)
        ):
            draw_condition(axis, index, len(names), value, np.array([value - low, high - value]))
        axis.set(title=title, ylabel=label)
    first = min((row for row, slot in words if slot in numbers), default=0)
    example = [" ".join(words.get((first, slot), ())) for slot in shown]
    label_slots(figure, axes[:, 0], shown, example, names)
    return figure


def _against_surprisal(
    results: Results, rows: dict[Outcome, pd.DataFrame], models: dict[str, str]
) -> Any:
    size = {"width": min(6.5, 1 + 2.4 * len(models)), "height": 0.3 + 2.2 * len(rows)}
    figure, axes = subplots(len(rows), len(models), **size, sharey="row", squeeze=False)
    for panels, (outcome, own) in zip(axes, rows.items(), strict=True):
        tokens = own.groupby("token")[["_centred", *models.values()]].mean()
        back = np.exp if outcome.kind == "time" else np.positive
        for axis, (name, column) in zip(panels, models.items(), strict=True):
            x, y = tokens[column] * results.per_nat, tokens["_centred"]
            axis.plot(
                x, back(y), ".", color=GREY, markersize=3, alpha=0.4, rasterized=len(x) > 2000
            )
            bins = np.ceil(x.rank(pct=True) * _BINS)
            axis.plot(x.groupby(bins).mean(), back(y.groupby(bins).mean()), "o-", color=BLUE, ms=3)
            axis.set(title=name, xlabel=f"Surprisal ({results.unit})")
        panels[0].set_ylabel(_axis_label(outcome))
    return figure
