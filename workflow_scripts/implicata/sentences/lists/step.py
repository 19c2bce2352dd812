"""The lists as files that PCIbex and jsPsych load."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from implicata.errors import UserError
from implicata.sentences.audit.items import Items
from implicata.sentences.design import FILLER
from implicata.sentences.lists import dealing
from implicata.sentences.stored import Stored
from implicata.tables.table import key

_FORMULA = re.compile(r"\s*([=@]\S|[-+].*(\w\(|\|))")
# PCIbex shows only the rows of one value of such a column.
_CHOOSES_ROWS = ("group", "list")


def how_many(items: Items, wanted: bool | int) -> int:
    """Whatever `write` could not do is refused here."""
    design, least = items.design, dealing.square(items)
    for label, lacks in design.incomplete.items():
        raise UserError(
            f"item {label!r} lacks {', '.join(lacks)}, and lists need each item in all its "
            "conditions. Complete the item, or remove it."
        )
    for own in (own for own in items.tested if len(own) > 1):
        for name in (items.names[at] for at in own if FILLER.fullmatch(key(items.names[at]))):
            raise UserError(
                f"{name!r} shares its items with other conditions, so a list would show only some "
                "of them. Give fillers labels of their own in `item`, such as f1, or rename it."
            )
    cells = Counter((design.items[row], *design.conditions[row:][:1]) for row in {*design.stimuli})
    for (item, *_), count in cells.items():
        if count > 1:
            raise UserError(
                f"item {items.labels[item]!r} has {count} sentences in one condition, and a list "
                "shows one. Give them conditions or items of their own, or name the `factors`."
            )
    if wanted is not True and wanted % least:
        raise UserError(
            f"{wanted} lists cannot show each item in each of its conditions equally often. Write "
            f"`lists: true` for {least}, or a multiple of that."
        )
    for trial in _trials(items).values():
        # The apostrophe that guards a table's cell would be shown to participants.
        for cell in filter(_FORMULA.match, (*trial, *trial.values())):
            raise UserError(
                f"item {trial['item']!r} has {cell!r}, which a spreadsheet would run as a formula "
                "if it opened the lists. Begin it otherwise, or drop its column with the recipe."
            )
    return least if wanted is True else wanted


def describe(items: Items, count: int) -> Iterator[str]:
    fillers = len(items.rows) - sum(map(len, items.tested.values()))
    yield (
        f"{count} list{'s' * (count > 1)} of {len(items.rows):,} trials, of which {fillers:,} are "
        "fillers or practice."
    )
    for conditions, own in items.tested.items():
        each, over = divmod(len(own), len(conditions))
        if over:
            yield (
                f"{len(own):,} items cannot be balanced over "
                f"{', '.join(items.names[at] for at in conditions)}: in a list, a condition has "
                f"{each} or {each + 1} of them. Add {len(conditions) - over}, or remove {over}."
            )


def write(out: Path, *, stimuli: Path, name: str, count: int, seed: int) -> None:
    items = Items(Stored.open(stimuli))
    trials = _trials(items)
    lists = [pd.DataFrame([trials[row] for row in own]) for own in dealing.deal(items, count, seed)]
    for number, own in enumerate(lists, 1):
        own.to_csv(out / f"list-{number}.csv", index=False)
        own["group"] = str(number)
    pd.concat(lists).to_csv(out / "all.csv", index=False)
    records = [own.to_dict("records") for own in lists]
    (out / "all.json").write_text(json.dumps(records, indent=1) + "\n")
    summary = "\n  ".join(describe(items, count))
    (out / "summary.txt").write_text(f"{name}: {summary}\n", encoding="utf-8")


def _trials(items: Items) -> dict[int, dict[str, str]]:
    """By row. The user's columns come along, such as questions, unless they are participants'."""
    stored, stimuli = items.stored, items.design.stimuli
    carried = {
        f"{heading}_file" if key(heading) in _CHOOSES_ROWS else heading: cells
        for heading, cells in stored.table.to_pydict().items()
        if all(cell == cells[first] for cell, first in zip(cells, stimuli, strict=True))
    }
    regions = dict.fromkeys(region for text in items.texts for region in text.marked())
    trials = {}
    for item, rows in enumerate(items.rows):
        for condition, row in rows.items():
            text = stored.texts[row]
            own = {"item": items.labels[item], "condition": items.names[condition]}
            own |= {"sentence": text.plain, "words": " ".join(text.words)}
            for region in regions:
                positions = [str(at + 1) for at in text.marked().get(region, ())] or [""]
                own |= {
                    f"region_{region}_start": positions[0],
                    f"region_{region}_end": positions[-1],
                }
            others = {name: cells[row] for name, cells in carried.items() if name not in own}
            trials[row] = own | {name: "" if c is None else str(c) for name, c in others.items()}
    return trials
