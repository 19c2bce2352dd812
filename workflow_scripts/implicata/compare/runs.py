"""Opens the runs that a user names, and makes sure that each is whole."""

import os
import shlex
from collections.abc import Iterator, Sequence
from contextlib import chdir, suppress
from pathlib import Path
from zipfile import BadZipFile

from implicata.config import corpus_files
from implicata.config.files import configured_outdir
from implicata.english.phrases import listed
from implicata.errors import UserError
from implicata.locations import PACKAGE, RESOURCES
from implicata.runs import EVALUATIONS, METRICS, FinishedRun
from implicata.workflow.memo import Memo
from implicata.workflow.run_folder import MANIFEST, RunFolder, runs_in, same

_REPEAT = "Repeat it: `implicata run`, with the same settings. Finished jobs are not done again."
_NAMED = 5


def open_runs(paths: Sequence[Path]) -> list[FinishedRun]:
    folders = [_folder(path.expanduser()) for path in paths]
    if len(folders) < 2:
        raise UserError(
            "Name at least two runs' folders. To keep a run beside another, give it a name: "
            "`implicata run --config name=pmi ...`."
        )
    for at, folder in enumerate(folders):
        if any(folder.samefile(earlier) for earlier in folders[:at]):
            raise UserError(f"{folder} is named twice. Name each run once.")
    runs = [
        FinishedRun(folder, RunFolder(folder).manifest, name)
        for name, folder in zip(_names(folders), folders, strict=True)
    ]
    for run in runs:
        _require_whole(run)
    return runs


def _require_whole(run: FinishedRun) -> None:
    listed = [name for name in RunFolder(run.folder).files if name.startswith(f"{EVALUATIONS}/")]
    for name in (METRICS, MANIFEST, *listed):
        if not (file := run.folder / name).exists():
            raise _unfinished(run.folder, name)
        if any(origin.exists() and not same(file, origin) for origin in run.origins(name)):
            raise UserError(f"{file} is not what its run wrote. {_REPEAT}")
    # Nothing vouches for the files of a folder that was copied.
    try:
        studies = run.studies
    except (OSError, EOFError, ValueError, KeyError, BadZipFile) as error:
        raise UserError(f"A file in {run.folder} cannot be read ({error}). {_REPEAT}") from error
    if not studies:
        raise UserError(f"{run.folder} was made by an earlier release of implicata. {_REPEAT}")


def outdated(run: FinishedRun) -> Iterator[str]:
    """On files that have changed since. To compare a file before and after is fair."""
    study = Path(run.manifest["study"])
    if not (run.jobs and study.is_dir()):
        yield (
            f"“{run.name}” has been copied or moved, so it is not known whether its input "
            "files have changed since."
        )
        return
    memo = Memo(Path(run.manifest["cache"]))
    read = {study / file: known for job in run.jobs for file, known in job["sources"].items()}
    now = {file: memo.content(file) for file in (*read, *_corpus(run)) if file.exists()}
    # By content, since a file that was only renamed or copied changes no number.
    differing = set(read.values()) ^ set(now.values())
    changed = [
        file.name
        for file, content in (now | read).items()
        if content in differing and not any(map(file.is_relative_to, (RESOURCES, PACKAGE)))
    ]
    if changed:
        yield (
            f"“{run.name}” is out of date: its numbers are from an earlier state of "
            f"{listed(changed, most=_NAMED)}."
        )


def _corpus(run: FinishedRun) -> list[Path]:
    """What the folders and patterns hold now, if the run has read them."""
    found, used = [], any("corpus" in job["configured_by"] for job in run.jobs)
    for value in run.settings["corpus"] if used else ():
        with chdir(run.manifest["study"]), suppress(UserError):
            found += corpus_files.files(value, run.folder.parent, Path(run.manifest["cache"]))
    return [file for file in found if file.stat().st_size]


def _names(folders: Sequence[Path]) -> Iterator[str]:
    """The shortest end of each path that no other has."""
    for folder in folders:
        others = [other.parts for other in folders if other != folder]
        ends = (folder.parts[-size:] for size in range(1, len(folder.parts) + 1))
        yield Path(*next(e for e in ends if all(o[-len(e) :] != e for o in others))).as_posix()


def _folder(given: Path) -> Path:
    path = Path(os.path.abspath(given))  # noqa: PTH100 (a link keeps the name that the user gave)
    if RunFolder(path).manifest:
        return path
    if not path.exists():
        places = (given.parent, configured_outdir())
        raise UserError(
            f"There is no folder {given}.{next(filter(None, map(_choices, places)), '')}"
        )
    if run := next((folder for folder in path.parents if RunFolder(folder).manifest), None):
        raise UserError(f"{given} is a part of a run. Name the run's folder: {_typed(run)}")
    if choices := _choices(given):
        raise UserError(f"{given} is an outdir, which holds runs. Name their folders.{choices}")
    if any(name.startswith(("scores/", MANIFEST)) for name in RunFolder(path).files):
        raise _unfinished(path, MANIFEST)
    raise UserError(
        f"{given} is no run's folder: it has no {MANIFEST} of implicata's. A run's last lines say "
        "where its results are."
    )


def _choices(outdir: Path) -> str:
    runs = [_typed(run.path) for run in runs_in(outdir) if run.manifest]
    return f" The runs in {outdir} are: {' '.join(runs)}" if runs else ""


def _typed(path: Path) -> str:
    return shlex.quote(str(path.relative_to(Path.cwd()) if Path.cwd() in path.parents else path))


def _unfinished(run: Path, missing: str) -> UserError:
    return UserError(
        f"{run} has no {missing}: its last run failed, is still going, or had a target that ends "
        f"before the report. {_REPEAT}"
    )
