"""The study's own exhibits.

Each analysis is imported only for a dataset that needs it, as start-up is most of a small job.
"""

from collections.abc import Iterator, Sequence
from operator import mul
from typing import Any

from markupsafe import Markup

from implicata.report.parts import Part
from implicata.report.sections import Section
from implicata.report.tables import ReportTable, estimate_cell, p_cell, score_cell
from implicata.sentences.regions import region_names, regions_of, write_regions
from implicata.sentences.results import Results
from implicata.sentences.stored import describe_design
from implicata.trials.table import Record

_CHARACTERS_SHOWN = 160


def exhibits(section: Section, parts: Sequence[Part]) -> dict[str, Any]:
    fit = False
    for part in parts:
        results = Results(part.dataset)
        stored, fit = results.stored, fit or not all(m.language or m.norm for m in results.models)
        part.design += describe_design(stored)
        part.cautions += _uncovered(part)
        part.regions = region_names(regions_of(stored.stimuli, stored.title))
        _list_scores(part, results)
        write_regions(part, results)
        if record := Record.open(stored.folder):
            from implicata.sentences import experiment

            experiment.report(part, results, record)
        if stored.design.names:
            from implicata.sentences import conditions

            conditions.report(part, results)
        if stored.measurements:
            from implicata.sentences import behaviour, slopes

            slopes.report(part, results, slopes.outcomes_of(stored))
            behaviour.write_predictors(part, results, stored.measurements)
        if part.evaluation.ranked:
            part.table("judgements", _judgements(part, stored.design.preferred))
        elif not part.findings:
            models = ", ".join(part.dataset.scores) or "no model"
            part.findings.append(f"{stored.facts['texts']:,} texts were scored by {models}.")
        if stored.design.names:
            from implicata.sentences.audit import section as audit

            audit.report(part, results)
    return {"fit": fit}


def _uncovered(part: Part) -> Iterator[str]:
    if gaps := [own for own in part.evaluation.facts["coverage"] if own["missing"]]:
        listed = ", ".join(f"{own['model']} for {own['missing']:,}" for own in gaps)
        yield f"Of {gaps[0]['rows']:,} rows, some have no score: {listed}."


def _judgements(part: Part, preferred: str | None) -> ReportTable:
    accuracy = (
        f"Accuracy is the share of pairs in which {preferred} scores higher; a tie earns half. "
    )
    return ReportTable(
        ["Measure", "Model", "Value", "p (Holm)", "Pairs or items", "Covered", "Backed off"],
        [
            [
                *(contest.title, name, estimate_cell(own.estimate)),
                *(p_cell(contest.against_chance[name]), own.n, own.covered, own.backed_off),
            ]
            for contest in part.evaluation.ranked
            for name, own in contest.results.items()
        ],
        f"{part.label}: scores against judgements, with {part.level} intervals. "
        f"{accuracy * bool(preferred)}Each p is against chance.",
    )


def _list_scores(part: Part, results: Results) -> None:
    texts, names = results.stored.texts, [model.name for model in results.models]
    rows: list[list[Any]] = [
        [row, texts[row].plain, *(float(model.scores[row]) for model in results.models)]
        for row in dict.fromkeys(results.stored.design.stimuli)
    ]
    scales = [results.per_nat if model.language else 1 for model in results.models]
    design = results.stored.design

    def condition(row: int) -> list[str]:
        return [design.names[design.conditions[row]]] if design.names else []

    shown = [
        [_abridged(text), row, *condition(row), *map(score_cell, map(mul, values, scales))]
        for row, text, *values in rows
    ]
    caption = (
        f"{part.label}: each text’s log-probability in {results.unit}, its mean fit or its "
        "predicted norm. Higher is more expected."
    )
    part.listing(
        "sentence-scores",
        ReportTable(["row", "sentence", *names], rows),
        ReportTable(
            ["Sentence", "Row", *["Condition"] * bool(design.names), *names], shown, caption
        ),
    )


def _abridged(text: str) -> str:
    """The rest of a long text opens on a click."""
    if len(text) <= _CHARACTERS_SHOWN:
        return text
    folded = Markup("<details><summary>{}…</summary>{}</details>")
    return folded.format(text[:_CHARACTERS_SHOWN], text)
