"""An entry's planned contrasts and formulas. A formula is taken apart, and never run as code."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain, combinations
from pathlib import Path
from typing import Any

from implicata.errors import UserError, did_you_mean
from implicata.sentences.design import Design
from implicata.sentences.measurements import BASELINE
from implicata.tables.table import key
from implicata.trials.sessions import PRACTICE
from implicata.trials.table import Trials

SURPRISAL = "surprisal"
"""Stands for each model and predictor in turn."""
GROUPS = ("participant", "item", "token", "reading")
_NAME = r"`[^`]+`|[^\W\d][\w.]*"
_VARIABLE = re.compile(rf"(scale\()?(log\()?({_NAME})(?(2)\))(?(1)\))")
_RANDOM = re.compile(r"\((.+?)(\|\|?)(.+)\)")


def read_plan(
    path: Path,
    design: Design,
    trials: Trials,
    covariates: Sequence[str],
    contrasts: Sequence[Mapping[str, Sequence[str]]],
    formulas: Sequence[str],
) -> dict[str, Any]:
    """Effects are adjusted for the `covariates` that the entry names, and for no others."""
    record, factors = trials.record, [*map(key, design.factors), "condition", "region"]
    named = {*map(key, covariates), *(":".join(map(key, own.split(":"))) for own in covariates)}
    factors += [name for name in record.covariates if trials.rows[name].dtype.kind not in "fi"]
    numbers = [*BASELINE, "trial", *record.covariates, *map(key, record.predictors), SURPRISAL]
    parser = _Parser([key(own.name) for own in record.outcomes], numbers, factors)
    tested = (name for at, name in enumerate(design.names) if at not in design.aside)
    conditions = [name for name in tested if not PRACTICE.fullmatch(key(name))]
    compared = {*map(key, design.factors), "condition"} if len(conditions) > 1 else set()
    try:
        return {
            "conditions": conditions,
            "covariates": [term for term in record.terms if ":".join(term) in named],
            "contrasts": _planned(design, conditions, contrasts),
            "formulas": _formulas(parser, compared, formulas),
        }
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def _planned(
    design: Design, conditions: Sequence[str], contrasts: Sequence[Mapping[str, Sequence[str]]]
) -> list[Any]:
    """Each with its two names, and a weight for each condition that it involves."""
    meanings = {name: [{name}] for name in conditions}
    for at in range(len(design.factors)):
        for level in {own[at] for own in design.levels} - {*design.names, ""}:
            cells = zip(design.names, design.levels, strict=True)
            meanings.setdefault(level, []).append({name for name, own in cells if own[at] == level})
    found = []
    for contrast in contrasts:
        if not all(sides := [contrast.get("first", ()), contrast.get("second", ())]):
            raise UserError(
                "each of the `contrasts` needs two sides: `{first: a, second: [b, c]}`."
            )
        for name in (name for side in sides for name in side if len(meanings.get(name, ())) != 1):
            raise UserError(
                f"`contrasts` names {name!r}, which must be a condition, or a level of just one "
                f"factor.{did_you_mean(name, meanings)} The conditions are "
                f"{', '.join(conditions) or 'not given'}."
            )
        first, second = (set().union(*(meanings[name][0] for name in side)) for side in sides)
        if shared := first & second:
            raise UserError(f"`contrasts` has {min(shared)!r} on both sides of one contrast.")
        weights = dict.fromkeys(first, 1 / len(first)) | dict.fromkeys(second, -1 / len(second))
        found.append([*(" & ".join(side) for side in sides), dict(sorted(weights.items()))])
    return found


def _formulas(parser: "_Parser", compared: set[str], texts: Sequence[str]) -> list[dict[str, Any]]:
    """A variable is a pattern such as `log({})`, and a column's key."""
    found = []
    for text in texts:
        try:
            found.append(own := parser.formula(text))
            names = {name for term in own["fixed"] for _, name in term}
            if not own["regression"] and ("region" in names or not names & compared):
                raise UserError(
                    f"add `{SURPRISAL}`, for a regression on all words. Without it, a formula "
                    "compares conditions in each region apart, so it needs them and no `region`."
                )
        except UserError as error:
            raise UserError(f"in the `formula` {text!r}, {error}") from None
    roles = [(own["response"][1], own["regression"]) for own in found]
    if len(set(roles)) < len(roles):
        raise UserError(
            f"an outcome has at most one `formula` with `{SURPRISAL}`, and one without."
        )
    return found


class _Parser:
    def __init__(self, outcomes: Sequence[str], numbers: Sequence[str], factors: Sequence[str]):
        self._outcomes, self._numbers, self._factors = outcomes, numbers, factors

    def formula(self, text: str) -> dict[str, Any]:
        response, _, right = re.sub(r"(`[^`]*`)|\s+", r"\1", text).partition("~")
        parts = _split(right, "+")
        random = [own for part in parts if (own := _RANDOM.fullmatch(part))]
        fixed = self._terms([part for part in parts if not _RANDOM.fullmatch(part)])
        if not random or not {own[3] for own in random} <= set(GROUPS):
            raise UserError(
                f"give the outcome, `~`, and random effects by {' or '.join(GROUPS)}, as in "
                "`log(rt) ~ condition + (1 + condition | participant) + (1 | item)`."
            )
        slopes = [self._terms(_split(own[1], "+")) for own in random]
        regression = any(name == SURPRISAL for t in chain(fixed, *slopes) for _, name in t)
        forms = {own for term in fixed for own in term if own[1] == SURPRISAL}
        if regression and ((*forms,) not in fixed or len(forms) != 1 or "log" in min(forms)[0]):
            raise UserError(
                f"`{SURPRISAL}` must stand by itself, for its slope to be tested. Write it the "
                "same way throughout, with or without `scale()`, and with no `log()`."
            )
        return {
            "response": self._variable(response, self._outcomes),
            "fixed": fixed,
            "random": [[r[3], own, r[2] == "|"] for r, own in zip(random, slopes, strict=True)],
            "regression": regression,
        }

    def _terms(self, parts: Sequence[str]) -> list[tuple[tuple[str, str], ...]]:
        known = list(dict.fromkeys([*self._numbers, *self._factors]))
        found: list[tuple[tuple[str, str], ...]] = [()] * ("0" not in parts)
        for part in (part for part in parts if part not in ("0", "1")):
            crossed = [
                [self._variable(v, known) for v in _split(t, ":")] for t in _split(part, "*")
            ]
            for size in range(1, len(crossed) + 1):
                products = (sorted(set().union(*own)) for own in combinations(crossed, size))
                found += map(tuple, products)
        for term in found:
            for factor in (own for own in term if own[1] in self._factors):
                # lme4 would then code the factor in another way.
                if tuple(own for own in term if own != factor) not in found:
                    raise UserError(
                        f"a term with the factor {factor[1]!r} needs the same term without it. "
                        "Write `*` for `:`, and `||` to leave out correlations in place of `0 +`."
                    )
        return sorted(dict.fromkeys(found), key=len)

    def _variable(self, text: str, known: Sequence[str]) -> tuple[str, str]:
        if not (found := _VARIABLE.fullmatch(text)):
            raise UserError(
                f"{text!r} is not understood. It may have columns, `+`, `:`, `*`, `log()`, "
                "`scale()`, and random effects such as `(1 + condition | participant)`."
            )
        name, pattern = (
            key(found[3].strip("`")),
            f"{text[: found.start(3)]}{{}}{text[found.end(3) :]}",
        )
        if name not in known:
            raise UserError(
                f"{name!r} is none of {', '.join(known)}.{did_you_mean(name, known)} A column "
                "must be among the `outcomes` or `covariates`."
            )
        if name in self._factors and pattern != "{}":
            raise UserError(f"{name!r} is a factor, and cannot be logged or scaled.")
        return pattern, name


def _split(text: str, sign: str) -> list[str]:
    """At the signs outside brackets and backticks."""
    parts, depth = [""], 0
    for piece in re.findall(r"`[^`]*`|.", text):
        depth += (piece == "(") - (piece == ")")
        if piece == sign and not depth:
            parts.append("")
        else:
            parts[-1] += piece
    return parts
