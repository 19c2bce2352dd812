"""The numbers of a comparison, against scipy and against the tests between models of one run."""

import itertools
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from implicata.compare import folder
from implicata.stats.dependent import compare_correlations
from implicata.stats.step import read_evaluation, write_evaluation

NOUNS = ["".join(letters) for letters in itertools.product("bdgk", "aeiou", ["x", "z"])]


def events(right):
    """40 pairs, of which the model gets the first so many right."""
    return pd.DataFrame(
        {"verb": "start", "object": noun, "event": event, "condition": condition, "m": score}
        for at, noun in enumerate(NOUNS)
        for event, condition, score in (("read", "HIGH_TYP", at < right), ("eat", "LOW_TYP", 0.5))
    ).astype({"m": float})


def rated(noise, seed, **columns):
    ratings = np.random.default_rng(0).uniform(0.1, 0.9, len(NOUNS)).round(3)
    scores = ratings + np.random.default_rng(seed).normal(0, noise, len(NOUNS))
    texts = {name: [form.format(noun) for noun in NOUNS] for name, form in columns.items()}
    return pd.DataFrame({**texts, "rating": ratings, "m": scores})


def compared(*runs):
    written = folder.compare(runs)
    tests = pd.read_csv(written.folder / "tables/paired-tests.tsv", sep="\t")
    notes = [note for note in written.cautions if "copied or moved" not in note]
    return tests.set_index("metric"), " ".join(written.findings), notes


def shuffled(table):
    return table.sample(frac=1, random_state=1)


def test_pairs_are_matched_by_their_words(make_run):
    tests, said, notes = compared(make_run("a", events(20)), make_run("b", shuffled(events(29))))
    found = tests.loc["accuracy"]
    assert found[["first_value", "second_value", "n", "better"]].tolist() == [0.5, 0.725, 40, "b"]
    assert found["p"] == pytest.approx(stats.binomtest(0, 9).pvalue)
    assert "“b” is significantly better than “a” in 1 of 1 test, and worse in none." in said
    assert "Accuracy is 0.72 against 0.50 on the 40 pairs" in said
    assert not notes


def test_holm_runs_over_models_and_pairs_of_runs_and_skips_equal_scores(make_run):
    same = events(10)["m"]
    runs = [make_run(str(n), events(n).assign(lm=same), ["m", "lm"]) for n in (20, 26, 33)]
    tests, said, _ = compared(*runs)
    found = tests.loc["accuracy"].groupby("model")
    p = [stats.binomtest(0, n).pvalue for n in (6, 13, 7)]
    assert found.get_group("m")["p_holm"].tolist() == pytest.approx(multipletests(p, method="h")[1])
    assert found.get_group("lm")["p"].isna().all()
    assert "The scores of lm are the same wherever" in said
    metrics = pd.read_csv(runs[0].parent / "compare/metrics.tsv", sep="\t")
    for run in runs:
        own = metrics[metrics["run"] == int(run.name)].drop(columns="run").reset_index(drop=True)
        pd.testing.assert_frame_equal(own, pd.read_csv(run / "metrics.tsv", sep="\t"))


def test_coverage_is_tested_and_accuracy_rests_on_what_both_cover(make_run):
    sparse = events(20)
    sparse.loc[60:, "m"] = np.nan
    runs = make_run("small", sparse), make_run("large", events(20))
    for run, tokens in zip(runs, (1000, 50_000), strict=True):
        (run / "tables/corpus.tsv").write_text(f"Stage\tWhat\tCount\nEvents\ttokens\t{tokens}\n")
    tests, said, _ = compared(*runs)
    assert tests.loc["accuracy", ["n", "note"]].tolist() == [30, "the same scores"]
    # A pair's two rows are one frame, and so one piece of evidence.
    assert tests.loc["coverage", "p"] == pytest.approx(stats.binomtest(0, 10).pvalue)
    assert "“large” has the larger corpus: 50,000 tokens against 1,000." in said
    assert "60 of 80 shared items are scored in “small”, and 80 in “large” (signif" in said


def test_edited_pairs_are_left_out_and_named(make_run):
    edited = events(30).drop([0, 1])
    edited.loc[[2, 3], "condition"] = ["LOW_TYP", "HIGH_TYP"]
    edited.loc[4, "event"] = "write"
    edited["rating"] = edited.index
    tests, _, notes = compared(make_run("a", events(20)), make_run("b", edited))
    assert tests.loc["accuracy", ["n", "first_value"]].tolist() == pytest.approx([37, 17 / 37])
    assert notes[-1] == "d has Spearman’s ρ only in “b”."
    assert notes[-2] == (
        "d, between “a” and “b”: the pairs differ (2 only in “a”, 1 only in “b” and 1 with "
        "the conditions exchanged). That leaves 37 that are the same."
    )


@pytest.mark.parametrize(
    ("study", "columns", "metric", "sign"),
    [
        ("typicality", {"verb": "start", "object": "{}", "event": "read"}, "spearman", 1),
        ("sentences", {"sentence": "A {} fell."}, "spearman", 1),
        ("scalar", {"sentence": "Tea or {}?", "split": "test"}, "pearson", 1),
        (
            "scales",
            {"weak": "warm", "strong": "{}", "sentence": "It is warm.", "class": "adjective"},
            "string_surprisal_pearson",
            -1,
        ),
    ],
)
def test_correlations_in_each_study(make_run, study, columns, metric, sign):
    a, b = rated(1, 1, **columns), rated(0.05, 2, **columns)
    b.loc[0, "rating"] = 0.95
    runs = make_run("a", a, study=study), make_run("b", shuffled(b.drop(1)), study=study)
    tests, said, notes = compared(*runs)
    found, method = tests.loc[metric], metric.rpartition("_")[2]
    first, second, ratings = sign * a["m"][2:], sign * b["m"][2:], a["rating"][2:]
    expected = [getattr(stats, f"{method}r")(own, ratings)[0] for own in (first, second)]
    assert [found["first_value"], found["second_value"]] == pytest.approx(expected)
    assert found["p"] == pytest.approx(
        compare_correlations(first, second, ratings, method).jackknife
    )
    assert (found["n"], found["better"]) == (38, "b")
    assert "(1 only in “a” and 1 with another rating). That leaves 38" in notes[-1]
    assert not any("Repeat" in note for note in notes)
    assert ("d (model-labelled)" in said) == (study == "scalar")


def test_raters_rows_count_as_their_item(make_run):
    columns = {"verb": "start", "object": "{}", "event": "read"}
    a, b = rated(1, 1, **columns), rated(0.05, 2, **columns)
    raters = pd.concat(
        [b.assign(rating=b["rating"] + d, rater=n) for n, d in enumerate((0.1, -0.1))]
    )
    tests, _, notes = compared(make_run("a", a), make_run("b", shuffled(raters)))
    assert (tests.loc["spearman", "n"], notes) == (40, [])


def test_lower_is_better_decides_the_winner_and_must_be_agreed(make_run):
    columns = {"verb": "start", "object": "{}", "event": "read"}
    a, b, lower = rated(1, 1, **columns), rated(0.05, 2, **columns), {"lower_is_better": ["d"]}
    first = make_run("a", a, statistics=lower)
    assert compared(first, make_run("b", b, statistics=lower))[0].loc["spearman", "better"] == "a"
    tests, _, notes = compared(first, make_run("c", b))
    assert np.isnan(tests.loc["spearman", "p"])
    assert "lower ratings are better in only one" in notes[0]


def test_sentences_are_paired_and_regressed_as_two_models_of_one_run_are(make_run):
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {"item": noun, "condition": condition, "sentence": f"The {noun} {verb}."}
        for noun in NOUNS
        for condition, verb in (("good", "fell"), ("bad", "sang loudly"))
    )
    good, poor = random.normal(-9, 1, (2, 80))
    good += 2 * (table["condition"] == "good")
    table["RT"] = (300 - 20 * good + random.normal(0, 5, 80)).round()
    options = {"study": "sentences", "keys": {"outcomes": ["RT"], "baseline": ["length"]}}
    make_run("both", table.assign(one=good, two=poor), ["one", "two"], **options)
    tables = make_run.last.section() / "tables"
    within, judged = tables / "d-regression-tests.tsv", tables / "d-accuracy-tests.tsv"
    renamed = shuffled(table.assign(m=poor, item=table["item"] + "2"))
    runs = make_run("a", table.assign(m=good), **options), make_run("b", renamed, **options)
    tests, _, notes = compared(*runs)
    gain, accuracy = (pd.read_csv(file, sep="\t").loc[0] for file in (within, judged))
    found = tests.loc["loglik_gain_cv:RT"]
    assert [found["difference"], found["p"]] == pytest.approx(
        list(gain[["Difference", "p (Holm)"]])
    )
    assert tests.loc["accuracy", "p"] == pytest.approx(accuracy["p, Holm"])
    assert (found["better"], notes) == ("a", [])


def test_contrasts_are_paired_by_item_and_corrected_together(make_run):
    table = pd.DataFrame(
        {"item": noun, "condition": verb, "sentence": f"She {verb} the [{noun}]"}
        for noun in NOUNS
        for verb in ("began", "wrote")
    )
    a, b = np.random.default_rng(0).normal(-9, 1, (2, 80))
    b[::2] -= 2
    runs = (
        make_run(name, own, study="sentences")
        for name, own in (("a", table.assign(m=a)), ("b", table.assign(m=b)[::-1]))
    )
    tests, said, notes = compared(*runs)
    first, second = (own[1::2] - own[::2] for own in (a, b))
    found, p = tests.loc["contrast:sentence:began - wrote"], stats.ttest_rel(first, second).pvalue
    expected = [first.mean(), second.mean(), p, 2 * p]
    assert found[["first_value", "second_value", "p", "p_holm"]].tolist() == pytest.approx(expected)
    assert "“a” and “b” differ significantly in 2 of 2 contrasts." in said
    assert tests["better"].isna().all() and not notes


def test_the_headline_does_not_deny_that_contrasts_differ(make_run):
    table = pd.DataFrame(
        {"item": noun, "condition": condition, "sentence": f"The {noun} {verb}."}
        for noun in NOUNS
        for condition, verb in (("good", "fell"), ("bad", "sang"))
    )
    a, b = np.random.default_rng(0).normal(-30, 0.1, (2, 80))
    # Both get every pair right, one by a wider margin.
    a[::2] += 5
    b[::2] += 9
    runs = (make_run(n, table.assign(m=m), study="sentences") for n, m in (("a", a), ("b", b)))
    assert compared(*runs)[1].startswith(
        "“a” and “b” differ significantly in 1 of 1 contrast, but neither is shown to be better"
    )


def test_what_only_some_runs_have_is_listed_and_not_tested(make_run):
    table = events(20).assign(other=events(30)["m"])
    runs = make_run("a", table), make_run("b", table, ["other"]), make_run("c", table, name="e")
    tests, said, notes = compared(*runs)
    assert tests.empty
    assert "No difference between “a” and “b” can be tested." in said
    assert {"Only “c” has the dataset e.", "Only “b” has the model other."} <= set(notes)
    shown = pd.read_csv(runs[0].parent / "compare/tables/main-metrics.tsv", sep="\t")
    assert (
        shown[["a", "b", "c"]].fillna(0).to_numpy().tolist() == np.diag([0.5, 0.75, 0.5]).tolist()
    )


@pytest.mark.parametrize("unit", [1, 1e-12])
def test_scores_that_differ_by_rounding_alone_are_the_same(make_run, unit):
    """Another batch or processor moves a model's last digits, and may do so all one way."""
    table = rated(1, 1, sentence="A {} fell.")
    table["m"] = (table["m"] - 9) * unit
    table["RT"] = (900 - 500 * table["rating"]).round()
    options = {"study": "sentences", "keys": {"outcomes": ["RT"], "baseline": ["length"]}}
    first, rounded, moved = (
        make_run(name, table.assign(m=table["m"] + step * unit * table["rating"]), **options)
        for name, step in (("a", 0), ("b", 5e-5), ("c", 0.01))
    )
    tests, said, _ = compared(first, rounded)
    assert "give the same scores wherever both have one" in said
    assert tests["p"].isna().all()
    assert compared(first, moved)[0].loc["pearson", "note"] != "the same scores"


def test_regions_are_paired_between_runs(make_run):
    columns = {"sentence": "A [{}] fell."}
    a, b = rated(1, 1, **columns), rated(0.05, 2, **columns)
    b.loc[0, "sentence"] = b.loc[0, "sentence"].replace("] fell.", " fell.]")
    runs = make_run("a", a, study="sentences"), make_run("b", shuffled(b), study="sentences")
    tests, said, notes = compared(*runs)
    found = tests.loc["spearman_region:1"]
    assert (found["n"], tests.loc["spearman", "n"], found["better"]) == (39, 40, "b")
    expected = compare_correlations(
        a["m"][1:].to_numpy(), b["m"][1:].to_numpy(), a["rating"][1:].to_numpy(), "spearman"
    )
    assert found["p"] == pytest.approx(expected.jackknife)
    assert "Spearman’s ρ in region 1 is" in str(said)
    assert "the rated items in region 1 differ" in notes[0]


@pytest.mark.parametrize(("winners", "models"), [("mm", ["m", "n"]), ("mn", ["best", "m", "n"])])
def test_a_second_name_is_tested_only_if_it_stands_for_two_models(make_run, winners, models):
    runs = []
    for seed, winner in enumerate(winners):
        table = rated(1, seed, sentence="Tea or {}?", split="test").eval("n = m ** 3")
        runs.append(make_run(f"run{seed}", table, ("m", "n"), study="scalar"))
        stored = read_evaluation(file := runs[-1] / "evaluations/scalar.npz")
        for contest in stored.datasets[0].contests:
            contest.contestants = [
                replace(own, alias="best") if own.model == winner else own
                for own in contest.contestants
            ]
        write_evaluation(file, stored)
    tests = compared(*runs)[0].loc["pearson"]
    assert tests["model"].tolist() == models
    assert tests["p_holm"].tolist() == pytest.approx(multipletests(tests["p"], method="holm")[1])


def test_a_file_of_two_studies_has_the_main_measure_and_the_caveats_of_each(make_run):
    runs, settings = [], {"statistics": {"lower_is_better": ["d"]}}
    for seed in range(2):
        table = rated(1, seed, sentence="Tea or {}?", split="test")
        runs.append(make_run(f"run{seed}", table, study="sentences", **settings))
        scalar = make_run(f"scalar{seed}", table.assign(p=table["m"]), "p", "scalar", **settings)
        # The first study that has a metric is not the one that goes by it.
        shutil.copyfile(scalar / "evaluations/scalar.npz", runs[-1] / "evaluations/z.npz")
    written = folder.compare(runs)
    main = pd.read_csv(written.folder / "tables/main-metrics.tsv", sep="\t")
    assert {("spearman", "m"), ("pearson", "p")} <= set(zip(main.Metric, main.Model, strict=True))
    assert sum("lower_is_better does not apply" in note for note in written.cautions) == 1
