"""Where the runs' own reports conclude otherwise, whether or not the runs differ significantly."""

from collections.abc import Iterator, Sequence

from implicata.english.phrases import counted
from implicata.report.tables import ReportTable
from implicata.runs import FinishedRun

_NAMED = 6


def _shared(runs: Sequence[FinishedRun]) -> dict[tuple[str, str], list[str | None]]:
    """By dataset and topic, each run's conclusion, where two have one."""
    found: dict[tuple[str, str], list[str | None]] = {}
    for at, run in enumerate(runs):
        for row in run.table("tables/conclusions.tsv"):
            topic = row["dataset"], row["topic"].replace("*", "")
            found.setdefault(topic, [None] * len(runs))[at] = row["conclusion"]
    return {topic: own for topic, own in found.items() if sum(map(bool, own)) > 1}


def table(runs: Sequence[FinishedRun]) -> ReportTable:
    rows = [[*topic, *own] for topic, own in _shared(runs).items() if len({*own} - {None}) > 1]
    return ReportTable(
        ["Dataset", "Topic", *(run.name for run in runs)],
        rows,
        "The conclusions that change, by each run’s own corrected tests.",
        "A conclusion can change with a small difference, if its p is near the level.",
    )


def changes(first: FinishedRun, second: FinishedRun) -> Iterator[str]:
    shared, rows = _shared([first, second]), table([first, second]).rows
    if shared:
        count, verb = len(rows) or "none", "change" + "s" * (len(rows) < 2)
        yield f"Of the {counted(len(shared), 'conclusions')} in both reports, {count} {verb}."
    for dataset, topic, one, other in rows[:_NAMED]:
        yield f"On {dataset}, {topic}: {one} in “{first.name}”, but {other} in “{second.name}”."
    if len(rows) > _NAMED:
        yield f"The table of conclusions has the other {len(rows) - _NAMED}."
