import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from implicata.config.datasets import datasets
from implicata.config.entries import DatasetEntry
from implicata.errors import UserError
from implicata.sentences import config
from implicata.sentences.layouts import bracketed
from implicata.sentences.stored import describe_design
from tests.support import context

PAIRS = """item,condition,sentence,rt
1,coerced,He began the [book] today.,410
1,control,He wrote the [book] today.,380
2,coerced,She tried the [cake] today.,400
2,control,She ate the [cake] today.,350
3,coerced,We began the [wall] today.,420
3,control,We built the [wall] today.,390
"""


@pytest.mark.parametrize(
    ("typed", "plain", "labels"),
    [
        ("He [began] the [book].", "He began the book.", [None, "1", "1+1", "2"]),
        (
            "He  read\u00a0[ the book ], twice",
            "He read the book, twice",
            [None, None, "1", "1", "1+1"],
        ),
        ("[Ann] [left] ([ early ]).", "Ann left (early).", ["1", "2", "3"]),
        ("un[kind]ly ‘so’", "unkindly 'so'", ["1", "1+1"]),
        ("the[ book ]fell", "the book fell", [None, "1", "1+1"]),
    ],
)
def test_regions(typed, plain, labels):
    text = bracketed(typed)
    assert (text.plain, text.labels()) == (plain, labels)


def test_the_word_after_a_region_may_begin_the_next():
    spans = bracketed("[Ann] [left early] today").spans()
    assert spans == {"1": [0], "1+1": [1], "2": [1, 2], "2+1": [3], "sentence": [0, 1, 2, 3]}


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.tuples(st.text("ab.,'", min_size=1, max_size=4), st.booleans()), min_size=1))
def test_brackets_never_change_the_words(words):
    text = bracketed(" ".join(f"[{word}]" if marked else word for word, marked in words))
    assert list(zip(text.words, map(bool, text.regions), strict=True)) == words


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("ate the [cake]", "ate the [cake", "row 5: .*unbalanced"),
        ("ate the [cake]", "[ate [the] cake]", "row 5: .*nested"),
        ("ate the [cake]", "ate the [cake] [ ]", "row 5: .*empty brackets"),
        ("ate the [cake]", "ate the [cup][cake]", "row 5: .*share a word"),
        ("ate the [cake]", "[ate] the [cake]", "row 5: item '2' has 2 regions .* 1 in row 4"),
        ("She ate the [cake] today.", "", "row 5: the sentence is empty"),
        ("2,control", "2,coerced", "row 4: item '2' lacks the condition 'control'"),
        ("2,control", "4,control", "row 4: item '2' lacks .*At most a third"),
        ("2,control", "2,filler", "row 4: item '2' .*Give fillers labels"),
        ("2,control", "2,contrl", "row 4: item '2' lacks the condition 'control' and has 'contrl'"),
        ("2,control", "2,Control", "row 5: .*Spell them alike"),
        ("2,control", "2,", "row 5: the condition is empty"),
        ("2,control", ",control", "row 5: the item is empty"),
        ("350", "slow", "row 5: the rt 'slow' is not a number"),
        ("350", "-999", "row 5: the rt is -999"),
        ("item,", "ID,", "rename: {ID: item}"),
        ("condition,", "conditon,", "looks like 'condition'"),
    ],
)
def test_bad_input_names_its_row_and_the_fix(read, old, new, message):
    with pytest.raises(UserError, match=message):
        read(PAIRS.replace(old, new), outcomes=["rt"])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"outcomes": ["rts"]}, "Did you mean 'rt'"),
        ({"outcomes": ["rt"], "recipe": {"set": {"rt": "300"}}}, "rt is 300 in every row"),
        ({"outcomes": ["rt"], "covariates": ["rt"]}, "would predict itself"),
        ({"covariates": ["rt"]}, "no regression without `outcomes`"),
        ({"preferred": "contrl"}, "Did you mean 'control'"),
        ({"factors": ["condition", "rt"]}, "not crossed"),
    ],
)
def test_bad_keys(read, keys, message):
    with pytest.raises(UserError, match=message):
        read(PAIRS, **keys)


def test_an_outcome_needs_to_know_its_region(read):
    two = PAIRS.replace("today", "[today]")
    with pytest.raises(UserError, match=r"row 2: the outcomes need one of the regions 1, 1\+1, 2"):
        read(two, outcomes=["rt"])
    stored = read(two, outcomes=["rt"], recipe={"set": {"region": "2"}})
    assert stored.measurements.positions == [[4]] * 6


def test_words_of_one_sentence_are_not_taken_for_its_readers(read):
    with pytest.raises(UserError, match=r"row 3: .*mark"):
        read("sentence,word,rt\nIt rains.,It,300\nIt rains.,rains,320\n", outcomes=["rt"])
    with pytest.raises(UserError, match=r"row 3: .*another `position`"):
        read("sentence,position,rt\nIt [rains].,1,300\nIt [rains].,2,320\n", outcomes=["rt"])


def test_fillers_stand_beside_the_items(read):
    design = read(PAIRS + "4,filler,It rained.,300\n5,filler,It snowed.,310\n").design
    assert (design.names, design.items) == (
        ["coerced", "control", "filler"],
        [0, 0, 1, 1, 2, 2, 3, 4],
    )


def test_other_columns_of_a_reading_time_corpus_are_left_alone(read):
    stored = read("text,word,sentence,nItem\na,It,1,70\na,rains.,1,71\na,Good.,2,70")
    assert stored.table.to_pylist() == [{"text": "a", "sentence": "It rains. Good."}]


def test_the_files_own_score_is_kept_apart(read):
    assert read("sentence,Score\nIt rains.,3\n").table.column_names == ["sentence", "Score (file)"]


WORDS = [("a", 1, "It"), ("a", 2, "rains"), ("a", 3, "hard."), ("b", 1, "NA"), ("b", 2, "[is] so")]


@pytest.mark.parametrize("told_by", ["position", "participant"])
def test_readers_of_running_text_share_its_words(read, told_by):
    rows = [
        f"{text},{word},{at if told_by == 'position' else reader},{300 + reader + at}"
        for text, at, word in (WORDS[::-1] if told_by == "position" else WORDS)
        for reader in (1, 2)
    ]
    stored = read("\n".join([f"text,word,{told_by},rt", *rows]), outcomes=["rt"])
    assert sorted(text.plain for text in stored.texts) == ["It rains hard.", "NA [is] so"]
    trials = stored.trials()
    spans = (
        trials.rows[["first", "last"]].to_numpy().tolist()
        if trials
        else [[own[0], own[-1]] for own in stored.measurements.positions]
    )
    assert sorted(spans) == [[0, 0]] * 4 + [[1, 1]] * 2 + [[1, 2]] * 2 + [[2, 2]] * 2


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("text,word,id\na,It,1\na,is,1\na,so,1\na,It,2\na,is,2\na,so,2", "all repeated"),
        ("text,word,id\na,It,1\na,It,2\na,is,1\na,is,2\na,so,1\na,so,2", "all repeated"),
        ("text,word,position\na,It,1\na,hard,3", "row 3: .*no word at position 2"),
        ("text,word,position\na,rains,2\na,hard,3", "row 2: .*no word at position 1"),
        ("text,word,position\na,It,1\na,We,1", "row 3: .*where row 2 has 'It'"),
        ("text,word,subject\na,It,1\na,rains,1\na,rains,2", "row 4: .*where row 2 has 'It'"),
        ("sentence,word\n1,It\n1,rains", "rename: {sentence: text}"),
    ],
)
def test_running_text_that_would_be_misread(read, rows, message):
    with pytest.raises(UserError, match=message):
        read(rows)


RATED = "\n".join(
    ["sentence,rating", *(f"I take tea or coffee on day {n},{n % 7}" for n in range(60))]
)
BOTH = {"language", "scalar"}


@pytest.mark.parametrize(
    ("content", "keys", "kinds", "studies", "note"),
    [
        (RATED, {}, BOTH, ["sentences", "scalar"], None),
        (RATED, {}, {"scalar"}, ["scalar"], None),
        (RATED, {}, {"language"}, ["sentences"], None),
        (RATED, {"study": "scalar"}, BOTH, ["scalar"], None),
        (RATED, {"outcomes": ["rating"]}, BOTH, ["sentences"], None),
        (RATED + "\nI take tea,3", {}, BOTH, ["sentences"], "row 62"),
        (
            RATED,
            {"recipe": {"set": {"condition": "{sentence}"}}},
            BOTH,
            ["scalar"],
            "60 conditions",
        ),
        (PAIRS, {}, BOTH, ["sentences"], None),
        ("text,word\na,It\na,rains", {}, BOTH, ["sentences"], None),
    ],
    ids=range(9),
)
def test_which_studies_take_a_file(tmp_path, content, keys, kinds, studies, note):
    (tmp_path / "mine.csv").write_text(content)
    entry = DatasetEntry(file=str(tmp_path / "mine.csv"), **keys)
    found = datasets(context(tmp_path), [entry], kinds)
    assert [(d.name, d.study) for d in found] == [("mine", study) for study in studies]
    assert [note in text for text in found[0].notes] == [True] * bool(note)


def test_a_faulty_design_does_not_pass_for_utterances(tmp_path):
    (tmp_path / "mine.csv").write_text(PAIRS.replace("2,control", "2,contrl"))
    with pytest.raises(UserError, match="row 4: item '2' lacks"):
        datasets(context(tmp_path), [DatasetEntry(file=str(tmp_path / "mine.csv"))], BOTH)


def test_registered_datasets(tmp_path, read):
    found = {name: config.registered(context(tmp_path), name) for name in config.names()}
    own = found.pop("model-labelled-coercion")
    stored = read(own.files["file"].read_text().replace("\t", ","), **own.options)
    assert own.model_labelled and stored.facts["model_labelled"]
    assert (stored.design.preferred, max(stored.design.items)) == ("control", 23)
    for dataset in found.values():
        assert dataset.files["file"].checksum and dataset.about["citation"]
        assert (
            DatasetEntry(file="f", **dataset.options).for_reader().keys() == dataset.options.keys()
        )


@pytest.mark.parametrize(
    ("worse", "better", "preferred"),
    [
        ("-plausible", "+plausible", None),
        ("-plausible", "+plausible", "plausible"),
        ("*grammatical", "grammatical", None),
        ("-animate", "animate", "animate"),
        ("+coerced", "-coerced", "-coerced"),
    ],
)
def test_a_sign_is_part_of_a_conditions_name(read, worse, better, preferred):
    text = PAIRS.replace("coerced", worse).replace("control", better)
    design = read(text, preferred=preferred).design
    assert (design.preferred, design.pairs) == (better, [[1, 0]])


def test_what_r_writes_for_an_empty_cell_is_no_text_and_no_label(read):
    texts = read("context,sentence\nNA,He left.\nIt rained.,She left.\n").texts
    assert [text.context for text in texts] == ["", "It rained."]
    [text] = read("text,word,region,context\n1,He,NA,NA\n1,left,verb,NA\n1,NA,NA,NA\n").texts
    assert (text.plain, text.regions, text.context) == ("He left NA", (None, "verb", None), "")
    with pytest.raises(UserError, match="row 8: the item is empty"):
        read(PAIRS + "NA,filler,It rained.,300\nNA,filler,It snowed.,310\n")
    assert read(PAIRS.replace("control", "NA")).design.names == ["coerced", "NA"]


def test_in_a_file_of_words_each_readers_rating_of_a_text_counts_once(read):
    header = "participant,text,word,rating\n"
    rows = "a,1,He,2\na,1,left,2\nb,1,He,NA\nb,1,left,5\na,2,She,7\na,2,ran,\n"
    assert read(header + rows).column("rating") == [3.5, 7]
    assert read(header + "a,1,He,2\na,1,left,3\n").column("rating") == [None]


def test_labels_of_single_words_do_not_cut_a_text_apart(read):
    rows = "text,word,condition\n1,The,function\n1,dog,content\n1,was,function\n1,here,content\n"
    with pytest.raises(UserError, match="row 4: the condition changes back and forth"):
        read(rows)
    [text] = read(rows, recipe={"rename": {"condition": "region"}}).texts
    assert text.plain == "The dog was here"


def test_a_time_without_its_region_is_not_averaged_into_another(read):
    with pytest.raises(UserError, match="row 3: the outcomes need one of the regions"):
        read("sentence,region,rt\nA [b] c.,1,300\nA [b] c.,,900\n", outcomes=["rt"])


def test_unequal_numbers_of_regions_are_pointed_out(read):
    stored = read(PAIRS.replace("She", "[She]"))
    assert "4 have 1, 2 have 2" in " ".join(describe_design(stored))
    assert "regions" not in " ".join(describe_design(read(PAIRS)))
