"""People's results, joined to the stimuli."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from implicata.errors import UserError
from implicata.languages import UNSPACED, tidy
from implicata.sentences import layouts, measurements
from implicata.sentences.design import Design
from implicata.sentences.matching import Matcher
from implicata.sentences.texts import WHOLE, Text
from implicata.tables.ratings import read_ratings
from implicata.tables.table import Table, is_number, key
from implicata.trials import exclusions, sources
from implicata.trials.frames import FILE, Frame, each, given, varies
from implicata.trials.outcomes import read_outcome, usual_outcome
from implicata.trials.sessions import OF_STIMULI, PRACTICE, TRIAL, Sessions, natural
from implicata.trials.table import COLUMNS, Outcome, Record, Trials

_KNOWN = ("participant", "subject", "trial", "position", "word", "region", "rt", "correct")
_PLACE = ("trial", "first", "last", "region")
_SAMPLE = 50


def read(
    path: Path,
    known: Sequence[str],
    recipe: Mapping[str, Any] | None,
    factors: Sequence[str],
    language: str,
) -> Sessions | None:
    """None if the file does not tell its participants."""
    frame = sources.read_results(path, (*known, *_KNOWN), recipe, language)
    people = {n: n for n in frame.head.columns if layouts.PARTICIPANT.fullmatch(n)}
    table, _ = frame.where(frame.groups(OF_STIMULI) < _SAMPLE).distinct([*people, *OF_STIMULI])
    table = replace(table, columns={name: name for name in people if name not in factors})
    if name := layouts.participant_column(table):
        return Sessions.of(frame.having(participant=frame[name]), factors)
    if frame.layout != sources.JSPSYCH and not path.is_dir():
        return None
    # A session begins wherever the index falls, unless the rows have been sorted otherwise.
    files = frame[FILE]
    steps = frame.read("trial_index").groupby(files).diff()
    if 2 * steps.lt(0).sum() > steps.gt(0).sum():
        return None
    starts = files.ne(files.shift(fill_value="")) | steps.lt(0)
    return Sessions.of(frame.having(participant=sources.numbered(starts.cumsum())), factors)


def join(
    sessions: Sessions,
    stimuli: layouts.Stimuli,
    design: Design,
    items: Sequence[str],
    *,
    outcomes: Sequence[str] = (),
    units: Mapping[str, str] = {},
    titles: Mapping[str, str] = {},
    exclude: Mapping[str, Any] = {},
    skip_words_with: str = "",
    **regression: Any,
) -> tuple[Trials, list[Text], list[float | None]]:
    """The trials, the stimuli's texts and after them other fillers', and the mean ratings."""
    head = sessions.frame.head
    names = measurements.column_keys(head, "outcomes", outcomes or [usual_outcome(sessions.frame)])
    sessions, rows, texts, facts = _matched(sessions, stimuli, design, items)
    frame = sessions.frame
    measured = dict(read_outcome(frame, name, units, titles) for name in names)
    columns, named, facts["logged"] = _columns(frame, stimuli, rows, texts, names, regression)
    for name, values in ({own.name: v for own, v in measured.items()} | columns).items():
        if name not in COLUMNS:
            rows[name] = values
        elif name not in ("participant", "item", "condition", "trial"):
            raise UserError(f"{head.path}: the column {name!r} needs another name, by `rename`.")
    rows = _once_a_trial(frame, rows, list(measured), texts)
    frame = frame.where(frame.cells.index.isin(rows.index))

    # Where answers are the outcome, those who get many wrong are what is being studied.
    asked = "correct" not in names or "accuracy_below" in exclude
    accuracy = sessions.accuracy if asked else sessions.accuracy[:0]
    everyone = sorted(rows["participant"].unique(), key=natural)
    people, facts["accuracy_below"] = exclusions.participants(frame, everyone, accuracy, exclude)
    reasons = exclusions.of_trials(frame, rows, people, exclude)
    if signs := tidy(skip_words_with, head.language):
        places = zip(rows["row"], rows["first"], rows["last"], strict=True)
        found = [set(signs) & set("".join(texts[at].words[a : b + 1])) for at, a, b in places]
        reasons[f"at a word with any of {signs}"] = pd.Series(map(bool, found), rows.index)
    facts["bounds"] = exclusions.mark(frame, rows, list(measured), reasons, exclude)
    facts["regions"] = sorted(rows["region"].unique(), key=natural)
    counts = {o.name: rows[o.excluded].value_counts().sort_index().to_dict() for o in measured}
    record = Record(list(measured), people, counts, facts=facts, **named)

    means = _mean_ratings(frame, rows[each(rows["participant"], people.get).eq("")], len(items))
    ranks = pd.Series([text.wording for text in texts]).rank(method="dense")
    rows = rows[list(dict.fromkeys([*COLUMNS, *rows]))].sort_values(
        ["participant", "filler", "item", "condition", "row", *_PLACE],
        key=lambda column: column.map(ranks) if column.name == "row" else column,
    )
    return Trials(rows.reset_index(drop=True), record), texts, means


def _matched(
    sessions: Sessions, stimuli: layouts.Stimuli, design: Design, items: Sequence[str]
) -> tuple[Sessions, pd.DataFrame, list[Text], dict[str, Any]]:
    """The rows that have a text and words, what those are, the texts, and what was set aside."""
    matcher = Matcher(sessions.frame, stimuli, design, items)
    places, texts = matcher.places(), matcher.texts
    practice = [at for at in design.aside if PRACTICE.fullmatch(key(design.names[at]))]
    practised = [row for row, at in enumerate(design.conditions) if at in practice]
    sessions = sessions.without(places["row"].isin(practised))
    places = places.loc[sessions.frame.cells.index]
    frame, rows = sessions.frame.where(places["first"] >= 0), places[places["first"] >= 0]
    if rows.empty:
        raise UserError(f"{frame.path}: no row has a `word`. Fill the column in, or drop it.")
    conditions = [design.names[at] for at in design.conditions] or [""] * len(items)
    extra, aside = len(texts) - len(items), {design.names[at] for at in design.aside}
    of_texts = {
        "item": [*items, *(f"filler {n + 1}" for n in range(extra))],
        "condition": [*conditions, *["filler"] * extra],
        "filler": [name in aside for name in conditions] + [True] * extra,
    }
    ordered = all(map(is_number, filter(given, frame["trial"].unique())))
    rows = rows.join(pd.DataFrame(of_texts), on="row").assign(
        participant=frame["participant"], trial=frame.read("trial") if ordered else float("nan")
    )
    if (again := rows.duplicated(["participant", "row", *_PLACE])).any():
        row = rows[again].iloc[0]
        words = texts[row["row"]].at(range(row["first"], row["last"] + 1))
        raise frame.error(
            again,
            f"participant {row['participant']} already has a row for {words[:80]!r} in item "
            f"{row['item']}. Tell the rows apart by a column `word`, `position` or `region`, or by "
            "a number in `trial`. Or leave some out with the recipe's `keep`."
            + " If those are several words, divide them."
            * (frame.head.language in UNSPACED),
        )
    unread = sorted(set(design.stimuli) - set(rows["row"].unique()))
    unread = [at for at in unread if not PRACTICE.fullmatch(key(conditions[at]))]
    facts = {
        "layout": frame.layout,
        "trials": frame[TRIAL][~rows["filler"]].nunique(),
        "filler_trials": frame[TRIAL][rows["filler"]].nunique(),
        "practice_trials": sessions.practice,
        "unmatched_trials": sessions.frame[TRIAL][places["row"] < 0].nunique(),
        "wordless_rows": int((places["row"] >= 0).sum()) - len(rows),
        "unmatched": sorted(matcher.unmatched, key=natural),
        "unread": [f"{items[at]} {conditions[at]}".strip() for at in unread],
    }
    return replace(sessions, frame=frame), rows, texts, facts


def _columns(
    frame: Frame,
    stimuli: layouts.Stimuli,
    rows: pd.DataFrame,
    texts: Sequence[Text],
    outcomes: Sequence[str],
    regression: Mapping[str, Any],
) -> tuple[dict[str, pd.Series], dict[str, Any], list[str]]:
    """Covariates and predictors of the results or else the stimuli, and those that were logged."""
    headings, of_stimuli = {**stimuli.table.columns, **frame.head.columns}, Frame.of(stimuli.table)

    def cells(name: str) -> Table:
        table, _ = (frame if name in frame else of_stimuli).distinct([name])
        return replace(table, columns=headings)

    def column(name: str, reader: Any) -> pd.Series:
        if name in COLUMNS[:3]:
            return rows[name]
        if name in frame:
            return frame.read(name, reader)
        return rows["row"].map(of_stimuli.read(name, reader))

    measured = rows.groupby("row")["first"].nunique()
    covariates, predictors, terms = measurements.regression_columns(
        cells("frequency"),
        outcomes,
        by_word=all(count == len(texts[row].words) for row, count in measured.items()),
        shared=measured.gt(1).any() and not varies(frame["frequency"], rows["row"]),
        **regression,
    )
    values = {name: column(name, measurements.read_covariate) for name in covariates}
    others = {headings[name]: column(name, Table.numbers) for name in predictors}
    named = {"terms": terms, "covariates": covariates, "predictors": list(others)}
    logged = [name for name in covariates if measurements.holds_counts(cells(name), name)]
    return values | others, named, logged


def _once_a_trial(
    frame: Frame, rows: pd.DataFrame, outcomes: Sequence[Outcome], texts: Sequence[Text]
) -> pd.DataFrame:
    """An answer that is repeated beside each word of its sentence counts once."""
    trial, names = frame[TRIAL], [own.name for own in outcomes]
    several = (name for name in names if trial[rows[name].notna()].duplicated().any())
    if not (repeated := [name for name in several if not varies(rows[name], trial)]):
        return rows
    if any(varies(rows[name], trial) for name in names):
        raise UserError(
            f"{frame.path}: {repeated[0]} has one value for a trial, and other outcomes one for a "
            "word. List the dataset again for it, under another `name`."
        )
    rows = rows.assign(**rows[names].groupby(trial).transform("first"))[~trial.duplicated()]
    last = rows["row"].map(lambda row: len(texts[row].words) - 1)
    return rows.assign(first=0, last=last, region=WHOLE)


def _mean_ratings(frame: Frame, rows: pd.DataFrame, count: int) -> list[float | None]:
    """Each participant counts once. Ratings of single words are none of their text."""
    if "rating" not in frame:
        return []
    ratings = frame.read("rating", read_ratings)
    own = rows.assign(rating=ratings).groupby(["row", "participant"])["rating"].mean()
    means = own.groupby("row").mean().dropna().to_dict()
    return [] if varies(ratings, frame[TRIAL]) else [means.get(row) for row in range(count)]
