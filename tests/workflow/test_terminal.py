"""What `implicata run` prints. tests/manual/test_pages.py has a whole run."""

import subprocess
import sys
from types import SimpleNamespace

from implicata import progress
from implicata.workflow import jobs

ITEMS = "item,condition,sentence\n1,a,He began the [book].\n1,b,He read the [book].\n"


def terminal(folder, *arguments):
    command = [sys.executable, "-c", "from implicata.cli import main; main()", "run", *arguments]
    settings = ["--config", "datasets=items.csv", "models=gpt2", f"cache={folder / 'cache'}"]
    settings += ["corpus=text.conllu"] * (folder / "text.conllu").exists()
    done = subprocess.run([*command, *settings], cwd=folder, capture_output=True, text=True)
    return [line for line in (done.stderr + done.stdout).splitlines() if line][1:]


def test_check_prints_only_what_was_understood_unless_asked_for_more(tmp_path):
    (tmp_path / "items.csv").write_text(ITEMS)
    lines = terminal(tmp_path, "check")
    assert lines[:-1] == (tmp_path / "results/check/summary.txt").read_text().splitlines()
    assert any("Finished jobid" in line for line in terminal(tmp_path, "check", "--verbose"))


def test_a_failure_ends_with_its_cause_once(tmp_path):
    (tmp_path / "items.csv").write_text(ITEMS)
    (tmp_path / "text.conllu").write_text("1\tHe\the\tPRON\t_\t_\t7\tnsubj\n")
    *_, failed, cause = lines = terminal(tmp_path, "parses")
    assert len(lines) == 3
    assert " failed. See results/logs/" in failed
    assert cause.startswith("Error: ")
    assert "text.conllu" in cause


def test_the_time_left_goes_by_whole_shards_from_the_first_one_on(tmp_path, monkeypatch, capsys):
    shards = [[tmp_path / f"{stage}-{n}" for stage in ("parses", "events")] for n in range(4)]
    made, clock = (path for shard in shards for path in shard), [0]

    def sleep(_):
        clock[0] += 60
        next(made).touch()

    monkeypatch.setattr(jobs, "time", SimpleNamespace(sleep=sleep))
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    jobs.watch_shards(shards)
    assert capsys.readouterr().err.splitlines() == [
        "corpus: 1 of 3 further shards, about 0:04:00 left",
        "corpus: 2 of 3 further shards, about 0:02:00 left",
    ]
