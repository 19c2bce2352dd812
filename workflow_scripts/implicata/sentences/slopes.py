"""The regressions in the report: each outcome's slope on each predictor, and which gains most."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from implicata.report.answers import Answer, yes_or_no
from implicata.report.parts import Part
from implicata.report.tables import ReportTable, estimate_cell, number, p_cell, precise
from implicata.report.verdicts import Verdict
from implicata.sentences.analysis import Model
from implicata.sentences.effects import statistics
from implicata.sentences.results import Results
from implicata.sentences.stored import Stored
from implicata.stats.contests import Contest
from implicata.stats.measures import Gain
from implicata.stats.metrics import Estimate
from implicata.stats.regression import FOLDS
from implicata.stats.resampling import holm, significant
from implicata.trials.table import Outcome

_OUTCOMES_NAMED = 3


class Slope(NamedTuple):
    outcome: str
    predictor: str
    per_unit: float
    """Turns the coefficient into the one on the page."""
    coefficient: Estimate
    gain: float | None
    held_out: float | None
    n: int
    p_holm: float | None
    clear: bool
    model: Model | None
    """The mixed one, if there are participants."""


def outcomes_of(stored: Stored) -> list[Outcome]:
    """Of a file without participants, which are regressed as they stand."""
    names = stored.measurements.outcomes if stored.measurements else ()
    return [Outcome(name, stored.title(name) or name, stored.unit(name), "other") for name in names]


def report(
    part: Part, results: Results, outcomes: Sequence[Outcome], mixed: Sequence[Model] = ()
) -> None:
    gains = (own for own in part.evaluation.contests if isinstance(own.measure, Gain))
    contests = dict(zip(outcomes, gains, strict=True))
    cluster = next(iter(contests.values())).units.frame_name
    rows = part.evaluation.facts.get("slopes", [])
    fitted = {(model.outcome, model.predictor): model for model in mixed}
    confidence = results.resampling.confidence
    slopes = [
        Slope._make([*row, p, significant(p, confidence), fitted.get(tuple(row[:2]))])
        for row, p in zip(rows, holm([row[3].p for row in rows]), strict=True)
    ]
    part.design += filter(None, [part.evaluation.facts.get("left_out")])
    _list_slopes(part, results, outcomes, slopes, None if mixed else cluster)
    _list_comparisons(part, contests, cluster)
    for at, (outcome, contest) in enumerate(contests.items()):
        own = [slope for slope in slopes if slope.outcome == outcome.name]
        verdict = Verdict(part, replace(contest, title=f"{Gain.title} on {outcome.title}"))
        verdict.record()
        for slope in own:
            topic = f"{outcome.title} with {slope.predictor}"
            part.conclusions[topic] = _way(slope) if slope.clear else "no significant slope"
        if at < _OUTCOMES_NAMED:
            part.findings += (_titled(results.stored, s) for s in _findings(outcome, own, verdict))
            part.answers += _answer(results, outcome, own, verdict, len(outcomes))
    if len(outcomes) > _OUTCOMES_NAMED:
        part.findings.append(f"The table has all {len(outcomes)} outcomes.")


def _titled(stored: Stored, sentence: str) -> str:
    """With the file's predictors by their titles."""
    return re.sub(r"([\w.]+) \(file\)", lambda found: stored.title(found[1]) or found[0], sentence)


def _way(slope: Slope) -> str:
    return "rises" if (slope.coefficient.value or 0) > 0 else "falls"


def _list_slopes(
    part: Part,
    results: Results,
    outcomes: Sequence[Outcome],
    slopes: Sequence[Slope],
    cluster: str | None,
) -> None:
    titles = {
        own.name: own.title + f" ({own.unit})" * bool(own.unit and cluster) for own in outcomes
    }
    plain, shown = [], []
    for own in slopes:
        size, gains = own.coefficient, (own.gain, own.held_out)
        numbers = [size.value, size.low, size.high, size.p, own.gain, own.n, own.held_out]
        plain.append([own.predictor, own.outcome, *numbers, own.p_holm])
        cells = (
            estimate_cell(size.times(own.per_unit), own.clear, precise),
            p_cell(own.p_holm, own.clear),
        )
        shown.append([own.predictor, titles[own.outcome], *cells, *gains, own.n])
    source = "a mixed model, and on that model’s scale (log ms for times, by default)"
    source = f"errors clustered by {cluster}" if cluster else source
    earlier = f" Gains include the surprisals of the previous {results.spillover} words."
    columns = ["model", "outcome", "coefficient", "ci_low", "ci_high", "p", "loglik_gain", "n"]
    part.listing(
        "regression",
        ReportTable([*columns, "loglik_gain_cv", "p_holm"], plain),
        ReportTable(
            ["Model", "Outcome", "Coefficient", "p (Holm)", "Gain", "Cross-validated gain", "n"],
            shown,
            f"{part.label}: each outcome’s slope on surprisal in {results.unit}, on fit, or on a "
            f"column of the file, with its {part.level} interval from {source}. "
            f"Gains are in log-likelihood over the baseline, in sample and in up to {FOLDS} "
            f"folds; compare them only where n is the same.{earlier * bool(results.spillover)}",
        ),
        typeset=True,
    )


def _list_comparisons(part: Part, contests: Mapping[Outcome, Contest], cluster: str) -> None:
    rows = [
        [
            *(outcome.name, own.first, own.second, estimate_cell(own.difference.margin)),
            *(p_cell(own.p_holm), own.difference.n),
        ]
        for outcome, contest in contests.items()
        for own in contest.comparisons
    ]
    caption = (
        f"{part.label}: the first model’s cross-validated gain minus the second’s, on the words "
        f"that both cover, with a t-test paired by {cluster}."
    )
    columns = ["Outcome", "First", "Second", "Difference", "p (Holm)", "n"]
    part.table("regression-tests", ReportTable(columns, rows, caption) if rows else None)


def _findings(outcome: Outcome, slopes: Sequence[Slope], verdict: Verdict) -> Iterator[str]:
    ways = defaultdict(list)
    for own in (own for own in slopes if own.clear):
        details = f"gain {number(own.gain, 1)}"
        if own.model:
            details = f"{statistics(own.model.tests[0], own.p_holm, own.per_unit)}; {details}"
        ways[_way(own)].append(f"{own.predictor} ({details})")
    if phrases := [f"{way} with {', '.join(names)}" for way, names in ways.items()]:
        yield f"Beyond the baseline, {outcome.title} {' and '.join(phrases)}."
        if verdict.rivals:
            yield f"In cross-validation, {verdict.best} gains most."
            yield from verdict.tested()
    elif all(own.p_holm is None for own in slopes):
        yield f"No model’s slope on {outcome.title} can be tested."
    else:
        yield f"No model significantly predicts {outcome.title} beyond the baseline."


def _answer(
    results: Results, outcome: Outcome, slopes: Sequence[Slope], verdict: Verdict, outcomes: int
) -> Iterator[Answer]:
    """Of the predictor that gains most, among those with a significant slope if there are any."""
    alone = [own for own in slopes if own.predictor in verdict.results]
    if not alone:
        return
    ranks = {name: at for at, name in enumerate(verdict.ranked)}
    best = min(alone, key=lambda own: (not own.clear, ranks.get(own.predictor, len(ranks))))
    what, per = _described(results, best.predictor)
    said, others = yes_or_no(best.clear, best.p_holm), [own for own in alone if own is not best]
    caveats = [f"{_OUTCOMES_NAMED} of {outcomes} outcomes shown"] * (outcomes > _OUTCOMES_NAMED)
    if others:
        alike = sum(own.clear == best.clear for own in others)
        whom = f"{len(others)} other predictors" if len(others) > 1 else "the other predictor"
        share = f"{alike} of " * (0 < alike < len(others))
        said += f", {'as for' if alike else 'unlike'} {share}{whom}"
        caveats += ["no significant lead"] * (best.clear and alike > 0 and verdict.lead != "yes")
    scale = best.model.scale(outcome.unit) if best.model else outcome.unit
    yield Answer(
        f"Does {what} predict {outcome.title} beyond the baseline?",
        said,
        best.coefficient.times(best.per_unit),
        f"{scale} per {per}".strip(),
        clear=best.clear,
        caveats=caveats,
        form=precise,
    )


def _singular(unit: str) -> str:
    return {"nats": "nat", "bits": "bit", "": "unit"}.get(unit, unit)


def _described(results: Results, predictor: str) -> tuple[str, str]:
    """What it is, and its unit."""
    for model in (model for model in results.models if model.name == predictor):
        if model.language:
            return f"{predictor}’s surprisal", _singular(results.unit)
        return f"{predictor}’s {'score' if model.norm else 'fit'}", "unit"
    column, stored = predictor.removesuffix(" (file)"), results.stored
    return stored.title(column) or f"the file’s {column}", _singular(stored.unit(column))
