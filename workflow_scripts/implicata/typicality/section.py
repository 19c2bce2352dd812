"""The study's own exhibits: its items, the hard pairs, retrieval, and published figures."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from implicata.english.phrases import counted
from implicata.report.contests import gaps_note
from implicata.report.parts import Part
from implicata.report.responses import show_responses
from implicata.report.sections import Section
from implicata.report.tables import Cell, ReportTable, estimate_cell, p_cell
from implicata.stats.contests import Contest
from implicata.stats.measures import MEASURES, Accuracy, Spearman
from implicata.stats.resampling import MIN_FRAMES
from implicata.tables.responses import read_responses
from implicata.typicality import listings
from implicata.typicality.evaluation import CUTOFFS
from implicata.typicality.responses import MIN_FREQUENCY

_EXAMPLES_SHOWN = 15
_DESIGN = ("items", "frames", "pairs", "rated", "unpartnered", "repeated", "unjudged")


def exhibits(section: Section, parts: Sequence[Part]) -> dict[str, Any]:
    for part in parts:
        scored = listings.ScoredItems(part)
        part.design += _design(part)
        part.table("wilcoxon", _wilcoxon(part))
        if stimuli := read_responses(part.dataset.stimuli):
            _responses(part, scored, stimuli)
        part.table("retrieval", _retrieval(part))
        part.listing("choices", listings.first_choices(scored))
        part.listing("items", listings.full_item_table(scored), listings.shown_item_table(scored))
        for contest in part.evaluation.ranked:
            _of_contest(part, scored, contest)
    same, other = _same_items(parts), _other_sets(parts)
    rows = sum(part.evaluation.facts["read"]["items"] for part in parts)
    return {
        "otherwise": f"{counted(rows, 'items')} scored, with no judgements to evaluate against",
        "published": same and section.table("published", same),
        "other_sets": other and section.table("published-other-sets", other),
    }


def _of_contest(part: Part, scored: listings.ScoredItems, contest: Contest) -> None:
    # Items without judgements are spared matplotlib's start-up time.
    from implicata.typicality import plots

    part.table(f"{contest.name}-prompts", _prompts(part, contest))
    if contest.name == Accuracy.name:
        caption = f"Which pairs of {part.label} each model gets right, the easiest first."
        if len(contest.units) <= plots.LABELLED_PAIRS:
            caption += " In brackets, the typical filler comes first."
        part.figure("heat-map", plots.heat_map(scored, contest), caption)
        for kind, table in listings.hard_pairs(scored, contest).items():
            part.listing(kind, table, limit=_EXAMPLES_SHOWN)
    if contest.name == Spearman.name:
        caption = f"The ratings of {part.label} against each model’s scores."
        part.figure("scatter", plots.scatter(scored, contest), caption)


def _design(part: Part) -> Iterator[str]:
    facts, frames = (part.evaluation.facts[key] for key in ("read", "linked_frames"))
    yield f"{counted(facts['items'] - facts['repeated'], 'items')} in {counted(frames, 'frames')}."
    if facts["pairs"]:
        yield f"They form {counted(facts['pairs'], 'pairs')}."
    if facts["repeated"]:
        yield (
            f"The file has {facts['items']:,} rows. Those of one item count once, and their "
            "ratings are averaged."
        )
    if 0 < facts["rated"] < facts["items"]:
        yield f"Rated rows: {facts['rated']:,}."
    if facts["unpartnered"]:
        kept = "; those with ratings still enter the correlations" if facts["rated"] else ""
        yield f"Rows without a partner: {facts['unpartnered']:,}{kept}."
    if not part.evaluation.ranked:
        yield "The file has no judgements, so the items are scored but not evaluated."
    elif facts["unjudged"]:
        yield f"Scored but not evaluated, for lack of a judgement: {facts['unjudged']:,}."
    if part.evaluation.ranked and frames < MIN_FRAMES:
        yield (
            "So few frames say little about others, and the default tests cannot tell two models "
            "apart on them."
        )
    for key, count in facts.items():
        if key not in _DESIGN and type(count) is int and count:
            yield f"{key.replace('_', ' ').capitalize()}: {count:,}."


def _responses(part: Part, scored: listings.ScoredItems, stimuli: list[dict[str, Any]]) -> None:
    """Language models have scored the verbs that became items, in this order."""
    verbs = [(at, verb["count"]) for at, own in enumerate(stimuli) for verb in own["answers"]]
    items = [row for row, (_, count) in enumerate(verbs) if count >= MIN_FREQUENCY]
    by_verb, by_stimulus = {}, {}
    for model, table in scored.tables.items():
        if {"target_logprob", "entropy"} <= set(table):
            shares = dict(zip(items, np.exp(table["target_logprob"]), strict=True))
            entropies = dict(zip((verbs[row][0] for row in items), table["entropy"], strict=True))
            by_verb[f"probability_{model}"] = list(map(shares.get, range(len(verbs))))
            by_stimulus[f"entropy_{model}"] = list(map(entropies.get, range(len(stimuli))))
    show_responses(part, stimuli, by_verb, by_stimulus)


def _wilcoxon(part: Part) -> ReportTable | None:
    if not (tests := part.evaluation.facts["read"].get("wilcoxon")):
        return None
    return ReportTable(
        ["Set", "Pairs", "Typical responses", "Atypical responses", "W", "p"],
        [
            [
                *(test[key] for key in ("set", "pairs", "typical", "atypical")),
                None if test["w"] is None else Cell(test["w"], f"{test['w']:,.1f}"),
                p_cell(test["p"]),
            ]
            for test in tests
        ],
        f"How often the typical and the atypical verb were produced in {part.label}.",
        "Wilcoxon signed-rank test with continuity correction, two-sided.",
    )


def _retrieval(part: Part) -> ReportTable | None:
    names = ["mrr", *(f"recall_at_{k}" for k in CUTOFFS), "mrr_covered"]
    mrr, *_ = columns = list(map(part.evaluation.column, names))
    if not mrr:
        return None
    notes = [
        "A filler that a model cannot rank is a miss, except in the last column. Each model has "
        "its own list of fillers, and the lists differ in length.",
        gaps_note(mrr.values()),
    ]
    if "ensemble" in mrr:
        notes.append(
            "The ensemble ranks fillers if language_models.rank_fillers is set, by scoring those "
            "that its members put first."
        )
    return ReportTable(
        ["Model", "Ranked", "MRR", *(f"Recall at {k}" for k in CUTOFFS), "MRR if ranked"],
        [
            [model, own.covered, *(estimate_cell(column[model].estimate) for column in columns)]
            for model, own in mrr.items()
        ],
        f"Retrieval on {part.label}: the place of each of the {next(iter(mrr.values())).n:,} "
        "typical fillers among all plausible ones, as mean reciprocal rank (MRR) and recall, with "
        f"{part.level} intervals.",
        " ".join(filter(None, notes)),
    )


def _prompts(part: Part, contest: Contest) -> ReportTable | None:
    evaluation, prefix = part.evaluation, f"{contest.name}_prompt:"
    if not (spreads := evaluation.column(f"{contest.name}_prompt_spread")):
        return None
    variants = [own.metric for own in evaluation.listed if own.metric.startswith(prefix)]
    rows = {"main": evaluation.column(contest.name)}
    rows |= {name.removeprefix(prefix): evaluation.column(name) for name in variants}
    return ReportTable(
        ["Prompt", *spreads],
        [
            [title, *(own and estimate_cell(own.estimate) for own in map(row.get, spreads))]
            for title, row in (*rows.items(), ("Spread", spreads))
        ],
        f"{contest.title} on {part.label} under each wording of the prompt, with {part.level} "
        "intervals.",
        "Spread: the highest value minus the lowest.",
    )


def _same_items(parts: Sequence[Part]) -> ReportTable | None:
    rows = []
    for part, figure in _figures(parts, same_data=True):
        model, metric = figure["model"], figure["metric"]
        ours = part.evaluation.column(metric + "_published_subset" * bool(figure["subset"])).get(
            model
        )
        beside = [estimate_cell(ours.estimate), ours.covered, ours.n] if ours else [None] * 3
        rows.append(
            [part.label, model, MEASURES[metric].title, figure["value"], *beside, figure["source"]]
        )
    if not rows:
        return None
    return ReportTable(
        ["Dataset", "Model", "Measure", "Published", "This run", "Covered", "Of", "Source"],
        rows,
        "Published figures beside this run’s, on the same items.",
        "Where the published figure is for part of a dataset, so is this run’s. Count-based models "
        "were published with other corpora and vectors. Blank: the model is not in this run.",
    )


def _other_sets(parts: Sequence[Part]) -> ReportTable | None:
    sets: dict[tuple[str, ...], dict[str, float]] = {}
    for part, figure in _figures(parts, same_data=False):
        key = (figure["source"], part.label, MEASURES[figure["metric"]].title)
        sets.setdefault(key, {})[figure["model"]] = figure["value"]
    if not sets:
        return None
    models = dict.fromkeys(model for values in sets.values() for model in values)
    return ReportTable(
        ["Published set", "Akin to", "Measure", *models],
        [[*key, *map(values.get, models)] for key, values in sets.items()],
        "Published figures for a different set of items.",
        "They show the usual range, and are no like-for-like comparison with this run. A file of "
        "your own is never assumed to be the published one.",
    )


def _figures(parts: Sequence[Part], same_data: bool) -> Iterator[tuple[Part, dict[str, Any]]]:
    for part in parts:
        for figure in part.about.get("published") or []:
            if figure["same_data"] == same_data:
                yield part, figure
