"""The table that opens the report: each question, with its estimate, verdict and caveats."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from os.path import commonprefix
from pathlib import Path
from typing import Any, TypeVar

from markupsafe import Markup

from implicata.report.tables import interval_text, number, p_phrase, precise, write_tsv
from implicata.stats.metrics import Estimate

_TESTS_SHOWN = 3
_WIDTH, _MARGIN = 96, 5
"""Of the drawing, in pixels."""
_COLUMNS = (
    *("dataset", "question", "estimate", "verdict", "caveats"),
    *("value", "ci_low", "ci_high", "measure", "unit"),
)
_AS_THEY_ARE = ("question", "verdict", "measure", "unit", "null", "limits", "clear")
Test = TypeVar("Test")


@dataclass(frozen=True)
class Answer:
    question: str
    verdict: str
    estimate: Estimate = field(default_factory=Estimate)
    unit: str = ""
    null: float = 0
    """The value of chance, or of no effect."""
    limits: tuple[float, float] | None = None
    """The ends of the drawing's axis. Without them, a dataset's answers in one unit share one."""
    clear: bool = False
    """Whether it differs significantly from `null`."""
    caveats: Sequence[str] = ()
    measure: str = ""
    """Its name, which stands before the value, as a unit stands after it."""
    form: Callable[[float | None], str] = number

    def row(
        self, dataset: str, anchor: str, caveats: Sequence[str] = (), notes: Sequence[str] = ()
    ) -> dict[str, Any]:
        """Plain values, with the dataset's own short `caveats` and longer `notes`."""
        own = self.estimate
        shown = "" if own.value is None else f"{self.measure} {self.form(own.value)} {self.unit}"
        return {
            **{name: getattr(self, name) for name in _AS_THEY_ARE},
            **{"dataset": dataset, "anchor": anchor, "shown": shown.strip()},
            **{"value": own.value, "ci_low": own.low, "ci_high": own.high},
            "notes": list(notes),
            "interval": interval_text(own.low, own.high, self.form),
            "caveats": list(
                dict.fromkeys([*caveats, *self.caveats, *["see the notes"] * bool(notes)])
            ),
        }


def yes_or_no(clear: bool, p_holm: float | None) -> str:
    """A test that finds nothing does not show that there is nothing."""
    if p_holm is None:
        return "Cannot be tested"
    return f"{'Yes' if clear else 'Not shown'} (corrected {p_phrase(p_holm)})"


@dataclass(frozen=True)
class Difference:
    """A test of `first` minus `second`, in `what`."""

    what: str
    first: str
    second: str
    effect: str
    size: Estimate
    p_holm: float | None
    clear: bool
    more: str = "higher"
    given: str = ""
    """What is held constant, after a comma."""

    @property
    def _sign(self) -> int:
        return -1 if (self.size.value or 0) < 0 else 1

    @property
    def _claim(self) -> str:
        first, second = (self.first, self.second)[:: self._sign]
        if self.effect.startswith("interaction"):
            return f"greater for {first} than for {second}"
        return f"{self.more} in {first} than in {second}"

    @property
    def _question(self) -> str:
        if not self.effect.startswith("interaction"):
            return f"Is {self.what} {self._claim}"
        # Both sides are one difference, as in "a - b in c" and "a - b in d".
        sides = (self.first, self.second)[:: self._sign]
        difference = commonprefix(sides).rpartition(" in ")[0]  # noqa: RUF071
        first, second = (side.removeprefix(f"{difference} in ") for side in sides)
        return (
            f"I{self.effect[1:]}: for {self.what}, is {difference.replace(' - ', ' minus ')} "
            f"greater in {first} than in {second}"
        )

    def answer(self, unit: str, caveats: Sequence[str] = ()) -> Answer:
        """Asked so that the estimate is positive."""
        return Answer(
            f"{self._question}{self.given}?",
            yes_or_no(self.clear, self.p_holm),
            self.size.times(self._sign),
            unit,
            clear=self.clear,
            caveats=caveats,
            form=precise,
        )

    def conclusion(self) -> tuple[str, str]:
        topic = f"{self.what}, {' against '.join(sorted((self.first, self.second)))}{self.given}"
        return topic, self._claim if self.clear else "no significant difference"


def clearest(
    tests: Sequence[Test], p: Callable[[Test], float | None], central: Callable[[Test], bool]
) -> tuple[list[Test], list[str]]:
    """The few that the table has room for, and their caveat. `central` ones come first."""
    places = [at for at, own in enumerate(tests) if central(own)] or range(len(tests))
    places = [at for at in places if p(tests[at]) is not None] or places
    values = [1 if (value := p(own)) is None else value for own in tests]
    chosen = sorted(sorted(places, key=values.__getitem__)[:_TESTS_SHOWN])
    caveats = [f"among the clearest of {len(places)} tests"] * (len(chosen) < len(places))
    return [tests[at] for at in chosen], caveats


def plain_names(text: str, models: Collection[str]) -> str:
    """A hub model without its owner, as in "pythia-70m", unless another has that name too."""
    short = {model: model.rpartition("--")[2] for model in models}
    uses = Counter(short.values())
    for model in sorted(models, key=len, reverse=True):
        if uses[short[model]] == 1:
            text = re.sub(rf"(?<![\w-]){re.escape(model)}(?![\w-])", short[model], text)
    return text


def emphasised(text: str) -> Markup:
    """With the example in "the noun (*book*)" in italics."""
    return Markup(re.sub(r"\(\*(.+?)\*\)", r"(<i>\1</i>)", escape(text)))


def write_summary(path: Path, rows: Sequence[Mapping[str, Any]]) -> None:
    """The terminal shows the first five columns."""
    worded = (
        {**row, "estimate": f"{row['shown']} {row['interval']}".strip()}
        | {"caveats": "; ".join(row["caveats"])}
        for row in rows
    )
    write_tsv(path, _COLUMNS, ([row[name] for name in _COLUMNS] for row in worded))


def drawing(row: Mapping[str, Any], rows: Sequence[Mapping[str, Any]]) -> Markup:
    """The estimate and its interval, beside a line for chance or no effect."""
    if row["value"] is None:
        return Markup()
    alike = (own for own in rows if (own["anchor"], own["unit"]) == (row["anchor"], row["unit"]))
    ends = [own[key] for own in alike for key in ("null", "value", "ci_low", "ci_high")]
    ends = row["limits"] or [end for end in ends if end is not None]
    low, span = min(ends), max(ends) - min(ends) or 1

    def x(key: str) -> str:
        value = row["value"] if row[key] is None else row[key]
        return f"{_MARGIN + min(max((value - low) / span, 0), 1) * (_WIDTH - 2 * _MARGIN):.1f}"

    return Markup(
        f'<svg width="{_WIDTH}" height="16" aria-hidden="true"{" class=clear" * row["clear"]}>'
        f'<path class="null" d="M{x("null")} 0v16"/><path d="M{x("ci_low")} 8H{x("ci_high")}"/>'
        f'<circle cx="{x("value")}" cy="8" r="3"/></svg>'
    )
