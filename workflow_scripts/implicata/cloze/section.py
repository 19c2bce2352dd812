"""The study's own exhibits."""

from collections.abc import Sequence
from typing import Any

from implicata.cloze.evaluation import ScoredGaps
from implicata.english.phrases import counted, listed
from implicata.report.parts import Part
from implicata.report.responses import show_responses
from implicata.report.sections import Section
from implicata.report.tables import ReportTable, estimate_cell, number
from implicata.stats.contests import Standing


def exhibits(section: Section, parts: Sequence[Part]) -> dict[str, Any]:
    for part in parts:
        scored, facts, models = ScoredGaps(part.dataset), part.evaluation.facts, part.dataset.scores
        answers = counted(facts["answers"], "answers")
        part.design.append(f"{counted(facts['gaps'], 'gaps')}, with {answers}.")
        by_answer, by_gap = {}, {}
        for model in models:
            by_answer[f"probability_{model}"] = scored.probabilities(model).tolist()
            by_gap[f"top_{model}"] = [", ".join(top or ()) for top in scored.by_gap(model, "top")]
            by_gap[f"entropy_{model}"] = scored.by_gap(model, "entropy")
        show_responses(part, scored.gaps, by_answer, by_gap)
        if part.evaluation.ranked:
            _results(part)
    gaps = sum(part.evaluation.facts["gaps"] for part in parts)
    return {"otherwise": f"{counted(gaps, 'gaps')} filled, with no answers to test the models on"}


def _results(part: Part) -> None:
    contests = part.evaluation.ranked
    rows = [
        [model, *(estimate_cell(contest.results[model].estimate) for contest in contests)]
        for model in contests[0].results
    ]
    caption = f"{part.label}: the models against people, with {part.level} intervals."
    part.table("results", ReportTable(["Model", *(own.title for own in contests)], rows, caption))
    for contest in (own for own in contests if not own.leading):
        ranked = Standing(contest).ranked
        values = [f"{number(contest.results[name].estimate.value)} for {name}" for name in ranked]
        part.findings += [f"The {contest.phrase} is {listed(values)}."] if values else []
