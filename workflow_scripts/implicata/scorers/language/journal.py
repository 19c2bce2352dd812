"""Keeps a job's answers as they come, so that a job that was killed resumes.

Its next attempt starts from the top, and skips the passes whose answers are all there. The runner
names the file after the job's code, settings and inputs, and removes it when the job is done.
"""

import hashlib
import pickle
import sqlite3
import sys
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from implicata import machine
from implicata.scorers.language.batches import Answers, BatchRow, Query

# A shorter job writes nothing.
_SECONDS_BETWEEN_SAVES = 15
# A whole vocabulary's probabilities for each gap of a cloze task would take gigabytes.
_LONGEST_SAVED = 30_000


def keep(batcher: Any, model: str) -> None:
    """`model` tells its weights, precision and device from all others."""
    run = batcher.run

    def journalled(batch: Sequence[BatchRow]) -> Answers:
        # A process may do several jobs with one model.
        file = machine.journal()
        return _journal(Path(file)).answer(model, batch, run) if file else run(batch)

    batcher.run = journalled


class _Journal:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._unsaved: list[tuple[str, Query, bytes]] = []
        self._saved_at = time.monotonic()
        # Only earlier attempts' rows are read, or a score's rounding would depend on the clock.
        self._earlier = 0
        if file.exists():
            try:
                with self._opened() as table:
                    [(self._earlier,)] = table.execute("SELECT ifnull(max(rowid), 0) FROM answers")
            except sqlite3.Error:
                file.unlink()
        self._told = False

    def answer(self, model: str, batch: Sequence[BatchRow], run: Callable[..., Answers]) -> Answers:
        if self._earlier and (answers := self._recalled(model, batch)):
            if not self._told:
                print("Resuming from what an earlier attempt had scored.", file=sys.stderr)
                self._told = True
            return answers
        answers = run(batch)
        short = ((query, own) for query, own in answers.items() if len(own) <= _LONGEST_SAVED)
        self._unsaved += ((model, query, own.astype("<f8").tobytes()) for query, own in short)
        if time.monotonic() - self._saved_at >= _SECONDS_BETWEEN_SAVES:
            rows = ((_key(of, query), own, zlib.crc32(own)) for of, query, own in self._unsaved)
            # The scores do not need it.
            with suppress(sqlite3.Error), self._opened() as table:
                table.executemany("INSERT OR IGNORE INTO answers VALUES (?, ?, ?)", rows)
            self._unsaved, self._saved_at = [], time.monotonic()
        return answers

    def _recalled(self, model: str, batch: Sequence[BatchRow]) -> Answers:
        """All or none."""
        answers, find = {}, "SELECT answer, crc FROM answers WHERE query = ? AND rowid <= ?"
        with suppress(sqlite3.Error), self._opened() as table:
            for query in (query for row in batch for query in row.queries):
                found = table.execute(find, (_key(model, query), self._earlier)).fetchone()
                if not found or zlib.crc32(found[0]) != found[1]:
                    return {}
                answers[query] = np.frombuffer(found[0], "<f8").copy()
            return answers
        return {}

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        # The job holds a lock already, and SQLite's own fail on some network file systems.
        with closing(sqlite3.connect(f"{self._file.as_uri()}?nolock=1", uri=True)) as table, table:
            table.execute("CREATE TABLE IF NOT EXISTS answers (query BLOB UNIQUE, answer, crc)")
            yield table


def _key(model: str, query: Query) -> bytes:
    return hashlib.sha256(pickle.dumps((model, *query))).digest()


_journal = lru_cache(maxsize=1)(_Journal)
