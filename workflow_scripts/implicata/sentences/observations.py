"""The rows of a regression: each measured word or region once, with its baseline's terms."""

import math
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import accumulate

import numpy as np
import pandas as pd

from implicata.english.phrases import listed
from implicata.languages import ends_sentence, frequency, has_frequencies, joined, length
from implicata.sentences.measurements import Measurements
from implicata.sentences.results import Scored
from implicata.sentences.stored import Stored
from implicata.stats.resampling import MIN_FRAMES, Floats, Integers, Mask
from implicata.stats.units import Keys, firsts, item_means, keys_of, linked


class Places:
    """Each is a text's row and some of its words. `frequencies` are the user's, if any."""

    def __init__(
        self,
        stored: Stored,
        places: Sequence[tuple[int, Sequence[int]]],
        frequencies: Floats | None = None,
    ) -> None:
        self._stored, self.places = stored, places
        self.words = [[stored.texts[row].words[at] for at in own] for row, own in places]
        self.texts = [stored.texts[row].at(own) for row, own in places]
        self._frequencies = frequencies

    @staticmethod
    def of_trials(stored: Stored, rows: pd.DataFrame) -> "Places":
        """In the order of their tokens' numbers."""
        tokens = rows.groupby("token")
        spans = tokens[["row", "first", "last"]].first().itertuples(index=False)
        numeric = "frequency" in rows and pd.api.types.is_numeric_dtype(rows["frequency"])
        return Places(
            stored,
            [(row, range(first, last + 1)) for row, first, last in spans],
            tokens["frequency"].mean().to_numpy() if numeric else None,
        )

    def keys(self) -> Keys:
        return keys_of([(self._stored.texts[row].wording, *own) for row, own in self.places])

    def of_model(self, model: Scored, earlier: int = 0) -> Floats:
        """A column for the measured words, and one for each of so many words before them."""
        return np.array(
            [
                [model.over(row, own), *(model.over(row, [own[0] - 1 - n]) for n in range(earlier))]
                for row, own in self.places
            ]
        )

    def _previous(self) -> list[str]:
        texts = self._stored.texts
        return [
            texts[row].words[own[0] - 1] if own[0] else texts[row].context.rpartition(" ")[2]
            for row, own in self.places
        ]

    @cached_property
    def variables(self) -> dict[str, Floats]:
        previous, language = self._previous(), self._stored.facts["language"]
        of_previous = [frequency(word, language) if word else 0 for word in previous]
        if self._frequencies is not None:
            # The user's frequencies serve for previous words too, if the file has them all.
            given = zip(self.words, self._frequencies, strict=True)
            known = {"": 0} | {" ".join(own): f for own, f in given if not math.isnan(f)}
            if set(previous) <= set(known) or not has_frequencies(language):
                of_previous = [known.get(word, math.nan) for word in previous]
        variables = {
            "length": [length(joined(own, language)) for own in self.words],
            "frequency": [
                sum(frequency(w, language) for w in own) / len(own) for own in self.words
            ],
            "position": [own[0] for _, own in self.places],
            "previous_length": [length(word) for word in previous],
            "previous_frequency": of_previous,
            # It has no previous word, and gets an intercept of its own.
            "first_word": [not word for word in previous],
        }
        return {name: np.array(values, float) for name, values in variables.items()}

    def clusters(self) -> tuple[Integers, str]:
        """By item or text; by sentence where there are too few texts to tell their variance."""
        texts, design = self._stored.texts, self._stored.design
        fillers = range(len(design.items), len(texts))
        of_text = np.array([*linked(design.items, design.wordings), *fillers])
        clusters = of_text[[row for row, _ in self.places]]
        if len(set(clusters)) >= MIN_FRAMES:
            kind = "text" if self._stored.facts["by_word"] else "sentence"
            return clusters, "item" if "item" in self._stored.table.column_names else kind

        @cache
        def sentences(row: int) -> list[int]:
            ends = (ends_sentence(word, texts[row].language) for word in texts[row].words)
            return list(accumulate(ends, initial=0))

        within = np.array([sentences(row)[own[0]] for row, own in self.places])
        return clusters + MIN_FRAMES * len(texts) * within, "sentence"


class Observations(Places):
    """Of a file without participants."""

    def __init__(self, stored: Stored, measured: Measurements) -> None:
        self._measured = measured
        places = zip(measured.rows, measured.positions, strict=True)
        self._first = np.array(firsts((stored.design.stimuli[row], *at) for row, at in places))
        self._kept, self.of_row = np.unique(self._first, return_inverse=True)
        """For each row of the file, its observation."""
        self._columns = {name: self.means(values) for name, values in measured.columns.items()}
        kept = [(measured.rows[i], measured.positions[i]) for i in self._kept]
        super().__init__(stored, kept, self._columns.get("frequency"))

    def means(self, values: Sequence[float | None]) -> Floats:
        """From a value for each row of the file."""
        return item_means(np.array(values, float), self._first)[self._kept]

    @cached_property
    def _skipped(self) -> Mask:
        marks = set(self._measured.skip_words_with)
        return np.array([bool(marks & set("".join(own))) for own in self.words])

    def outcome(self, values: Sequence[float | None]) -> Floats:
        return np.where(self._skipped, np.nan, self.means(values))

    def left_out(self) -> str:
        """What the regressions lose, with each observation under its first reason."""
        measured, variables = self._measured, self.variables | self._columns
        reasons = {f"with any of the characters {measured.skip_words_with}": self._skipped}
        for name in (name for term in measured.terms for name in term):
            reasons[f"with no {name.replace('_', ' ')}"] = np.isnan(variables[name])
        kept, counts = np.ones(len(self.places), bool), []
        for reason, gone in reasons.items():
            counts += [f"{(kept & gone).sum():,} {reason}"] * bool((kept & gone).any())
            kept &= ~gone
        gaps = {n: (kept & np.isnan(self.means(own))).sum() for n, own in measured.outcomes.items()}
        empty = [f"{name} was missing for {count:,}" for name, count in gaps.items() if count]
        kind = "words" if all(len(own) == 1 for own in self.words) else "words or regions"
        losses = counts and [f"the regressions left out {listed(counts)}, leaving {kept.sum():,}"]
        said = ". Of those, ".join(losses + (empty and [listed(empty)]))
        return said and f"Of {len(kept):,} measured {kind}, {said}."

    def baseline(self) -> Floats:
        variables = self.variables | self._columns
        terms = with_first_word(self._measured.terms)
        return np.column_stack([np.prod([variables[name] for name in t], axis=0) for t in terms])


def with_first_word(terms: Sequence[Sequence[str]]) -> list[Sequence[str]]:
    previous = any(name.startswith("previous_") for term in terms for name in term)
    return [*terms, *[["first_word"]] * previous]
