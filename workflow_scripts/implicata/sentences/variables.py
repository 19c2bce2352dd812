"""The columns of the mixed models: the trials, their words' properties and each model's values."""

import re
from collections.abc import Mapping, Sequence
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd

from implicata.sentences.analysis import Predictor, Table
from implicata.sentences.observations import Places, with_first_word
from implicata.sentences.results import Scored
from implicata.sentences.stored import Stored
from implicata.stats.formulas import Term
from implicata.tables.table import key
from implicata.trials.table import Trials

_TAKEN = re.compile(r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA.*")


class Variables:
    def __init__(
        self, stored: Stored, trials: Trials, models: Sequence[Scored], spillover: int
    ) -> None:
        given, self._record = trials.rows, trials.record
        self.table = Table(given[["row", "first", "last"]].copy())
        self._named: dict[str, list[Term]] = {}
        for name in ("participant", "item", "condition", "region"):
            self._add(name, given[name])
        self._add("filler", given["filler"].astype(int))
        self._named["trial"] = [(self._add("trial", given["trial"]),)]
        # One participant's reading of one text, and one word or region of one text.
        self._add("reading", _numbered(given, "participant", "row", "trial"))
        token = self.table.rows[self._add("token", _numbered(given, "row", "first", "last"))]
        self._add("excluded", given["excluded"])
        for own in self._record.outcomes:
            column, reasons = self._add(own.name, given[own.name]), given[own.excluded]
            same = ((reasons == "") == (given["excluded"] == "")).all()
            why = "excluded" if same else self._add(f"excluded_{own.name}", reasons)
            self.table.outcomes[own.name] = column, why
        self._code_conditions(stored, set(given["condition"][~given["filler"]].unique()))
        self._code("region", "region", sorted(given["region"].unique()))
        for name in self._record.covariates:
            if name not in self._named:
                self._add_covariate(name, given[name])
        places = Places.of_trials(stored, self.table.rows)
        self._add("measured", np.array(places.texts, object)[token])
        self._worked_out = {
            name: self._add(name, values[token])
            for name, values in places.variables.items()
            if name not in self._record.covariates
        }
        for name, column in self._worked_out.items():
            self._named.setdefault(name, [(column,)])
        self.spillover, self._places, self._token = spillover, places, token
        self.surprisals = {m.name: self._add_model(m, "surprisal") for m in models if m.language}
        self._fits = {
            m.name: self._add_model(m, "fit") for m in models if m.by_word and not m.language
        }
        self._own = {}
        for name in self._record.predictors:
            self._own[f"{name} (file)"] = [self._add(name, given[name])]
            self._named.setdefault(key(name), [(self._own[f"{name} (file)"][0],)])

    def terms(
        self, variables: Sequence[Sequence[str]], named: Mapping[str, str] = {}
    ) -> list[Term]:
        """Of a product of patterns and names. A factor makes a term for each of its codes."""
        known = self._named | {name: [(column,)] for name, column in named.items()}
        parts = ([tuple(map(how.format, own)) for own in known[name]] for how, name in variables)
        return [tuple(dict.fromkeys(sum(own, ()))) for own in product(*parts)]

    def of_baseline(self, terms: Sequence[Sequence[str]]) -> list[Term]:
        """Here `frequency` is the word's, even if a factor of the design has that name too."""
        products = ([("{}", name) for name in term] for term in terms)
        return [own for each in products for own in self.terms(each, self._worked_out)]

    def baseline(self) -> list[Term]:
        """With an effect of the conditions in each region, where a cost would lie."""
        regions, words = self._named["region"], with_first_word(self._record.terms)
        cells = [*self.conditions, *regions, *(a + b for a, b in product(self.conditions, regions))]
        return list(dict.fromkeys([(), ("filler",), *cells, *self.of_baseline(words)]))

    def predictors(self) -> list[Predictor]:
        surprisals = {name: own[: self.spillover + 1] for name, own in self.surprisals.items()}
        return [
            *(Predictor(name, own, language=True) for name, own in surprisals.items()),
            *(Predictor(name, own) for name, own in (self._own | self._fits).items()),
            *(
                Predictor(f"{name} beyond {other}", own, beyond=beyond)
                for name, own in self._fits.items()
                for other, beyond in surprisals.items()
            ),
        ]

    def _free(self, heading: str) -> str:
        name = re.sub(r"\W+", "_", heading, flags=re.ASCII).strip("_")
        name = name if name[:1].isalpha() and not _TAKEN.fullmatch(name) else f"x{name}"
        while name in self.table.rows:
            name += "_"
        return name

    def _add(self, heading: str, values: Any) -> str:
        name = self._free(heading)
        while heading.casefold() in map(str.casefold, self.table.headings.values()):
            heading += "_"
        numeric = pd.api.types.is_numeric_dtype(values)
        self.table.rows[name] = values if numeric else pd.Categorical(values)
        self.table.headings[name] = heading
        return name

    def _add_covariate(self, name: str, values: pd.Series) -> None:
        column = name if name in ("participant", "item") else self._add(name, values)
        if pd.api.types.is_numeric_dtype(values):
            self._named[name] = [(column,)]
        else:
            self._code(name, column, sorted(set(values.dropna())))

    def _add_model(self, model: Scored, kind: str) -> list[str]:
        values = self._places.of_model(model, max(self.spillover, 1) * model.language)
        earlier = ["", "previous_", *(f"previous{n}_" for n in range(2, values.shape[1]))]
        columns = zip(earlier, values.T, strict=False)
        return [self._add(f"{at}{kind}_{model.name}", own[self._token]) for at, own in columns]

    def _code(
        self, name: str, column: str, levels: Sequence[str], of: Mapping[str, str] | None = None
    ) -> None:
        """Helmert's codes. `of` has each label's level, if that is not the label itself."""
        self._named[name], of = [], of or {level: level for level in levels}
        for at in range(1, len(levels)):
            by_level = dict.fromkeys(levels[:at], -1) | {levels[at]: at}
            codes = {label: by_level.get(level, 0) for label, level in of.items()}
            own = self._free(f"{name}{at}")
            self.table.rows[own] = self.table.rows[column].map(codes).astype("float32")
            self.table.codes[own] = column, codes
            self._named[name].append((own,))

    def _code_conditions(self, stored: Stored, read: set[str]) -> None:
        """In alphabetical order, so that the order of a file's rows leaves no trace."""
        self.design, labels = stored.design, sorted(set(self.table.rows["condition"].unique()))
        factors = [key(factor) for factor in self.design.factors]
        for at, factor in enumerate(factors):
            of = dict(zip(self.design.names, (own[at] for own in self.design.levels), strict=True))
            levels = sorted({of[name] for name in read})
            self._code(factor, "condition", levels, {name: of.get(name, "") for name in labels})
        self.effects = [
            self.terms([("{}", factor) for factor in own])
            for order in range(len(factors))
            for own in combinations(factors, order + 1)
        ]
        """The terms of each main effect and interaction."""
        self.conditions = [term for effect in self.effects for term in effect]
        # One of several factors may have that name.
        self._named.setdefault("condition", self.conditions)


def _numbered(rows: pd.DataFrame, *columns: str) -> pd.Series:
    return rows.groupby(list(columns), sort=False, dropna=False).ngroup()
