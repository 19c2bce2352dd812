import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks import mixed_models as benchmark
from benchmarks.simulated import Experiment, place_of
from implicata.errors import UserError
from implicata.report.parts import Part
from implicata.sentences.outcome_plots import within
from implicata.stats import mixed
from implicata.stats.formulas import Formula, Random, Unfit, maximal
from implicata.tables.table import key

LME4 = pd.read_csv(Path(__file__).with_name("lme4.tsv"), sep="\t")
SMALL = Experiment(16, 12, cost=0.2)
COLUMNS = "outcome region first second given estimate se df p p_holm difference ci_low ci_high n"


@pytest.fixture
def run(read, analyse):
    def run(experiment=SMALL, edit=lambda rows: rows, **keys):
        rows, model = experiment.simulate(np.random.default_rng(0))
        return analyse(read(edit(rows), **experiment.keys | keys), m=model)

    return run


def findings(written):
    return " ".join(json.loads((written.folder / "section.json").read_text())["findings"])


def alone(written):
    return written.table("effects").query("given != given")


@pytest.mark.parametrize("design", benchmark.DESIGNS)
def test_every_test_is_lme4s(tmp_path, design):
    benchmark.analyse(tmp_path, *benchmark.simulated(tmp_path, *benchmark.DESIGNS[design]))
    ours, theirs = benchmark.tests_of(tmp_path), LME4[LME4.design == design]
    assert list(ours.estimate) == pytest.approx(list(theirs.estimate), rel=0.01)
    assert list(ours.se) == pytest.approx(list(theirs.se), rel=0.02)
    # One of its likelihoods is so flat that lmerTest's own df are 36 or 142, by the optimiser.
    if design != "2x3":
        assert list(ours.df) == pytest.approx(list(theirs.df), rel=0.02)


def test_a_balanced_model_gives_the_paired_t_test():
    random = np.random.default_rng(0)
    who, x = np.repeat(range(12), 20), np.tile([-1, 1], 120)
    y = random.normal(size=12)[who] + x * random.normal(size=12)[who] + random.normal(size=240)
    rows = pd.DataFrame({"who": who, "x": x, "y": y})
    formula = Formula("y", [(), ("x",)], maximal(rows, "who", [[("x",)]]))
    assert str(formula) == "y ~ 1 + x + (1 + x | who)"
    found, means = mixed.fit(rows, formula).test({("x",): 2}), rows.groupby(["x", "who"]).y.mean()
    expected = stats.ttest_rel(means[1], means[-1])
    assert [found.p, found.df] == pytest.approx([expected.pvalue, 11], rel=1e-3)


def test_slopes_must_vary_within_groups_and_differ_from_the_residual():
    rows = pd.DataFrame({"who": np.repeat(range(6), 4), "a": [-1, 1] * 12, "b": [-1, -1, 1, 1] * 6})
    rows["between"], effects = rows.who % 2, [[("between",)], [("a",)], [("b",)], [("a", "b")]]
    assert maximal(rows, "who", effects) == [Random("who", [(), ("a",), ("b",)])]
    assert maximal(rows.drop_duplicates("who"), "who", effects) == []


def test_only_correlations_are_given_up_and_never_from_a_users_formula(run, monkeypatch):
    real = mixed._Linear._fit

    def fails_with_correlations(self, text, frame):
        if re.search(r"\+ x\d+ \+ x\d+ \| ", text):
            raise mixed.NotConverged
        real(self, text, frame)

    monkeypatch.setattr(mixed._Linear, "_fit", fails_with_correlations)
    first = run().table("mixed-models").iloc[0]
    assert first.formula.endswith("(1 + condition1 || participant) + (1 + condition1 || item)")
    assert "no convergence with correlations" in first.note
    written = run(formula=["log(rt) ~ condition + (condition | item)"])
    assert "gave no result: the fit did not converge." in findings(written)


def test_an_effect_is_reported_in_ms_alone_and_given_surprisal(run):
    written = run()
    effects, trials = written.table("effects"), written.table("trials")
    assert list(effects.columns) == COLUMNS.split()
    means = np.log(trials.rt).groupby(trials.condition).mean()
    first = effects.iloc[0]
    assert first.estimate == pytest.approx(means.c0 - means.c1)
    assert first.difference == pytest.approx(np.exp(means.c0) - np.exp(means.c1))
    assert list(effects.given.fillna("")) == ["", "m"]
    assert (
        f"In region 1, reading time was {first.difference:.1f} ms longer in c0 than in c1 (β = "
        f"{first.estimate:.3f}, SE = {first.se:.3f}, t({first.df:.1f}) = "
    ) in findings(written)
    assert written.metrics.value["(people)", "effect:rt:1:c0 - c1"] == first.difference
    assert {"d-outcomes", "d-against-surprisal"} <= {
        f.stem for f in written.folder.glob("figures/*")
    }


def test_the_page_opens_with_the_effect_alone_and_given_surprisal(run):
    written = run(replace(SMALL, cost=-0.2), titles={"1": "noun"})
    first, given, slope = written.answers[:3]
    question = r"Is reading time at the noun \(\*.+\*\) longer in c1 than in c0"
    assert re.fullmatch(question + r"\?", first["question"])
    assert re.fullmatch(question + r", with m’s surprisal held constant\?", given["question"])
    means = np.log(written.table("trials").set_index("condition").rt).groupby(level=0).mean()
    assert first["value"] == pytest.approx(np.exp(means.c1) - np.exp(means.c0))
    assert (first["unit"], slope["unit"]) == ("ms", "log ms per nat")
    assert first["verdict"].startswith("Yes (corrected p")


def test_the_results_sentence_starts_from_the_slower_condition(run):
    said = findings(run(replace(SMALL, cost=-0.2)))
    assert re.search(r"longer in c1 than in c0 \(β = 0.\d+, SE = 0.\d+, t\([\d.]+\) = \d", said)


def test_a_cost_is_credited_to_surprisal_only_if_it_is_surprisals(run):
    """In both, the costly condition is the more surprising."""
    cost = run(Experiment(cost=0.2))
    assert cost.table("effects").p.max() < 0.001 and cost.table("regression").p[0] > 0.05
    explained = run(Experiment(per_nat=0.1))
    first, given = explained.table("effects").p
    assert first < 0.05 < given
    [slope] = explained.table("regression").itertuples()
    assert slope.ci_low < 0.1 < slope.ci_high < 0.12 and slope.loglik_gain_cv > 0
    assert explained.metrics.value["m", "slope:rt"] == slope.coefficient


def test_groups_of_participants_are_not_taken_for_an_effect_of_surprisal(run):
    def slower_group(rows):
        return rows.assign(rt=rows.rt * np.where(rows.participant % 2, 1, 1.3))

    assert run(Experiment(40, between=True), slower_group).table("regression").p[0] > 0.05


def test_fillers_predict_the_share_of_a_cost_that_is_surprisals(run):
    experiment = Experiment(24, 12, by_word=True, fillers=40, cost=0.3, per_nat=0.05, slopes=0.02)
    written = run(experiment)
    trials = written.table("trials").query("region == '1'").drop_duplicates("token")
    more = -trials.groupby("condition").surprisal_m.mean().diff().iloc[-1]
    row = written.table("predicted").iloc[0]
    share = 0.05 * more / (0.3 + 0.05 * more)
    assert row.Predicted / row.Observed == pytest.approx(share, abs=0.06)
    assert "From the fillers, surprisal predicts: m" in findings(written)


def test_fillers_need_no_norms_of_the_items_and_a_region_no_word_before_it(read, analyse):
    rows, model = replace(SMALL, by_word=True, fillers=8).simulate(np.random.default_rng(0))
    critical = rows.condition != "filler"
    rows.loc[critical, "sentence"] = rows.sentence.str.replace(r"^(\w+)", r"[\1]", regex=True)
    rows["norm"] = (rows["item"] % 5).where(critical)
    written = analyse(read(rows, outcomes=["rt"], covariates=["norm"]), m=model)
    assert list(written.table("predicted").Region.astype(str)) == ["1", "1+1", "2", "2+1"]


def test_an_effect_says_what_it_is_of(run):
    long = replace(SMALL, by_word=True, region_words=2)
    assert "In region 1, reading time per word was" in findings(run(long))
    answers = Experiment(12, 8, cost=0.4, outcome="accepted")
    said = findings(run(answers, formula=["accepted ~ condition + (1 | participant)"]))
    assert re.search(r"the probability of accepted was 0.\d+ higher in c0 than in c1", said)


def test_a_condition_without_rows_is_named_once(run):
    def without_c2(rows):
        return rows.assign(rt=rows.rt.where(rows.condition != "c2"))

    planned = [{"first": ["c0"], "second": ["c1", "c2"]}]
    written = run(replace(SMALL, factors={"condition": 3}), without_c2, contrasts=planned)
    opening = json.loads((written.folder / "section.json").read_text())["findings"][0]
    assert opening.count("gave only some results: it has no complete rows of c2") == 1


def test_one_of_several_factors_may_be_called_condition(run):
    formula = ["log(rt) ~ condition * verb + (1 + condition | participant)"]
    written = run(replace(SMALL, factors={"condition": 2, "verb": 2}), formula=formula)
    own, _, regression = written.table("mixed-models").formula
    assert own.endswith("condition1 + verb1 + condition1:verb1 + (1 + condition1 | participant)")
    assert regression.startswith("log(rt) ~ 1 + condition1 + verb1 + condition1:verb1 + ")


def test_a_formula_is_never_passed_over(run):
    with pytest.raises(UserError, match="add `surprisal`"):
        run(edit=lambda rows: rows[rows.condition == "c0"], formula=["rt ~ condition + (1 | item)"])


def test_planned_contrasts_are_a_family_of_their_own(run):
    planned = [{"first": ["c0"], "second": ["c1", "c2"]}, {"first": ["c2"], "second": ["c1"]}]
    found = alone(run(replace(SMALL, factors={"condition": 3}), contrasts=planned))
    assert list(found["first"] + "-" + found.second) == ["c0-c1 & c2", "c2-c1", "c0-c1", "c0-c2"]
    assert found.estimate.iloc[0] == pytest.approx(found.estimate[2:].mean())
    for family in (found[:2], found[2:]):
        assert family.p_holm.min() == pytest.approx(2 * family.p.min())


def test_an_interaction_of_a_factor_with_three_levels(read, analyse):
    rows = pd.DataFrame(
        (item, number, verb, f"No{item}x{3 * at + n} [w]")
        for item in range(8)
        for at, number in enumerate(("sg", "pl"))
        for n, verb in enumerate("abc")
    ).set_axis(["item", "number", "verb", "sentence"], axis=1)

    def crossover(words):
        item, cell = place_of(words)
        return [1, [0, 3, 0, 3, 0, 3][cell] + (item * cell) % 5 / 10]

    written = analyse(read(rows, factors=["number", "verb"]), m=crossover)
    found = written.table("contrasts").query("region == '1' and effect == effect")
    found = found.set_index(["first", "second"]).difference
    means = (
        rows.sentence.map(lambda text: crossover(text.split())[1]).groupby(rows.index % 6).mean()
    )
    for verb, at in (("b", 1), ("c", 2)):
        expected = (means[0] - means[3]) - (means[at] - means[3 + at])
        assert found["sg - pl in a", f"sg - pl in {verb}"] == pytest.approx(expected)
    assert "interaction of number and verb" in findings(written)


def test_covariates_may_be_factors(run):
    def with_lists(rows):
        late = (rows.condition == "c0") == ((rows.participant // 2 + rows["item"]) % 5 > 0)
        return rows.assign(block=np.where(late, "late", "early"), rt=rows.rt * (1 + late / 2))

    experiment = Experiment(24, 24)
    assert alone(run(experiment, with_lists)).p[0] < 0.001
    adjusted = run(experiment, with_lists, covariates=["block", "condition"])
    assert alone(adjusted).p[0] > 0.05
    assert "condition1 + block1 +" in adjusted.table("mixed-models").formula[0]


def test_rows_in_any_order_give_the_same_tables(run, read, analyse):
    experiment = replace(SMALL, by_word=True)
    first, second = (
        run(experiment),
        run(experiment, lambda rows: rows.sample(frac=1, random_state=0)),
    )
    for name in ("effects", "regression", "trials"):
        pd.testing.assert_frame_equal(first.table(name), second.table(name))
    rows, model = replace(SMALL, items=30).simulate(np.random.default_rng(0))
    means = rows.groupby(["item", "condition", "sentence"], as_index=False).rt.mean()
    gains = (analyse(read(own, outcomes=["rt"]), m=model) for own in (means, means[::-1]))
    first, second = (own.table("regression").loglik_gain_cv[0] for own in gains)
    assert first == pytest.approx(second)


def test_labels_stay_text_and_numbers_numbers(read, analyse):
    rows, model = SMALL.simulate(np.random.default_rng(0))
    rows["condition"] = rows.condition.map({"c0": "+coerced", "c1": 'é"); quit() #\\'})
    rows["if (x) y"] = rows["item"] / -10
    text = rows.to_csv(index=False, sep=";", decimal=",")
    written = analyse(read(text, outcomes=["rt"], covariates=["if (x) y"]), m=model)
    trials, script = written.table("trials"), (written.folder / "tables/d-analysis.R").read_text()
    assert trials[key("if (x) y")].min() == -1.1 and "'+coerced" in set(trials.condition)
    assert r'c("+coerced", "\U{e9}\U{22}); quit() #\U{5c}")' in script
    assert "quit" not in re.sub(r'"[^"\n]*"', "", script)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"formula": ["rt ~ system('ls') + (1 | item)"]}, "is not understood"),
        ({"formula": ["rt ~ condition - 1 + (1 | item)"]}, "is not understood"),
        ({"formula": ["rt ~ conditon + (1 | item)"]}, "Did you mean"),
        ({"formula": ["rt ~ condition"]}, "random effects by participant"),
        ({"formula": ["rt ~ condition + (0 + condition | item)"]}, "the same term without it"),
        ({"formula": ["rt ~ condition + (surprisal | item)"]}, "must stand by itself"),
        ({"formula": ["rt ~ log(surprisal) + (1 | item)"]}, "with no `log"),
        ({"formula": ["rt ~ scale(surprisal) + surprisal:length + (1 | item)"]}, "the same way"),
        ({"formula": ["rt ~ condition * region + (1 | item)"]}, "each region apart"),
        ({"formula": ["rt ~ length + (1 | item)"]}, "add `surprisal`"),
        ({"contrasts": [{"first": ["c0"], "second": ["c9"]}]}, "names 'c9'"),
        ({"contrasts": [{"first": ["c0"], "second": ["filler"]}]}, "names 'filler'"),
        ({"contrasts": [{"first": ["c0"], "second": ["c0"]}]}, "on both sides"),
        ({"contrasts": [{"first": ["c0"]}]}, "needs two sides"),
    ],
)
def test_a_plan_that_is_not_understood_is_refused(run, keys, message):
    with pytest.raises(UserError, match=message):
        run(replace(SMALL, fillers=1), **keys)


@pytest.mark.parametrize(
    ("experiment", "edit", "keys", "cause"),
    [
        (
            replace(SMALL, between=True),
            lambda rows: rows.assign(site=np.where(rows.participant % 2, "x", "y")),
            {"covariates": ["site"]},
            "some conditions cannot be told apart from its other terms",
        ),
        (
            replace(SMALL, outcome="accepted"),
            lambda rows: rows.assign(accepted=rows.accepted | (rows.condition == "c0")),
            {},
            "all answers are the same",
        ),
        (
            replace(SMALL, by_word=True),
            lambda rows: rows.assign(sentence=rows.sentence.str.replace(r"[][]", "", regex=True)),
            {},
            "Put brackets round one",
        ),
        (
            SMALL,
            lambda rows: rows.assign(rt=np.where(rows.condition == "c0", 400, 300)),
            {},
            "with no error left",
        ),
        (SMALL, lambda rows: rows, {"formula": ["rt ~ condition + trial + (1|item)"]}, "of trial"),
        (SMALL, lambda rows: rows[rows.participant < 2], {}, None),
    ],
)
def test_a_model_that_cannot_be_fitted_names_the_cause(run, experiment, edit, keys, cause):
    written = run(experiment, edit, **keys)
    assert (written.folder / "tables/d-effects.tsv").exists() == (cause is None)
    assert (cause or "ms longer") in findings(written)


def test_too_few_rows_are_refused():
    rows = pd.DataFrame({"who": [0, 0, 1, 1], "x": [0, 1, 0, 1], "y": [1, 2, 4, 3]})
    with pytest.raises(Unfit, match=r"too few rows or groups to estimate \(1 \+ x \| who\)"):
        mixed.fit(rows, Formula("y", [()], [Random("who", [(), ("x",)])]))


def test_within_participant_intervals_leave_out_each_ones_level():
    cells = pd.DataFrame({"a": [1, 12, 23, 30], "b": [0, 10, 20, 30]})
    paired = stats.ttest_rel(cells.a, cells.b).confidence_interval()
    assert list(within(cells, 0.95)[1]) == pytest.approx([np.ptp(paired) / 8**0.5] * 2)
    apart = pd.DataFrame({"a": [1, 2, 6, None, None], "b": [None, None, None, 4, 5]})
    assert within(apart, 0.95)[1].a == pytest.approx(stats.sem([1, 2, 6]) * stats.t.ppf(0.975, 2))


def test_a_long_region_leaves_the_others_in_the_figure(read, analyse, monkeypatch, tmp_path):
    drawn = {}
    monkeypatch.setattr(Part, "figure", lambda _, kind, figure, __: drawn.update({kind: figure}))
    verbs, random = {"a": "ran", "b": "sat"}, np.random.default_rng(0)
    items = pd.DataFrame(
        {"item": noun, "condition": name, "sentence": f"{noun} [{verb}] [by the old mill] today"}
        for noun in ("Ann", "Bob", "Cy", "Di")
        for name, verb in verbs.items()
    )
    trials = pd.DataFrame(
        {"participant": who, "item": own.item, "condition": own.condition}
        | {"position": at, "rt": random.integers(300, 400)}
        for who in "pqrs"
        for own in items.itertuples()
        for at in range(1, 8)
    )
    trials.to_csv(data := tmp_path / "trials.csv", index=False)
    analyse(read(items, data=data))
    labels = [own.get_text().split() for own in drawn["outcomes"].axes[-1].get_xticklabels()]
    assert [" ".join(own) for own in labels] == [
        "1−1 Ann",
        "1 ran",
        "2 by the old mill",
        "2+1 today",
    ]
