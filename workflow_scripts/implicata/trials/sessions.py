"""Results divided into practice, questions, fillers and the rest."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import and_

import pandas as pd

from implicata.errors import UserError
from implicata.tables.table import Table, key
from implicata.trials import sources
from implicata.trials.frames import PLAIN, Frame, each, given, varies
from implicata.trials.outcomes import truths

TRIAL, READING, FILLER, RIGHT = "@trial", "@reading", "@filler", "@right"
"""Columns. A reading is a participant's trials of one stimulus. `FILLER` names the column that
labels a row so, and `RIGHT` is a share of answers."""
OF_STIMULI = ("text", "item", "condition", "sentence", "context")
FILLERS = re.compile(r"fillers?_?\d*")
# For a sentence that is no stimulus. Ibex's manual calls fillers "f".
_ANY_FILLERS = re.compile(r"f\d*|(.*_)?(fill|fillers?|catch)([_\d].*)?")
PRACTICE = re.compile(r"(practi[cs]e|prac|warm_?up)([_\d].*)?")
_LABELS = (
    *("condition", "item", "label", "type", "item_type", "trial_type", "trial"),
    *("experiment", "task", "phase", "block"),
)


@dataclass(frozen=True)
class Sessions:
    frame: Frame
    """The measured rows, without practice and questions."""
    answers: pd.DataFrame
    """Each question's `participant`, `TRIAL` and `RIGHT`."""
    practice: int

    @classmethod
    def of(cls, frame: Frame, factors: Sequence[str]) -> "Sessions":
        frame = frame if frame.layout == PLAIN else sources.in_trials(frame)
        if (nameless := each(frame["participant"], given).eq("")).any():
            raise frame.error(nameless, "the participant is empty. Fill it in, or remove the row.")
        if "text" in frame and "word" in frame and not frame["sentence"].str.contains(" ").any():
            # It numbers the sentences.
            frame = frame.under({n: to for n, to in frame.head.columns.items() if n != "sentence"})
        # Practice and fillers may be numbered as the items are.
        practice = _labelled(frame, PRACTICE, "practice", factors).ne("")
        frame = frame.having(**{FILLER: _labelled(frame, _ANY_FILLERS, "filler", factors)})
        reading = ["participant", *OF_STIMULI, *factors, FILLER]
        trial = frame.groups(["trial", *(reading if frame.layout == PLAIN else ["participant"])])
        if frame.layout != PLAIN:
            practice = practice.groupby(trial).transform("any")
        if practice.all():
            raise UserError(f"{frame.path}: every trial is labelled as practice. Relabel some.")
        frame = frame.having(**{TRIAL: trial, READING: frame.groups(reading)}).where(~practice)
        return cls(*_questions(frame), trial[practice].nunique())

    @property
    def accuracy(self) -> pd.Series:
        """By participant, of those who were asked."""
        return self.answers.groupby("participant")[RIGHT].mean()

    def without(self, practice: pd.Series) -> "Sessions":
        """Without the trials of these rows, which only the stimuli show to be practice."""
        trials = self.frame[TRIAL][practice].unique()
        frame = self.frame.where(~self.frame[TRIAL].isin(trials))
        answers = self.answers[~self.answers[TRIAL].isin(trials)]
        return Sessions(frame, answers, self.practice + len(trials))

    def stimuli(self, factors: Sequence[str]) -> Table:
        """Of one file for both, in the order of their labels, since that of trials is by chance."""
        frame, fillers = self.frame, _labelled(self.frame, FILLERS, "filler", factors).ne("")
        by_word = "sentence" not in frame and "text" in frame and "word" in frame
        frame = frame if by_word or fillers.all() else frame.where(~fillers)
        keys = [name for name in (*OF_STIMULI, *factors) if name in frame]
        groups = frame.groups([*keys, *["position", "word", "region"] * by_word])
        if by_word and "position" not in frame:
            # The longest reading of each text stands for all.
            trial = frame[TRIAL]
            longest = trial.map(trial.value_counts()).groupby(frame.groups(keys)).idxmax()
            frame = frame.where(trial.isin(trial[longest]))
            groups = frame.cells.index.to_series()
        apart = ("participant", "trial", "rating", *["word"] * (not by_word))
        own = [n for n in frame.head.columns if n not in apart and not varies(frame[n], groups)]
        table = frame.where(~groups.duplicated()).table(own)
        rows = sorted(table.rows, key=lambda row: [natural(row[name]) for name in keys])
        return replace(table, columns={name: table.columns[name] for name in own}, rows=rows)


def natural(text: str) -> list[tuple[int, str]]:
    """For sorting, with item 2 before item 10."""
    return [(int(n or -1), rest) for n, rest in re.findall(r"([0-9]{1,18})|([^0-9]+)", text)]


def _labelled(
    frame: Frame, pattern: re.Pattern[str], flag: str, factors: Sequence[str]
) -> pd.Series:
    """For each row, the first column that says so, if any. Crossed factors must all say so."""

    def says(name: str, label: re.Pattern[str] | str) -> pd.Series:
        cells = [cell for cell in frame[name].unique() if re.fullmatch(label, key(cell))]
        return frame[name].isin(cells)

    found = frame[""]
    if len(factors) > 1:
        found = found.mask(reduce(and_, (says(name, pattern) for name in factors)), factors[0])
    for name in (name for name in (f"is_{flag}", flag) if name not in factors):
        found = found.mask(says(name, "1|true|yes"), name)
    for name in reversed(_LABELS):
        found = found.mask(says(name, pattern), name)
    return found


def _questions(frame: Frame) -> tuple[Frame, pd.DataFrame]:
    """A question has a row without a word, or its score stands beside its trial's words."""
    right, trial = truths(frame, "correct"), frame[TRIAL]
    asked = apart = right.notna() & frame["word"].eq("") & ("word" in frame)
    if varies(right[~apart], trial):
        # It scores each word, as in a maze.
        frame = frame.having(chosen=frame["correct"])
    else:
        asked = apart | (right.notna() & ~trial.where(right.notna() & ~apart).duplicated())
    frame = frame.having(**{RIGHT: trial.map(right[asked].groupby(trial).mean())})
    if "correct" in frame and not frame["chosen"].equals(frame["correct"]):
        frame = frame.having(correct=frame[RIGHT].astype(frame["correct"].dtype).fillna(""))
    answers = pd.DataFrame({"participant": frame["participant"], TRIAL: trial, RIGHT: right})
    return frame.where(~apart), answers[asked]
