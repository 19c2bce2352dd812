"""A section of the report: what each stimulus's cues evoke, and how SDM comes by its scores."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from implicata.english.phrases import counted
from implicata.frames.items import read_items
from implicata.graph.reader import Graph
from implicata.report.sections import Section, marked, show_table
from implicata.report.tables import write_tsv
from implicata.scorers.counts.associates import strongest
from implicata.scorers.counts.sdm import SDM
from implicata.scorers.interface import Cue, cues_of
from implicata.typicality.associates_table import (
    WORDS_SHOWN,
    CueAssociates,
    FrameAssociates,
    frame_table,
)
from implicata.typicality.names import CONDITIONS, explanations
from implicata.vectors.space import Space

FRAMES_SHOWN = 20
ASSOCIATES_IN_FILE = 20
_COLUMNS = ("dataset", "items", "frame", "slot", "candidates", "cue_slot", "cue", "associates")
_TERMS = ("dataset", "items", "frame", "candidate", "lc", "ac", "score", "backed_off", "winner")


class _Lister:
    def __init__(self, graph: Graph, sdm: SDM | None, measure: str) -> None:
        self._graph, self._sdm, self._measure = graph, sdm, measure
        self._associates = cache(self._read_associates)

    def frames(self, path: Path) -> Iterator[FrameAssociates]:
        table, items = read_items(path)
        conditions = [CONDITIONS.get(label) for label in table["condition"].to_pylist()]
        frames = defaultdict(list)
        for row, item in enumerate(items):
            frames[item.slot(item.target), cues_of(item)].append(row)
        for (slot, cues), rows in frames.items():
            first, words = items[rows[0]], self._graph.slot(slot).words
            text = " ".join(
                f"[{role}]" if role == first.target else lemma
                for role, lemma in first.lemmas.items()
            )
            candidates = {items[row].lemmas[items[row].target]: conditions[row] for row in rows}
            lists, terms = self._sdm.explain(cues, slot, candidates) if self._sdm else ([], {})
            prototypes = {each.cue: words.take(each.active).to_pylist() for each in lists}
            listed = [
                CueAssociates(c, self._associates(c, slot), prototypes.get(c, [])) for c in cues
            ]
            yield FrameAssociates(text, slot, rows, candidates, listed, terms)

    def _read_associates(self, cue: Cue, slot: str) -> list[tuple[str, int, float]]:
        found = strongest(self._graph, cue, slot, self._measure, ASSOCIATES_IN_FILE)
        words = self._graph.slot(slot).words.take(found.fillers).to_pylist()
        return list(zip(words, found.counts.tolist(), found.weights.tolist(), strict=True))


def list_associates(
    out: Path,
    *,
    stimuli: Mapping[str, Path],
    model_labelled: Sequence[str],
    graph: Path,
    options: Mapping[str, Any],
    template: Path,
    vectors: Path | None = None,
) -> None:
    opened = Graph(graph)
    sdm = SDM(opened, Space(vectors), **options) if vectors else None
    lister = _Lister(opened, sdm, options["association"])
    labels = {name: marked(name, name in model_labelled) for name in stimuli}
    frames = {name: list(lister.frames(items)) for name, items in stimuli.items()}
    columns = [*_COLUMNS, *(["sdm_prototype"] if sdm else [])]
    rows = (row[: len(columns)] for n, own in frames.items() for row in _rows(labels[n], own))
    write_tsv(out / "tables" / "graph-view.tsv", columns, rows)
    if sdm:
        terms = (row for name, own in frames.items() for row in _terms(labels[name], own))
        write_tsv(out / "tables" / "sdm-terms.tsv", _TERMS, terms)
    Section(out, "What the cues evoke", "associates").write(
        template,
        datasets=[
            {
                "label": labels[name],
                "anchor": explanations(name),
                "size": counted(len(own), "frames"),
                "table": show_table(frame_table(name, own, sdm is not None), limit=FRAMES_SHOWN),
            }
            for name, own in frames.items()
        ],
        measure=options["association"].upper(),
        with_sdm=sdm is not None,
        in_page=WORDS_SHOWN,
        in_file=ASSOCIATES_IN_FILE,
    )


def _terms(dataset: str, frames: Sequence[FrameAssociates]) -> Iterator[list[object]]:
    for frame in frames:
        place, winners = [dataset, "; ".join(map(str, frame.items)), frame.text], frame.winners
        for word, own in frame.terms.items():
            yield [*place, word, own.lc, own.ac, own.score, own.backed_off, word in winners]


def _rows(dataset: str, frames: Sequence[FrameAssociates]) -> Iterator[list[str]]:
    for frame in frames:
        items, candidates = "; ".join(map(str, frame.items)), "; ".join(frame.candidates)
        for entry in frame.cues:
            associates = "; ".join(f"{w} ({n}, {weight:.2f})" for w, n, weight in entry.associates)
            evoked = [*entry.cue, associates, "; ".join(entry.prototype)]
            yield [dataset, items, frame.text, frame.slot, candidates, *evoked]
