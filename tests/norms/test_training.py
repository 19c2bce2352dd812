"""The setting `train`, from a user's norms to the report and to `ask`."""

import json

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from implicata import api
from implicata.cli import app
from implicata.config import models
from implicata.config.context import Context
from implicata.config.files import read_config
from implicata.config.run import DEFAULTS
from implicata.config.settings import validate
from implicata.errors import UserError
from tests.language_models import tiny
from tests.workflow.project import Project

GAPS = [f"The {who} {verb} the" for who in tiny.WORDS[3:13] for verb in ("cuts", "starts")]


def answers():
    counts = np.random.default_rng(0).integers(1, 30, (len(GAPS), 3))
    return "sentence,response,count\n" + "".join(
        f"{gap} ___.,{word},{count}\n"
        for gap, own in zip(GAPS, counts, strict=True)
        for word, count in zip(("grass", "dinner", "ox"), own, strict=True)
    )


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("train"))
    tiny.masked(project.home / "base")
    tiny.causal(project.home / "helper")
    project.write("norms.csv", answers())
    project.write("earlier.csv", answers())
    rows = [
        f"{item},{condition},{gap} [{word}].\n"
        for item, gap in enumerate(GAPS)
        for condition, word in (("high", "grass"), ("low", "box"))
    ]
    project.write("design.csv", "item,condition,sentence\n" + "".join(rows))
    entry = {"name": "mine", "model": "cloze", "base": "./base", "helper": "./helper"}
    project.config |= {
        "datasets": ["norms.csv", "design.csv"],
        "models": ["mine"],
        "train": [entry | {"datasets": "earlier.csv"}],
    }
    project.run()
    return project


def test_no_figure_rests_on_an_item_that_was_trained_on(project):
    run = project.results()
    scores = pd.read_parquet(run / "scores/norms/mine.parquet")
    tested = scores[~scores["seen_in_training"]]
    assert scores["score"].notna().all()
    assert list(tested["sentence"].unique()) == [f"{gap} ___." for gap in GAPS[4::5]]
    metrics = pd.read_csv(run / "metrics.tsv", sep="\t").set_index(["dataset", "metric"])
    expected = np.exp(tested["score"]).corr(tested["cloze"])
    assert metrics.loc[("norms", "pearson_cloze"), "value"] == pytest.approx(expected, abs=1e-3)
    assert set(pd.read_csv(run / "tables/design-contrasts-of-fit.tsv", sep="\t")["n"]) == {4}
    assert pd.read_parquet(run / "scores/design/mine.parquet")["score"].notna().all()
    assert "mine was trained on 32 of the 40 rows of design" in (run / "report.html").read_text()
    assert "16 of the 20 items of `earlier`" in " ".join((run / "methods.md").read_text().split())


def test_ask_gives_the_scores_of_a_run_and_needs_none(project, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IMPLICATA_CACHE", str(tmp_path))
    adapter = project.results() / "models/mine/adapter.safetensors"
    scores = pd.read_parquet(project.results() / "scores/norms/mine.parquet")
    expected = np.exp(scores.query("word == 'ox'")["score"]).tolist()
    found = api.cloze([f"{gap} ____ ." for gap in GAPS], candidates="Ox", top=0, model=adapter)
    assert found["cloze"].tolist() == pytest.approx(expected, rel=1e-3)
    assert found["seen_in_training"].tolist() == [True, True, True, True, False] * 4
    command = ["ask", f"{GAPS[0]} ___.", "--model", str(adapter), "--candidate", "ox", "--top", "2"]
    listed = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)["completions"]
    assert [own["rank"] for own in listed] == [1, 2, None]
    assert listed[2]["cloze"] == pytest.approx(expected[0], rel=1e-3)
    assert "was trained on" in CliRunner().invoke(app, command).stdout
    # Punctuation round a candidate is ignored, and its capitals are a further spelling.
    plain, typed = (
        api.cloze(GAPS[0], candidates=word, top=0, model=adapter) for word in ("oxox", "oxOx.")
    )
    assert typed["word"][0] == "oxox" and typed["cloze"][0] > plain["cloze"][0]
    for text, cause in {
        "A ___ or ___.": "2 blanks",
        "It ended.": "no gap",
        None: "are texts",
    }.items():
        with pytest.raises(UserError, match=cause):
            api.cloze([text], model=adapter)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"name": "gpt2"}, "has that name already"),
        ({"hold_out": 1}, "every fifth item"),
        ({"epoch": 3}, "epochs"),
        ({"model": "close"}, "there is no adapter"),
        ({"helper": "gpt2"}, "needs a `base`"),
    ],
)
def test_a_wrong_entry_of_train_is_refused(change, cause, tmp_path):
    entry = {"name": "mine", "model": "cloze", "datasets": "peelle"} | change
    with pytest.raises(UserError, match=cause):
        own = validate(read_config(DEFAULTS) | {"train": [entry]})
        models.models(Context(tmp_path, tmp_path, None), [], own.scorers, train=own.train)
