"""Results as Ibex, PCIbex, Linger and jsPsych save them."""

import json

import pandas as pd
import pytest

from implicata.errors import UserError
from implicata.sentences.check import check
from implicata.sentences.lists import step as lists
from implicata.sentences.stored import describe_design
from tests.sentences.experiment import (
    EXAMPLE,
    ITEMS,
    PCIBEX,
    TRIALS,
    WORDS,
    assert_each_word_has_its_time,
)
from tests.support import made


def test_ibex_and_pcibex_give_the_same_trials_without_the_careless_and_the_strays(joined, tmp_path):
    items = (EXAMPLE / "items.csv").read_text()
    old, new = (joined(own, items) for own in ((EXAMPLE / "results.txt").read_text(), PCIBEX))
    rows = old.trials().rows
    pd.testing.assert_frame_equal(rows, new.trials().rows)
    assert old.trials().record == new.trials().record
    # Twelve people read eight items of nine words, and a filler of seven.
    assert len(rows) == 12 * (8 * 9 + 7)
    assert rows.query("excluded == 'careless participant'").participant.tolist() == ["p08"] * 79
    assert sorted(rows.rt[rows.excluded.isin(["too short", "too long"])]) == [22, 29823]
    first = rows.query("participant == 'p01' and item == '4' and region != ''")
    assert first[["condition", "region", "trial", "rt"]].to_numpy().tolist() == [
        ["control", "1", 2, 517],
        ["control", "1+1", 2, 697],
    ]
    assert [text.plain for text in old.texts[16:]] == ["It rained on the hills all week."]
    assert set(rows.row[rows.filler]) == {16} and len(old.design.items) == 16
    keys = {"title": "d", "model_labelled": False, "notes": {"d": []}}
    said = (made(tmp_path, check, stimuli=new.folder, **keys) / "summary.txt").read_text()
    assert (
        "867. We excluded 79 of careless participants, 1 over 3,000 ms and 1 under 100 ms." in said
    )
    stored = "".join(f.read_bytes().decode("latin-1") for f in new.folder.iterdir())
    assert "cfcd2084" not in stored + said + rows.to_csv() and "Mozilla" not in stored


def test_what_a_pcibex_script_logs_does_not_replace_the_controllers_columns(joined):
    items = (EXAMPLE / "items.csv").read_text()
    logged = PCIBEX.replace("# 13. item.", "# 13. RT.").replace(
        "# 14. condition.", "# 14. subj_id."
    )
    rows = (joined(own, items).trials().rows for own in (PCIBEX, logged))
    pd.testing.assert_frame_equal(*rows)


FIRST = ["Time results were received", "MD5 hash of participant's IP address", "Controller name"]
FIRST += ["Item number", "Element number", "Type", "Group"]
DASHED = ["Word number", "Word", "Reading time", "Newline?", "Sentence (or sentence MD5)"]
MAZE = ["Word number", "Word", "Alternative", "Word on (0=left, 1=right)", "Correct"]
MAZE += ["Reading time to first answer", "Sentence", "Total time to correct answer"]


def named(names, form="# {}. {}.\n"):
    return "".join(form.format(*own) for own in enumerate([*FIRST, *names], 1))


def ibex_row(row, *cells):
    first = [f"160000000{row.participant}", "a" * 32, "C", 3, 0, row.condition, row.item]
    return ",".join(str(cell).replace(",", "%2C") for cell in (*first, *cells)) + "\n"


def test_ibex_rows_that_take_turns_in_two_layouts_with_hashed_sentences(joined):
    col = "#     Col. {}: {}.\n"
    text = f"# Line 1:\n{named(DASHED, col)}# Line 2:\n{named(DASHED[::-1], col)}"
    for at, row in enumerate(WORDS.itertuples()):
        text += ibex_row(row, *[row.position, row.word, row.rt, 0, "f" * 32][:: 1 - 2 * (at % 2)])
    assert_each_word_has_its_time(joined(text))


def test_ibex_with_a_comment_for_each_row(joined):
    comment = "# ...First 7... " + " -- ".join(f"[{n}] {own}" for n, own in enumerate(DASHED, 8))
    rows = (ibex_row(r, r.position, r.word, r.rt, 0, r.sentence) for r in WORDS.itertuples())
    assert_each_word_has_its_time(joined("".join(f"{comment}\n{row}" for row in rows)))
    with pytest.raises(UserError, match="row 1: the # lines above it do not name") as error:
        joined(ibex_row(next(WORDS.itertuples()), 1, "He", 300))
    assert "aaaa" not in str(error.value)


@pytest.mark.parametrize("penn", [False, True])
def test_a_maze_counts_until_its_first_mistake(joined, penn):
    names = ["PennElementType", "PennElementName", "Parameter", "Value", "EventTime"]
    text = named([*names, *MAZE[2:], "Comments"] if penn else MAZE)
    for row in WORDS.itertuples():
        wrong = row.rt // 10 == 41 and row.position >= 5
        time = "None" if wrong and row.position > 5 else 4500 if row.rt == 523 else row.rt
        word = [row.position - 1, row.word]
        cells = ["x-x-x", 0, "no" if wrong else "yes", time, row.sentence, 9999]
        text += ibex_row(
            row, *(["Controller-Maze", "m", *word, 1, *cells, "NULL"] if penn else word + cells)
        )
    rows = joined(text).trials().rows
    assert rows.excluded[:6].tolist() == [
        "first word of the maze",
        "",
        "",
        "",
        "mistake in the maze",
        "after a mistake",
    ]
    assert rows.excluded[rows.rt == 4500].tolist() == [""]


def test_lingers_segments_questions_and_folder(read, tmp_path):
    (folder := tmp_path / "Results").mkdir()
    for who, right in ((1, 1), (2, 1), (3, 0)):
        lines = ["# age: 20", "practice 1 - 0 Try. - 900", "practice 1 - ? N 0 900"]
        segments = enumerate(["He_began", "the_book,", "then_left."])
        lines += [f"main 1 a {at} {word} - {who}0{at}" for at, word in segments]
        lines += [
            f"main 1 a ? Y {right} 1500",
            "main 1 a ? {free text} 1 1500",
            "main 1 a % 4 {} 80",
        ]
        lines += ["filler 1 - 0 It - 300", "filler 1 - 1 rained. - 310", "other 1 a 0 Hello. - 400"]
        text = "\n".join(line if line[0] == "#" else f"{who} {line}" for line in lines)
        (folder / f"{who}.dat").write_text(text)
        (folder / f"{who}.itm").write_text("main:1:a")
    stored = read(ITEMS, data=folder)
    own = stored.trials().rows.query("participant == '2'")
    assert own[["item", "first", "last", "region", "rt"]].to_numpy().tolist() == [
        ["1", 0, 1, "", 200],
        ["1", 2, 3, "1", 201],
        ["1", 4, 5, "1+1", 202],
        ["filler 1", 0, 0, "", 300],
        ["filler 1", 1, 1, "", 310],
    ]
    assert stored.trials().record.participants == {"1": "", "2": "", "3": "careless participant"}
    said = " ".join(describe_design(stored))
    assert "3 practice trials and 3 unmatched trials" in said
    assert "item 1, condition a 'Hello.'" in said and "without a trial: 1 b; 2 a; 2 b" in said


PLUGINS = {
    "arrays": lambda own: [{"spr_words": [None, *own.word], "spr_rts": [999, *own.rt]}],
    "results": lambda own: [
        {
            "stimulus": list(own.word),
            "results": [{"rt": 999, "segment": "__"}]
            + [{"rt": row.rt, "segment": row.word} for row in own.itertuples()],
        }
    ],
    "rows": lambda own: [
        {"rt_word": row.rt, "word": row.word, "word_number": row.position, "sentence": row.sentence}
        for row in own.itertuples()
    ],
    "keyboard": lambda own: [
        {"stimulus": f"<p>{word}</p>", "rt": rt, "item": own["item"].iloc[0]}
        for word, rt in [("+", None), *zip(own.word, own.rt, strict=True)]
    ],
}


@pytest.mark.parametrize("saved", ["json", "csv"])
@pytest.mark.parametrize("plugin", PLUGINS)
def test_jspsych(joined, plugin, saved):
    sessions = []
    for right, trials in ((True, TRIALS[:2]), (False, TRIALS[2:])):
        rows = [{"stimulus": "Welcome,\nand thanks.", "rt": 5000}]
        for own in trials:
            rows += [*PLUGINS[plugin](own), {"stimulus": "Did he?", "rt": 900, "correct": right}]
        sessions.append(
            [{"trial_type": "t", "trial_index": n, **row} for n, row in enumerate(rows)]
        )
    cells = [
        {k: v if isinstance(v, str) else json.dumps(v) for k, v in row.items()}
        for own in sessions
        for row in own
    ]
    text = "\n".join(map(json.dumps, sessions)) if saved == "json" else pd.DataFrame(cells)
    stored = joined(text, name=f"results.{saved}")
    assert_each_word_has_its_time(stored)
    assert stored.trials().record.participants == {"p1": "", "p2": "careless participant"}


@pytest.mark.parametrize(
    ("items", "keys"),
    [
        (ITEMS + "3,filler,It rained.\n4,practice,Try this.\n", {}),
        (ITEMS.replace("condition", "verb"), {"factors": ["verb"]}),
        (
            "item,condition,sentence\n1,a,作家/开始了/[小说]。\n1,b,作家/写了/[小说]。\n"
            "2,a,厨师/开始了/[晚饭]。\n2,b,厨师/做了/[晚饭]。\n",
            {"language": "zh"},
        ),
    ],
    ids=["fillers", "factors", "chinese"],
)
def test_the_lists_come_back_from_jspsych_as_the_manual_runs_them(
    read, joined, tmp_path, items, keys
):
    dealt = made(
        tmp_path, lists.write, stimuli=read(items, **keys).folder, name="d", count=2, seed=0
    )
    sessions = []
    for own in json.loads((dealt / "all.json").read_text()):
        shown = [
            {"item": trial["item"], "condition": trial["condition"], "word": word}
            | {"rt": 900 if str(at) == trial["region_1_end"] else 300 + at}
            for trial in own
            for at, word in enumerate(trial["words"].split(" "), 1)
        ]
        sessions.append(
            [row | {"trial_type": "t", "trial_index": n} for n, row in enumerate(shown)]
        )
    trials = joined(json.dumps(sessions), items, "results.json", **keys).trials()
    assert trials.rows.region[trials.rows.rt == 900].tolist() == ["1"] * 4
    assert trials.record.facts["unmatched"] == trials.record.facts["unread"] == []
    assert trials.record.facts["filler_trials"] == 2 * ("filler" in items)


def test_a_classroom_that_finishes_in_one_second(joined):
    text = ""
    for _, own in WORDS.groupby("participant"):
        rows = own.assign(participant=1).itertuples()
        text += f"# Results on Monday.\n{named(DASHED)}{',' * 11}\n"
        text += "".join(ibex_row(r, r.position, r.word, r.rt, 0, r.sentence) for r in rows)
    stored = joined(text)
    assert stored.trials().rows.groupby("participant").rt.min().to_dict() == {"p1": 411, "p2": 511}
    with pytest.raises(UserError, match=r"row 69: participant p\d has the very times"):
        joined(text + text)


def test_jspsych_sessions_of_which_only_the_reading_was_kept(joined):
    rows = [
        {"trial_type": "t", "trial_index": first + n, "item": row.item, "word": row.word}
        | {"rt": row.rt}
        for first, (_, own) in enumerate(WORDS.groupby("participant"), 3)
        for n, row in enumerate(own.itertuples())
    ]
    stored = joined(json.dumps({"trials": rows}), name="results.json")
    assert stored.trials().rows.groupby("participant").rt.min().to_dict() == {"p1": 411, "p2": 511}
    with pytest.raises(UserError, match="no column `participant`"):
        joined(pd.DataFrame(rows[::-1]))
    whole = {"trial_type": "t", "spr_words": '["It", "rained."]', "spr_rts": "[300, 310]"}
    cut = pd.DataFrame([whole, whole | {"spr_rts": "[300"}]).assign(trial_index=[0, 1])
    with pytest.raises(UserError, match="row 3: its words and times are not whole"):
        joined(cut)
