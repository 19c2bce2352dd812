"""Precision, requests and refusals in real runs, and a scoring job that is killed."""

import json
import os
import re
import signal
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from implicata.api import Run
from implicata.errors import UserError
from tests.workflow.project import Project, write_language_model

SCORES = "results/run/scores/stimuli/{}.parquet"
LANGUAGE = "workflow_scripts/implicata/scorers/language"


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path, language_model=True)
    project.config |= {"models": ["./tiny-bert"], "name": "run"}
    return project


def test_one_model_in_bf16_leaves_the_others_alone_and_is_recorded(project):
    write_language_model(project.home / "big-bert", seed=1)
    project.config["models"].append("./big-bert")
    project.run(language_models={"precision": {"big-bert": "bf16", "gone": "bf16"}})
    assert "precision names gone, which is not in `models`" in project.terminal
    methods = (project.results() / "methods.md").read_text()
    said = dict(re.findall(r"`(\w+-bert)` is a.*?run in (\w+)", methods, re.S))
    assert said == {"tiny-bert": "fp32", "big-bert": "bf16"}
    events = Run(project.results())._responder.events
    assert {name: events._language_model(name).scorer.facts()["precision"] for name in said} == said
    assert project.scheduled("--dry-run")["score_language_model"] == 1
    write_language_model(project.home / "big-bert", seed=2)
    with pytest.raises(UserError, match="big-bert has changed since"):
        Run(project.results()).fillers(verb="start", object="meal", models="big-bert")


@pytest.mark.parametrize(
    "settings",
    [
        {"models": ["sop", "huge"]},
        {
            "models": "probe",
            "datasets": "model-labelled-or",
            "scalar": {"probe": {"encoders": "huge"}},
        },
    ],
)
def test_a_model_that_cannot_fit_is_refused_before_any_job(project, settings):
    entry = f"huge: {{id: lab/huge, revision: {'a' * 40}, megabytes: 900000000}}\n"
    project.append("resources/models.yaml", entry)
    status, terminal = project.attempt(**settings)
    assert status and "huge takes 900000 GB in fp32, and cannot fit" in terminal
    assert not project.entries()


def test_a_killed_job_resumes_and_takes_nothing_from_other_settings(project):
    """Each pass is noted and saved, and the job hangs in the third until it is killed."""
    passes, hanging = project.home / "passes", project.home / "hanging"
    project.edit(f"{LANGUAGE}/journal.py", "_SAVES = 15", "_SAVES = 0")
    project.edit(f"{LANGUAGE}/scorer.py", '"cpu": 768', '"cpu": 1')
    spy = f"""
        import os, pathlib, time
        passes, hanging = pathlib.Path({str(passes)!r}), pathlib.Path({str(hanging)!r})
        if hanging.exists() and passes.read_text() == "..":
            hanging.write_text(str(os.getpid()))
            time.sleep(600)
        passes.write_text(passes.read_text() + ".")
        answers = run(batch)
"""
    project.edit(f"{LANGUAGE}/journal.py", "        answers = run(batch)\n", spy)
    target = SCORES.format("tiny-bert")

    def score(*arguments, **settings):
        passes.write_text("")
        project.run(target, *arguments, **settings)
        return len(passes.read_text()), pd.read_parquet(project.home / target)

    passes.write_text("")
    hanging.write_text("")
    with ThreadPoolExecutor() as pool:
        attempt = pool.submit(project.attempt, target)
        while not (hanging.read_text() or attempt.done()):
            time.sleep(0.05)
        os.kill(int(hanging.read_text()), signal.SIGKILL)
        assert attempt.result()[0] != 0
    hanging.unlink()
    [journal] = project.home.glob("results/store/score_language_model/.*.journal")
    assert sqlite3.connect(journal).execute("SELECT count(*) FROM answers").fetchone()[0] >= 2

    # This setting changes no query of a masked model, nor any score.
    all_passes, whole = score(language_models={"shortlist": 11})
    later_passes, resumed = score()
    assert later_passes == all_passes - 2 > 0
    assert "Resuming" in project.terminal
    pd.testing.assert_frame_equal(resumed, whole, check_exact=True)
    assert not journal.exists()
    records = project.home.glob("results/store/score_language_model/*/job.json")
    assert all(list(json.loads(one.read_text())["files"]) == ["scores.parquet"] for one in records)
