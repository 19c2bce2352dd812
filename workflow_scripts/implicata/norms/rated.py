"""Sentences as `plausibility` reads them, and the rated ones that it learns from."""

import re
from collections.abc import Iterator
from statistics import mean
from typing import Any, NamedTuple

import numpy as np

from implicata.config.prompts import PromptSettings
from implicata.errors import UserError
from implicata.frames.items import Item, read_items
from implicata.frames.prompts import prompt
from implicata.norms import marks
from implicata.norms.network import Example, Source
from implicata.sentences.stored import Stored
from implicata.stats.units import item_means

LOWEST, HIGHEST = 1, 7
_USUAL_PROMPTS = PromptSettings().model_dump()


class Sentence(NamedTuple):
    text: str
    context: str = ""

    @classmethod
    def edited(cls, text: str, context: str = "") -> "Sentence":
        """A capital and a full stop are no part of what is judged."""
        text = re.sub(r" (?=[.,]( |$))", "", " ".join(text.split()))
        return cls(text[:1].upper() + text[1:] + "." * text[-1:].isalnum(), context)

    @classmethod
    def of_frame(cls, item: Item) -> "Sentence":
        return cls.edited(prompt(item, _USUAL_PROMPTS).text)

    @property
    def whole(self) -> str:
        return f"{self.context} {self.text}" if self.context else self.text

    @property
    def key(self) -> int:
        return marks.key(self.text)


class Rated(NamedTuple):
    sentence: Sentence
    rating: float
    """From 1 to 7."""
    calibrates: str = ""
    """Its dataset's name, if that is left out for calibration."""


def examples(source: Source) -> list[Example]:
    """One for each distinct sentence. An item's conditions are held out together."""
    ratings: dict[Sentence, list[float]] = {}
    groups = {}
    for sentence, rating, group in _rows(source):
        if not np.isnan(rating):
            ratings.setdefault(sentence, []).append(rating)
            groups[sentence] = str(group)
    if not ratings:
        raise UserError(f"train: {source.name} has no sentences or frames with a `rating`.")
    means = np.array([mean(own) for own in ratings.values()])
    low, high = source.about.get("scale") or (LOWEST, HIGHEST)
    # Means that never pass 5 may as well be from a scale of five points.
    doubtful = "scale" not in source.about and means.max() <= 5
    if doubtful or means.min() < min(low, high) or means.max() > max(low, high):
        raise UserError(
            f"train: the ratings of {source.name} run from {means.min():g} to {means.max():g}, and "
            f"its scale is taken to be {low:g} to {high:g}. Give its least and its most plausible "
            f"value, as in `scales: {{{source.name}: [1, 5]}}`."
        )
    scaled = LOWEST + (means - low) * (HIGHEST - LOWEST) / (high - low)
    calibrates = source.name if source.about.get("calibrates") else ""
    return [
        Example(sentence.key, 0, Rated(sentence, rating, calibrates), groups[sentence])
        for sentence, rating in zip(ratings, scaled.tolist(), strict=True)
    ]


def _rows(source: Source) -> Iterator[tuple[Sentence, float, Any]]:
    if source.study == "typicality":
        table, items = read_items(source.folder / "items.parquet")
        ratings = np.array(table["rating"].to_pylist(), float)
        groups = table["frame"].to_pylist()
        yield from zip(map(Sentence.of_frame, items), ratings, groups, strict=True)
    elif source.study == "sentences":
        stored = Stored.open(source.folder)
        raters = stored.raters if all(stored.raters) else None
        ratings = np.array(stored.column("rating"), float)
        means = item_means(ratings, np.array(stored.design.stimuli), raters)
        sentences = (Sentence.edited(text.plain, text.context) for text in stored.stimuli)
        yield from zip(sentences, means, stored.design.items, strict=True)
