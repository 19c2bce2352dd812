"""The table that opens the page, the terminal's last lines, and the bounds of figures."""

import re
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread

from implicata.compare import plots
from implicata.english.phrases import in_words
from implicata.report import sizes
from implicata.report.answers import Answer, Difference, clearest, drawing, emphasised, plain_names
from implicata.report.sections import Exhibits
from implicata.sentences.regions import region_names, regions_of
from implicata.sentences.texts import Text
from implicata.stats.metrics import Estimate
from implicata.workflow.closing import closing_lines
from tests.report.synthetic import Run

PYTHIA = "EleutherAI--pythia-70m"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Pythia gets 19 of 20 pairs. `ensemble` gets all of Padó's, each by a fallback."""
    run = Run(tmp_path_factory.mktemp("opening"))
    rows = [
        {"subject": "chef", "verb": "start", "object": f"dish{'abcdefghijklmnopqrst'[at]}"}
        | {"event": event, "condition": condition}
        for at in range(20)
        for event, condition in (("cook", "HIGH_TYP"), ("read", "LOW_TYP"))
    ]
    run.score(run.dataset("mine", rows, model_labelled=True), PYTHIA, [1, 0] * 19 + [0, 1])
    pado = run.dataset("pado", rows, references=["pado2007"])
    run.score(pado, "ensemble", [1, 0] * 20, backed_off=range(40))
    run.score(pado, "sdm", [1, 0, 0, 1] * 10)
    return run.page()


def test_each_result_has_its_estimate_verdict_and_caveats(folder):
    summary = pd.read_csv(folder / "tables/summary.tsv", sep="\t")
    assert summary[["dataset", "value", "verdict", "caveats"]].to_numpy().tolist() == [
        [
            *("pado", 1.0, "ensemble, with a significant lead"),
            "chosen with this dataset in view; all backed off",
        ],
        ["mine (model-labelled)", 0.95, "pythia-70m is above chance", "model-labelled"],
    ]
    # Clopper and Pearson's interval for 19 of 20.
    assert summary["estimate"][1] == "accuracy 0.95 [0.75, 1.00]"
    header = (folder / "report.html").read_text().partition("</header>")[0]
    assert "<title>pilot: " in header
    assert all(text in header for text in (*summary["verdict"], *summary["caveats"]))


def test_a_caveat_stands_beside_just_the_metrics_that_it_is_about(folder):
    metrics = pd.read_csv(folder / "tables/metrics-annotated.tsv", sep="\t", keep_default_na=False)
    caveats = metrics.query("metric == 'accuracy'").set_index("model")["caveats"].to_dict()
    assert caveats == {
        PYTHIA: "model-labelled",
        "ensemble": "chosen with this dataset in view; all backed off",
        "sdm": "",
    }


def test_a_run_ends_with_its_findings_and_the_reports_path(folder):
    run = SimpleNamespace(path=folder, files=["report.html", "metrics.tsv", "tables/summary.tsv"])
    lines = list(closing_lines(run))
    assert "    pythia-70m is above chance: accuracy 0.95 [0.75, 1.00] (model-labelled)" in lines
    assert lines[-1] == f"The report is {folder / 'report.html'}"


def test_the_drawing_is_to_scale():
    row = Answer("", "", Estimate(0.75, 0.5, 1), null=0.5, limits=(0, 1)).row("d", "d")
    null, low, high, dot = map(float, re.findall(r'(?:"M|H|cx=")([\d.]+)', drawing(row, [row])))
    assert null == low == 48
    assert dot == (low + high) / 2 > low


def test_a_question_is_turned_to_the_side_of_its_estimate():
    test = Difference("time", "control", "coerced", "", Estimate(-2, -3, -1), 0.01, True, "longer")
    answer = test.answer("ms")
    assert answer.question == "Is time longer in coerced than in control?"
    assert (answer.verdict, answer.estimate) == ("Yes (corrected p = 0.010)", Estimate(2, 1, 3))


def test_an_interaction_names_its_difference_once():
    sides = "high - low in stand in line", "high - low in sit"
    test = Difference("time", *sides, "interaction of Cloze and Verb", Estimate(-2), 0.01, True)
    assert test.answer("ms").question == (
        "Interaction of Cloze and Verb: for time, is high minus low greater in sit than in "
        "stand in line?"
    )


def test_a_choice_among_tests_is_told():
    tests = [0.5, 0.01, None, 0.2, 0.03]
    assert clearest(tests, lambda p: p, lambda p: False) == (
        [0.01, 0.2, 0.03],
        ["among the clearest of 4 tests"],
    )
    assert clearest([0.5, None, 0.2, None], lambda p: p, lambda p: True) == ([0.5, 0.2], [])
    assert clearest([None], lambda p: p, lambda p: True) == ([None], [])
    assert clearest(tests, lambda p: p, lambda p: p == 0.5) == ([0.5], [])


def test_models_and_regions_have_the_names_that_a_coauthor_knows():
    assert plain_names(f"{PYTHIA}’s, a--m, b--m", [PYTHIA, "a--m", "b--m"]) == (
        "pythia-70m’s, a--m, b--m"
    )
    text = Text(("He", "began", "the", "book", "today."), (None, "2", None, "noun", None))
    assert region_names(regions_of([text], {"2": "verb"}.get))["2"] == "the verb (*began*)"
    assert region_names(regions_of([text], {}.get)) == {
        "2": "region 2 (*began*)",
        "2+1": "the word after region 2 (*the*)",
        "noun": "the noun (*book*)",
        "noun+1": "the word after the noun (*today*)",
        "sentence": "the whole sentence",
    }


def test_an_example_is_in_italics_and_stays_text():
    assert emphasised("at the noun (*<b>*)") == "at the noun (<i>&lt;b&gt;</i>)"


@pytest.mark.parametrize(
    ("names", "parameters", "expected"),
    [
        (["lab--a", "lab--b", "c"], [160e6, 70e6, 410e6], {"size": [160e6, 70e6, 410e6]}),
        ([f"p--at-step{n}" for n in (0, 512, 3000)], [70e6] * 3, {"training": [0, 512, 3000]}),
    ],
)
def test_measures_are_drawn_against_size_or_the_training_step(names, parameters, expected):
    measure = {name: Estimate(at / 4, 0, 1) for at, name in enumerate(names)}
    drawn = sizes.figures({"d: Accuracy": measure}, dict(zip(names, parameters, strict=True)))
    dots = {name: [own[0].get_xydata()[0] for own in f.axes[0].containers] for name, f, _ in drawn}
    assert {name: [x for x, _ in own] for name, own in dots.items()} == expected
    assert [y for own in dots.values() for _, y in own] == [0, 0.25, 0.5]
    assert list(map(in_words, (124_439_808, 999_700_000, 1_414_647_808))) == [
        *("124 million", "1 billion", "1.41 billion")
    ]


def test_no_text_lies_outside_a_figure(tmp_path):
    model, runs = "HuggingFaceTB--SmolLM2-1.7B-Instruct-with-a-long-name", ["a" * 70, "b" * 70]
    panel = {model: {run: Estimate(0.5, 0.2, 0.7) for run in runs}}
    titles = [f"{'W' * 50}-{at}: Accuracy in region 1" for at in range(4)]
    Exhibits(tmp_path).figure("f", plots.panels(dict.fromkeys(titles, panel), runs), "")
    picture = imread(tmp_path / "figures/f.png")[..., :3]
    assert all(np.all(edge == 1) for edge in (*picture[[0, -1]], picture[:, 0], picture[:, -1]))
