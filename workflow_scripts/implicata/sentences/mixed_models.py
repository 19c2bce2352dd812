"""The job that fits a dataset's mixed models: of its conditions, and of each model's values."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from implicata.sentences import analysis
from implicata.sentences.analysis import Analysis, Model, Predictor, Tested
from implicata.sentences.contrasts import Contrast, between_conditions, factorial_effects
from implicata.sentences.plan import SURPRISAL
from implicata.sentences.results import Scored
from implicata.sentences.stored import Stored
from implicata.sentences.texts import WHOLE
from implicata.sentences.variables import Variables
from implicata.stats import mixed
from implicata.stats.formulas import (
    Formula,
    Random,
    Term,
    Unfit,
    column_of,
    maximal,
    mean,
    scaling,
    unscaled,
)
from implicata.stats.measures import ROUNDING
from implicata.stats.mixed import Fit
from implicata.tables.table import key
from implicata.trials.table import Outcome

Weights = dict[Term, float]


def fit(
    out: Path, *, stimuli: Path, spillover: int, scores: Mapping[str, Path] | None = None
) -> None:
    stored = Stored.open(stimuli)
    if not (trials := stored.trials()):
        Analysis([], [], []).write(out)
        return
    scored = [Scored.read(name, folder, stored.texts) for name, folder in (scores or {}).items()]
    variables, outcomes = Variables(stored, trials, scored, spillover), trials.record.outcomes
    plan = trials.record.facts["plan"]
    del trials
    models = [m for own in outcomes for m in Models(variables, own, plan).every()]
    variables.table.write(out)
    Analysis(models, variables.predictors(), [*variables.baseline()]).write(out)


def _scaled(columns: Sequence[str]) -> list[Term]:
    return [(f"scale({column})",) for column in columns]


def _informs(surprisals: pd.Series, back: int) -> bool:
    """Not if they differ only by rounding, or are of the word before a text's first."""
    return not back if surprisals.isna().all() else surprisals.std() > ROUNDING


def _several(rows: pd.DataFrame, inner: str, *outer: str) -> bool:
    """Whether some value of the outer columns goes with several of the inner one's."""
    return rows[inner].nunique() > len(rows[list(outer)].drop_duplicates())


class Models:
    """Of one outcome."""

    def __init__(self, variables: Variables, outcome: Outcome, plan: Mapping[str, Any]) -> None:
        self._variables, self._outcome, self._plan = variables, outcome, plan
        self._design = variables.design
        self._rows = variables.table.kept(outcome.name)
        self._column = variables.table.outcomes[outcome.name][0]
        own = (f for f in plan["formulas"] if f["response"][1] == key(outcome.name))
        self._given = {formula["regression"]: formula for formula in own}
        self._baselines: dict[tuple[str, bytes], float] = {}

    def every(self) -> Iterator[Model]:
        alone = []
        if len(self._plan["conditions"]) > 1:
            marked = self._variables.table.rows.query("filler == 0 and region != ''")
            starts = marked.groupby("region", observed=True)["first"].mean().to_dict()
            if not starts:
                cause = "no word that was measured lies in a region. Put brackets round one"
                yield Model(analysis.EFFECTS, self._outcome.name, failure=cause)
            for region in sorted(starts, key=lambda own: (own == WHOLE, starts[own])):
                alone.append(self.effects(region))
                yield alone[-1]
                yield from (self.effects(region, name) for name in self._variables.surprisals)
        yield from map(self.regression, self._variables.predictors())
        if self._rows["filler"].any() and any(model.tests for model in alone):
            yield from (self.fillers(name, alone) for name in self._variables.surprisals)

    def effects(self, region: str, given: str = "") -> Model:
        """What spills over from a region depends on that region's surprisal too."""
        variables = self._variables
        model = Model(analysis.EFFECTS, self._outcome.name, region, given)
        rows = self._rows[(self._rows["region"] == region) & (self._rows["filler"] == 0)]
        held = variables.surprisals.get(given, [])[: max(variables.spillover, "+" in region) + 1]
        held = [column for at, column in enumerate(held) if _informs(rows[column], at)]
        fixed = [(), *variables.conditions, *variables.of_baseline(self._plan["covariates"])]
        if _several(rows, "token", "row"):
            model.per = "word" if rows["first"].equals(rows["last"]) else "segment"

        def random(rows: pd.DataFrame) -> list[Random]:
            effects = [*variables.effects, _scaled(held[:1])]
            found = maximal(rows, "participant", effects) + maximal(rows, "item", effects)
            if _several(rows, "token", "item", "condition"):
                found += maximal(rows, "token", []) + maximal(rows, "reading", [])
            return found

        formula = self._formula(fixed, False)
        formula = replace(formula, fixed=[*formula.fixed, *_scaled(held)])
        if found := self._fit(model, rows, formula, random):
            present = set(found[1]["condition"].unique())
            if absent := [name for name in self._plan["conditions"] if name not in present]:
                model.failure = f"it has no complete rows of {', '.join(absent)} to compare"
            for contrast in self._contrasts(present):
                self._compare(model, *found, formula.fixed, contrast)
        return model

    def regression(self, predictor: Predictor) -> Model:
        model = Model(analysis.REGRESSION, self._outcome.name, predictor=predictor.name)
        own, *earlier = predictor.columns
        formula = self._formula([*self._variables.baseline(), *_scaled([own])], True, own)
        formula = replace(formula, fixed=[*formula.fixed, *_scaled([*earlier, *predictor.beyond])])
        slope = next(term[0] for term in formula.fixed if [*map(column_of, term)] == [own])
        if not (found := self._fit(model, self._rows, formula, lambda r: self._slopes(r, [own]))):
            return model
        fitted, rows = found
        # For one unit, and at the mean of whatever it interacts with.
        weights = {
            term: mean(rows, (v for v in term if v != slope)) / scaling(rows, slope)[1]
            for term in formula.fixed
            if slope in term
        }
        middle = _on_link(*found, {term: mean(rows, term) for term in formula.fixed})
        if not _test(model, fitted, weights, middle):
            model.failure = "the predictor follows from the baseline"
            return model
        base = _without(fitted.formula, predictor.columns)
        known = str(base), rows.index.to_numpy().tobytes()
        try:
            if known not in self._baselines:
                self._baselines[known] = mixed.log_likelihood(rows, base)
            model.aic, model.gain = fitted.aic, fitted.log_likelihood - self._baselines[known]
        except Unfit as error:
            model.failure = f"its gain is unknown, since {error}"
        return model

    def fillers(self, name: str, observed: Sequence[Model]) -> Model:
        """The effects that follow from the fillers' slopes (van Schijndel & Linzen 2021)."""
        model = Model(analysis.FILLERS, self._outcome.name, predictor=name)
        fillers, critical = (self._rows[self._rows["filler"] == own] for own in (1, 0))
        # Such as a norm of the items, or the word before a whole sentence.
        lacking = set(fillers.columns[fillers.isna().all()])
        own, *earlier = self._variables.surprisals[name]
        columns = [own, *(column for column in earlier if column not in lacking)]
        baseline = [term for term in self._variables.baseline() if lacking.isdisjoint(term)]
        formula = self._formula([*baseline, *_scaled(columns)])
        # On the scale of the effects that it stands beside.
        formula = replace(formula, response=unscaled(self._formula([], False).response))
        if not (found := self._fit(model, fillers, formula, lambda r: self._slopes(r, columns))):
            return model
        fitted, rows = found
        contrasts = {(c.first, c.second): c for c in self._contrasts(set(critical["condition"]))}
        tokens = critical.drop_duplicates("token").groupby(["region", "condition"], observed=True)
        # Nothing spills over on to a text's first word.
        means = tokens[columns].mean().fillna(dict.fromkeys(earlier, 0)) / rows[columns].std()
        for tested in (own for model in observed for own in model.tests):
            cells = self._cells(contrasts[tested.first, tested.second])
            more = sum(weight * means.loc[tested.region, cell] for cell, weight in cells.items())
            weights = dict(zip(_scaled(columns), np.array(more).tolist(), strict=True))
            labels = tested.region, tested.first, tested.second, tested.effect
            if np.isnan(more).any():
                model.failure = "some regions have no surprisal"
            elif not _test(model, fitted, weights, tested.middle, *labels):
                model.failure = "too few different words were measured to tell surprisal’s slopes"
        return model

    def _slopes(self, rows: pd.DataFrame, columns: Sequence[str]) -> list[Random]:
        """A predictor varies by token, so tokens have intercepts, in place of the items' slopes on
        conditions: with those, 8 items gave twice as many false positives as they should."""
        effects = [[term] for term in _scaled(columns)]
        by_word = _several(rows, "token", "row")
        conditions = [] if by_word else self._variables.effects
        found = maximal(rows, "participant", [*conditions, *effects])
        if not _several(rows, "token", "item"):
            return found + maximal(rows, "item", [])
        tokens = rows.drop_duplicates("token")
        items = [replace(own, correlated=False) for own in maximal(tokens, "item", effects)]
        return found + items + maximal(rows, "token", [])

    def _formula(self, fixed: Sequence[Term], role: bool | None = None, own: str = "") -> Formula:
        """The user's for that role, or one with these terms and as yet no random effects."""
        logistic, named = self._outcome.kind == "yes/no", {SURPRISAL: own}
        if not (given := self._given.get(role)):
            response = f"log({self._column})" if self._outcome.kind == "time" else self._column
            return Formula(response, list(dict.fromkeys(fixed)), logistic=logistic)

        def terms(products: Sequence[Any]) -> list[Term]:
            found = (term for each in products for term in self._variables.terms(each, named))
            return list(dict.fromkeys(found))

        random = [Random(group, terms(each), related) for group, each, related in given["random"]]
        response = given["response"][0].format(self._column)
        return Formula(response, terms(given["fixed"]), random, logistic)

    def _fit(
        self,
        model: Model,
        rows: pd.DataFrame,
        formula: Formula,
        random: Callable[[pd.DataFrame], list[Random]],
    ) -> tuple[Fit, pd.DataFrame] | None:
        """A user's formula is never simplified."""
        model.own, model.formula = bool(formula.random), str(formula)
        if empty := [name for name in formula.columns if rows[name].isna().all()]:
            model.failure = f"no row has a value of {empty[0]}"
            return None
        rows = rows.dropna(subset=formula.columns)
        model.n, model.columns = len(rows), formula.columns
        try:
            if not model.own and len(rows):
                formula = replace(formula, random=random(rows))
            fitted = mixed.fit(rows, formula, simplify=not model.own)
            model.aic = fitted.aic if model.own else None
        except Unfit as error:
            model.failure = str(error)
            return None
        model.formula, model.levels = str(fitted.formula), fitted.levels
        model.link = "logit" if formula.logistic else "log" if "log(" in formula.response else ""
        model.spread = scaling(rows, formula.response)[1]
        model.singular, model.simplified = fitted.singular, fitted.formula.random != formula.random
        for term, own in fitted.coefficients().items():
            model.coefficients.append(Tested({_name(term): 1}, **vars(own), p=own.p))
        return fitted, rows

    def _contrasts(self, present: set[str]) -> list[Contrast]:
        design = self._design
        planned = [
            Contrast(a, b, np.array([own.get(name, 0) for name in design.names]), analysis.PLANNED)
            for a, b, own in self._plan["contrasts"]
            if set(own) <= present
        ]
        named = [{own.first, own.second} for own in planned]
        usual = (*factorial_effects(design), *between_conditions(design))
        others = (c for c in usual if {c.first, c.second} not in named)
        return planned + [own for own in others if set(self._cells(own)) <= present]

    def _cells(self, contrast: Contrast) -> dict[str, float]:
        weights = zip(self._design.names, contrast.weights, strict=True)
        return {name: float(weight) for name, weight in weights if weight}

    def _compare(
        self, model: Model, fitted: Fit, rows: pd.DataFrame, terms: Sequence[Term], own: Contrast
    ) -> None:
        """With every other variable at its mean, and other factors' levels weighted as they are."""
        codes = {n: of for n, (c, of) in self._variables.table.codes.items() if c == "condition"}
        others = {term: mean(rows, (v for v in term if v not in codes)) for term in terms}

        def weighted(cells: Mapping[str, float]) -> Weights:
            return {
                term: rest
                * sum(w * prod(codes[v][c] for v in term if v in codes) for c, w in cells.items())
                for term, rest in others.items()
            }

        cells = self._cells(own)
        weights = {term: w for term, w in weighted(cells).items() if abs(w) > 1e-12}
        middle = weighted({cell: abs(w) / np.abs(own.weights).sum() for cell, w in cells.items()})
        centre, labels = _on_link(fitted, rows, middle), (own.first, own.second, own.effect)
        # A user's formula may have no term for it.
        if weights and not _test(model, fitted, weights, centre, model.region, *labels):
            model.failure = "some conditions cannot be told apart from its other terms"


def _on_link(fitted: Fit, rows: pd.DataFrame, weights: Weights) -> float:
    centre, spread = scaling(rows, fitted.formula.response)
    return centre + spread * fitted.value(weights)


def _test(model: Model, fitted: Fit, weights: Weights, *labels: Any) -> bool:
    if found := fitted.test(weights):
        named = {_name(term): weights[term] for term in fitted.formula.fixed if term in weights}
        model.tests.append(Tested(named, found.estimate, found.se, found.df, found.p, *labels))
    return bool(found)


def _name(term: Term) -> str:
    return ":".join(term) or "(Intercept)"


def _without(formula: Formula, columns: Sequence[str]) -> Formula:
    def rest(terms: Sequence[Term]) -> list[Term]:
        return [term for term in terms if not set(map(column_of, term)) & set(columns)]

    random = [replace(own, terms=rest(own.terms)) for own in formula.random if rest(own.terms)]
    return replace(formula, fixed=rest(formula.fixed), random=random)
