"""A graph that another run has built, as the corpus. Nothing is written to its folder."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from implicata.config import corpus_files
from implicata.config.context import Context, user_path
from implicata.errors import UserError
from implicata.graph import description
from implicata.workflow.memo import digest

Settings = TypeVar("Settings", bound=BaseModel)
# No graph depends on these.
_NEUTRAL = {"dump_server", "shard_words", "shards"}


@dataclass(frozen=True)
class BuiltGraph:
    given: Path
    tables: Path
    about: Mapping[str, Any]
    """As `graph.description` has it."""

    @property
    def settings(self) -> dict[str, Any]:
        """Of the step that adopts it."""
        return {"folder": self.given, "checksum": digest(self.about)}

    @property
    def parser(self) -> str:
        parsed = any(own["rule"].startswith("parse_") for own in self.about["records"])
        return self.about["settings"]["parser"] if parsed else "parsed"

    def imposed_on(self, settings: Settings) -> Settings:
        """The stimuli's events must be found as the corpus's were, and the methods must say how."""
        self._require_apart(settings)
        groups = {}
        for name in ("text", "events", "graph"):
            own, used = getattr(settings, name), self.about["settings"][name]
            for key, value in own.model_dump(exclude_unset=True, exclude=_NEUTRAL).items():
                if value != used.get(key):
                    raise UserError(
                        f"{name}.{key} is {value!r}, but the graph in {self.given} was built with "
                        f"{used.get(key)!r}. Remove the setting, or build a graph from the text."
                    )
            groups[name] = own.model_copy(update=used)
        return settings.model_copy(update=groups)

    def _require_apart(self, settings: Any) -> None:
        """A run withdraws from its folder all that its own settings do not make."""
        outdir = user_path(settings.outdir)
        run = outdir / (settings.name or "")
        own = (folder for folder in (run, run / description.FOLDER) if folder.exists())
        if settings.name and any(map(self.given.samefile, own)):
            raise UserError(
                f"corpus: this run would replace {run}, which holds the graph that it is to read. "
                "Give it another `name`."
            )
        if outdir.is_relative_to(self.tables.resolve()):
            raise UserError(
                f"outdir: {outdir} lies in the folder of the graph, which is only read. Work in "
                "another folder."
            )


def find(ctx: Context, values: list[str]) -> BuiltGraph | None:
    try:
        folder = next(filter(description.holds_graph, map(corpus_files.locate, values)), None)
        if not folder:
            for value in values:
                _refuse_part(corpus_files.locate(value))
            return None
        if len(values) > 1:
            raise UserError(
                f"corpus: {folder} holds a finished graph, to which nothing can be added. Give it "
                "alone, or list the text or parses that it was built from."
            )
        tables, about = description.read(folder)
        for name, sha256 in about["sha256"].items():
            if not (tables / name).exists() or ctx.content(tables / name) != sha256:
                raise UserError(
                    f"corpus: {tables / name} is missing or damaged. Copy the folder again, with "
                    "the files that its links lead to (`cp -rL`, `rsync -rL`)."
                )
    except PermissionError as error:
        raise UserError(f"corpus: {error}. Ask its owner to let you read it.") from None
    return BuiltGraph(folder, tables, about)


def _refuse_part(path: Path) -> None:
    """One file of a graph is no text and no parses."""
    names = (description.FILE, "edges.parquet", *description.TABLES)
    if path.name in names and description.holds_graph(path.parent):
        raise UserError(f"corpus: {path.name} is part of a graph. Give its folder, {path.parent}.")
