"""How results are matched with the stimuli, and what is left out."""

import io

import pandas as pd
import pytest

from implicata.config.datasets import datasets
from implicata.config.entries import DatasetEntry
from implicata.errors import UserError
from implicata.sentences.stored import describe_design
from tests.sentences.experiment import (
    EXAMPLE,
    ITEMS,
    NOUNS,
    PCIBEX,
    WORDS,
    assert_each_word_has_its_time,
    times,
)
from tests.support import context


def test_fillers_of_the_results_are_scored_and_enter_no_design(joined, analyse):
    stored = joined(PCIBEX, (EXAMPLE / "items.csv").read_text())
    written = analyse(stored, m=lambda words: [len(word) + at % 2 for at, word in enumerate(words)])
    assert set(written.table("contrasts").n) == {8}
    assert "Of 948 values of reading time (a time in ms), we kept 867" in written.html


def test_exclusions_are_settings_and_leave_the_models_texts_alone(joined):
    items = (EXAMPLE / "items.csv").read_text()
    exclude = {"shorter_than": 0, "longer_than": 0, "accuracy_below": 0.4, "wrong_answers": True}
    usual, own = (
        joined(PCIBEX, items),
        joined(PCIBEX, items, exclude=exclude | {"participants": ["p01"]}),
    )
    rows = own.trials().rows
    assert set(rows.excluded) == {"", "named participant", "wrong answer"}
    assert set(rows.participant[rows.excluded == "wrong answer"]) == {"p08"}
    assert (usual.folder / "texts.json").read_text() == (own.folder / "texts.json").read_text()
    with pytest.raises(UserError, match="no participant 'p1'"):
        joined(PCIBEX, items, exclude={"participants": ["p1"]})


@pytest.mark.parametrize(
    "dropped", [["sentence"], ["item", "condition"], ["word"], ["position"], ["sentence", "word"]]
)
@pytest.mark.parametrize("large", [False, True])
def test_a_table_by_labels_or_sentences_and_by_words_or_positions(
    joined, monkeypatch, dropped, large
):
    monkeypatch.setattr("implicata.tables.reader._ROWS_OF_A_PART", 5 if large else 100)
    assert_each_word_has_its_time(joined(WORDS.drop(columns=dropped)))


@pytest.mark.parametrize("base", [0, 1])
def test_a_word_that_occurs_twice_is_told_by_its_position(joined, base):
    some = WORDS.query("position in [2, 6]").assign(position=lambda own: own.position - 1 + base)
    assert joined(some).trials().rows["first"].tolist() == [1, 5] * 4


def test_one_file_serves_as_both_whatever_its_order(read):
    marked = WORDS.sentence.str.replace("the (book|cake)", r"[the \1]", regex=True)
    table = WORDS.assign(sentence=marked).drop(columns="word")
    forward, backward = (read(own, outcomes=["rt"]) for own in (table, table[::-1]))
    assert_each_word_has_its_time(forward)
    pd.testing.assert_frame_equal(forward.trials().rows, backward.trials().rows)
    assert forward.texts == backward.texts and len(forward.texts) == 4


def test_a_recipe_of_the_results(joined):
    table = WORDS.rename(columns={"participant": "ID"}).drop(columns="sentence")
    table = pd.concat([table.assign(run="real"), table.assign(run="pilot", rt=999)])
    recipe = {"rename": {"ID": "participant"}, "keep": {"run": "real"}}
    recipe["replace"] = {"condition": {"A1": "a"}}
    assert_each_word_has_its_time(joined(table.replace({"condition": {"a": "A1"}}), recipe=recipe))


def test_zeros_and_strays_are_left_out_for_their_own_outcome(read):
    table = WORDS.assign(text=WORDS["item"] + WORDS.condition, gaze=WORDS.rt)
    table.loc[:4, "gaze"] = [0, -99, 22, 29823, 90]
    table.loc[[0, 5], "rt"] = [0, 90]
    stored = read(table[["participant", "text", "word", "rt", "gaze"]], outcomes=["rt", "gaze"])
    trials = stored.trials()
    assert trials.rows.excluded[:7].tolist() == [
        *("skipped", "gaze: skipped", "gaze: too short", "gaze: too long"),
        *("", "rt: too short", ""),
    ]
    assert trials.record.counts["gaze"] == {"": 22, "skipped": 2, "too long": 1, "too short": 1}
    assert trials.rows["excluded:rt"].eq("").sum() == 24


@pytest.mark.parametrize(
    ("scale", "units", "expected", "first"),
    [
        (1, {"y": "ms"}, ("ms", "time"), 411),
        (0.0005, {"y": "s"}, ("ms", "time"), 205.5),
        (1, {"y": "Hz"}, ("Hz", "other"), 411),
        (-0.01, {}, ("", "other"), -4.11),
    ],
)
def test_an_outcomes_kind_and_unit(joined, scale, units, expected, first):
    table = WORDS.assign(y=WORDS.rt * scale)
    trials = joined(table, outcomes=["y"], units=units, titles={"y": "why"}).trials()
    [outcome] = trials.record.outcomes
    assert (outcome.title, outcome.unit, outcome.kind) == ("why", *expected)
    assert trials.rows.y[0] == pytest.approx(first)


def test_an_answer_beside_each_word_counts_once(joined):
    table = WORDS.assign(
        correct=WORDS["item"].map({"1": "TRUE", "2": "FALSE"}), rating=WORDS.rt // 100
    )
    stored = joined(table, outcomes=["correct"])
    rows, [outcome] = stored.trials().rows, stored.trials().record.outcomes
    assert (rows.correct.tolist(), outcome.kind) == ([1, 0, 1, 0], "yes/no")
    assert set(rows.region) == {"sentence"} and set(rows.excluded) == {""}
    assert stored.column("rating") == [4, 5, 5, 4]


@pytest.mark.parametrize(
    ("table", "keys", "message"),
    [
        (pd.concat([WORDS, WORDS[3:4]]), {}, "row 28: participant 1 already has a row for 'book,'"),
        (WORDS.drop(columns=["word", "position"]), {}, "row 3: .*already has a row"),
        (WORDS.drop(columns="word").query("position < 4"), {}, "`position` does not count every"),
        (WORDS.drop(columns="word").query("position == 6"), {}, "`position` does not count every"),
        (WORDS.drop(columns="participant"), {}, "no column `participant`"),
        (WORDS.drop(columns=["sentence", "condition"]), {}, "fits several stimuli"),
        (WORDS[["participant", "rt"]].assign(item="x"), {}, "no trial matches .* such as item x"),
        (WORDS.replace("began", "begun", regex=True), {}, "row 2: people read 'He begun"),
        (WORDS.replace({"word": {"cake": "pie"}}), {}, "row 11: 'pie' is in .* 0 times"),
        (WORDS.assign(condition="a"), {}, "row 8: the condition is 'a', .* as 'b'"),
        (WORDS.assign(rt=WORDS.rt / 1000), {}, "100% of rt lies outside .* `units: {rt: s}`"),
        (WORDS.assign(y=WORDS.rt), {"outcomes": ["y"]}, "y may be a time"),
        (WORDS.assign(correct="F"), {}, "row 2: `correct` is 'F'"),
        (WORDS.assign(correct=0), {}, "2 of 2 participants answered under 80%"),
        (WORDS.assign(n=WORDS["item"]), {"outcomes": ["rt", "n"]}, "n has one value for a trial"),
        (WORDS.replace({"rt": {415: "slow"}}), {}, "row 6: the rt 'slow' is not a number"),
    ],
    ids=range(16),
)
def test_what_cannot_be_matched_names_its_cause(joined, table, keys, message):
    with pytest.raises(UserError, match=message):
        joined(table, **keys)


def test_a_counter_of_rows_does_not_make_each_word_a_trial(joined):
    assert_each_word_has_its_time(joined(WORDS.drop(columns="word").assign(trial=range(26))))


def test_the_accuracy_of_a_mazes_choices_keeps_the_mistakes(joined):
    table = WORDS.assign(correct=(WORDS.rt != 413).astype(int))
    rows = joined(table, outcomes=["rt", "correct"]).trials().rows
    assert rows.excluded[1:4].tolist() == ["", "rt: mistake in the maze", "after a mistake"]


def test_a_second_reading_is_told_apart_by_its_trial(joined):
    rows = joined(pd.concat([WORDS.assign(trial=1), WORDS.assign(trial=2)])).trials().rows
    assert rows.trial.value_counts().to_dict() == {1: 26, 2: 26}


def test_covariates_may_be_factors_or_counts_of_either_table(joined):
    items = pd.read_csv(io.StringIO(ITEMS)).assign(frequency=[9, 9, 999, 999])
    table = NOUNS.assign(hand=NOUNS.participant.map({"1": "-", "2": "none"}))
    stored = joined(table, items, covariates=["hand", "condition"])
    rows, record = stored.trials().rows, stored.trials().record
    assert record.covariates == ["hand", "condition", "frequency"]
    assert rows.groupby("item").frequency.mean().tolist() == pytest.approx([1, 3])
    assert rows.groupby("participant").hand.first().tolist() == ["-", "none"]
    assert "Raw frequencies entered as log10(1 + x): frequency." in describe_design(stored)
    levels = joined(WORDS, items.assign(frequency=["low", "low", "high", "high"]))
    assert levels.trials().record.covariates == []


def test_the_frequency_of_one_word_is_not_every_words(joined, read):
    means = "sentence,region,frequency,rt\nA [b] c.,1,2,300\nA [b] c.,1+1,2,320\n"
    assert read(means, outcomes=["rt"]).measurements.columns == {}
    items = pd.read_csv(io.StringIO(ITEMS)).assign(frequency=[9, 9, 999, 999])
    for table, stimuli in ((WORDS, items), (WORDS.assign(frequency=WORDS["item"]), ITEMS)):
        trials = joined(table, stimuli).trials()
        assert trials.record.covariates == [] and "frequency" not in trials.rows
    with pytest.raises(UserError, match="`frequency` has one value for a sentence"):
        joined(WORDS, items, covariates=["frequency"])
    own = joined(WORDS.assign(frequency=WORDS.position), language="eu").trials().rows
    assert (own.frequency == own["first"] + 1).all()


@pytest.mark.parametrize(
    ("column", "label", "fact"),
    [
        ("type", "filler", "unmatched_trials"),
        ("type", "practice", "practice_trials"),
        ("block", "Practice", "practice_trials"),
        ("is_practice", "TRUE", "practice_trials"),
    ],
)
def test_fillers_and_practice_may_be_numbered_as_the_items_are(joined, column, label, fact):
    table = NOUNS[["participant", "item", "condition", "rt"]]
    stored = joined(pd.concat([table, table[:2].assign(rt=999, **{column: label})]))
    assert times(stored, "1") == [414, 424, 514, 524]
    assert stored.trials().record.facts[fact] == 2


def test_a_fillers_rows_divide_it_into_words(joined):
    rows = [("a", "他走了。", "他"), ("a", "他走了。", "走了。")]
    rows += [("filler", "今天下雨。", "今天"), ("filler", "今天下雨。", "下雨。")]
    table = pd.DataFrame(rows, columns=["condition", "sentence", "word"])
    table = table.assign(participant=1, rt=[300, 310, 320, 330])
    stored = joined(table, "sentence\n他/走了。\n", language="zh")
    assert stored.texts[1].words == ("今天", "下雨。")
    assert stored.trials().rows.query("filler")["first"].tolist() == [0, 1]


def test_factors_and_counts_without_participants(read):
    text = "sentence,kind,frequency,rt\nA b.,x,9,300\nC d.,y,99,320\nE f.,z,0,340\n"
    measured = read(text, outcomes=["rt"], baseline=["kind:frequency"]).measurements
    assert measured.terms == [["kind=y", "frequency"], ["kind=z", "frequency"]]
    assert measured.columns == {"kind=y": [0, 1, 0], "kind=z": [0, 0, 1], "frequency": [1, 2, 0]}


def test_a_grammatical_subject_is_no_participant(read):
    text = "subject,sentence,rt\nchef,The chef left.,300\ncook,A cook came.,320\n"
    stored = read(text, outcomes=["rt"])
    assert stored.trials() is None and not any(stored.raters)
    both = read(
        "subject,participant,sentence,rt\nhe,ann,He left.,300\nhe,bo,He left.,320\n",
        outcomes=["rt"],
    )
    assert list(both.trials().record.participants) == ["ann", "bo"]


def test_an_entry_with_data_follows_its_content(tmp_path):
    (tmp_path / "items.csv").write_text(ITEMS)
    paths = {"file": str(tmp_path / "items.csv"), "data": str(tmp_path / "results.csv")}
    entry = DatasetEntry(**paths, exclude={"longer_than": 0, "participants": 2})
    with pytest.raises(UserError, match="data: there is no"):
        datasets(context(tmp_path), [entry], {"language"})
    found = []
    for table in (WORDS, WORDS[1:]):
        table.to_csv(paths["data"], index=False)
        found += datasets(context(tmp_path), [entry], {"language"})
    assert found[0].id != found[1].id and found[0].files["data"] == tmp_path / "results.csv"
    assert ["Of 26 values" in d.about["account"][-1] for d in found] == [True, False]


@pytest.mark.parametrize("told", [["item", "a", "b"], ["sentence"]])
def test_practice_that_crossed_factors_name_is_set_aside_with_its_questions(joined, told):
    cells = [(item, a, b) for item in "12" for a in "xy" for b in "uv"]
    cells += [("3", "practice", "practice"), ("4", "filler", "filler")]
    items = pd.DataFrame(cells, columns=["item", "a", "b"])
    items["sentence"] = [f"It was {''.join(own)}." for own in cells]
    results = items.merge(pd.Series(["p", "q"], name="participant"), how="cross")
    results = results.assign(
        rt=900 + results.index, correct=(results["a"] != "practice").astype(int)
    )
    stored = joined(
        results[["participant", *told, "rt", "correct"]],
        items.to_csv(index=False),
        factors=["a", "b"],
        exclude={"accuracy_below": 1},
    )
    trials = stored.trials()
    counts = [trials.record.facts[f"{kind}trials"] for kind in ("", "filler_", "practice_")]
    assert counts == [16, 2, 2]
    assert trials.record.participants == {"p": "", "q": ""}
    assert set(trials.rows["item"]) == {"1", "2", "4"}


def test_a_factor_called_filler_makes_no_fillers(read):
    cells = [(p, i, f, g) for p in "pq" for i in "12" for f in ("yes", "no") for g in ("yes", "no")]
    rows = [(*own, f"It was {''.join(own[1:])}.", 900 + at) for at, own in enumerate(cells)]
    table = pd.DataFrame(rows, columns=["participant", "item", "filler", "gap", "sentence", "rt"])
    facts = read(table, factors=["filler", "gap"], outcomes=["rt"]).trials().record.facts
    assert (facts["trials"], facts["filler_trials"]) == (16, 0)
