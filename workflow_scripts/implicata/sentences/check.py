"""The stimuli as they were read, for the user to look over before a costly run."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from implicata.languages import UNSPACED
from implicata.report.check import write_check
from implicata.report.sections import marked
from implicata.sentences.events import describe, read_events
from implicata.sentences.stored import Stored, describe_design


def check(
    out: Path,
    *,
    stimuli: Path,
    title: str,
    model_labelled: bool,
    notes: Mapping[str, Sequence[str]],
    events: Path | None = None,
) -> None:
    stored = Stored.open(stimuli)
    design, texts = stored.design, stored.stimuli
    columns = {
        "row": range(len(texts)),
        "item": stored.column("item"),
        "condition": [design.names[at] for at in design.conditions] or [""] * len(texts),
        "context": [text.context for text in texts],
        "sentence": [text.plain for text in texts],
    }
    if stored.facts["language"] in UNSPACED:
        columns["words"] = [" ".join(text.words) for text in texts]
    regions = [text.marked() for text in texts]
    for name in dict.fromkeys(name for own in regions for name in own):
        columns[f"region {name}"] = [
            text.at(own.get(name, ())) for text, own in zip(texts, regions, strict=True)
        ]
    first, *lines = describe_design(stored)
    if not design.names and not stored.facts["by_word"]:
        lines.append(
            "No conditions are compared. For that, call their column `condition`, or name several "
            "in `factors` (docs/your-data.md#sentences)."
        )
    if events:
        found = ["; ".join(map(describe, own)) for own in read_events(events)[: len(texts)]]
        columns["events"] = found
        lines.append(f"Events were found in {sum(map(bool, found)):,} of {len(found):,} rows.")
        lines += [f"The first: {own.partition('; ')[0]}" for own in found if own][:1]
    items = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    lines = [f"{marked(title, model_labelled)}: {first}", *lines, *notes[title]]
    shown = [name for name in columns if name.startswith(("context", "sentence", "region "))]
    write_check(out, stimuli, lines, items, shown)
