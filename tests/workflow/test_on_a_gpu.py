"""Every rule that asks for a GPU, on a real one, beside the same run on the processor."""

import json
import re

import numpy as np
import pandas as pd
import pytest
import torch

from implicata import api
from tests.distillation.test_distillation import SENTENCES, SMALL
from tests.language_models import tiny
from tests.norms.test_plausibility import ratings
from tests.norms.test_training import GAPS, answers
from tests.parsing.pipelines import spacy_mirror
from tests.parsing.test_stanza import fetch, site  # noqa: F401
from tests.role_filler import test_rules as treebank
from tests.scalar import planted
from tests.scales.test_workflow import scales
from tests.workflow.project import HABITS, PLACES, Project

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="There is no CUDA card.")
DEVICES = ("cpu", "cuda")


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    tiny.masked(project.home / "masked", initializer_range=0.1)
    tiny.causal(project.home / "causal")
    rows = [
        f"{s} {place},{condition},The {s} {v} the [{noun}] {place}.\n"
        for at, (s, v, o) in enumerate(HABITS)
        for place in PLACES
        for condition, noun in (("plausible", o), ("odd", HABITS[at - 1][2]))
    ]
    project.write("design.csv", "item,condition,sentence\n" + "".join(rows))
    project.write("norms.csv", answers())
    return project


def on_both(project, rules, *targets, **settings):
    """The folders of the two runs. Each of `rules` must have had the card."""
    for device in DEVICES:
        project.run(
            *targets, "--printshellcmds", device=device, outdir=device, name="run", **settings
        )
    granted = re.findall(
        rf"--device {device} .* --log {device}/logs/implicata/(\w+)", project.terminal
    )
    for rule in rules.split():
        records = [(entry / "job.json").read_text() for entry in project.stored(rule, device)]
        assert rule in granted
        assert {json.loads(own)["facts"].get("device", device) for own in records} == {device}
    return [project.home / device / "run" for device in DEVICES]


def pairs(runs, *folders):
    files = [file for folder in folders for file in (runs[0] / folder).rglob("*.parquet")]
    assert files
    for file in files:
        yield [pd.read_parquet(run / file.relative_to(runs[0])) for run in runs]


def assert_same(runs, *folders):
    for expected, found in pairs(runs, *folders):
        pd.testing.assert_frame_equal(found, expected, rtol=0, atol=1e-3)


def test_language_models_give_the_processors_scores(project):
    tiny.causal(project.home / "neox", "gpt_neox")
    tiny.xlnet(project.home / "xlnet")
    project.config["models"] += ["./masked", "./causal", "./neox", "./xlnet", "ensemble"]
    project.config["datasets"] += [{"file": "design.csv", "replacements": True}, "norms.csv"]
    rules = "score_language_model fit_language_model score_words fill_gaps score_ensemble"
    rules += " suggest_replacements"
    runs = on_both(project, rules, language_models={"rank_fillers": True, "shortlist": 10})
    assert_same(runs, "scores", "words")


def test_scales_get_the_processors_scores(project):
    project.write("rated.csv", scales(tiny.WORDS[2:], lambda n: n / 30))
    project.write("new.csv", scales(["book", "meal"], lambda _: ""))
    project.write("words.txt", "house\nchef\n")
    lists = dict.fromkeys(("adjective", "verb", "adverb"), "words.txt")
    project.config |= {"datasets": ["rated.csv", "new.csv"]}
    project.config |= {"models": ["scale", "./masked", "./causal"]}
    own = {"encoder": "./masked", "alternatives": lists}
    assert_same(on_both(project, "score_alternatives measure_scales", scales=own), "scores")


def test_the_fast_parser_gives_the_processors_parses(project):
    project.config |= {"datasets": ["design.csv"], "parsing": {"fast": {"precision": "fp32"}}}
    runs = on_both(project, "parse_fast find_sentence_events", "parses", "scores")
    assert_same(runs, "parses", "scores")


def test_spacy_gives_the_processors_parses_and_teaches_a_student(project, tmp_path):
    pytest.importorskip("cupy")
    project.write("prose.txt", "\n\n".join(SENTENCES))
    project.write("few.txt", "farmer 1 0 1\nking 1 0 2\nboat 0 1 0\nbox 0 2 1\n")
    own = {"teacher": "spacy-sm", "words": 1000, "vectors": "few.txt", "student": SMALL}
    project.config |= {"corpus": "prose.txt", "parser": "spacy-sm", "distillation": own}
    rules = "parse_spacy parse_with_teacher train_parser"
    runs = on_both(project, rules, "parses", "distil", mirror=spacy_mirror(tmp_path))
    assert_same(runs, "parses")
    metrics = pd.read_csv(runs[1] / "distillation/metrics.tsv", sep="\t", index_col="metric")
    assert metrics.value["triples_f1"] > 0.9


@pytest.mark.usefixtures("site")
def test_stanza_gives_the_processors_parses(project, tmp_path):
    fetch(tmp_path)
    project.write("cats.txt", "Cats chase dogs. Cooks don't feed cats.")
    project.config |= {"corpus": "cats.txt", "parser": "stanza"}
    runs = on_both(project, "parse_stanza", "parses", mirror=str(tmp_path / "downloads"))
    assert_same(runs, "parses")


def test_the_role_filler_model_learns_the_habits(project):
    trees = [treebank.sentence(*habit, place) for habit in HABITS for place in treebank.PLACES]
    project.write("trees.conllu", "\n".join(trees * 20) + "\n")
    project.config |= {"corpus": "trees.conllu", "vectors": "corpus", "models": "role-filler"}
    own = {"examples": 20_000, "passes": 20, "width": 16, "hidden": 16}
    runs = on_both(
        project, "train_role_filler", "scores", role_filler=own, corpus_vectors={"dimensions": 16}
    )
    scores = pd.read_parquet(runs[1] / "scores/stimuli/role-filler.parquet")
    assert scores["rank"].fillna(0).tolist() == [1, 0] * 3


def test_the_scalar_models_find_the_planted_cue(project):
    planted.rows().to_csv(project.home / "mine.csv", index=False)
    project.write("new.csv", "sentence\nthe carrot or box\nthe garden or box\n")
    vectors = planted.write_vectors(project.home / "glove.txt")
    own = planted.settings(tiny.masked(project.home / "bert"), vectors).model_dump(mode="json")
    project.config |= {"datasets": ["mine.csv", "new.csv"], "models": ["probe", "bilstm"]}
    rules = "embed_utterances embed_tokens cross_validate_bilstm train_bilstm rate_utterances"
    runs = on_both(project, rules, scalar=own)
    for model in ("probe", "bilstm"):
        low, high = pd.read_parquet(runs[1] / f"scores/new/{model}-from-mine.parquet").score
        assert low < 3 < 5 < high
    probes = (pd.read_parquet(run / "scores/mine/probe.parquet").score for run in runs)
    np.testing.assert_allclose(*probes, atol=1e-3)


def test_norms_are_learnt_on_the_card_and_give_its_scores_on_the_processor(project, monkeypatch):
    project.write("taught.csv", ratings(["ate"]).to_csv(index=False))
    project.write("left.csv", ratings(["read", "cut"]).to_csv(index=False))
    gaps = {"name": "gaps", "model": "cloze", "helper": "./causal", "datasets": "norms.csv"}
    sense = {"name": "sense", "model": "plausibility", "datasets": ["taught.csv", "left.csv"]}
    sense |= {"calibrate": "left", "epochs": 3, "learning_rate": 1e-2}
    project.config |= {"datasets": ["stimuli.csv", "design.csv", "norms.csv"]}
    project.config |= {"models": ["gaps", "sense"]}
    train = [entry | {"base": "./masked"} for entry in (gaps, sense)]
    run = on_both(project, "train_norm rate_frames predict_norms predict_cloze", train=train)[1]

    monkeypatch.chdir(project.home)
    monkeypatch.setenv("IMPLICATA_DEVICE", "cpu")
    rated = pd.read_parquet(run / "scores/stimuli/sense.parquet")
    found = api.plausibility(rated["prompt"], model=run / "models/sense/adapter.safetensors")
    np.testing.assert_allclose(found["rating"], rated["score"], atol=1e-3)
    scores = pd.read_parquet(run / "scores/norms/gaps.parquet").query("word == 'ox'")
    adapter = run / "models/gaps/adapter.safetensors"
    found = api.cloze([f"{gap} ___." for gap in GAPS], candidates="ox", top=0, model=adapter)
    np.testing.assert_allclose(np.log(found["cloze"]), scores["score"], atol=1e-3)
