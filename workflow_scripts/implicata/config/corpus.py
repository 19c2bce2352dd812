"""From the `corpus` setting to shards."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import Field

from implicata.config import built_graph, corpus_files, dumps
from implicata.config.built_graph import BuiltGraph
from implicata.config.context import Context, SettingsGroup, slug
from implicata.config.downloads import File
from implicata.errors import UserError
from implicata.workflow import store
from implicata.workflow.memo import digest
from implicata.workflow.run_folder import runs_in

_READERS = {"xml": "wikitext", "doc": "extracted", "jsonl": "extracted", "plain": "plain"}
_TOKENS_PER_WORD = 1.15
# To start a shard's jobs takes about as long as the fast parser needs for a small file. A few such
# files are worth it, since adding one then parses only that one.
_SMALL_SHARE_OF_SHARD = 0.1
_MOST_SMALL_FILES = 8
_TINY_SHARE_OF_SHARD = 0.005
_SHARDS_OF_LARGE_CORPUS = 8
_WORDS_WORTH_A_CORE = 500_000


class TextSettings(SettingsGroup):
    shard_words: int = Field(
        5_000_000,
        ge=1000,
        description="At most about this many words go to each parse job. Lower it for a slow "
        "parser. Changing it parses the corpus again.",
    )
    shards: int | None = Field(
        None,
        ge=1,
        le=10_000,
        description="A fixed number of shards for each source file, in place of `shard_words`.",
    )
    fraction: float = Field(
        1.0,
        gt=0,
        le=1,
        description="The share of articles to keep, for a trial run or a learning curve. With "
        "one seed, a smaller sample lies within a larger one.",
    )
    seed: int = Field(0, description="Chooses which articles `fraction` keeps.")
    max_page_characters: int = Field(
        5_000_000,
        ge=1,
        description="Longer pages are skipped and counted. Wikipedia allows about two million.",
    )
    dump_server: str = Field(
        "https://dumps.wikimedia.org",
        pattern="^https?://",
        description="Where dumps come from. Wikimedia's mirrors are often faster.",
    )

    def selection(self) -> dict[str, Any]:
        """The arguments of `corpus.documents.select`."""
        seed = self.seed if self.fraction < 1 else 0
        return {"fraction": self.fraction, "seed": seed, "max_characters": self.max_page_characters}


@dataclass(frozen=True)
class Shard:
    id: str
    kind: str
    """How it is read: wikitext, extracted, plain, conllu or parses; or `split` off its `whole`."""
    words: int
    """An estimate, from which time and disk space are planned."""
    sources: Sequence[File] = ()
    options: Mapping[str, Any] = field(default_factory=dict)
    whole: "Shard | None" = None

    @property
    def is_text(self) -> bool:
        return self.kind not in ("conllu", "parses")


@dataclass(frozen=True)
class Corpus:
    name: str
    """A slug that no other corpus has, and that stays the same when a folder gains a file."""
    shards: list[Shard]
    graph: BuiltGraph | None = None
    """In place of shards."""

    @property
    def words(self) -> int:
        return sum(shard.words for shard in self.shards)

    @property
    def texts(self) -> list[Shard]:
        return [shard for shard in self.shards if shard.is_text]

    def of_kind(self, *kinds: str) -> dict[str, Shard]:
        """By id, with the texts that are split."""
        shards = (each for shard in self.shards for each in (shard.whole, shard) if each)
        return {shard.id: shard for shard in shards if shard.kind in kinds}


@dataclass(frozen=True)
class _File:
    name: str
    content: str
    """A checksum, or any other digits that tell this file from all others."""
    file: File
    kind: str
    words: int
    seekable: bool

    @property
    def stem(self) -> str:
        """Free of the folder's name, so that a corpus can move without being parsed again."""
        return slug(self.name.partition(".")[0])


def corpus(ctx: Context, corpus: list[str], settings: TextSettings, cores: int = 1) -> Corpus:
    if not corpus or not all(value.strip() for value in corpus):
        raise UserError("corpus: the setting is empty. Give a path, a dump's name or 'sample'.")
    if graph := built_graph.find(ctx, corpus):
        return Corpus(_name(corpus, settings), [], graph)
    corpus = [dumps.dated(ctx, v, settings.dump_server) if _is_dump(v) else v for v in corpus]
    found: dict[str, _File] = {}
    for value in corpus:
        for file in _dump(ctx, value, settings) if _is_dump(value) else _local(ctx, value):
            found.setdefault(file.content, file)
    words_a_core = sum(file.words for file in found.values()) * settings.fraction / cores
    shards = [
        ctx.register(shard)
        for group in _groups(list(found.values()), settings)
        for shard in _shards(ctx, group, settings, max(words_a_core, _WORDS_WORTH_A_CORE))
    ]
    return Corpus(_name(corpus, settings), shards)


def _is_dump(value: str) -> bool:
    return bool(dumps.NAME.fullmatch(value)) and not Path(value).exists()


def _name(values: list[str], settings: TextSettings) -> str:
    named = [value for value in values if value == corpus_files.SAMPLE or _is_dump(value)]
    paths = [str(corpus_files.locate(value).resolve()) for value in values if value not in named]
    sources = sorted({*named, *paths})
    name = slug(Path(sources[0]).name.partition(".")[0].strip("*") or Path(sources[0]).parent.name)
    if paths or len(sources) > 1:
        name += f"-{digest(sources)[:6]}"
    if settings.fraction < 1:
        name += f"-{settings.fraction}-seed{settings.seed}"
    return name


def _dump(ctx: Context, name: str, settings: TextSettings) -> list[_File]:
    return [
        _File(file.file, digest(file.id), file, "xml", words, seekable=True)
        for file, words in dumps.parts(ctx, name, settings.dump_server)
    ]


def _local(ctx: Context, value: str) -> list[_File]:
    files = []
    for path in corpus_files.files(value, ctx.outdir, ctx.cache):
        try:
            survey = _survey(ctx, path)
        except PermissionError as error:
            raise UserError(f"corpus: {error}. Change the file's permissions.") from None
        if survey["kind"] != "empty":
            files.append(_File(path.name, ctx.content(path), path, **survey))
    if not files:
        runs = ", ".join(str(run.path) for run in runs_in(corpus_files.locate(value)))
        advice = runs and f" For a finished graph, give the folder of its run: {runs}."
        raise UserError(f"corpus: {value!r} holds no text.{advice}")
    examples = {file.kind in _READERS: file.name for file in files}
    if len(examples) > 1:
        raise UserError(
            f"corpus: {value!r} holds both text ({examples[True]}) and parses "
            f"({examples[False]}), which may be the same sentences twice. Choose with a pattern "
            "such as folder/*.conllu, or list one for each kind."
        )
    return files


def _survey(ctx: Context, path: Path) -> dict[str, Any]:
    if path.suffix.lower() != ".parquet":
        return ctx.inspect("implicata.corpus.survey:survey", path)
    tokens = ctx.inspect("implicata.parsing.stored:check", path)
    return {"kind": "parses", "words": round(tokens / _TOKENS_PER_WORD), "seekable": False}


def _groups(files: list[_File], settings: TextSettings) -> list[list[_File]]:
    """Each file alone, but for tiny ones, and for small ones if there are more than a few.

    A file's own checksum and size say whether it ends a group, so that a new file changes
    only the group that it falls into.
    """
    most = settings.shard_words * _SMALL_SHARE_OF_SHARD
    small = [file for file in files if file.kind in _READERS and file.words < most]
    if len(small) <= _MOST_SMALL_FILES:
        most = settings.shard_words * _TINY_SHARE_OF_SHARD
        small = [file for file in small if file.words < most]
    groups = [[file] for file in files if file.kind not in _READERS or file.words >= most]
    # There are only two sizes, since a change of size regroups the files.
    total = sum(file.words for file in small)
    large = total > _SHARDS_OF_LARGE_CORPUS * settings.shard_words
    size = settings.shard_words / (2 if large else 4)
    unfinished: dict[str, list[_File]] = {}
    for file in small:
        unfinished.setdefault(file.kind, []).append(file)
        if total > size and int(file.content[:8], 16) / 16**8 < file.words / size:
            groups.append(unfinished.pop(file.kind))
    return groups + list(unfinished.values())


def _shards(
    ctx: Context, group: list[_File], settings: TextSettings, words_a_core: float
) -> list[Shard]:
    first, sources = group[0], [file.file for file in group]
    if first.kind not in _READERS:
        if settings.fraction < 1:
            raise UserError(
                f"text.fraction samples articles before they are parsed, and {first.name} is "
                "already parsed. Set it to 1, and list fewer files for a smaller corpus."
            )
        return [Shard(ctx.identify(first.stem, sources), first.kind, first.words, sources)]
    words = round(sum(file.words for file in group) * settings.fraction)
    kind = _READERS[first.kind]
    options: dict[str, Any] = {}
    if kind == "plain":
        options["names"] = [file.name for file in group]
    elif kind == "extracted":
        options["kind"] = first.kind
    whole = Shard(ctx.identify(first.stem, sources, options), kind, words, sources, options)
    fewest = max(math.ceil(words / settings.shard_words), 1)
    count = settings.shards or _pieces(ctx, whole, fewest, round(words / words_a_core))
    if count == 1:
        return [whole]
    pieces = {f"{whole.id}-{n:04}of{count}": {"piece": n, "pieces": count} for n in range(count)}
    if first.seekable and len(group) == 1:
        return [Shard(name, kind, words // count, sources, piece) for name, piece in pieces.items()]
    ctx.register(whole)
    return [
        Shard(name, "split", words // count, (), piece, whole) for name, piece in pieces.items()
    ]


def _pieces(ctx: Context, whole: Shard, fewest: int, wanted: int) -> int:
    """More than `fewest` if cores would idle. An outdir keeps its first choice and parses."""
    root, content = ctx.outdir / store.FOLDER, whole.id.rpartition("-")[2]
    record = root / "pieces" / f"{content}-{fewest}.txt"
    with suppress(FileNotFoundError, ValueError):
        return int(record.read_text())
    if wanted <= fewest or any(root.glob(f"*/*-{content}-*/")):
        return fewest
    ctx.decisions[record] = f"{wanted}\n"
    return wanted
