"""Which rows are left out and why, and the account that `check`, report and methods give."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from implicata.english.phrases import counted, listed
from implicata.errors import UserError, did_you_mean
from implicata.tables.table import key
from implicata.trials.frames import PLAIN, TEXT, Frame, each, varies
from implicata.trials.outcomes import FIXATIONS, truths
from implicata.trials.sessions import RIGHT, TRIAL
from implicata.trials.sources import IBEX
from implicata.trials.table import Outcome, Record

CARELESS, NAMED = "careless participant", "named participant"
_MISTAKE = "mistake in the maze"
_OF_VALUES = {
    CARELESS: "of careless participants",
    NAMED: "of the named participants",
    _MISTAKE: "at a mistake in the maze",
    "wrong answer": "in trials with a wrong answer",
    "first word of the maze": "at a maze’s first word",
    "no value": "that were missing",
    "skipped": "of skipped words (0 ms or less)",
}
_ACCURACY, _LISTED = 0.8, 5
# A default that takes more than this share was not meant for the task.
_MOST_TIMES, _MOST_PEOPLE = 0.2, 0.5


def participants(
    frame: Frame, everyone: Sequence[str], accuracy: pd.Series, settings: Mapping[str, Any]
) -> tuple[dict[str, str], float]:
    """Each one's reason, and the share of questions that had to be right."""
    least = settings.get("accuracy_below", _ACCURACY) if len(accuracy) else 0
    careless = set(accuracy.index[accuracy < least - 1e-9]) & set(everyone)
    if "accuracy_below" not in settings and len(careless) > _MOST_PEOPLE * len(everyone):
        raise UserError(
            f"{frame.path}: {len(careless)} of {len(everyone)} participants answered under "
            f"{least:.0%} of the questions correctly. Check that `correct` scores their answers, "
            "and choose a bound, as in `exclude: {accuracy_below: 0.6}`, or 0 for none."
        )
    named = settings.get("participants", [])
    for name in sorted(set(named) - set(everyone)):
        raise UserError(
            f"{frame.path} has no participant {name!r} to exclude.{did_you_mean(name, everyone)}"
        )
    reasons = dict.fromkeys(careless, CARELESS) | dict.fromkeys(named, NAMED)
    return {name: reasons.get(name, "") for name in everyone}, least


def of_trials(
    frame: Frame, rows: pd.DataFrame, people: Mapping[str, str], settings: Mapping[str, Any]
) -> dict[str, pd.Series]:
    """For each reason that does not depend on the outcome, the rows that it holds for."""
    why = each(rows["participant"], people.get)
    reasons = {own: why.eq(own) for own in (NAMED, CARELESS)}
    if settings.get("wrong_answers"):
        if frame[RIGHT].isna().all():
            raise UserError(f"{frame.path} has no questions, so remove `wrong_answers`.")
        reasons["wrong answer"] = frame[RIGHT] < 1
    if "chosen" in frame and varies(rows["first"], frame[TRIAL]):
        wrong = rows["first"].where(truths(frame, "chosen").eq(0))
        wrong = wrong.groupby(frame[TRIAL]).transform("min")
        reasons |= {_MISTAKE: rows["first"] == wrong, "after a mistake": rows["first"] > wrong}
        # Ibex times it otherwise than the rest, and it has no rival.
        reasons["first word of the maze"] = rows["first"].eq(0) & (frame.layout == IBEX)
    return reasons


def mark(
    frame: Frame,
    rows: pd.DataFrame,
    outcomes: Sequence[Outcome],
    reasons: Mapping[str, Any],
    settings: Mapping[str, Any],
) -> dict[str, list[float]]:
    """Gives each row the first of the reasons that holds, and returns each time's bounds."""
    bounds = {}
    for outcome in outcomes:
        values = rows[outcome.name]
        own = {**reasons, "no value": values.isna()}
        if key(outcome.name) in ("correct", "chosen"):
            own.pop(_MISTAKE, None)
        if outcome.kind == "time":
            # A choice in a maze takes longer than a key press, and a fixation less.
            low = settings.get(
                "shorter_than", 80 if FIXATIONS.fullmatch(key(outcome.name)) else 100
            )
            high = settings.get("longer_than", 5000 if "chosen" in frame else 3000)
            words = (rows["last"] - rows["first"] + 1).where(rows["region"] == "sentence", 1)
            short, long = (values > 0) & (values < low), values > (high or np.inf) * words
            lost = short * ("shorter_than" not in settings) | long * ("longer_than" not in settings)
            if (share := lost.sum() / max((values > 0).sum(), 1)) > _MOST_TIMES:
                raise UserError(
                    f"{frame.path}: {share:.0%} of {outcome.name} lies outside the usual "
                    f"{low:,g} to {high:,g} ms. If it is in another unit, say so, as in `units: "
                    f"{{{outcome.name}: s}}`. If not, give the bounds, as in `exclude: "
                    "{shorter_than: 50, longer_than: 10000}`, or 0 for none."
                )
            own |= {"skipped": values <= 0, "too short": short, "too long": long}
            bounds[outcome.name] = [low, high]
        first = np.select([np.asarray(held, bool) for held in own.values()], range(len(own)), -1)
        rows[outcome.excluded] = pd.array([*own, ""], TEXT).take(first)
        if rows[outcome.excluded].ne("").all():
            raise UserError(f"{frame.path}: every {outcome.name} is excluded. Loosen `exclude`.")

    def overall(joined: str) -> str:
        own = joined.split("\t")
        named = (f"{o.name}: {why}" for o, why in zip(outcomes, own, strict=True) if why)
        return own[0] if len(set(own)) == 1 else "; ".join(named)

    first_column, *others = (rows[outcome.excluded] for outcome in outcomes)
    rows["excluded"] = each(sum(("\t" + own for own in others), first_column), overall)
    return bounds


def account(record: Record) -> list[str]:
    facts, people = record.facts, Counter(record.participants.values())
    source = f" from {facts['layout']}’s results" * (facts["layout"] != PLAIN)
    fillers = f" and {counted(count, 'filler trials')}" if (count := facts["filler_trials"]) else ""
    lines = [
        f"We read {counted(facts['trials'], 'experimental trials')}{fillers} of "
        f"{counted(people.total(), 'participants')}{source}."
    ]
    aside = {"practice trials": "practice_trials", "unmatched trials": "unmatched_trials"}
    aside["wordless rows"] = "wordless_rows"
    if others := [counted(facts[fact], what) for what, fact in aside.items() if facts[fact]]:
        lines.append(f"We set aside {' and '.join(others)}.")
    if least := facts["accuracy_below"]:
        lines.append(
            f"We excluded {counted(people[CARELESS], 'participants')} for answering under "
            f"{100 * least:g}% of the questions correctly."
        )
    if people[NAMED]:
        lines.append(f"We excluded {counted(people[NAMED], 'participants')} by name.")
    for outcome in record.outcomes:
        counts = Counter(record.counts[outcome.name])
        kind = {"time": "a time in ms", "yes/no": "yes or no", "other": "not a time"}[outcome.kind]
        low, high = facts["bounds"].get(outcome.name, (0, 0))
        each_word = " a word for a whole sentence" * ("sentence" in facts["regions"])
        labels = {why: _OF_VALUES.get(why, why) for why in counts if why}
        labels |= {"too short": f"under {low:,g} ms"} if low else {}
        labels |= {"too long": f"over {high:,g} ms{each_word}"} if high else {}
        lost = [f"{counts[why]:,} {label}" for why, label in labels.items()]
        lines.append(
            f"Of {counts.total():,} values of {outcome.title} ({kind}), we kept {counts['']:,}."
            + (f" We excluded {listed(lost)}." if lost else "")
        )
    if facts["logged"]:
        lines.append(f"Raw frequencies entered as log10(1 + x): {', '.join(facts['logged'])}.")
    return lines


def to_look_over(record: Record) -> list[str]:
    """What has no place in the methods."""
    unchecked = "Nobody is excluded as careless: no question is scored, or no bound applies."
    lines = [unchecked] * (not record.facts["accuracy_below"])
    named = {
        "Measured regions": [name for name in record.facts["regions"] if name],
        "Excluded participants": [name for name, why in record.participants.items() if why],
        "Matching no item, and neither practice nor a filler with its words": record.facts[
            "unmatched"
        ],
        "Stimuli without a trial": record.facts["unread"],
    }
    for title, names in named.items():
        more = f"; and {len(names) - _LISTED:,} more" * (len(names) > _LISTED)
        lines += [f"{title}: {'; '.join(names[:_LISTED])}{more}."] * bool(names)
    return lines
