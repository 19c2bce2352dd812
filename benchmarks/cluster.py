"""What planning costs under SLURM, for a corpus of English Wikipedia's size and shape.

    python -m benchmarks.cluster [--words-per-second 200000]

The real SLURM profile and plugins take a dump that is only a listing as far as its events. SLURM's
commands and the steps are stand-ins. The first job of each rule runs as it would on a node, with
both of its starts of Snakemake, and is timed. The rule's other jobs are counted at the same cost.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.measure import hardware, time_command
from implicata.locations import ROOT

DUMP, PARTS, PART_BYTES, WORDS = "enwiki-20261101", 70, 357_000_000, 4.5e9
TEXT_AND_EVENTS_SECONDS_PER_WORD = 0.7e-6
SCRIPTS = {
    "sbatch": f'exec {sys.executable} -m benchmarks.cluster --submit "$@"',
    "srun": f'while [ "$1" != {sys.executable} ]; do shift; done; exec "$@"',
    "squeue": "sed 's/ .*/|COMPLETED/' jobs.txt",
    "sacct": "exit 1",
    "scontrol": "echo MinJobAge = 3600",
    "sinfo": "echo 'my_partition*'",
}
STEP = """import json, pathlib, sys
for output in json.loads(sys.stdin.readlines()[1])["outputs"]:
    pathlib.Path(output).touch()
"""


def submit(arguments: list[str]) -> None:
    """In place of sbatch."""
    command = arguments[-1].removeprefix("--wrap=")
    targets = re.findall(r"(\w+):(?:shard=([\w.-]+))?", command.partition("--target-jobs")[2])
    outputs = json.loads(Path("outputs.json").read_text())
    rule, cost = targets[0][0], Path(f"{targets[0][0]}.seconds")
    if cost.exists():
        for output in (outputs[rule][shard] for name, shard in targets if name == rule):
            Path(output).parent.mkdir(parents=True, exist_ok=True)
            Path(output).touch()
    else:
        cost.touch()
        cost.write_text(str(time_command(["sh", "-c", command], stdout=sys.stderr).cpu_seconds))
    with Path("jobs.txt").open("a") as jobs:
        print(os.getpid(), rule, file=jobs)
    print(os.getpid())


def prepare(folder: Path) -> None:
    shutil.copytree(ROOT, folder / "code", ignore=shutil.ignore_patterns(".*", "results", "tests"))
    (folder / "code/workflow_scripts/implicata/workflow/launch.py").write_text(STEP)
    for name, script in SCRIPTS.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    names = (f"{DUMP}-pages-articles-multistream{n}.xml-p1p2.bz2" for n in range(PARTS))
    listing = [{"path": name, "checksum": f"sha1:{name}", "bytes": PART_BYTES} for name in names]
    record = folder / "cache" / "downloads" / DUMP / "listing.json"
    record.parent.mkdir(parents=True)
    record.write_text(json.dumps(listing))
    # Nothing of that size is written.
    capacity = folder / "code/workflow_scripts/implicata/workflow/capacity.py"
    capacity.write_text(capacity.read_text() + "\n\ndef require_disk(needs):\n    list(needs)\n")


def main(words_per_second: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        prepare(folder)
        path = {"PATH": f"{folder}:{os.environ['PATH']}", "PYTHONPATH": str(ROOT)}
        where = {"cwd": folder, "env": os.environ | path}
        run = [sys.executable, "-m", "snakemake", "graph", "--snakefile=code/Snakefile"]
        run += ["--configfile=code/resources/presets/enwiki.yaml"]
        run += ["--config", f"corpus={DUMP}", f"cache={folder / 'cache'}", "device=cpu"]
        run += ["--profile=code/profiles/slurm", "--retries=0", "--slurm-no-account"]
        run += ["--default-resources", "slurm_partition=my_partition"]
        run += ["--slurm-status-command=squeue", "--slurm-init-seconds-before-status-checks=1"]
        summary = subprocess.check_output([*run, "--summary"], text=True, **where)
        outputs: dict[str, dict[str, str]] = {}
        for output in re.findall(r"^results/stages/\S+", summary, re.M):
            outputs.setdefault(Path(output).name, {})[Path(output).parent.name] = output
        by_rule = {"clean_wikitext": "text", "parse_fast": "parses", "extract_events": "events"}
        (folder / "outputs.json").write_text(
            json.dumps({rule: outputs[f"{file}.parquet"] for rule, file in by_rule.items()})
        )
        whole = time_command([*run, "--until=extract_events", "--quiet=all"], **where)
        jobs = Counter((folder / "jobs.txt").read_text().split()[1::2])
        costs = {rule: float((folder / f"{rule}.seconds").read_text()) for rule in jobs}
    print(f"{hardware()}; {len(outputs['text.parquet'])} shards")
    for rule, count in jobs.items():
        print(f"{rule}: {count} SLURM jobs, each with {costs[rule]:.1f} CPU seconds of planning")
    submitting = whole.cpu_seconds - sum(costs.values())
    print(f"The submit host, with the stand-ins: {submitting:.0f} CPU seconds")
    planning = submitting + sum(count * costs[rule] for rule, count in jobs.items())
    work = WORDS * (1 / words_per_second + TEXT_AND_EVENTS_SECONDS_PER_WORD)
    share = planning / (planning + work)
    print(f"{planning / 3600:.2f} core-hours beside {work / 3600:.1f} of work: {share:.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words-per-second", type=int, default=200_000, help="of the parser")
    parser.add_argument("--submit", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    given = parser.parse_args()
    submit(given.submit) if given.submit else main(given.words_per_second)
