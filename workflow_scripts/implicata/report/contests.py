"""The tables of one measure on one dataset: each contestant's result, and the tests between."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from implicata.english.phrases import counted
from implicata.report.tables import Cell, ReportTable, estimate_cell, number, p_cell
from implicata.report.verdicts import Verdict
from implicata.stats.contests import Contest
from implicata.stats.metrics import OVERALL, Metric

_COMMON = ("_common_ranked", "_common")
"""The variants on units that several models cover, the one with more units first."""


def show(verdict: Verdict) -> None:
    part, contest = verdict.part, verdict.contest
    part.table(f"{contest.stem}-models", _results(verdict))
    if contest.comparisons:
        part.table(f"{contest.stem}-significance", _matrix(contest, part.label))
        part.table(f"{contest.stem}-tests", _tests(contest, part.label))


def common(verdict: Verdict) -> list[dict[str, Metric]]:
    """The columns of each different group of models, on the units that the group covers."""
    columns = (verdict.part.evaluation.column(verdict.contest.name + end) for end in _COMMON)
    return list({tuple(column): column for column in columns if column}.values())


def gaps_note(metrics: Iterable[Metric]) -> str:
    """Explains each missing value."""
    models: dict[str, dict[str, None]] = {}
    for metric in metrics:
        if metric.estimate.undefined and metric.dataset != OVERALL:
            models.setdefault(metric.estimate.undefined, {})[metric.model] = None
    return " ".join(f"Undefined where {why}: {', '.join(who)}." for why, who in models.items())


def _results(verdict: Verdict) -> ReportTable:
    """With those variants of a result that say something more."""
    contest, measure, results = verdict.contest, verdict.measure, verdict.results
    columns: dict[str, Mapping[str, Any]] = {}
    shown: list[Metric] = []
    notes = [
        f"{own.kind.phrase.capitalize()}: {own.kind.note}"
        for own in contest.contestants
        if own.kind.note
    ]

    def add(title: str, metrics: Mapping[str, Metric]) -> None:
        columns[title] = {name: estimate_cell(own.estimate) for name, own in metrics.items()}
        shown.extend(metrics.values())

    add(contest.title, results)
    columns["Covered"] = {name: own.covered for name, own in results.items()}
    if backed_off := any(own.backed_off for own in results.values()):
        columns["Backed off"] = {name: own.backed_off for name, own in results.items()}
    for tally, title in measure.tallies.items():
        columns[title] = {own.name: measure.tally(own.values)[tally] for own in contest.contestants}
    if measure.against_chance:
        columns["p against chance"] = {n: p_cell(own.estimate.p) for n, own in results.items()}
    if measure.against_chance and len(results) > 1:
        columns["p, Holm"] = {name: p_cell(p) for name, p in contest.against_chance.items()}
        notes.append("Only “p, Holm” is corrected for the number of models.")
    if backed_off and (unaided := verdict.part.evaluation.column(f"{contest.name}_no_backoff")):
        add("Without back-off", unaided)
    for column in common(verdict):
        if any(own.covered < results[model].covered for model, own in column.items()):
            first = next(iter(column.values()))
            add(f"Shared by {len(column)} models (n = {first.covered:,})", column)
            notes.append(f"Shared: the {contest.units} that all the models in that column cover.")
    return ReportTable(
        ["Model", *columns],
        [[name, *(column.get(name) for column in columns.values())] for name in results],
        f"{contest.title} on {verdict.part.label}, "
        f"{counted(len(contest.units), str(contest.units))}, with {verdict.part.level} intervals.",
        " ".join([*dict.fromkeys(notes), gaps_note(shown)]).strip(),
    )


def _matrix(contest: Contest, label: str) -> ReportTable:
    names, level = list(contest.results), 1 - contest.measure.resampling.confidence

    def cell(first: str, second: str) -> Cell | None:
        if first == second:
            return None
        compared = contest.between(first, second)
        own = compared.difference
        hint = (
            f"{first} {number(own.first)}, {second} {number(own.second)}, "
            f"on {counted(own.n, str(contest.units))}"
        )
        return replace(p_cell(compared.p_holm, contest.beats(first, second)), hint=hint)

    return ReportTable(
        ["Model", *names],
        [[first, *(cell(first, second) for second in names)] for first in names],
        f"Differences in {contest.phrase} on {label}: two-sided p-values of the "
        f"{contest.test_title()}, Holm-corrected.",
        f"Bold: the row’s model is significantly better than the column’s, at {level:.3g}. Two "
        f"models are compared on the {contest.units} that both cover; the test is undefined if "
        "those are too few or either’s scores are all equal.",
    )


def _tests(contest: Contest, label: str) -> ReportTable:
    tests = [f"p, {title.removesuffix(' test')}" for title in contest.measure.tests.values()]
    return ReportTable(
        ["First", "Second", "n", "First’s", "Second’s", *tests, "p, Holm"],
        [
            [
                *(own.first, own.second, own.difference.n),
                *(own.difference.first, own.difference.second),
                *map(p_cell, own.difference.p.values()),
                p_cell(own.p_holm, contest.significant(own.p_holm)),
            ]
            for own in contest.comparisons
        ],
        f"{contest.title} on {label} for each two models, on the n {contest.units} that both "
        "cover, with every test’s two-sided p-value.",
        f"Only the last column is corrected; it is that of the {contest.test_title()}."
        + " Surprisals are negated here." * any(own.kind.sign < 0 for own in contest.contestants),
    )
