"""Which rows are one item, which condition each is in, and which condition should win."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

from implicata.errors import UserError, did_you_mean
from implicata.sentences.layouts import Stimuli
from implicata.tables.table import Row, Table, is_missing, key
from implicata.trials.sessions import FILLERS, PRACTICE

MAX_CONDITIONS = 32
FILLER = re.compile(rf"{FILLERS.pattern}|{PRACTICE.pattern}")
"""The key of a condition whose sentences are not under test."""
_WINNERS = ("high_typ", "typical", "plausible", "grammatical", "acceptable", "good", "expected")
_ITEM_COLUMN = re.compile(r"item|pair|frame|stim|^set|^id$")


@dataclass(frozen=True)
class Design:
    items: list[int]
    """For each row. Items of the very same sentences are one."""
    labels: list[str]
    """For each row, what tables call its item."""
    stimuli: list[int]
    """For each row, the first with its item, condition and text."""
    wordings: list[int]
    """For each row, the first with its words and context."""
    conditions: list[int] = field(default_factory=list)
    """For each row, an index into `names`."""
    names: list[str] = field(default_factory=list)
    factors: list[str] = field(default_factory=list)
    levels: list[list[str]] = field(default_factory=list)
    """For each condition, its level of each factor, which is empty for a filler outside them."""
    preferred: str | None = None
    pairs: list[list[int]] = field(default_factory=list)
    """A condition that should win, and one that it should beat."""
    sets: list[list[int]] = field(default_factory=list)
    """Conditions that share their items. Each is in one set."""
    incomplete: dict[str, list[str]] = field(default_factory=dict)
    """By an item's label, the conditions of its set that it lacks."""

    @property
    def aside(self) -> set[int]:
        """Fillers and practice. In a study of fillers and gaps, "filler" shares its items."""
        alone = (first for first, *others in self.sets if not others)
        return {at for at in alone if FILLER.fullmatch(key(self.names[at]))}

    @property
    def compared(self) -> list[list[int]]:
        """The sets of the other conditions."""
        return [own for own in self.sets if own[0] not in self.aside]


def firsts(values: Iterable[Hashable]) -> list[int]:
    """For each value, where it first occurs."""
    seen: dict[Hashable, int] = {}
    return [seen.setdefault(value, at) for at, value in enumerate(values)]


def read_design(stimuli: Stimuli, factors: Sequence[str], preferred: str | None) -> Design:
    table = stimuli.table
    factors = factors or ["condition"] * ("condition" in table.columns)
    for row, column in product(table.rows, [*factors, *{"item"} & set(table.columns)]):
        # As a condition, NA may be an abbreviation.
        needed = column == "item" or not _filler(row, factors)
        if (needed and not row[column]) or (column == "item" and is_missing(row[column])):
            raise table.error(row, f"the {column} is empty. Fill it in, or remove the row.")
    cells = [_filler(row, factors) or tuple(row[name] for name in factors) for row in table.rows]
    apart = {_filler(row, factors) for row in table.rows}
    labels = _item_labels(table, cells, stimuli.places is not None)
    contents = defaultdict(set)
    for label, cell, text in zip(labels, cells, stimuli.texts, strict=True):
        contents[label].add((cell, text.wording))
    numbers: dict[object, int] = {}
    units = {
        label: numbers.setdefault(frozenset(own), len(numbers)) for label, own in contents.items()
    }
    items = [units[label] for label in labels]
    other = "id" if stimuli.places is None else "text"
    shown = [
        row["item"] or row[other] or str(n + 1) for row, n in zip(table.rows, items, strict=True)
    ]
    repeats = firsts(zip(items, cells, stimuli.texts, strict=True))
    wordings = firsts(text.wording for text in stimuli.texts)
    if not factors:
        if preferred:
            raise UserError(f"{table.path}: `preferred` needs a column `condition`, or `factors`.")
        return Design(items, shown, repeats, wordings)

    levels = list(dict.fromkeys(cells))
    _require_few_and_crossed(
        table, factors, [cell for cell in levels if cell not in apart] or levels
    )
    named = dict(zip(cells, (row["condition"] for row in table.rows), strict=True))
    spelt = {(cell, row["condition"]) for cell, row in zip(cells, table.rows, strict=True)}
    if not len(spelt) == len(set(named.values()) - {""}) == len(levels):
        named = {cell: cell[0] if cell in apart else " / ".join(cell) for cell in levels}
    names = [named[cell] for cell in levels]
    has = {label: [named[cell] for cell, _ in own] for label, own in contents.items()}
    usual = _usual_conditions(table, labels, has)
    if stimuli.places is None:
        _require_same_regions(stimuli, labels)
    preferred, pairs = _pairs(factors, levels, preferred, table)
    return Design(
        items,
        shown,
        repeats,
        wordings,
        [levels.index(cell) for cell in cells],
        names,
        [table.columns[factor] for factor in factors],
        [[""] * len(cell) if cell in apart else list(cell) for cell in levels],
        preferred,
        pairs,
        [sorted(map(names.index, own)) for own in dict.fromkeys(usual.values())],
        {label: lacks for label, own in has.items() if (lacks := sorted(usual[label] - {*own}))},
    )


def _filler(row: Row, factors: Sequence[str]) -> tuple[str, ...]:
    """A filler is outside crossed factors. They say so, or are empty and `condition` says so."""
    name, *others = {row[factor] for factor in factors} - {""} or [row["condition"]]
    outside = len(factors) > 1 and not others and FILLER.fullmatch(key(name))
    return (name,) * len(factors) if outside else ()


def _item_labels(table: Table, cells: Sequence[tuple[str, ...]], by_word: bool) -> list[str]:
    if "item" in table.columns or by_word:
        return [row["item"] or row["text"] for row in table.rows]
    for column in filter(_ITEM_COLUMN.search, table.columns):
        if _ties(table, column, cells):
            heading = table.columns[column]
            raise UserError(
                f"{table.path}: the column {heading!r} seems to say which sentences are one item. "
                f"To compare conditions within items, add `recipe: {{rename: {{{heading}: item}}}}`"
                f". To compare them between items, add `recipe: {{drop: [{heading}]}}`."
            )
    return [str(index) for index in range(len(table.rows))]


def _ties(table: Table, column: str, cells: Sequence[tuple[str, ...]]) -> bool:
    """Whether most of the column's values go with several conditions."""
    pairs = {(row[column], cell) for row, cell in zip(table.rows, cells, strict=True)}
    counts = Counter(value for value, _ in pairs).values()
    return len(counts) > 1 and 2 * sum(count > 1 for count in counts) > len(counts)


def _require_few_and_crossed(
    table: Table, factors: Sequence[str], cells: Sequence[tuple[str, ...]]
) -> None:
    if len(cells) > MAX_CONDITIONS:
        raise UserError(
            f"{table.path} has {len(cells):,} conditions in {' and '.join(factors)}, and at most "
            f"{MAX_CONDITIONS} are compared. Keep fewer, or rename the column."
        )
    levels = [list(dict.fromkeys(column)) for column in zip(*cells, strict=True)]
    for factor, own in zip(factors, levels, strict=True):
        seen: dict[str, str] = {}
        for level in own:
            if (twin := seen.setdefault("".join(level.casefold().split()), level)) != level:
                row = next(row for row in table.rows if row[factor] == level)
                raise table.error(
                    row, f"the {factor} {level!r} is {twin!r} in earlier rows. Spell them alike."
                )
    for cell in product(*levels):
        if cell not in cells:
            wanted = " and ".join(map("{} {!r}".format, factors, cell))
            raise UserError(
                f"{table.path}: the factors are not crossed, since no row has {wanted}. Add such "
                "rows, leave a level out with the recipe's `keep`, or use one column `condition`. "
                "For a filler, write `filler` in every factor."
            )


def _usual_conditions(
    table: Table, labels: Sequence[str], has: Mapping[str, Sequence[str]]
) -> dict[str, frozenset[str]]:
    """Those that each item should have, given the conditions of its stimuli.

    Two items have the same, or none in common, as with fillers. Up to a third may lack some.
    """
    kinds = Counter(map(frozenset, has.values()))
    ranked = sorted(kinds, key=lambda kind: (kinds[kind], len(kind)), reverse=True)
    found = {}
    for label, given in has.items():
        own = frozenset(given)
        usual = found[label] = next(kind for kind in ranked if kind & own)
        if own == usual:
            continue
        lacks, extra = (", ".join(map(repr, sorted(s))) for s in (usual - own, own - usual))
        fix = f"Give it a row for each of {', '.join(sorted(usual))}, or remove the item."
        if any(FILLER.fullmatch(key(name)) for name in usual | own):
            fix = "Give fillers labels in `item` that no other item has, such as f1."
        elif not extra and len(given) == len(own):
            # With two sentences in one condition, one of them may be meant for the absent one.
            if 3 * kinds[usual] >= 2 * sum(n for kind, n in kinds.items() if kind & usual):
                continue
            fix += " At most a third of the items may lack a condition."
        faults = [f"lacks the condition {lacks}"] * bool(lacks) + [f"has {extra}"] * bool(extra)
        raise table.error(
            table.rows[labels.index(label)],
            f"item {label!r} {' and '.join(faults)}, unlike {kinds[usual]:,} other items. {fix}",
        )
    return found


def _require_same_regions(stimuli: Stimuli, labels: Sequence[str]) -> None:
    """Regions are numbered, so one that is left out would shift the later ones."""
    first: dict[str, tuple[Row, int]] = {}
    for row, label in zip(stimuli.table.rows, labels, strict=True):
        count = row["sentence"].count("[")
        other, expected = first.setdefault(label, (row, count))
        if count != expected:
            raise stimuli.table.error(
                row,
                f"item {label!r} has {count} regions in brackets here, and {expected} in row "
                f"{other.number}. Mark the same regions in each of its conditions, with [] for "
                "one that it lacks.",
            )


def _signed(level: str) -> str:
    """To a linguist, "-plausible" and "*grammatical" are opposites of the bare word."""
    return key(level.removeprefix("+")) if level[0] not in "-*#" else level[0] + key(level)


def _pairs(
    factors: Sequence[str], cells: Sequence[tuple[str, ...]], wanted: str | None, table: Table
) -> tuple[str | None, list[list[int]]]:
    """The winning level meets each other level of its factor, with the other factors held."""
    levels = dict.fromkeys((at, cell[at]) for cell in cells for at in range(len(factors)))
    names = [_signed(wanted)] if wanted else _WINNERS
    found = [(at, level) for at, level in levels if _signed(level) in names]
    if len(found) != 1:
        if not wanted:
            return None, []
        known = [level for _, level in levels]
        raise UserError(
            f"{table.path}: `preferred` must be one condition, or one level of one factor, and is "
            f"{wanted!r}.{did_you_mean(wanted, known)} The file has {', '.join(known)}."
        )
    [(at, level)] = found
    rest = [cell[:at] + cell[at + 1 :] for cell in cells]
    return level, [
        [a, b]
        for a, b in product(range(len(cells)), repeat=2)
        if cells[a][at] == level != cells[b][at] and rest[a] == rest[b]
    ]
