"""Contrasts against scipy and statsmodels, with surprisals that the words themselves spell."""

import json
import math
from itertools import product

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.anova import AnovaRM
from statsmodels.stats.multitest import multipletests

from implicata.sentences import conditions
from implicata.sentences.check import check
from tests.sentences.conftest import spelt_out


@pytest.fixture(autouse=True)
def no_figure(request, monkeypatch):
    if "figure" not in request.node.name:
        monkeypatch.setattr(conditions, "word_by_word", lambda *_: None)
        monkeypatch.setattr("implicata.report.sections.Exhibits.figure", lambda *_: "")


def grid(items=12, **levels):
    table = pd.DataFrame(product(range(items), *levels.values()), columns=["item", *levels])
    random = np.random.default_rng(1)
    table["y"] = (8 + table["item"] / 3 + random.normal(table.index % 4 / 2)).round(3)
    table["next"] = random.uniform(1, 9, len(table)).round(3)
    return table.assign(
        sentence=[f"The [w{y}] w{n} end" for y, n in table[["y", "next"]].to_numpy()]
    )


def region(written, name="1"):
    return written.table("contrasts").query("region == @name").reset_index()


def assert_agrees(row, test):
    assert [row.p, row.ci_low, row.ci_high] == pytest.approx(
        [test.pvalue, *test.confidence_interval()]
    )


def test_conditions_within_items_get_paired_tests(read, analyse):
    table = grid(condition="abc")
    written = analyse(read(table), m=spelt_out)
    for name, values in {"1": table.y, "1+1": table.next, "sentence": table.y + table.next}.items():
        by = {condition: values[table.condition == condition].to_numpy() for condition in "abc"}
        found = region(written, name)
        assert list(found["first"] + found["second"]) == ["ab", "ac", "bc"]
        for row in found.itertuples():
            assert_agrees(row, stats.ttest_rel(by[row.first], by[row.second]))
            assert (row.n, row.difference) == pytest.approx(
                (12, np.mean(by[row.first] - by[row.second]))
            )
    found = written.table("contrasts")
    assert list(found.p_holm) == pytest.approx(multipletests(found.p, method="holm")[1])
    means = written.table("means").query("region == '1'")
    assert list(means["mean"]) == pytest.approx(list(table.groupby("condition").y.mean()))


def test_conditions_between_items_get_welchs_test(read, analyse):
    table = grid(condition="ab").drop(columns="item").drop([2, 4, 6])
    [row] = region(analyse(read(table), m=spelt_out)).itertuples()
    a, b = (table.y[table.condition == condition] for condition in "ab")
    assert_agrees(row, stats.ttest_ind(a, b, equal_var=False))


def test_a_two_by_two_within_items_is_the_repeated_measures_anova(read, analyse):
    table = grid(verb="ab", noun="xy")
    found = region(analyse(read(table, factors=["verb", "noun"]), m=spelt_out)).dropna()
    anova = AnovaRM(table, "y", "item", ["verb", "noun"]).fit().anova_table
    assert list(found.p) == pytest.approx(list(anova["Pr > F"]))
    (ax, ay), (bx, by) = table.groupby(["verb", "noun"]).y.mean().to_numpy().reshape(2, 2)
    expected = [(ax + ay - bx - by) / 2, (ax + bx - ay - by) / 2, (ax - bx) - (ay - by)]
    assert list(found.difference) == pytest.approx(expected)
    assert found.effect.iloc[2] == "interaction of verb and noun"


def test_a_mixed_two_by_two(read, analyse):
    table = grid(verb="ab").assign(noun=lambda t: np.where(t["item"] < 5, "x", "y"))
    found = region(analyse(read(table, factors=["verb", "noun"]), m=spelt_out)).dropna()
    _, between, interaction = found.itertuples()
    y = table.y.to_numpy().reshape(-1, 2)
    for row, values in ((between, y.mean(axis=1)), (interaction, y[:, 0] - y[:, 1])):
        assert_agrees(row, stats.ttest_ind(values[:5], values[5:], equal_var=False))


def test_a_two_by_two_between_items_has_the_robust_regressions_errors(read, analyse):
    table = grid(verb="ab", noun="xy").drop(columns="item").drop([4, 8, 5])
    row = region(analyse(read(table, factors=["verb", "noun"]), m=spelt_out)).dropna().iloc[2]
    fit = smf.ols("y ~ verb * noun", table).fit(cov_type="HC2")
    assert row.difference == pytest.approx(fit.params.iloc[3])
    assert row.p == pytest.approx(2 * stats.t.sf(abs(fit.tvalues.iloc[3]), 38), rel=0.2)


def test_repeats_add_no_evidence(read, analyse):
    table = grid(items=4, condition=["good", "bad"]).assign(rating=lambda t: t.y.round())
    copies = pd.concat(table.assign(item=table["item"] + 4 * n, subject=n) for n in range(5))
    once, repeated = (analyse(read(own), m=spelt_out) for own in (table, copies))
    pd.testing.assert_frame_equal(once.table("contrasts"), repeated.table("contrasts"))
    pd.testing.assert_frame_equal(once.metrics, repeated.metrics)


def test_rounding_before_the_conditions_part_is_no_effect(read, analyse):
    rows = [f"{i},{c},[w{i + 1}] {c}" for i, c in product(range(9), "ab")]
    stored = read("\n".join(["item,condition,sentence", *rows]))

    def drifting(words):
        return np.add(spelt_out(words), (words[1] == "a") * 1e-6 * (9 + float(words[0][1:])))

    [row] = region(analyse(stored, m=drifting)).itertuples()
    assert row.difference == 0 and math.isnan(row.p)


def test_accuracy_holds_the_other_factor_and_ratings_are_correlated(read, analyse):
    table = grid(sense=["plausible", "odd"], voice="ap").assign(rating=lambda t: t.next.round())
    metrics = analyse(read(table, factors=["sense", "voice"]), m=spelt_out).metrics
    total = (table.y + table.next).to_numpy()
    plausible, odd = total.reshape(-1, 2, 2).swapaxes(0, 1)
    accuracy = metrics.loc["m", "accuracy"]
    assert (accuracy.value, accuracy.n) == pytest.approx((np.mean(plausible < odd), 24))
    assert metrics.value["m", "spearman"] == pytest.approx(stats.spearmanr(-total, table.rating)[0])


def test_bits_on_the_page_and_in_the_figure_leave_the_tables_in_nats(read, analyse):
    rows = ["1,<b>,A [w3] b", "1,_b,A [w1] b", "2,<b>,A long [w5] c", "2,_b,A long [w2] c"]
    written = analyse(read("\n".join(["item,condition,sentence", *rows])), "bits", m=spelt_out)
    assert region(written).difference[0] == 2.5
    assert f"{2.5 / math.log(2):.2f}" in written.html and "<b>" not in written.html
    assert (written.folder / "figures/d-words.pdf").exists()


def test_the_summary_of_crossed_factors_states_their_effects(read, analyse):
    rows = [
        [item, a, b, f"Item{item} [w{5 + (4 + item / 10) * (a + b == 'xq')}] {a}{b}"]
        for item, a, b in product(range(-3, 4), "xy", "pq")
    ]
    table = pd.DataFrame(rows, columns=["item", "a", "b", "sentence"])
    written = analyse(read(table, factors=["a", "b"]), m=spelt_out)
    [finding] = json.loads((written.folder / "section.json").read_text())["findings"]
    assert (
        "region 1 is 2.00 nats more surprising in x than in y (main effect of a, corrected p"
        in finding
    )
    assert "2.00 nats more surprising in q than in p (main effect of b, corrected p" in finding
    assert (
        "x - y in q is 4.00 nats greater than x - y in p (interaction of a and b, corrected p"
        in finding
    )


def test_the_figure_joins_a_conditions_words_across_one_that_it_lacks(read, analyse, monkeypatch):
    drawn = []
    monkeypatch.setattr(
        "implicata.report.sections.Exhibits.figure", lambda _, __, made, ___: drawn.append(made)
    )
    text = "context,condition,sentence\nSo.,a,[w2] [w3]\nSo.,b,[w4] w5 [w6]\n"
    assert "2 sentences of 5 words" in analyse(read(text), m=spelt_out).html
    lines = [own.lines[0].get_ydata().tolist() for own in drawn[0].axes[0].containers]
    assert lines == [[2, 3], [4, 5, 6]]


def test_many_fillers_leave_the_regions_in_the_figure(read, analyse, monkeypatch):
    drawn = []
    monkeypatch.setattr(
        "implicata.report.sections.Exhibits.figure", lambda _, __, made, ___: drawn.append(made)
    )
    fillers = "".join(f"f{n},filler,So w{n} too\n" for n in range(5))
    text = f"item,condition,sentence\n{fillers}1,a,The [w2]\n1,b,The [w4]\n"
    analyse(read(text), m=spelt_out)
    assert [own.get_text() for own in drawn[0].axes[0].get_xticklabels()] == ["1−1\nThe", "1\nw2"]
    assert [own.get_text() for own in drawn[0].legends[0].texts] == ["a", "b"]


def test_regions_are_listed_with_their_words(read, analyse):
    text = "item,a,b,sentence\n" + "".join(
        f"7,{a},{b},[{a} w2] w3 {b}\n" for a, b in product("xy", "uv")
    )
    table = analyse(read(text, factors=["a", "b"]), lm=spelt_out).table("regions")
    assert table[table["row"] == 3].iloc[:, 2:].to_numpy().tolist() == [
        [7, "y / v", "y", "v", "1", 3, "y w2"],
        [7, "y / v", "y", "v", "1+1", 3, "w3"],
        [7, "y / v", "y", "v", "sentence", 7, "y w2 w3 v"],
    ]


def test_regions_are_listed_without_conditions_too(read, analyse):
    written = analyse(read("sentence\nA [w4]\nThe [w6]\n"), lm=spelt_out)
    assert written.table("regions").query("region == '1'")["surprisal"].tolist() == [4, 6]
    assert "d-regions.tsv" in written.html


@pytest.mark.parametrize(("heading", "said"), [("Ambiguity", True), ("Condition", False)])
def test_check_says_when_no_conditions_are_compared(read, tmp_path, heading, said):
    stored = read(f"item,{heading},sentence\n1,a,It [fell].\n1,b,He [fell].\n")
    check(tmp_path, stimuli=stored.folder, title="d", model_labelled=False, notes={"d": []})
    assert ("No conditions are compared" in (tmp_path / "summary.txt").read_text()) == said


@pytest.mark.parametrize("factors", [["condition"], ["a", "b"]])
def test_fillers_and_practice_change_no_contrast(read, analyse, factors):
    table = grid(**{name: [f"{name}1", f"{name}2"] for name in factors})
    others = [
        {"item": 100 + at, "sentence": f"It [w{at}] rained", **dict.fromkeys(factors, label)}
        for at, label in enumerate(["filler"] * 6 + ["practice"] * 3)
    ]
    alone, beside = (
        analyse(read(own, factors=factors), lm=spelt_out)
        for own in (table, pd.concat([table, pd.DataFrame(others)]))
    )
    pd.testing.assert_frame_equal(beside.table("contrasts"), alone.table("contrasts"))
    assert "Conditions are compared within items." in beside.html


def test_a_filler_that_shares_its_items_is_a_condition(read, analyse):
    table = grid(condition=["filler", "no filler"])
    means = table.groupby("condition")["y"].mean()
    [found] = region(analyse(read(table), lm=spelt_out))["difference"]
    assert found == pytest.approx(means["filler"] - means["no filler"])
