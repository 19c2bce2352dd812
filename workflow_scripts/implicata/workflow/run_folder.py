"""A folder in which rules publish results under the names that users know.

A hidden list says which files there are implicata's, and no other is ever replaced or removed.
One of them that a user has changed is moved to `kept/`, so that it is neither lost nor taken for
a result.
"""

import filecmp
import hashlib
import json
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

from filelock import FileLock

from implicata.errors import UserError, plain_errors
from implicata.workflow import links, store
from implicata.workflow.memo import checksum, files_below, write_json

MANIFEST, PAGE, KEPT = "run.json", "report.html", "kept"
EXHIBITS = ("tables", "figures")
RESERVED = (store.FOLDER, links.FOLDER, "logs", "check", "compare")
"""The folders of an outdir that are no run's."""
_LIST = ".implicata.json"

Origin = Callable[[str], Sequence[Path] | None]
"""From a file's name to what the rules would make it of; None if no rule makes it."""


def describe(out: Path, **manifest: Any) -> None:
    """The step that writes the manifest."""
    write_json(out / MANIFEST, manifest)


class RunFolder:
    def __init__(self, path: Path, content: Callable[[Path], str] = checksum) -> None:
        self.path, self._content = path, content
        self._in_store = cache(partial(store.checksums, path.parent))
        self._kept: dict[Path, tuple[Path, str]] = {}

    @property
    def manifest(self) -> dict[str, Any]:
        """Empty where there is none, or another tool's."""
        found = _read(self.path / MANIFEST)
        return found if {"settings", "parts"} <= found.keys() else {}

    @property
    def files(self) -> dict[str, list[str]]:
        """Each published file's origin."""
        if listed := _read(self.path / _LIST):
            return listed["files"]
        # The manifests of 0.1.0 are their own list.
        listed = self.manifest
        return {name: [] for name in (*listed["files"], MANIFEST)} if "files" in listed else {}

    @property
    def last_run(self) -> str:
        return _read(self.path / _LIST).get("last_run") or self.manifest.get("finished", "")

    def claim(self, origins: Mapping[str, Iterable[Path]], *, ran: bool = False) -> None:
        """List files before they are written, so that none is left unlisted by a kill."""
        for name in sorted(origins.keys() - self.files.keys()):
            if os.path.lexists(self.path / name):
                raise _in_the_way(self.path / name)
        self._adopt(origins, ran=ran)

    def _adopt(self, origins: Mapping[str, Iterable[Path]], *, ran: bool = False) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        with FileLock(self.path / ".lock"):
            added = {name: list(map(self._relative, origin)) for name, origin in origins.items()}
            last_run = datetime.now(UTC).isoformat() if ran else self.last_run
            self._list(files=self.files | added, last_run=last_run)

    def publish_page(self, page: Path, target: Path) -> None:
        """Copy a report with its tables and figures, whose names no rule can know beforehand."""
        made, place = links.folder_of(page), target.parent.relative_to(self.path)
        files = (file for kind in EXHIBITS for file in files_below(made / kind))
        exhibits = {(place / file.relative_to(made)).as_posix(): file for file in files}
        self.claim(dict.fromkeys(exhibits, (page,)))
        for name, file in exhibits.items():
            # An unchanged table keeps its time, and so reruns none of the user's rules.
            if not same(self.path / name, file):
                (self.path / name).parent.mkdir(exist_ok=True)
                shutil.copyfile(file, self.path / name)
        shutil.copyfile(page, target)

    def require_free(self, origin_of: Origin) -> None:
        """Refuse to go on if a rule would write over a file that is not implicata's."""
        own = self.files
        for file in files_below(self.path):
            name = file.relative_to(self.path).as_posix()
            if name not in own and (origin := origin_of(name)) is not None:
                if not any(same(file, other) for other in origin):
                    raise _in_the_way(file)
                self._adopt({name: origin})

    def outdated(self, origin_of: Origin) -> set[str]:
        """All that the rules would now make otherwise, whatever Snakemake has on record."""

        def current(name: str) -> bool:
            file, origin = self.path / name, origin_of(name)
            if not (origin and len(origin) == 1 and file.exists() and origin[0].exists()):
                return False
            if file.is_symlink():
                return file.samefile(origin[0])
            return self._content(file) == self._content(origin[0])

        outdated = {name for name in self.files if not current(name)}
        # A page brings its tables and figures along.
        places = (Path(name).parent for name in outdated)
        return outdated | {(at.parent / PAGE).as_posix() for at in places if at.name in EXHIBITS}

    def withdraw(self, names: Iterable[str]) -> None:
        files = self.files
        if not (leaving := set(names) & files.keys()):
            return
        self.keep_edits(leaving)
        if PAGE in leaving and (self.path / PAGE).exists():
            print(
                f"The report in {self.path} no longer fits the settings, and was removed.",
                file=sys.stderr,
            )
        self._list()
        for name in leaving:
            (self.path / name).unlink(missing_ok=True)
            for parent in (self.path / parent for parent in Path(name).parents[:-1]):
                if parent.is_dir() and not any(parent.iterdir()):
                    parent.rmdir()
        self._list(files={name: files[name] for name in files if name not in leaving})

    def keep_edits(self, names: Iterable[str]) -> None:
        """To be called before these files are replaced or removed."""
        self._in_store.cache_clear()
        files, written = self.files, self._listed("written")
        for name in names:
            file, origin = self.path / name, self._origins(files.get(name, ()))
            if not file.is_symlink():
                if file.exists() and not self._unedited(file, written.get(name), origin):
                    sure = origin or name in written
                    self._keep(file, file.rename, "was edited" if sure else "may have been edited")
            # What is written to a link lands in the store.
            elif origin and (stored := _stored(origin[0])).exists():
                changed = not store.intact(stored.parent)
                if changed and self._content(stored) not in self._in_store():
                    self._keep(file, partial(shutil.copyfile, stored), "was changed")
                    file.unlink()

    def record(
        self, written: Iterable[str] = (), reads: Mapping[str, list[str]] | None = None
    ) -> None:
        """Note the checksums by which edits are told, even once the store is gone.

        `written` are known to be unedited, and `reads` has the inputs of what users' rules made.
        """
        self._in_store.cache_clear()
        known, derived = self._listed("written"), self._listed("derived")
        for name, origin in self.files.items():
            file = self.path / name
            copied = file.is_file() and not file.is_symlink()
            if copied and self._unedited(file, known.get(name), self._origins(origin)):
                known[name] = self._content(file)
        known |= {name: self._content(self.path / name) for name in written}
        for name, inputs in (reads or {}).items():
            if name in written or name not in derived:
                found = (path for path in map(Path, inputs) if path.exists())
                derived[name] = {self._relative(path): self._content(path) for path in found}
        for name, then in list(derived.items()):
            file, now = self.path / name, self._origins(then)
            if file.exists() and [f.exists() and self._content(f) for f in now] != [*then.values()]:
                self._keep(file, file.rename, "was made by your rule from earlier results")
            if not file.exists():
                del derived[name]
        if known or derived:
            self._list(written=known, derived=derived)

    def news(self) -> list[str]:
        """Where each kept file is, and where its successor."""
        return [
            f"{file} {why}. Your version is kept as {copy}. "
            + (f"The new one is {file}." if file.exists() else "No new one was made.")
            for file, (copy, why) in self._kept.items()
        ]

    def _unedited(self, file: Path, written: str | None, origin: Sequence[Path]) -> bool:
        """An interrupted run, or an earlier release, has noted no checksum."""
        if (now := self._content(file)) == written:
            return True
        parts = list(map(_stored, origin))
        if len(parts) > 1 and all(part.exists() for part in parts):
            return now == hashlib.sha256(b"".join(map(Path.read_bytes, parts))).hexdigest()
        return now in self._in_store()

    def _keep(self, file: Path, save: Callable[[Path], object], why: str) -> None:
        copy = self._keep_in / file.relative_to(self.path)
        while os.path.lexists(copy):
            copy = copy.with_stem(f"{copy.stem}+")
        copy.parent.mkdir(parents=True, exist_ok=True)
        save(copy)
        self._kept[file] = copy, why

    @cached_property
    def _keep_in(self) -> Path:
        return self.path / KEPT / f"{datetime.now():%Y-%m-%d_%H-%M-%S}"

    def _relative(self, path: Path) -> str:
        return os.path.relpath(path, self.path)

    def _origins(self, listed: Iterable[str]) -> list[Path]:
        return [Path(os.path.normpath(self.path / path)) for path in listed]

    def _listed(self, key: str) -> dict[str, Any]:
        return _read(self.path / _LIST).get(key, {})

    def _list(self, **changes: Any) -> None:
        listed = _read(self.path / _LIST) | {"files": self.files, "last_run": self.last_run}
        write_json(self.path / _LIST, listed | changes)


def _stored(output: Path) -> Path:
    """Even if the link is gone."""
    return links.folder_of(output) / output.name


def runs_in(outdir: Path) -> list[RunFolder]:
    folders = map(RunFolder, sorted(outdir.glob("*/")))
    return [folder for folder in folders if folder.files or folder.manifest]


def same(first: Path, second: Path) -> bool:
    return first.exists() and second.exists() and filecmp.cmp(first, second, shallow=False)


def _in_the_way(file: Path) -> UserError:
    return UserError(
        f"{file} was not made by implicata, and this run would write over it. Move it, or choose "
        "another `outdir` or `name`."
    )


def _read(path: Path) -> dict[str, Any]:
    try:
        found = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return found if isinstance(found, dict) else {}


# The script of `rule publish_report`.
if __name__ == "__main__":
    page, target, run = map(Path, sys.argv[1:])
    with plain_errors():
        RunFolder(run).publish_page(page, target)
