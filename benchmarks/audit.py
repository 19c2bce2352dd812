"""The CPU time that the audit adds to the job that writes the sentence study's section.

    python -m benchmarks.audit [--items 48] [--subset 24]

The items are the bundled ones over again, each with another of wordfreq's rarer words, and two
models' surprisals are random. The time includes the libraries and word lists that it alone loads.
"""

import argparse
import pickle
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from implicata.locations import RESOURCES
from implicata.report.study import write_section
from implicata.sentences import reader
from implicata.sentences.stored import Stored
from implicata.sentences.texts import write_results
from tests.evaluating import Evaluated
from tests.support import made


def prepare(scratch, items, subset):
    import pandas as pd
    from wordfreq import top_n_list

    bundled = pd.read_csv(RESOURCES / "sentences/coercion.tsv", sep="\t")
    rows = bundled.iloc[np.arange(2 * items) % len(bundled)].assign(item=np.arange(2 * items) // 2)
    words = [word for word in top_n_list("en", 80_000)[::-1] if word.isalpha() and word.isascii()]
    rows["sentence"] = [r.sentence.replace("[", f"[{words[r.item]} ") for r in rows.itertuples()]
    rows.to_csv(scratch / "items.csv", index=False)
    stimuli, random = (
        made(scratch, reader.read, file=scratch / "items.csv"),
        np.random.default_rng(0),
    )
    texts = Stored.open(stimuli).texts

    def score(out):
        size = sum(len(text.words) for text in texts)
        by_word = {"surprisal": random.gamma(2, 2, size), "tokens": random.integers(1, 3, size)}
        write_results(out, texts, by_word, {"score": -random.gamma(20, 2, len(texts))})

    scores, about = {name: made(scratch, score) for name in "ab"}, {"title": "d", "subset": subset}
    return Evaluated(scratch, "sentences", {"d": stimuli}, {"d": scores}, {"d": about})


def timed(file, audited):
    arguments = pickle.loads(file.read_bytes())
    if not audited:
        sys.modules["implicata.sentences.audit.section"] = argparse.Namespace(
            report=lambda *_: None
        )
    started = time.process_time()
    made(file.parent, write_section, **arguments)
    print(time.process_time() - started)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=48)
    parser.add_argument("--subset", type=int, default=0)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        file, evaluated = Path(scratch, "job"), prepare(Path(scratch), given.items, given.subset)
        file.write_bytes(pickle.dumps(evaluated.section_arguments()))
        code = "from benchmarks.audit import *; timed(Path({!r}), {})"
        commands = [[sys.executable, "-c", code.format(str(file), on)] for on in (False, True)]
        times = [[float(subprocess.check_output(own)) for own in commands] for _ in range(3)]
    without, audited = np.median(times, axis=0)
    print(
        f"{given.items} items: {without:.2f} CPU seconds, and {audited - without:.2f} more audited"
    )


if __name__ == "__main__":
    main()
