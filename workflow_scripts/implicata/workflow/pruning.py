"""What the store holds, under names that users know, and its removal.

A corpus that has gained a file shares most of its shards with its earlier state, so a shard
leaves the disk only with the last corpus that has it.
"""

import json
import os
import shutil
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from implicata.errors import UserError, did_you_mean
from implicata.workflow import links, locks, store
from implicata.workflow.memo import digest, files_below, write_json
from implicata.workflow.run_folder import RunFolder, runs_in

OTHER_PARSES, UNUSED = "other-parses", "unused-results"
# Its name is part of the stored format. Each file lists the parses of one corpus.
_CORPORA = "shelves"


@dataclass(frozen=True)
class StoredGroup:
    name: str
    entries: frozenset[Path]
    last_used: datetime | None = None

    @property
    def bytes(self) -> int:
        return sum(file.lstat().st_size for entry in self.entries for file in files_below(entry))


def list_corpus(outdir: Path, name: str, parses: Iterable[str]) -> None:
    """`parses` are outputs, which need not be made yet."""
    root = outdir / store.FOLDER
    if jobs := [os.path.relpath(Path(output).parent, root) for output in parses]:
        write_json(root / _CORPORA / f"{name}-{digest(jobs)[:6]}.json", jobs)


def survey(outdir: Path) -> list[StoredGroup]:
    """The parsed corpora; then parses of none, such as a teacher's; then what no run uses."""
    root = outdir / store.FOLDER
    if not root.is_dir():
        raise UserError(f"There are no stored results in {outdir}. Name the folder with --outdir.")
    stored, corpora = store.entries(outdir), {}
    for path in sorted((root / _CORPORA).glob("*.json"), key=lambda path: path.stat().st_mtime):
        held = [entry for entry in map(_entry, _listed(path)) if entry in stored]
        # By its entries, since two lists may lead to the same ones.
        key = digest([entry.relative_to(root).as_posix() for entry in held])[:6]
        name = f"{path.stem.rpartition('-')[0]}-{key}"
        used = datetime.fromtimestamp(path.stat().st_mtime)
        corpora[name] = StoredGroup(name, frozenset(held), used)
    groups = [corpora[name] for name in sorted(corpora)]
    rest = stored.difference(*(group.entries for group in groups))
    finished = (entry for entry in rest if entry.suffix != store.DRAFT)
    precious = {entry for entry in finished if _is_precious(entry)}
    in_use = {entry for run in runs_in(outdir) for entry in _used_by(run)}
    groups += [
        StoredGroup(OTHER_PARSES, frozenset(precious)),
        StoredGroup(UNUSED, frozenset(rest - precious - in_use)),
    ]
    return [group for group in groups if group.entries]


def remove(outdir: Path, names: list[str]) -> int:
    """Remove the named groups, and return the bytes freed."""
    groups = {group.name: group for group in survey(outdir)}
    # A run that is going on needs results that no folder shows yet.
    _held = locks.hold_all(outdir)
    for name in names:
        if name not in groups:
            raise UserError(
                f"Nothing stored is called {name!r}, so nothing was removed."
                f"{did_you_mean(name, groups)} `implicata prune` lists the names."
            )
    named = frozenset().union(*(groups[name].entries for name in names))
    kept = (group.entries for name, group in groups.items() if name not in names)
    doomed = StoredGroup("", named.difference(*kept))
    freed = doomed.bytes
    for path in (outdir / store.FOLDER / _CORPORA).glob("*.json"):
        held = {entry for entry in map(_entry, _listed(path)) if entry.exists()}
        if any(held == groups[name].entries for name in names):
            path.unlink()
    for entry in doomed.entries:
        shutil.rmtree(entry)
    # A killed job leaves one, which no job with other settings takes up.
    for journal in (outdir / store.FOLDER).glob("*/.*.journal") if UNUSED in names else ():
        journal.unlink()
    for run in runs_in(outdir):
        # Half of a corpus must not pass as a corpus.
        parses = [name for name in run.files if name.startswith("parses/")]
        if not all((run.path / name).exists() for name in parses):
            run.withdraw(parses)
        sys.stderr.writelines(f"{line}\n" for line in run.news())
    return freed


def _is_precious(entry: Path) -> bool:
    try:
        return store.read(entry)["precious"]
    except ValueError:
        # What a damaged record was about cannot be told.
        return True


def _listed(path: Path) -> list[Path]:
    root = path.parents[1]
    return [Path(os.path.normpath(root / name)) for name in json.loads(path.read_text())]


def _entry(listed: Path) -> Path:
    """0.1.0 listed entries, and later releases list jobs."""
    return links.provenance_of(listed)["entry"] if (listed / links.PROVENANCE).exists() else listed


def _used_by(run: RunFolder) -> set[Path]:
    manifest = run.manifest
    origins = [*manifest.get("parts", {}).values(), *(o for own in run.files.values() for o in own)]
    jobs = (links.job_of(Path(os.path.normpath(run.path / origin))) for origin in origins)
    used = {own["entry"] for own in links.lineage(filter(None, jobs)).values()}
    return used | {run.path.parent / store.FOLDER / name for name in manifest.get("jobs", [])}
