"""One dataset with its models' scores."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from implicata.sentences.stored import Stored
from implicata.sentences.texts import SCORES, WHOLE, WORDS, Text
from implicata.stats.evaluation import ScoredDataset
from implicata.stats.resampling import Floats


@dataclass(frozen=True)
class Scored:
    name: str
    language: bool
    """A language model gives surprisal, and any other model fit."""
    scores: Floats
    backed_off: Floats
    """1 for a row that was scored by a fallback, and else 0."""
    words: Sequence[Floats]
    """For each row, its words' values."""
    norm: str = ""
    """What a trained model predicts, whatever it is called."""

    @classmethod
    def read(cls, name: str, folder: Path, texts: Sequence[Text]) -> "Scored":
        scores, words = (pq.ParquetFile(folder / file).read() for file in (SCORES, WORDS))
        language = "fit" not in words.column_names
        values = np.array(words["surprisal" if language else "fit"].to_pylist(), float)
        backed_off = [False] * len(texts) if language else scores["backed_off"].to_pylist()
        trained = "seen_in_training" in scores.column_names
        return cls(
            name,
            language,
            np.array(scores["score"].to_pylist(), float),
            np.array(backed_off, float),
            np.split(values, np.cumsum([len(text.words) for text in texts])[:-1]),
            ("plausibility" if "low" in scores.column_names else "cloze") if trained else "",
        )

    @property
    def by_word(self) -> bool:
        return self.norm != "plausibility"

    def over(self, row: int, positions: Sequence[int] | None) -> float:
        """The words' total surprisal, or the mean fit of those that have one."""
        if not positions or min(positions) < 0:
            return math.nan
        values = self.words[row][list(positions)]
        if self.language:
            return float(values.sum())
        return math.nan if np.isnan(values).all() else float(np.nanmean(values))


class Results:
    def __init__(self, dataset: ScoredDataset) -> None:
        self.stored, settings = Stored.open(dataset.stimuli), dataset.settings["sentences"]
        models = (Scored.read(m, at, self.stored.texts) for m, at in dataset.scores.items())
        # Fillers that are no stimuli are in no design, and only their words' values are needed.
        own = slice(len(self.stored.stimuli))
        self.models = [
            replace(m, scores=m.scores[own], backed_off=m.backed_off[own]) for m in models
        ]
        self.unit, self.spillover = settings["unit"], settings["spillover"]
        self.per_nat = 1 / math.log(2) if self.unit == "bits" else 1
        self.resampling = dataset.evaluation.resampling
        self.by_region = cache(self._by_region)

    def _by_region(self) -> dict[str, dict[str, Floats]]:
        """By model and region, each row's surprisal or fit."""
        spans = [text.spans() for text in self.stored.stimuli]
        regions = sorted(dict.fromkeys(r for own in spans for r in own), key=WHOLE.__eq__)

        def values(model: Scored, region: str) -> Floats:
            if region == WHOLE:
                return -model.scores if model.language else model.scores
            return np.array([model.over(row, own.get(region)) for row, own in enumerate(spans)])

        return {m.name: {region: values(m, region) for region in regions} for m in self.models}
