"""A finished run, as `ask` and `compare` read it."""

import csv
import json
import os
import shlex
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from implicata.errors import UserError
from implicata.workflow import links, store
from implicata.workflow.memo import Memo
from implicata.workflow.run_folder import MANIFEST, RunFolder, runs_in

if TYPE_CHECKING:
    from implicata.stats.evaluation import Evaluation
    from implicata.stats.metrics import Metric
    from implicata.stats.step import StudyEvaluation

METRICS, EVALUATIONS = "metrics.tsv", "evaluations"


@dataclass(frozen=True)
class FinishedRun:
    folder: Path
    manifest: dict[str, Any]
    name: str = ""
    """What tells it from other runs."""

    @property
    def settings(self) -> dict[str, Any]:
        return self.manifest["settings"]

    @cached_property
    def parts(self) -> list[str]:
        """Those that have been made. The run's settings may allow for more."""
        listed, given = self.manifest["parts"].items(), self.manifest.get("given", {})
        return [n for n, path in listed if n in given or os.path.lexists(self.folder / path)]

    def has(self, part: str) -> bool:
        return part in self.parts

    def names(self, kind: str) -> list[str]:
        """Those of the parts called `<kind>/<name>`."""
        parts = (part.partition("/") for part in self.parts)
        return [name for prefix, _, name in parts if prefix == kind]

    def how_to_add(self, **additions: str | list[str]) -> str:
        """Advice that keeps what the run has, since a shorter list would replace its report."""
        lists = []
        for key, value in additions.items():
            values = [value] if isinstance(value, str) else value
            entries = self.settings[key] + [v for v in values if v not in self.settings[key]]
            plain = all(isinstance(entry, str) for entry in entries)
            lists.append(f"{key}={','.join(entries) if plain else json.dumps(entries)}")
        return f"repeat it with: implicata run --config {shlex.join(lists)}"

    def part(self, part: str) -> Path:
        """Its folder. The manifest names that, or a rule's output that leads into it."""
        path = self.folder / self.manifest["parts"][part]
        if not path.exists():
            raise _gone(self.folder, path)
        for name, sha256 in self.manifest.get("given", {}).get(part, {}).items():
            if not (path / name).exists() or self._memo.content(path / name) != sha256:
                raise UserError(
                    f"{path.resolve()} has changed since the run {self.folder} read it. Put it "
                    "back, or repeat the run."
                )
        return path if path.is_dir() else links.folder_of(path)

    @property
    def _memo(self) -> Memo:
        return Memo(Path(self.manifest["cache"]))

    @cached_property
    def studies(self) -> dict[str, "StudyEvaluation"]:
        # `ask` is spared SciPy's start-up time.
        from implicata.stats.step import read_evaluation

        files = sorted(self.folder.glob(f"{EVALUATIONS}/*.npz"))
        return {file.stem: read_evaluation(file) for file in files}

    @cached_property
    def evaluations(self) -> dict[tuple[str, str], "Evaluation"]:
        """By study and dataset."""
        return {(name, e.dataset): e for name, own in self.studies.items() for e in own.datasets}

    @property
    def metrics(self) -> list["Metric"]:
        return [metric for study in self.studies.values() for metric in study.metrics]

    @cached_property
    def jobs(self) -> list[dict[str, Any]]:
        """The provenance of all that its report rests on. A copied folder has none."""
        jobs = map(links.job_of, self.origins(METRICS))
        return list(links.lineage(filter(None, jobs)).values())

    def origins(self, name: str) -> list[Path]:
        """What a published file was made of."""
        listed = RunFolder(self.folder).files.get(name, [])
        return [Path(os.path.normpath(self.folder.resolve() / origin)) for origin in listed]

    def table(self, name: str) -> list[dict[str, str]]:
        """A published table, or nothing if the run has no use for it."""
        if not (self.folder / name).exists():
            return []
        with (self.folder / name).open(encoding="utf-8", newline="") as stream:
            return list(csv.DictReader(stream, delimiter="\t"))


def find_run(results: Path) -> FinishedRun:
    """The run in this folder, or else the latest below it that has anything to ask."""
    own = RunFolder(results.expanduser())
    if (own.path / MANIFEST).exists() and not (own.manifest or runs_in(own.path)):
        raise UserError(
            f"{own.path / MANIFEST} is damaged, or is not implicata's. Repeat that run."
        )
    folders = sorted([own] if own.manifest else runs_in(own.path), key=lambda run: run.last_run)
    runs = [FinishedRun(run.path.resolve(), run.manifest) for run in folders if run.manifest]
    if usable := [run for run in runs if set(run.parts) - {"vectors"}]:
        return usable[-1]
    if runs and not (runs[-1].folder.parent / store.FOLDER).exists():
        raise _gone(runs[-1].folder, runs[-1].folder.parent / store.FOLDER)
    raise UserError(
        f"There is no finished run in {own.path.absolute()}. Make one with `implicata run` "
        "(in a checkout: `make run`), or name another results folder with --outdir. A blank (___) "
        "and `ask --model plausibility` need no run."
    )


def _gone(folder: Path, path: Path) -> UserError:
    return UserError(
        f"The run {folder} needs {path}, which is gone. A run's folder works only within the "
        "outdir that it was made in. To make what is missing, repeat the run: `implicata run`, "
        "with the same settings."
    )
