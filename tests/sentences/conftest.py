import csv
import itertools
import json

import numpy as np
import pandas as pd
import pytest

from implicata.norms import marks
from implicata.sentences import mixed_models, reader
from implicata.sentences.stored import Stored
from implicata.sentences.texts import write_results
from tests.evaluating import Evaluated, metrics_of
from tests.sentences.experiment import ITEMS
from tests.support import made


@pytest.fixture
def read(tmp_path):
    """Reads a file's text, or a DataFrame, as the rule does."""
    numbers = itertools.count()

    def read(content, **keys):
        out = tmp_path / f"read-{next(numbers)}"
        out.mkdir()
        text = content if isinstance(content, str) else content.to_csv(index=False)
        (out / "stimuli.csv").write_text(text)
        reader.read(out, file=out / "stimuli.csv", **keys)
        return Stored.open(out)

    return read


@pytest.fixture
def joined(read, tmp_path):
    def joined(results, items=ITEMS, name="results.csv", recipe=None, **keys):
        text = results if isinstance(results, str) else results.to_csv(index=False)
        (tmp_path / name).write_text(text)
        return read(items, data=tmp_path / name, data_recipe=recipe, **keys)

    return joined


@pytest.fixture
def analyse(tmp_path):
    """Writes the section. Each model is a function from a text's words to their surprisals.

    One that is called `rater` gives their plausibility instead.
    """
    numbers = itertools.count()

    def analyse(stored, unit="nats", spillover=0, about=None, **models):
        out = tmp_path / f"section-{next(numbers)}"
        for name, model in models.items():
            (out / name).mkdir(parents=True)
            if name == "rater":
                ratings = [model(text.words) for text in stored.texts]
                fits = [np.nan for text in stored.texts for _ in text.words]
                write_results(out / name, stored.texts, {"fit": fits}, {})
                unmarked = [False] * len(ratings)
                columns = {"score": ratings, "low": ratings, "backed_off": unmarked}
                marks.write_scores(out / name, columns, unmarked)
                continue
            values = [np.array(model(text.words), float) for text in stored.texts]
            by_word, by_text = np.concatenate(values).tolist(), [-own.sum() for own in values]
            write_results(out / name, stored.texts, {"surprisal": by_word}, {"score": by_text})
        scores, settings = (
            {name: out / name for name in models},
            {"unit": unit, "spillover": spillover},
        )
        about = {"d": {"title": "d", **(about or {})}}
        given = {"stimuli": stored.folder, "scores": scores, "spillover": spillover}
        fitted = {"d": made(out, mixed_models.fit, **given)}
        evaluated = Evaluated(
            out, "sentences", {"d": stored.folder}, {"d": scores}, about, settings, fitted
        )
        return Written(evaluated.section())

    return analyse


class Written:
    def __init__(self, folder):
        self.folder, self.html = folder, (folder / "section.html").read_text()
        self.metrics = metrics_of(folder).set_index(["model", "metric"])

    @property
    def answers(self):
        return json.loads((self.folder / "section.json").read_text())["answers"]

    def table(self, name):
        path = self.folder / f"tables/d-{name}.tsv"
        return pd.read_csv(path, sep="\t", dtype={"region": str}, quoting=csv.QUOTE_MINIMAL)


def spelt_out(words):
    """A model for which a word such as `w3.5` has that surprisal, and any other 1."""
    return [float(word[1:]) if word[1:2].isdigit() else 1 for word in words]
