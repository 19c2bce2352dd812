"""What the names of language models stand for."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import BeforeValidator, Field

from implicata import languages
from implicata.config.context import Context, SettingsGroup, slug, user_path
from implicata.errors import UserError, did_you_mean
from implicata.locations import RESOURCES
from implicata.scorers.language.files import WEIGHTS, described, require_usable, weights_among
from implicata.workflow.code import load


def _precisions(value: Any) -> Any:
    given = value.values() if isinstance(value, Mapping) else [value]
    if any(one not in ("fp32", "bf16") for one in given):
        raise ValueError("give fp32 or bf16, for all models or for some, as in {gpt2-xl: bf16}")
    return value


class LanguageModelSettings(SettingsGroup):
    precision: Annotated[str | dict[str, str], BeforeValidator(_precisions)] = Field(
        "fp32",
        description="bf16 halves the memory, but moves log-probabilities by tenths. Give it only "
        "to a model that does not fit otherwise, as in `{gpt2-xl: bf16}`.",
    )
    word_boundaries: bool = Field(
        True,
        description="A causal model's probabilities are those of whole words, so that `sax` does "
        "not include `saxophone`. Turn it off to compare with papers that lack this correction.",
    )
    rank_fillers: bool = Field(
        False,
        description="Whether causal models and the ensemble rank the fillers of each slot, for "
        "`rank` and `top`. That takes many times as long as the scores. Masked models always do.",
    )
    shortlist: int = Field(
        50,
        ge=10,
        description="How many fillers a causal model tries in the whole sentence when it ranks "
        "them. More is slower and nearer to trying them all. Scores do not depend on it.",
    )


@dataclass(frozen=True)
class LanguageModel:
    id: str
    name: str
    origin: Mapping[str, str]
    """`repository` and `revision`, or `folder` and `sha256`: all that finds it again."""
    megabytes: int
    """Of its weights in fp32."""
    checksums: tuple[str, ...] = ()
    """Of its weights' files. They are not known for a short name."""
    stored_mb: int = 0
    """Of those files, if it is known."""
    architecture: str = ""
    precision: str = "fp32"

    @property
    def checkpoint(self) -> str:
        """Its id in any precision."""
        return self.id.removesuffix("-bf16")

    @property
    def causal(self) -> bool:
        """False if it is not known before the model is loaded."""
        return self.architecture.endswith(("ForCausalLM", "GPT2LMHeadModel"))

    @property
    def folder(self) -> Path | None:
        return Path(self.origin["folder"]) if "folder" in self.origin else None

    @property
    def weights_mb(self) -> float:
        if self.precision == "bf16":
            return self.megabytes / 2
        # Pythia's attention is held in fp64.
        return self.megabytes * (1.25 if self.architecture.startswith("GPTNeoXFor") else 1)

    def memory_mb(self) -> int:
        # Weights that are stored in another precision are held in both for a moment.
        return round(1500 + self.weights_mb + min(self.weights_mb / 2, 16_000))

    def is_called(self, key: str) -> bool:
        """By its name in the results, its short name or id at any revision, or its folder."""
        name, _, revision = key.partition("@")
        if self.folder and key not in short_names() and self.folder == user_path(key):
            return True
        repository = self.origin.get("repository", "")
        short = (own for own, entry in short_names().items() if entry["id"] == repository)
        base, at, own_revision = self.name.partition("--at-")
        names = [_label(own) for own in (base, repository, *short)]
        names += [own + at + own_revision for own in names]
        return _label(name, revision).lower() in map(str.lower, names)


def with_precision(ctx: Context, found: LanguageModel, setting: Any) -> LanguageModel:
    """The id tells it, so a change scores this model again and no other."""
    if isinstance(setting, Mapping):
        given = {precision for key, precision in setting.items() if found.is_called(key)}
        if len(given) > 1:
            raise UserError(f"language_models.precision gives {found.name} both fp32 and bf16.")
        setting = given.pop() if given else "fp32"
    if setting == "fp32":
        return found
    return ctx.register(replace(found, id=f"{found.id}-bf16", precision="bf16"))


@cache
def short_names() -> dict[str, dict[str, Any]]:
    return yaml.safe_load((RESOURCES / "models.yaml").read_text(encoding="utf-8"))


def model(
    ctx: Context, value: str, known: Iterable[str] = (), setting: str = "models"
) -> LanguageModel:
    """A short name, a folder, or a Hugging Face id with an optional `@revision`.

    `known` holds the names of the other kinds of model, for suggestions.
    """
    try:
        found = _model(ctx, value, [*known, *short_names()])
        if setting != "train":
            require_usable({"is_encoder_decoder": found.architecture.startswith("T5For")}, value)
        return found
    except UserError as error:
        raise UserError(f"{setting}: {error}") from None


def _model(ctx: Context, value: str, names: list[str]) -> LanguageModel:
    if value not in short_names() and (user_path(value).is_dir() or value[:1] in "./~"):
        return _local(ctx, user_path(value), names)
    name, _, revision = value.partition("@")
    by_id = {entry["id"]: entry for entry in short_names().values()}
    entry = (by_id | short_names()).get(name, {"id": name})
    checksums = []
    if revision or "revision" not in entry:
        entry = _pinned(ctx, entry["id"], revision or None, value, names)
        pinned = entry["id"], entry["revision"]
        checksums = ctx.memo.recall(
            ["preview", *pinned],
            lambda: load("implicata.scorers.language.preview:preview")(*pinned),
        )
    origin = {"repository": entry["id"], "revision": entry["revision"]}
    identity = ctx.identify(entry["id"], origin)
    own = {key: entry[key] for key in ("megabytes", "stored_mb", "architecture") if key in entry}
    label = _label(name, revision)
    return ctx.register(LanguageModel(identity, label, origin, checksums=(*checksums,), **own))


def _label(name: str, revision: str = "") -> str:
    # No id holds "--", so two ids never share a name.
    return name.replace("/", "--") + (f"--at-{slug(revision)}" if revision else "")


def recorded(ctx: Context, name: str, origin: Mapping[str, str], megabytes: int) -> LanguageModel:
    """The one that an adapter was trained on."""
    if "folder" not in origin:
        identity = ctx.identify(origin["repository"], origin)
        return ctx.named.setdefault(identity, LanguageModel(identity, name, origin, megabytes))
    folder = Path(origin["folder"])
    if not folder.is_dir() or ctx.content(folder) != origin["sha256"]:
        raise UserError(
            f"An adapter was trained on the language model in {folder}, which is gone or has "
            "changed. Put it back, or train again."
        )
    return _local(ctx, folder, [])


def require_different(models: Iterable[LanguageModel]) -> None:
    """Many of pythia-2.8b's branches hold the final model's weights, for one."""
    for first, second in combinations(models, 2):
        if first.origin == second.origin or first.checksums == second.checksums != ():
            raise UserError(
                f"models: {first.name} and {second.name} have the same weights, and so would get "
                "the same scores. Remove one. If they should be different checkpoints, one was "
                "saved or published wrongly: give a folder that holds only its own weights."
            )


def card_languages(ctx: Context, found: LanguageModel, language: str) -> tuple[str, bool]:
    """A sentence on the languages that the model's card names, and whether this is one of them."""
    try:
        ask = load("implicata.scorers.language.hub:card_languages")
        codes = ctx.memo.recall(["languages", found.origin], lambda: ask(found.origin))
    except UserError:
        codes = []
    names, name = list(dict.fromkeys(map(languages.name, codes))), languages.name(language)
    if not names:
        return f"No model card was found that names the languages of {found.name}.", False
    listed = ", ".join(names) if len(names) <= 5 else f"{len(names)} languages"
    ending = f", and not {name}" if name not in names else f", {name} among them" * (len(names) > 5)
    return f"The model card of {found.name} names {listed}{ending}.", name in names


def _pinned(
    ctx: Context, repository: str, revision: str | None, value: str, names: list[str]
) -> dict[str, Any]:
    try:
        return ctx.memo.recall(
            ["huggingface", repository, revision],
            lambda: load("implicata.scorers.language.hub:resolve")(repository, revision),
        )
    except UserError as error:
        if value.partition("@")[0] in names:
            raise
        raise UserError(
            f"{value!r} is not a known model or a folder.{did_you_mean(value, names)} "
            f"{error} Known models: {', '.join(names)}."
        ) from None


def _local(ctx: Context, folder: Path, names: list[str]) -> LanguageModel:
    weights = [folder / name for name in weights_among([file.name for file in folder.glob("*")])]
    if not weights or not (folder / "config.json").is_file():
        raise UserError(
            f"{folder} is not a folder with a config.json and {' or '.join(WEIGHTS)}. "
            "Give the folder that `save_pretrained` wrote for the model and its tokenizer."
        )
    try:
        config = json.loads((folder / "config.json").read_bytes())
    except ValueError as error:
        raise UserError(f"{folder / 'config.json'} is not JSON: {error}") from None
    require_usable(config, folder)
    name = slug(folder.name)
    # A fine-tuned ./gpt2 must not pass for the published one.
    name = f"local-{name}" if name.lower() in names else name
    stored = sum(file.stat().st_size for file in weights)
    origin = {"folder": str(folder), "sha256": ctx.content(folder)}
    identity = ctx.identify(name, folder)
    checksums, own = tuple(map(ctx.content, weights)), described(stored, config)
    return ctx.register(LanguageModel(identity, name, origin, checksums=checksums, **own))
