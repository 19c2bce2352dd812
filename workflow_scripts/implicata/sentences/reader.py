"""A file of sentences or words: checked while the run is planned, then stored."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import mean
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from implicata.errors import UserError
from implicata.languages import ENGLISH
from implicata.sentences import layouts, trials
from implicata.sentences.design import Design, read_design
from implicata.sentences.measurements import Measurements, column_keys, read_measurements
from implicata.sentences.plan import read_plan
from implicata.sentences.texts import Text, write_texts
from implicata.tables.column_types import ColumnTypes
from implicata.tables.original import write_original, write_reading
from implicata.tables.ratings import read_ratings
from implicata.tables.recipes import read_with_recipe
from implicata.tables.table import Table, key
from implicata.tables.wording import as_read
from implicata.trials.exclusions import account
from implicata.trials.table import Trials

_OF_SENTENCES = ("item", "condition", "sentence", "context", "rating")
_OF_WORDS = ("text", "word", "position", "region")
_WORDS = ("sentence", "context", "word")
_ADDED_LATER = ("score", "backed_off")


@dataclass(frozen=True)
class _Opened:
    stimuli: layouts.Stimuli
    design: Design
    texts: Sequence[Text]
    ratings: Sequence[float | None]
    table: Table
    measured: Measurements | None = None
    trials: Trials | None = None
    titles: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    """Both go by the keys of the names."""


def inspect(path: Path, data: str | None = None, **keys: Any) -> dict[str, Any]:
    """What planning goes by. Whatever `read` would refuse is refused here."""
    keys.pop("data_content", None)
    return _facts(_open(path, data=Path(data) if data else None, **keys))


def read(out: Path, *, file: Path, **keys: Any) -> dict[str, Any]:
    """Models are given texts.json, which has no rating, condition or note."""
    opened = _open(file, **keys)
    stimuli, design, measured = opened.stimuli, opened.design, opened.measured
    write_texts(out / "texts.json", opened.texts)
    numbers = {"rating": opened.ratings}
    if opened.trials:
        opened.trials.write(out)
    if measured:
        pq.write_table(_with_numbers(opened.table), out / "rows.parquet")
        numbers |= measured.outcomes if stimuli.places is None else {}
    stored = _typed(stimuli.table, numbers)
    pq.write_table(stored, out / "stimuli.parquet")
    write_original(
        out,
        stimuli.table,
        stored,
        carried=set(stored.column_names) - {*numbers, *_WORDS},
        words=_WORDS,
        items=design.labels,
        conditions=[design.names[at] for at in design.conditions] or [""] * len(stored),
        numbers={key(heading): values for heading, values in numbers.items()},
    )
    write_reading(out, opened.table, _used(opened.table, stimuli, keys))
    facts, rater = _facts(opened), layouts.participant_column(stimuli.table)
    saved = {
        "texts": [vars(text) for text in opened.texts],
        "design": vars(design),
        "raters": [row[rater] for row in stimuli.table.rows],
        "measurements": measured and vars(measured),
        "facts": facts,
    }
    (out / "design.json").write_text(json.dumps(saved))
    return facts


def _open(
    path: Path,
    *,
    recipe: Mapping[str, Any] | None = None,
    language: str = ENGLISH,
    factors: Sequence[str] = (),
    preferred: str | None = None,
    data: Path | None = None,
    data_recipe: Mapping[str, Any] | None = None,
    contrasts: Sequence[Mapping[str, Sequence[str]]] = (),
    formula: Sequence[str] = (),
    titles: Mapping[str, str] = {},
    units: Mapping[str, str] = {},
    **analysis: Any,
) -> _Opened:
    known, results = (*_OF_SENTENCES, "text", "word"), None
    crossed = list(map(key, factors))
    titles, units = ({key(name): own for name, own in of.items()} for of in (titles, units))
    if data or analysis.get("outcomes"):
        wanted = (*known, *crossed, *map(key, analysis.get("outcomes", ())))
        results = trials.read(
            data or path, wanted, data_recipe if data else recipe, crossed, language
        )
    if data and not results:
        raise UserError(
            f"{data} has no column `participant`. Name it, as in `data: {{file: {data.name}, "
            "recipe: {rename: {ID: participant}}}`."
        )
    if results and not data:
        table = results.stimuli(crossed)
    else:
        table = read_with_recipe(path, known, recipe, language=language)
    table, stimuli, design = _stimuli(table, factors, preferred)
    ratings = _ratings(table, stimuli)
    if not results:
        given = {*analysis, *["contrasts"] * bool(contrasts), *["formula"] * bool(formula)}
        for name in sorted({"exclude", "contrasts", "formula"} & given):
            raise UserError(
                f"{path}: `{name}` is for single participants' results. Give those as `data`, or "
                "with a column `participant` and `outcomes`."
            )
        if analysis.get("outcomes"):
            table, stimuli = layouts.with_words(table, stimuli)
        measured = read_measurements(table, stimuli, **analysis)
        opened = _Opened(stimuli, design, stimuli.texts, ratings, table, measured)
        return _named(opened, measured.outcomes if measured else (), analysis, titles, units)
    joined, texts, means = trials.join(
        results, stimuli, design, design.labels, titles=titles, units=units, **analysis
    )
    covariates = analysis.get("covariates", ())
    joined.record.facts["plan"] = read_plan(path, design, joined, covariates, contrasts, formula)
    if means and not ratings:
        columns = {**stimuli.table.columns, "rating": "rating"}
        stimuli = replace(stimuli, table=replace(stimuli.table, columns=columns))
    opened = _Opened(stimuli, design, texts, ratings or means, table, trials=joined)
    return _named(opened, [own.name for own in joined.record.outcomes], analysis, titles, units)


def _named(
    opened: _Opened,
    outcomes: Iterable[str],
    analysis: Mapping[str, Any],
    titles: Mapping[str, str],
    units: Mapping[str, str],
) -> _Opened:
    columns = [*outcomes, *analysis.get("predictors", ())]
    regions = dict.fromkeys(region for text in opened.stimuli.texts for region in text.marked())
    for setting, given, names in (
        ("units", units, columns),
        ("titles", titles, [*columns, *regions]),
    ):
        for name in sorted(given.keys() - set(map(key, names))):
            kinds = "outcomes and predictors" + ", and for regions" * (setting == "titles")
            raise UserError(
                f"{opened.table.path}: `{setting}` has {name!r}, and is for {kinds}. Those are: "
                f"{', '.join(names) or 'none'}."
            )
    return replace(opened, titles=titles, units=units)


def _stimuli(
    table: Table, factors: Sequence[str], preferred: str | None
) -> tuple[Table, layouts.Stimuli, Design]:
    factors = column_keys(table, "factors", factors)
    by_word = layouts.is_by_word(table)
    if not by_word:
        table.require("sentence")
    read = (*_OF_SENTENCES, *_OF_WORDS * by_word, *factors)
    # `design` looks for items under other names, where they matter.
    table.refuse_misspelt([name for name in read if name not in ("item", "sentence")])
    table.refuse_spoilt(read)
    table = as_read(table, ("word" if by_word else "sentence", "context"))
    stimuli = layouts.by_word(table, factors) if by_word else layouts.by_sentence(table)
    return table, stimuli, read_design(stimuli, factors, preferred)


def _used(table: Table, stimuli: layouts.Stimuli, keys: Mapping[str, Any]) -> set[str]:
    """The columns that the layout has, or that the entry names."""
    names = (name for value in keys.values() if isinstance(value, list) for name in value)
    used = {key(part) for name in map(str, names) for part in (name, *name.split(":"))}
    used |= {"region", "frequency"} if keys.get("outcomes") else set()
    used |= set(_OF_WORDS) if stimuli.places is not None else set()
    return {*used, *_OF_SENTENCES, layouts.participant_column(table)}


def _ratings(table: Table, stimuli: layouts.Stimuli) -> list[float | None]:
    """For each text. In a file of words, each of its readers counts once."""
    if "rating" not in stimuli.table.columns:
        return []
    ratings = read_ratings(table)
    if stimuli.places is None:
        return ratings
    rater = layouts.participant_column(table)
    given: list[dict[str, float]] = [{} for _ in stimuli.texts]
    for (text, _), row, rating in zip(stimuli.places, table.rows, ratings, strict=True):
        if rating is not None:
            given[text][row[rater]] = rating
    return [mean(own.values()) if own else None for own in given]


def _typed(table: Table, numbers: Mapping[str, Sequence[float | None]]) -> pa.Table:
    columns = {}
    for name, heading in table.columns.items():
        heading = name if name in _OF_SENTENCES else heading
        heading += " (file)" * (name in _ADDED_LATER)
        if heading in numbers:
            columns[heading] = pa.array(numbers[heading], pa.float64())
        else:
            columns[heading] = pa.array([row[name] for row in table.rows], pa.string())
    return pa.table(columns)


def _with_numbers(table: Table) -> pa.Table:
    """Whatever its decimal mark, a number goes out as a number."""
    texts, types = _typed(table, {}), ColumnTypes(table)
    named = zip(table.columns, texts.column_names, texts.columns, strict=True)
    return pa.table(
        {
            heading: own if name in _WORDS else types.of(name, own.to_pylist())
            for name, heading, own in named
        }
    )


def _facts(opened: _Opened) -> dict[str, Any]:
    table, stimuli = opened.table, opened.stimuli
    distinct = {text.wording for text in stimuli.texts}
    lengths = [len(text.split()) + len(context.split()) for text, context in distinct]
    return {
        "rows": len(table.rows),
        "texts": len(distinct),
        "words": sum(lengths) + sum(len(text.words) for text in opened.texts[len(stimuli.texts) :]),
        "longest": max(lengths),
        "language": stimuli.texts[0].language,
        "rated": bool(opened.ratings) or "rating" in table.columns,
        "account": account(opened.trials.record) if opened.trials else [],
        "by_word": stimuli.places is not None,
        "model_labelled": table.model_labelled,
        "encoding": table.encoding,
        "titles": opened.titles,
        "units": opened.units,
    }
