"""How often the mixed models reject a true null hypothesis, at the 5% level.

python -m benchmarks.mixed_levels [--runs 1000] [--seed 0] [--cases NAME ...]
"""

import argparse
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.stats import binomtest

from benchmarks.simulated import Experiment, place_of, read_and_score
from implicata.sentences.mixed_models import Models
from implicata.sentences.results import Scored
from implicata.sentences.stored import Stored
from implicata.sentences.variables import Variables

USUAL, FEW = Experiment(40), Experiment(40, items=8, missing=0.3)
TESTS = {
    "condition": lambda models, _: models.effects("1"),
    "given": lambda models, _: models.effects("1", "m"),
    "surprisal": lambda models, variables: models.regression(variables.predictors()[0]),
}
CASES = {
    "condition-within": ("condition", USUAL),
    "condition-between": ("condition", replace(USUAL, between=True)),
    "condition-few": ("condition", FEW),
    "condition-few-between": ("condition", replace(FEW, between=True)),
    "given-few": ("given", replace(FEW, per_nat=0.02)),
    "surprisal-within": ("surprisal", replace(USUAL, cost=0.1)),
    "surprisal-between": ("surprisal", replace(USUAL, between=True, slopes=0)),
    "surprisal-few": ("surprisal", replace(FEW, cost=0.1)),
    "surprisal-few-three": ("surprisal", replace(FEW, cost=0.1, factors={"condition": 3})),
    "surprisal-few-by-word": ("surprisal", replace(FEW, cost=0.1, by_word=True)),
    "surprisal-few-alike": (
        "surprisal",
        replace(FEW, cost=0.1, by_word=True, alike=True, factors={"condition": 4}),
    ),
    "yes-no-few": ("condition", replace(FEW, outcome="accepted")),
}
_RUNS_OF_A_FILE = 50


def p_values(test, experiment, runs, seed):
    """A file is read once for many runs, each with new surprisals and outcomes."""
    random = np.random.default_rng(seed)
    for run in range(runs):
        if not run % _RUNS_OF_A_FILE:
            with TemporaryDirectory() as name:
                rows, model = experiment.simulate(random)
                rows.to_csv(file := Path(name, "trials.csv"), index=False)
                given = read_and_score(Path(name), file, model, **experiment.keys)
                stored = Stored.open(given["stimuli"])
                trials, scored = (
                    stored.trials(),
                    Scored.read("m", given["scores"]["m"], stored.texts),
                )
            variables = Variables(stored, trials, [scored], 0)
            rows, record = variables.table.rows, trials.record
            item, cell = np.array([place_of(stored.texts[row].words) for row in rows["row"]]).T
            places = (
                rows["participant"].astype(int).to_numpy(),
                item,
                cell,
                rows["first"].to_numpy(),
            )
        rows["surprisal_m"], rows[experiment.outcome], _ = experiment.respond(random, *places)
        model = TESTS[test](Models(variables, record.outcomes[0], record.facts["plan"]), variables)
        yield from (tested.p for tested in model.tests[:1])


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--runs", type=int, default=1000)
    options.add_argument("--seed", type=int, default=0)
    options.add_argument("--cases", nargs="+", default=list(CASES), choices=list(CASES))
    given = options.parse_args()
    for case in given.cases:
        found = [p < 0.05 for p in p_values(*CASES[case], given.runs, given.seed)]
        low, high = binomtest(sum(found), len(found)).proportion_ci()
        print(f"{case}: {np.mean(found):.1%} [{low:.1%}, {high:.1%}] of {len(found)}", flush=True)
