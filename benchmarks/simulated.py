"""Simulated experiments, and the sentence study's steps on them without Snakemake."""

from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from implicata.sentences import reader
from implicata.sentences.stored import Stored
from implicata.sentences.texts import write_results

WORDS = (
    *("author", "began", "novel", "lunch", "window", "quickly", "garden", "beautiful"),
    *("government", "dog", "xylophone", "ran", "table", "cat", "river", "decided", "yellow"),
    *("under", "evening", "pupil"),
)


@dataclass(frozen=True)
class Experiment:
    """Effects and standard deviations are in log ms. The first condition has the cost."""

    participants: int = 48
    items: int = 24
    factors: dict[str, int] = field(default_factory=lambda: {"condition": 2})
    between: bool = False
    regions: int = 1
    region_words: int = 1
    by_word: bool = False
    """If not, only a sentence's region is measured."""
    alike: bool = False
    """Whether a word has much the same surprisal in all conditions, as in real items."""
    fillers: int = 0
    missing: float = 0
    cost: float = 0
    per_nat: float = 0
    slopes: float = 0.04
    outcome: str = "rt"

    def stimuli(self, random):
        cells = list(product(*([f"{f[0]}{n}" for n in range(k)] for f, k in self.factors.items())))
        rows = []
        for item in range(self.items + self.fillers):
            words = random.choice(WORDS, 2 + self.regions * (self.region_words + 1)).tolist()
            for at, cell in enumerate(cells if item < self.items else [["filler"]]):
                words[:2] = f"No{item}x{at}", random.choice(WORDS)
                own = list(words)
                for start in range(2, len(own), self.region_words + 1) if item < self.items else ():
                    own[start] = f"[{own[start]}"
                    own[start + self.region_words - 1] += "]"
                labels = dict(zip(self.factors, cell, strict=True))
                rows.append({"item": item, **labels, "sentence": " ".join(own), "_cell": at})
        return pd.DataFrame(rows)

    def trials(self, random, stimuli):
        """A row for each participant and measured word, without the outcome."""
        rows = stimuli.merge(pd.DataFrame({"participant": range(self.participants)}), how="cross")
        chosen = (rows.participant + rows["item"] * (not self.between)) % (rows._cell.max() + 1)
        rows = rows[(rows._cell == chosen) | (rows["item"] >= self.items)]
        length = len(stimuli.sentence[0].split())
        rows = rows.merge(
            pd.DataFrame({"_at": range(length) if self.by_word else [2]}), how="cross"
        )
        return rows[random.random(len(rows)) >= self.missing].reset_index(drop=True)

    def respond(self, random, who, item, cell, at):
        """Each row's surprisal and outcome, and all words' surprisals by item, cell and place."""
        shape = item.max() + 1, cell.max() + 1, 2 + self.regions * (self.region_words + 1)
        every = random.gamma(4, size=shape)
        every = 0.9 * every[:, :1] + 0.1 * every if self.alike else every
        # As in most experiments, the costly condition is the more surprising.
        every[: self.items, 0, 2] += 2
        own, people = every[item, cell, at], who.max() + 1
        costly = (cell == 0) & (item < self.items) & (at >= 2) & (at <= 3)
        value = self.cost * costly + self.per_nat * own + random.normal(0, 0.2, people)[who]
        value += random.normal(0, 0.06, shape[::2])[item, at]
        value += random.normal(0, self.slopes, (people, shape[1]))[who, cell]
        value += random.normal(0, self.slopes, shape[:2])[item, cell]
        value += random.normal(0, self.slopes / 4, people)[who] * (own - 4)
        if self.outcome == "rt":
            return own, np.exp(6 + value + random.normal(0, 0.2, len(who))).round(1), every
        return own, 1 * (5 * value + random.logistic(size=len(who)) > 0), every

    def simulate(self, random):
        """The file, and a model: a function from a text's words to their surprisals."""
        rows = self.trials(random, self.stimuli(random))
        places = (rows[name].to_numpy() for name in ("participant", "item", "_cell", "_at"))
        _, rows[self.outcome], every = self.respond(random, *places)
        if self.by_word:
            rows["position"] = rows._at + 1
            words = rows.sentence.str.replace(r"[][]", "", regex=True).str.split()
            rows["word"] = [own[at] for own, at in zip(words, rows._at, strict=True)]
        return rows.drop(columns=["_cell", "_at"]), lambda words: every[place_of(words)]

    @property
    def keys(self):
        factors = {"factors": list(self.factors)} if len(self.factors) > 1 else {}
        return {"outcomes": [self.outcome], **factors}


def place_of(words):
    """A text's item and cell."""
    return tuple(map(int, words[0][2:].split("x")))


def read_and_score(folder: Path, file: Path, model, **keys):
    """The arguments of the step that fits the mixed models."""
    for name in ("read", "scores"):
        (folder / name).mkdir(parents=True)
    reader.read(folder / "read", file=file, **keys)
    texts = Stored.open(folder / "read").texts
    values = [np.array(model(text.words), float) for text in texts]
    by_word, by_text = np.concatenate(values).tolist(), [-own.sum() for own in values]
    write_results(folder / "scores", texts, {"surprisal": by_word}, {"score": by_text})
    return {"stimuli": folder / "read", "scores": {"m": folder / "scores"}, "spillover": 0}
