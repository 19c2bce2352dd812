"""Whether a language model fits where it is to run, and what its jobs ask for there."""

import math
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

from implicata import machine
from implicata.config.language_models import LanguageModel
from implicata.english.phrases import counted
from implicata.errors import UserError
from implicata.workflow import capacity

# The share of a memory that weights are planned to fill, and the most that they can.
_COMFORTABLE, _FULL = 0.8, 0.92
# Estimates for slow hardware: four old cores, and a T4 or an A10 in fp32 and in bf16.
_GIGAFLOPS = {"cpu": 50, "fp32": 4000, "bf16": 10_000}
_MB_READ_A_MINUTE = 3000
_SECONDS_OF_PYTHON_A_TOKEN = 1e-4
# A job that runs out of time resumes, so its third attempt need not ask for more than a day.
_MOST_MINUTES = 8 * 60
# All that a job needs besides its weights. Those on a GPU only pass through.
_WORKING_MB = 16_000

Opened = Callable[[Any], Sequence[LanguageModel]]
"""From a job's wildcards to the models that it holds."""


@dataclass(frozen=True)
class Room:
    place: str
    memory_mb: int
    cards: Sequence[int] = ()
    """The megabytes of each. Without any, models run on the processor."""

    @classmethod
    def of(cls, site: capacity.Site, device: str, cards: Mapping[str, int]) -> "Room":
        if site.cluster:
            own = site.node_cards if device == "cuda" else ()
            return cls("a node, by the profile,", site.node_mb, own)
        return cls("this machine", capacity.total_mb(), list(cards.values()))

    def holds(self, model: LanguageModel) -> bool:
        return model.weights_mb <= self._most_mb

    @property
    def _most_mb(self) -> float:
        return _FULL * (sum(self.cards) or self.memory_mb)

    def require(self, model: LanguageModel) -> None:
        if not self.holds(model):
            raise UserError(self._misfit(model))

    def review(
        self, engine: Any, named: Mapping[str, Any], path_of: Callable[[LanguageModel], Any]
    ) -> None:
        """Before any job starts. Scores that were made elsewhere can still be reported."""
        models = (own for own in named.values() if isinstance(own, LanguageModel))
        for model in (model for model in models if engine.mode and not self.holds(model)):
            due = [job for _, job in engine.jobs() if engine.is_due(job)]
            # A target, which has no output, only asks for the download.
            if any(job.output and str(path_of(model)) in job.input for job in due):
                self.require(model)
            if any(model.checkpoint in job.wildcards for job in due):
                # The download may be meant for another machine.
                print(f"Warning: {self._misfit(model)}", file=sys.stderr)

    def _misfit(self, model: LanguageModel) -> str:
        halved, billions = replace(model, precision="bf16"), self._most_mb / 4000
        has = f"{self.memory_mb / 1e3:.0f} GB of memory"
        if self.cards:
            has = f"{sum(self.cards) / 1e3:.0f} GB on {counted(len(self.cards), 'GPUs')}"
        in_bf16 = f"language_models: {{precision: {{{model.name}: bf16}}}}"
        ways = [f"the setting `{in_bf16}`"] * self.holds(halved)
        if self.cards and (processor := replace(self, cards=())).holds(model):
            ways += ["`device: cpu`, slowly"] * (processor.place == "this machine")
        size = max(self.cards, default=80_000)
        for one in {own.precision: own for own in (model, halved) if not self.holds(own)}.values():
            needed = one.weights_mb / _FULL
            cards = counted(math.ceil(needed / size), "GPUs")
            memory = "" if self.cards else f" or {math.ceil(needed / 1e3)} GB of memory"
            ways.append(f"in {one.precision}, {cards} of {size / 1e3:.0f} GB{memory}")
        ways.append(f"a model of {billions:.3g} billion parameters, or {2 * billions:.3g} in bf16")
        return (
            f"{model.name} takes {model.weights_mb / 1e3:.0f} GB in {model.precision}, and cannot "
            f"fit: {self.place} has {has}. What would fit:" + "".join(f"\n- {way}" for way in ways)
        )

    def resources(
        self,
        gpu: Mapping[str, Any],
        opened: Opened,
        tokens: Callable[[Any, LanguageModel], float],
    ) -> dict[str, Any]:
        """Of a rule whose jobs hold these models, and have each read so many tokens."""

        def memory(wildcards: Any, attempt: int) -> int:
            needed = sum(model.memory_mb() for model in opened(wildcards))
            working = min(needed, _WORKING_MB)
            asked = attempt * working + (0 if self.cards else needed - working)
            return min(asked, self.memory_mb)

        def runtime(wildcards: Any, attempt: int) -> int:
            minutes = sum(self._minutes(one, tokens(wildcards, one)) for one in opened(wildcards))
            return attempt * min(round(20 + minutes), _MOST_MINUTES)

        return self.gpus(gpu, opened) | {"mem_mb": memory, "runtime": runtime}

    def gpus(self, gpu: Mapping[str, Any], opened: Opened) -> dict[str, Any]:
        """`gpu` is what a job on one card asks for."""

        def cards(wildcards: Any) -> int:
            # A job may be given any of them, so the smallest must do.
            needed = sum(model.weights_mb for model in opened(wildcards)) / _COMFORTABLE
            short = sum(total < needed for total in accumulate(sorted(self.cards)))
            return min(short + 1, len(self.cards))

        # SLURM would otherwise gather the cards from several nodes.
        return {**gpu, "gpu": cards, "nodes": 1} if self.cards else dict(gpu)

    def _minutes(self, model: LanguageModel, tokens: float) -> float:
        # Two operations for each weight, which takes four bytes.
        seconds = model.megabytes / 2e3 / _GIGAFLOPS[model.precision if self.cards else "cpu"]
        loading = (model.stored_mb or model.megabytes) / _MB_READ_A_MINUTE
        return loading + tokens * (seconds + _SECONDS_OF_PYTHON_A_TOKEN) / 60


def device_for(model: LanguageModel, setting: str) -> str:
    """Outside a run, where `cuda` may have been meant for a cluster's other nodes."""
    import torch

    device = machine.device("auto" if setting == "cuda" else setting)
    cards = range(torch.cuda.device_count() if device == "cuda" else 0)
    Room("this machine", capacity.total_mb(), list(map(machine.card_mb, cards))).require(model)
    return device
