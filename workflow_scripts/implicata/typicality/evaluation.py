"""What was judged in an event dataset, and the variants of each result."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from implicata.english.phrases import counted
from implicata.frames.items import SCHEMA, TYPICAL
from implicata.report.sections import marked
from implicata.stats import units
from implicata.stats.contests import SCORE, Contest, Contestant, Kind
from implicata.stats.evaluation import Evaluation, ScoredDataset
from implicata.stats.measures import Pearson, credit
from implicata.stats.metrics import Estimate, Metric, contenders
from implicata.stats.overall import overall
from implicata.stats.proportions import proportion
from implicata.stats.resampling import Floats, Mask
from implicata.typicality import distinct

CUTOFFS = (1, 5, 10)
_VARIANT = "score:"
_KINDS = {
    "target_logprob": Kind(
        "target alone",
        "{}_target_logprob",
        "a causal model’s probability for the target after the words before it, in place of the "
        "whole sentence’s.",
        main=False,
    ),
    "fit": Kind(
        "two-way fit",
        "{}_fit",
        "how well the target and its frame predict each other, in place of the target’s "
        "probability.",
        main=False,
    ),
}
"""By their columns in the score tables."""
# DTFit's sets share many items. McElree's result was the reason to weigh verbs as we do.
_IN_VIEW = ("pado2007", "mcrae1998", "zhang2019", "bicknell2010", "vassallo2018", "mcelree2001")


class Items:
    """An item's first row stands for all its rows, such as those of its raters."""

    def __init__(self, table: pd.DataFrame, lower_is_better: bool = False) -> None:
        records = records_of(table)
        first, contents = distinct.first_rows(records), list(map(distinct.content, records))
        self.table, self.first = table, np.array(first, np.intp)
        # A `pair` column can join frames, but never divides one.
        self.frames = units.linked(table["frame"], map(distinct.context, records))
        self.ratings = units.item_means(_numbers(table["rating"]), self.first, _raters(table))
        self.distinct = units.distinct(contents, self.frames)
        pairs = distinct.pairs(distinct.sides(records, first))
        self.pairs = units.pairs(pairs, contents, self.frames, frame_name="frames")
        self.rated = units.rated(
            self.ratings,
            contents,
            self.frames,
            lower_is_better=lower_is_better,
            frame_name="frames",
        )

    def mean(self, column: pd.Series) -> Floats:
        return units.item_means(_numbers(column), self.first)

    def any(self, column: pd.Series) -> Mask:
        """The items of which any row is true."""
        return np.bincount(self.first, column.to_numpy(bool), len(column)) > 0

    def contestants(self, tables: Mapping[str, pd.DataFrame]) -> Iterator[Contestant]:
        """A column that only repeats the score is none."""
        for name, kind in {"score": SCORE, **_KINDS}.items():
            for model, table in tables.items():
                if kind.main or (name in table and _says_more(table, name)):
                    yield Contestant(
                        model, self.mean(table[name]), self.any(table["backed_off"]), kind
                    )


def evaluate(datasets: Sequence[ScoredDataset]) -> Iterator[Metric]:
    for dataset in datasets:
        evaluation, (table, tables) = dataset.evaluation, read_scored(dataset)
        items = Items(table, evaluation.lower_is_better)
        contestants = list(items.contestants(tables))
        evaluation.cover(items.distinct, [own for own in contestants if own.kind.main])
        for judged in (items.pairs, items.rated):
            evaluation.judge(judged, contestants, without=[Pearson.name])
        for model, own in tables.items():
            for contest in evaluation.ranked:
                evaluation.listed += _variants(evaluation, contest, model, items, own)
            evaluation.listed += _retrieval(evaluation, model, items, own)
        evaluation.caveats += _contrary_ratings(evaluation, items)
        if "ensemble" in tables or any(own.kind == _KINDS["fit"] for own in contestants):
            dataset.note_tuning(
                _IN_VIEW,
                "The two-way fit and the ensemble were designed with this dataset, or part of it, "
                "in view",
                *("ensemble:*", "*:*_fit"),
            )
        evaluation.facts |= _facts(dataset, items, tables)
    return overall(dataset.evaluation for dataset in datasets)


def read_scored(dataset: ScoredDataset) -> tuple[pd.DataFrame, dict[str, pd.DataFrame]]:
    """The items, and for each model the columns that it added to them."""
    table, tables = pq.ParquetFile(dataset.stimuli / "items.parquet").read(), {}
    for model, folder in dataset.scores.items():
        file = pq.ParquetFile(folder / "scores.parquet")
        own = [name for name in file.schema_arrow.names if name not in table.column_names]
        added = file.read(["item", *own])
        if not added["item"].equals(table["item"]):
            raise ValueError(f"{folder} does not have the rows of {dataset.stimuli}.")
        tables[model] = added.select(own).to_pandas()
    return table.to_pandas(), tables


def records_of(table: pd.DataFrame) -> list[distinct.Record]:
    columns = [table[name].to_numpy(object, na_value=None) for name in SCHEMA.names]
    return [dict(zip(SCHEMA.names, row, strict=True)) for row in zip(*columns, strict=True)]


def _variants(
    evaluation: Evaluation, contest: Contest, model: str, items: Items, table: pd.DataFrame
) -> Iterator[Metric]:
    scored, *others = (own for own in contest.contestants if own.model == model)
    yield (headline := contest.results[model])
    for name, count in contest.measure.tally(scored.values).items():
        yield replace(headline, metric=name, estimate=Estimate(count))
    yield evaluation.result(contest, scored.within(scored.unaided), "_no_backoff")
    yield from (contest.results[own.name] for own in others)
    if "published_subset" in items.table:
        rows = items.any(items.table["published_subset"] == "yes")
        subset = units.whole(rows[contest.units.rows])
        for own in (scored, *others):
            result = evaluation.result(contest, own.within(subset), "_published_subset")
            yield _noted(evaluation, "subset", replace(result, n=int(subset.sum())))
    prompts = [
        evaluation.result(
            contest,
            replace(scored, values=items.mean(table[name])[contest.units.rows]),
            f"_prompt:{name.removeprefix(_VARIANT)}",
        )
        for name in table
        if name.startswith(_VARIANT)
    ]
    if prompts:
        yield from prompts
        spread = _spread([headline, *prompts])
        yield replace(headline, metric=f"{contest.name}_prompt_spread", estimate=spread)
    # One sparse model would leave the others next to nothing, so there is a group without such.
    results = {own.name: contest.results[own.name] for own in contest.main}
    defined = [name for name, own in results.items() if own.estimate.value is not None]
    for ending, group in (("_common", defined), ("_common_ranked", contenders(results))):
        if len(group) > 1 and model in group:
            shared = np.all([own.covered for own in contest.main if own.name in group], axis=0)
            result = evaluation.result(contest, scored.within(shared), ending)
            yield _noted(evaluation, "common", result)


def _noted(evaluation: Evaluation, method: str, metric: Metric) -> Metric:
    if metric.estimate.value is not None:
        evaluation.used.add(method)
    return metric


def _spread(metrics: list[Metric]) -> Estimate:
    values = [metric.estimate.value for metric in metrics if metric.estimate.value is not None]
    if len(values) < len(metrics):
        return Estimate(undefined="undefined for one of the prompts")
    return Estimate(max(values) - min(values))


def _retrieval(
    evaluation: Evaluation, model: str, items: Items, table: pd.DataFrame
) -> Iterator[Metric]:
    """How high the model ranks the typical filler among all the fillers that it could name.

    An uncovered row is a miss, so that no model gains by leaving out what is hard.
    """
    if not (typical := items.any(items.table["condition"] == TYPICAL)).any():
        return
    ranks, frames = items.mean(table["rank"])[typical], items.frames[typical]
    ranked, scored = ~np.isnan(ranks), not np.isnan(items.mean(table["score"])[typical]).all()
    counts = (
        len(ranks),
        int(ranked.sum()),
        int(items.any(table["backed_off"])[typical][ranked].sum()),
    )
    reason = "the model has no list of fillers" if scored else "no typical filler is covered"
    reciprocal = np.where(ranked, 1 / ranks, 0)
    credits = {
        "mrr": (reciprocal, frames),
        **{f"recall_at_{k}": ((ranks <= k).astype(float), frames) for k in CUTOFFS},
        "mrr_covered": (reciprocal[ranked], frames[ranked]),
    }
    for name, (earned, groups) in credits.items():
        estimate = Estimate(undefined=reason)
        if ranked.any():
            estimate = proportion(earned, groups, evaluation.resampling)
        yield _noted(evaluation, "mrr", evaluation.metric(model, name, estimate, *counts))


def _contrary_ratings(evaluation: Evaluation, items: Items) -> Iterator[str]:
    """If the ratings and the conditions mostly disagree."""
    name, lower = evaluation.dataset, evaluation.lower_is_better
    agreement = credit(items.ratings[items.pairs.rows] * (-1 if lower else 1))
    against, rated = int((agreement == 0).sum()), int((agreement >= 0).sum())
    if against > (agreement == 1).sum():
        yield (
            f"In {against:,} of {counted(rated, 'rated pairs')} of "
            f"{marked(name, evaluation.model_labelled)}, the typical item is rated "
            f"{'above' if lower else 'below'} its partner. Either the conditions are swapped, or "
            f"{name} {'does not belong' if lower else 'belongs'} in the setting "
            "statistics.lower_is_better."
        )


def _facts(
    dataset: ScoredDataset, items: Items, tables: Mapping[str, pd.DataFrame]
) -> dict[str, Any]:
    rows = records_of(items.table)
    prompted = next((table for table in tables.values() if "prompt" in table), pd.DataFrame())
    examples: dict[str, str] = {}
    for row, prompt in zip(rows, prompted.get("prompt", ()), strict=False):
        examples.setdefault(_template(row), prompt)
    filled = [row for row in rows if _template(row) == "thematic_fit"]
    ranks = dataset.evaluation.column("mrr")
    return {
        "read": json.loads((dataset.stimuli / "design.json").read_text()),
        "linked_frames": int(items.frames.max()) + 1,
        "targets": list(dict.fromkeys(row["target"] for row in rows)),
        "covert": any(row["matrix_verb"] for row in rows),
        "examples": examples,
        "variants": [name.removeprefix(_VARIANT) for name in prompted if name.startswith(_VARIANT)],
        "lacking": [role for role in ("subject", "object") if not all(row[role] for row in filled)],
        "rankers": [model for model, own in ranks.items() if own.estimate.value is not None],
    }


def _template(row: distinct.Record) -> str:
    """The key of `prompts` by which `frames.prompts` words the row, or else "own"."""
    if row["sentence"]:
        return "own"
    if not row["matrix_verb"]:
        return "thematic_fit"
    return "covert_event" if row["subject"] else "covert_event_without_subject"


def _says_more(table: pd.DataFrame, name: str) -> bool:
    own, score = _numbers(table[name]), _numbers(table["score"])
    return not (np.isnan(own).all() or np.allclose(own, score, equal_nan=True))


def _numbers(column: pd.Series) -> Floats:
    return column.to_numpy(float, na_value=np.nan)


def _raters(table: pd.DataFrame) -> pd.Series | None:
    for name in table:
        if name.strip().lower() == "rater":
            return table[name].astype("string").fillna("row " + table["item"].astype(str))
    return None
