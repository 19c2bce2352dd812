"""A small experiment in which each time tells its participant, item and word."""

import gzip
from pathlib import Path

import pandas as pd

from implicata.locations import RESOURCES

EXAMPLE = RESOURCES / "sentences" / "experiment"
PCIBEX = gzip.decompress((Path(__file__).parent / "pcibex-results.csv.gz").read_bytes()).decode()
ITEMS = """item,condition,sentence
1,a,"He began [the book], then left."
1,b,"He wrote [the book], then left."
2,a,She tried [the cake] and the tea.
2,b,She ate [the cake] and the tea.
"""
READ = {
    "1": [("1", "a", "He began the book, then left."), ("2", "b", "She ate the cake and the tea.")],
    "2": [
        ("2", "a", "She tried the cake and the tea."),
        ("1", "b", "He wrote the book, then left."),
    ],
}
WORDS = pd.DataFrame(
    [
        (who, item, condition, sentence, at, word, 300 + 100 * int(who) + 10 * int(item) + at)
        for who, trials in READ.items()
        for item, condition, sentence in trials
        for at, word in enumerate(sentence.split(), 1)
    ],
    columns=["participant", "item", "condition", "sentence", "position", "word", "rt"],
)
NOUNS = WORDS.query("position == 4")
TRIALS = [own for _, own in WORDS.groupby(["participant", "item"], sort=False)]


def times(stored, region):
    rows = stored.trials().rows
    return rows.rt[rows.region == region].tolist()


def assert_each_word_has_its_time(stored):
    rows = stored.trials().rows.query("not filler")
    assert rows.rt.tolist() == WORDS.sort_values(["participant", "item"]).rt.tolist()
    assert (rows["first"] == rows.rt % 10 - 1).all()
    assert times(stored, "1") == [413, 414, 423, 424, 513, 514, 523, 524]
    assert times(stored, "1+1") == [415, 425, 515, 525]
