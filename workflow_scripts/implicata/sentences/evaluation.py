"""What is judged in a file of sentences: pairs, ratings, contrasts and behavioural measures."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from implicata import languages
from implicata.sentences.contrasts import Cells
from implicata.sentences.design import Design
from implicata.sentences.regions import regions_of
from implicata.sentences.results import Results
from implicata.sentences.stored import Stored
from implicata.sentences.texts import WHOLE
from implicata.stats import units
from implicata.stats.contests import Contestant
from implicata.stats.evaluation import Evaluation, ScoredDataset
from implicata.stats.measures import ROUNDING, Contrast
from implicata.stats.resampling import Integers, Mask
from implicata.trials.table import Record

_FRAMES = "sentence items"
_MEAN_WORD = {"zh": 3.5, "yue": 3.5, "ja": 5.5}
"""Characters: about twice what divided text has."""


class Judged(NamedTuple):
    """The whole sentences or one of their regions, row by row."""

    region: str | None
    present: Mask
    contents: Sequence[Any]
    contestants: list[Contestant]


def evaluate(datasets: Sequence[ScoredDataset]) -> None:
    for dataset in datasets:
        results, evaluation = Results(dataset), dataset.evaluation
        stored, design = results.stored, results.stored.design
        wordings = [text.wording for text in stored.stimuli]
        frames = units.linked(design.items, design.wordings)
        contestants = [Contestant(m.name, m.scores, m.backed_off != 0) for m in results.models]
        evaluation.cover(units.distinct(wordings, frames), contestants)
        if design.pairs:
            for judged in _judged(results, contestants):
                _judge_pairs(evaluation, design, judged, frames)
        ratings = np.array(stored.column("rating"), float)
        if not np.isnan(ratings).all():
            raters = stored.raters if all(stored.raters) else None
            means = units.item_means(ratings, np.array(design.stimuli), raters)
            options = {"lower_is_better": evaluation.lower_is_better, "frame_name": _FRAMES}
            for region, present, contents, own in _judged(results, contestants):
                rated = units.rated(np.where(present, means, np.nan), contents, frames, **options)
                evaluation.judge(rated, own, region=region)
        if design.names:
            _record_contrasts(evaluation, results)
        if stored.measurements:
            # Its table of frequencies takes longer to load than the rest takes to run.
            from implicata.sentences import behaviour

            behaviour.evaluate(evaluation, results, stored.measurements)
        evaluation.facts |= _facts(stored) | {
            "mixed": None,
            "cards": dataset.about.get("cards", []),
        }
        evaluation.caveats += [*dataset.about.get("caveats", ()), *_of_words(dataset.name, results)]
        if record := Record.open(stored.folder):
            from implicata.sentences import experiment

            experiment.evaluate(dataset, results, record)


def _of_words(name: str, results: Results) -> Iterator[str]:
    """Caveats for a language other than English."""
    stored, language = results.stored, results.stored.facts["language"]
    if language == languages.ENGLISH:
        return
    rows = sorted(set(stored.design.wordings))
    words = [word for row in rows for word in stored.texts[row].words]
    longest = _MEAN_WORD.get(language, 12)
    if language in languages.UNSPACED and sum(map(len, words)) > longest * len(words):
        yield (
            f"{name} seems not to be divided into words, so all between two brackets or marks "
            "counts as one, as in region 1+1 and the baseline. Divide the words with spaces or /."
        )
    for model in results.models:
        if lost := sum(int(np.isnan(model.words[row]).sum()) for row in rows):
            yield (
                f"In {name}, {lost:,} of {len(words):,} words have no surprisal under "
                f"{model.name}, nor have their regions: one token spans two words, or the "
                "tokenizer lacks a letter."
            )
    measured, record = stored.measurements, Record.open(stored.folder)
    terms = measured.terms if measured else record.terms if record else []
    given = measured.columns if measured else record.covariates if record else []
    if "frequency" in set().union(*terms) - set(given):
        lettered = [word for word in words if any(map(str.isalpha, word))]
        if unknown := sum(not languages.frequency(word, language) for word in lettered):
            yield f"In {name}, {unknown:,} of {len(words):,} words have a Zipf frequency of 0."


def _judged(results: Results, contestants: list[Contestant]) -> Iterator[Judged]:
    """The whole sentences, and then each region."""
    texts = results.stored.stimuli
    marked, wordings = [text.marked() for text in texts], [text.wording for text in texts]
    regions = sorted({region for own in marked for region in own}, key=lambda r: (len(r), r))
    yield Judged("" if regions else None, np.ones(len(texts), bool), wordings, contestants)
    for region in regions if any(model.by_word for model in results.models) else ():
        places = [own.get(region) for own in marked]
        scored = []
        for model, contestant in zip(results.models, contestants, strict=True):
            if model.by_word:
                values = np.array([model.over(row, own) for row, own in enumerate(places)])
                scored.append(replace(contestant, values=-values if model.language else values))
        present = np.array([own is not None for own in places])
        yield Judged(region, present, list(zip(wordings, places, strict=True)), scored)


def _contents(design: Design, of_rows: Sequence[Any]) -> list[Any]:
    """Of each cell of the grid of items by conditions."""
    width, cells = len(design.names), defaultdict(set)
    for item, condition, content in zip(design.items, design.conditions, of_rows, strict=True):
        cells[item * width + condition].add(repr(content))
    return [sorted(cells[cell]) for cell in range((max(design.items) + 1) * width)]


def _judge_pairs(evaluation: Evaluation, design: Design, judged: Judged, frames: Integers) -> None:
    """Here a row is a cell of that grid."""
    cells = Cells(design)
    present = cells.means(judged.present.astype(float)).ravel() == 1
    index = np.arange(cells.counts.size).reshape(cells.counts.shape)
    rows = index[:, design.pairs].reshape(-1, 2)
    of_item = np.zeros(len(index), np.intp)
    of_item[design.items] = frames
    pairs = units.pairs(
        rows[present[rows].all(axis=1)],
        _contents(design, judged.contents),
        np.repeat(of_item, index.shape[1]),
        frame_name=_FRAMES,
    )
    contestants = []
    for own in judged.contestants:
        grid = cells.means(own.values)
        # A causal model gives a region before the manipulation one value, but for rounding.
        for a, b in combinations(range(grid.shape[1]), 2) if judged.region else ():
            grid[:, b] = np.where(abs(grid[:, a] - grid[:, b]) < ROUNDING, grid[:, a], grid[:, b])
        backed_off = cells.means(np.array(own.backed_off, float)).ravel() != 0
        contestants.append(Contestant(own.model, grid.ravel(), backed_off))
    evaluation.judge(pairs, contestants, region=judged.region)


def _record_contrasts(evaluation: Evaluation, results: Results) -> None:
    """Of each two conditions within items, in an order that sorting the file leaves as it is."""
    design, cells = results.stored.design, Cells(results.stored.design)
    texts, width = _contents(design, results.stored.stimuli), len(design.names)
    means: dict[str, dict[str, Any]] = defaultdict(dict)
    for model, regions in results.by_region().items():
        for region, values in regions.items():
            means[region][model] = cells.means(values)
    for a, b in combinations(range(width), 2):
        rows = np.flatnonzero(cells.counts[:, a] * cells.counts[:, b])
        # Another run may have the conditions in the other order.
        both = sorted((a, b), key=design.names.__getitem__)
        keys = units.keys_of([tuple(texts[item * width + at] for at in both) for item in rows])
        items = units.Units(units.CONTRASTS, rows, keys, rows, np.zeros(len(rows)))
        first, second = design.names[a], design.names[b]
        for region, own in means.items() if len(items) else ():
            place = "the sentence" if region == WHOLE else f"region {region}"
            evaluation.contest(
                Contrast,
                items,
                [Contestant(model, grid[:, a] - grid[:, b]) for model, grid in own.items()],
                f"contrast:{region}:{first} - {second}",
                f"{first} - {second} in {place}",
            ).mirror = f"contrast:{region}:{second} - {first}"
        evaluation.used.add("contrast")


def _facts(stored: Stored) -> dict[str, Any]:
    design, texts, measured = stored.design, stored.stimuli, stored.measurements
    aside = design.aside
    others = {design.items[row] for row, at in enumerate(design.conditions) if at in aside}
    names = [name for at, name in enumerate(design.names) if at not in aside]
    return {
        "items": len(set(design.items) - others),
        "fillers": len(others),
        "words": sum(len(texts[row].words) for row in set(design.wordings)),
        "example": texts[0].plain,
        "language": languages.name(texts[0].language),
        "unspaced": texts[0].language in languages.UNSPACED,
        "contexts": any(text.context for text in texts),
        "regions": {label: tuple(own) for label, own in regions_of(texts, stored.title).items()},
        "raters": any(stored.raters),
        "design": {"names": names, "factors": design.factors, "preferred": design.preferred},
        "within": any(len(own) > 1 for own in design.sets),
        "between": len(design.compared) > 1,
        "incomplete": len(design.incomplete),
        "measured": measured
        and {
            "outcomes": {name: stored.gloss(name) for name in measured.outcomes},
            "predictors": {name: stored.gloss(name) for name in measured.predictors},
            "columns": list(measured.columns),
            "logged": measured.logged,
            "terms": measured.terms,
        },
    }
