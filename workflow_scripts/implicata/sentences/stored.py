"""A file of sentences as `reader.read` has stored it, and that in words."""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from implicata.english.phrases import counted
from implicata.sentences.design import Design
from implicata.sentences.measurements import Measurements
from implicata.sentences.texts import Text, as_texts
from implicata.tables.table import key
from implicata.trials.exclusions import account, to_look_over
from implicata.trials.table import Record, Trials


@dataclass(frozen=True)
class Stored:
    table: pa.Table
    """The file's columns, with a row for each stimulus."""
    texts: list[Text]
    """The stimuli, and after them the fillers that only people's results have."""
    design: Design
    raters: list[str]
    measurements: Measurements | None
    facts: dict[str, Any]
    folder: Path

    @classmethod
    def open(cls, folder: Path) -> "Stored":
        saved = json.loads((folder / "design.json").read_text())
        return cls(
            pq.ParquetFile(folder / "stimuli.parquet").read(),
            as_texts(saved["texts"]),
            Design(**saved["design"]),
            saved["raters"],
            saved["measurements"] and Measurements(**saved["measurements"]),
            saved["facts"],
            folder,
        )

    @property
    def stimuli(self) -> list[Text]:
        """The texts that the design and the table have a row for."""
        return self.texts[: len(self.design.items)]

    def column(self, name: str) -> list[Any]:
        """None in each row if the file lacks it."""
        missing = name not in self.table.column_names
        return [None] * len(self.table) if missing else self.table[name].to_pylist()

    def title(self, name: str) -> str:
        """The entry's own for an outcome, a predictor or a region, if it has one."""
        return self.facts["titles"].get(key(name), "")

    def unit(self, name: str) -> str:
        return self.facts["units"].get(key(name), "").removesuffix("none")

    def gloss(self, name: str) -> str:
        """Both, to follow the name: " (first-pass time, in ms)"."""
        unit = self.unit(name)
        parts = ", ".join(filter(None, [self.title(name), unit and f"in {unit}"]))
        return parts and f" ({parts})"

    def trials(self) -> Trials | None:
        """None unless there are participants and outcomes."""
        return Trials.open(self.folder)

    def measured_rows(self) -> pa.Table:
        """The file's own rows, which `measurements` follow."""
        return pq.ParquetFile(self.folder / "rows.parquet").read()


def describe_design(stored: Stored) -> list[str]:
    """How a file was understood, in words, for `check` and the report."""
    design, facts, measured = stored.design, stored.facts, stored.measurements
    kind = "texts" if facts["by_word"] else "sentences"
    words = sum(len(stored.texts[at].words) for at in set(design.wordings))
    lines = [f"{facts['texts']:,} {kind} of {words:,} words, in {facts['rows']:,} rows."]
    if design.names:
        has, groups = set(zip(design.items, design.conditions, strict=True)), design.compared
        sets = (
            f"{counted(len({item for item, at in has if at in own}), 'items')} in "
            f"{', '.join(design.names[at] for at in own)}"
            for own in design.sets
        )
        within = any(len(own) > 1 for own in groups)
        ways = ["within"] * within + ["between"] * (len(groups) > 1)
        lines.append(f"{'; '.join(sets)}.")
        if design.aside:
            lines.append("Fillers and practice enter no contrast.")
        if ways:
            lines.append(f"Conditions are compared {' and '.join(ways)} items.")
        if lacking := [f"{at} lacks {', '.join(own)}" for at, own in design.incomplete.items()]:
            lines.append(
                "An incomplete item stays out of each t-test and pair that needs what it lacks: "
                f"{'; '.join(lacking[:10])}{f'; {len(lacking):,} in all' * (len(lacking) > 10)}."
            )
        cells = Counter((design.items[at], design.conditions[at]) for at in set(design.stimuli))
        if several := len({item for (item, _), count in cells.items() if count > 1}):
            lines.append(
                f"{several:,} items have several stimuli in one condition, which are averaged. "
                "To keep them apart, use `factors` or the recipe's `keep`."
            )
        counts = Counter(len(stored.texts[at].marked()) for at in set(design.stimuli))
        if len(counts.keys() - {0}) > 1 and not facts["by_word"]:
            sizes = ", ".join(f"{n:,} have {size}" for size, n in sorted(counts.items()))
            lines.append(
                f"Sentences differ in their number of regions: {sizes}. Each is numbered from its "
                "first bracket, so check that region 1 is the same thing in all."
            )
        if within and design.preferred:
            lines.append(f"The condition that should score highest is {design.preferred}.")
    if measured:
        terms = ", ".join(" × ".join(term).replace("_", " ") for term in measured.terms)
        outcomes = ", ".join(name + stored.gloss(name) for name in measured.outcomes)
        lines.append(f"Outcomes: {outcomes}. Baseline: {terms}.")
        if measured.columns:
            lines.append(f"Taken from the file's columns: {', '.join(measured.columns)}.")
        if measured.skip_words_with:
            lines.append(f"Regressions skip words with any of “{measured.skip_words_with}”.")
        if measured.logged:
            lines.append(f"Raw frequencies enter as log10(1 + x): {', '.join(measured.logged)}.")
    if record := Record.open(stored.folder):
        lines += [*account(record), *to_look_over(record)]
    for name in measured.predictors if measured else record.predictors if record else ():
        lines.append(
            f"{name} (file) is no model of this run, but the file’s column {name}"
            f"{stored.gloss(name)}, tested like one."
        )
    return lines
