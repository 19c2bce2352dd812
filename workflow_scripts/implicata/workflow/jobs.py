"""What the main process does for its jobs: their command, limits, progress and failures."""

import os
import shlex
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any
from uuid import uuid4

from implicata.locations import PACKAGE
from implicata.progress import Progress
from implicata.workflow import capacity, runner, sharing
from implicata.workflow.internals import Engine
from implicata.workflow.stages import Stages

# Wikimedia refuses more than this from one address.
_CONNECTIONS = 2
_SECONDS_BETWEEN_LOOKS = 10


def launcher(engine: Engine, device: str, cards: Collection[str]) -> Callable[..., str]:
    """A rule's `params.launch`: the start of its command."""

    def launch(wildcards: Any, resources: Any) -> str:
        python = "python" if engine.uses_conda else sys.executable
        script = PACKAGE / "workflow" / "launch.py"
        count = resources.get("gpu")
        granted = [device, f"--gpus={count}", "--cards", *cards] if count else ["cpu"]
        return shlex.join([python, "-P", str(script), "--device", *granted])

    return launch


def supervise(
    engine: Engine, stages: Stages, site: capacity.Site, cards: Collection[str], logs: Path
) -> None:
    started, shared = time.time(), logs / f".sharing-{uuid4().hex}.json"

    def prepare() -> None:
        # A workflow may import this one twice.
        os.environ[runner.FORCED] = " ".join([os.environ.get(runner.FORCED, ""), *engine.forced])
        if engine.mode == "remote":
            engine.limit(connection=_CONNECTIONS, turn=1)
        elif engine.mode == "local":
            # A workstation's limits would choke a cluster.
            own = {} if site.cluster else capacity.local_limits(cards)
            engine.limit(connection=_CONNECTIONS, **own)

    def start() -> None:
        due = [(rule, job) for rule, job in engine.jobs() if rule and engine.is_due(job)]
        steps = [(rule, job) for rule, job in due if stages.of(job.output[:1])]
        capacity.require_disk(
            (stages.store_of(job.output[0]), job.resources.get("stored_mb", 0)) for _, job in steps
        )
        # Only shards are alike enough for their number to tell the time left.
        shards = defaultdict(list)
        for _, job in steps:
            if shard := job.wildcards.get("shard"):
                shards[shard].append(Path(job.output[0]))
        threading.Thread(target=watch_shards, args=([*shards.values()],), daemon=True).start()
        if engine.mode == "local" and not site.cluster:
            sharing.announce((job for _, job in steps), shared)
            engine.before("exit", lambda: shared.unlink(missing_ok=True))

    def show_failures() -> None:
        recent = (path for path in logs.rglob("*.error") if path.stat().st_mtime >= started)
        for message in dict.fromkeys(filter(None, map(Path.read_text, recent))):
            print(f"\nError: {message}\n", file=sys.stderr)

    # A cluster job asks for one shard's core and memory, and does several shards in turn.
    if not engine.is_main:
        engine.limit(turn=1)
        engine.keep_group()
    engine.before("plan", prepare)
    engine.before("start", start)
    engine.after("error", show_failures)


def watch_shards(pending: list[list[Path]]) -> None:
    """Report on the shards, wherever their jobs run, until each has all its outputs."""
    progress = None
    while pending:
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        left = [paths for paths in pending if not all(path.exists() for path in paths)]
        if len(left) < len(pending):
            if progress:
                progress.advance(len(pending) - len(left))
            # The clock starts with the first whole shard, not with the download or the queue.
            progress = progress or Progress(len(left), "further shards", "corpus")
        pending = left
