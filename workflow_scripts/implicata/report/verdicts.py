"""A contest's result in words, no stronger than the tests allow."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from implicata.english.phrases import counted, listed
from implicata.report.answers import Answer
from implicata.report.markup import Finding
from implicata.report.parts import Part
from implicata.report.tables import ReportTable, estimate_cell, number
from implicata.stats.contests import SCORE, Contest, Standing
from implicata.stats.metrics import Metric, contenders

_LEADS = {"no": "is not significant", "untested": "cannot be tested"}
_VERDICTS = {
    "yes": "with a significant lead",
    "no": "above chance, with no significant lead",
    "untested": "above chance; its lead cannot be tested",
}


class Verdict(Standing):
    def __init__(self, part: Part, contest: Contest) -> None:
        super().__init__(contest)
        self.part = part

    def is_narrow(self, name: str) -> bool:
        return self.results[name].estimate.value is not None and name not in self.ranked

    def named(self, names: Sequence[str]) -> list[str]:
        """A model's name stands for all its contestants, if they are all there."""
        shown = []
        for own in map(self.contestants.__getitem__, names):
            kin = [name for name in self.field if self.contestants[name].model == own.model]
            model, alone = own.title or own.model, len(kin) == 1
            if set(kin) <= set(names):
                shown.append(own.name if alone else model)
            else:
                shown.append(f"{model} ({own.kind.phrase})")
        return list(dict.fromkeys(shown))

    @property
    def direction(self) -> int:
        """The best one's, which for a surprisal is not the measure's."""
        return self.directions.get(self.best, self.measure.direction)

    @property
    def superlative(self) -> str:
        return "highest" if self.direction > 0 else "lowest"

    def than_chance(self, name: str, side: int) -> str:
        words = ("above", "below") if self.directions[name] > 0 else ("better than", "worse than")
        return f"significantly {words[side < 0]} chance"

    @property
    def any_above_chance(self) -> bool:
        return 1 in map(self.side, self.results)

    def against_chance(self, name: str) -> str:
        """Its interval is uncorrected, so the words must allow for that."""
        if side := self.side(name):
            return self.than_chance(name, side)
        if side := self.side(name, corrected=False):
            return f"{self.than_chance(name, side)} only before correcting for the number of models"
        return "not shown to differ from chance"

    def value(self, name: str) -> str:
        """With its interval."""
        result = self.results[name]
        estimate, text = result.estimate, number(result.estimate.value)
        if estimate.low is not None:
            interval = f"{number(estimate.low)} to {number(estimate.high)}"
            text += f" ({self.part.level} interval {interval})"
        return text + f" on the {result.covered:,} that it covers" * (result.covered < result.n)

    def answer(self) -> Answer:
        """For the table that opens the page."""
        measure, region = self.measure, self.part.regions.get(self.contest.region or "")
        question = measure.question.format(where=f" at {region}" if region else self.contest.where)
        if not self.best:
            return Answer(question, f"No model’s {measure.phrase} is defined")
        result, side = self.results[self.best], self.side(self.best)
        verdict = listed([self.best, *self.level])
        if side <= 0:
            verdict += f", but it is {self.against_chance(self.best)}"
        elif self.lead:
            verdict += f", {_VERDICTS[self.lead]}"
        else:
            verdict += f" is above chance{', and alone in the ranking' * bool(self.field)}"
        caveats = self.part.evaluation.marks_of(result)
        caveats += [f"covers {result.covered:,} of {result.n:,}"] * (result.covered < result.n)
        caveats += ["lower is better"] * (self.direction < 0)
        scale = "", measure.chance, measure.limits or measure.bounds
        return Answer(
            question, verdict, result.estimate, *scale, bool(side), caveats, measure.phrase
        )

    def record(self) -> None:
        """Add to the part's `conclusions` and `by_model`."""
        phrase, found = self.contest.phrase, self.part.conclusions
        if not self.measure.tabulated:
            phrase = self.contest.title[0].lower() + self.contest.title[1:]
        if self.lead:
            leader = f"{self.best} leads" if self.lead == "yes" else "no model leads significantly"
            found[f"the lead in {phrase}"] = leader
        for own in self.contest.main:
            title = self.contest.title + f" of {own.kind.phrase}" * (own.kind != SCORE)
            self.part.by_model.setdefault(title, {})[own.model] = self.results[own.name].estimate
            side = self.side(own.name)
            chance = self.than_chance(own.name, side) if side else "not shown to differ from chance"
            if self.measure.tabulated:
                found[f"{own.name}’s {phrase}"] = chance

    def paragraph(self) -> str:
        units, evaluation = self.contest.units, self.part.evaluation
        size = counted(len(units), str(units))
        sentences = [f"On {self.part.label}, with {size}, {self._leading()}."]
        if self.best:
            sentences += [f"That is {self.against_chance(self.best)}.", *self.tested()]
            if backed_off := self.results[self.best].backed_off:
                sentences.append(f"{self.best} backed off on {counted(backed_off, str(units))}.")
            sentences += self._other_scores()
        reasons = [
            f"{name} ({result.estimate.undefined or f'covers only {result.covered:,}'})"
            for name, result in self.results.items()
            if name not in self.ranked
        ]
        sentences += [f"Not ranked: {listed(reasons)}."] if reasons else []
        sentences += self.reversals()
        if evaluation.model_labelled:
            sentences.append("A model made these judgements, so they say nothing about people.")
        return " ".join(sentences)

    def _leading(self) -> str:
        phrase = self.contest.phrase
        if not self.best:
            return f"{phrase} is undefined for every model"
        if not self.rivals:
            return f"{phrase} for {self.best} is {self.value(self.best)}"
        joint = f", level with {listed(self.level)}" if self.level else ""
        top = self.superlative + " and so the best" * (self.direction < 0)
        return f"{self.best} has the {top} {phrase}, {self.value(self.best)}{joint}"

    def _other_scores(self) -> Iterator[str]:
        """The best model's own, and any of another model that does better still."""
        best, top = self.contestants[self.best], max([self.best, *self.rivals], key=self.merit)
        if top != self.best:
            value = number(self.results[top].estimate.value)
            yield f"Beside the models’ scores, {top} reaches {value}."
        if others := [
            f"{number(self.results[name].estimate.value)} by its {own.kind.phrase}"
            for name, own in self.contestants.items()
            if own.model == best.model and name != self.best and name in self.ranked
        ]:
            yield f"{best.title or best.model} also gets {listed(others)}."

    def tested(self) -> Iterator[str]:
        """The best against each contestant of the other models."""
        split = self._split()
        apart = {name for names in split.values() for name in names}
        beaten = self.named([name for name in self.beaten if name not in apart])
        ahead = beaten and f"significantly ahead of {listed(beaten)}"
        if not self.lead:
            yield from [f"It is {ahead}."] if ahead else []
        elif self.lead == "yes":
            yield "Its lead is significant" + (f": it is {ahead}." if ahead else ".")
        else:
            lead = (
                "No model has a significant lead" if self.level else f"Its lead {_LEADS[self.lead]}"
            )
            yield f"{lead}, although {self.best} is {ahead}." if ahead else f"{lead}."
        for (won, rest), names in split.items():
            models = listed([f"{model}’s" for model in self.named(names)])
            whose = "its" if len(self.named(names)) == 1 else "their"
            yield f"{self.best} beats {models} {won}, but not {whose} {rest}."
        told = {*self.beaten, *self.upsets, *self.untested, *apart}
        if level := self.named([name for name in self.field if name not in told]):
            yield f"The tests do not separate it from {listed(level, 'or')}."
        if self.untested:
            untested = listed(self.named(self.untested), "or")
            yield f"There is too little to test it against {untested}."
        if self.upsets:
            better = listed(self.named(self.upsets))
            yield f"On the items that they share, it is significantly behind {better}."

    def _split(self) -> dict[tuple[str, str], list[str]]:
        """The contestants of models that are beaten in part, by the scores that are and are not."""
        of_model = defaultdict(list)
        split: dict[tuple[str, str], list[str]] = defaultdict(list)
        for name in (name for name in self.contestants if name in self.field):
            of_model[self.contestants[name].model].append(name)
        for names in of_model.values():
            won, rest = (
                [self.contestants[n].kind.phrase for n in names if (n in self.beaten) == side]
                for side in (True, False)
            )
            if won and rest:
                split[listed(won), listed(rest, "or")] += names
        return split

    def reversals(self) -> Iterator[str]:
        """Every result that is significantly worse than chance."""
        worse = defaultdict(list)
        for name, result in self.results.items():
            if self.side(name, corrected=False) < 0:
                doubt = "" if self.side(name) else ", before correcting for the number of models"
                figure = f"{name} ({number(result.estimate.value)}{doubt})"
                worse[self.than_chance(name, -1)].append(figure)
        for side, names in worse.items():
            yield f"{self.contest.title} on {self.part.label} is {side} for {listed(names)}."


def overall_row(overall: Sequence[Metric], measure: str) -> dict[str, Metric]:
    return {own.model: own for own in overall if own.metric == f"mean_{measure}"}


def averages(verdicts: Sequence[Verdict], overall: Sequence[Metric]) -> Iterator[str]:
    for name, measure in {own.measure.name: own.measure for own in verdicts}.items():
        means = overall_row(overall, name)
        if not (ranked := contenders(means)):
            continue
        values = [f"{number(means[model].estimate.value)} for {model}" for model in ranked[:3]]
        averaged = [v for v in verdicts if v.measure.name == name]
        averaged = [v for v in averaged if not v.part.evaluation.model_labelled]
        mirrored = any(verdict.measure.direction < 0 for verdict in averaged)
        sign = " with the sign reversed where lower is better," * mirrored
        yield (
            f"Averaged over the datasets that people judged,{sign} {measure.phrase} is "
            f"{listed(values)}."
            + " Other models score no higher or cover too few items." * (len(values) < len(means))
            + " These means are not tested against each other." * (len(values) > 1)
        )


def in_brief(verdicts: Sequence[Verdict]) -> Iterator[Finding]:
    """Which leads are significant, and the results that go the wrong way."""
    links = {own.part.label: own.part.anchor for own in verdicts}
    for phrase in dict.fromkeys(own.contest.phrase for own in verdicts):
        if sentences := list(_leads([own for own in verdicts if own.contest.phrase == phrase])):
            yield Finding(" ".join(sentences), links)
    yield from (Finding(sentence, links) for own in verdicts for sentence in own.reversals())


def _leads(verdicts: Sequence[Verdict]) -> Iterator[str]:
    """Of one measure, on all its datasets."""
    phrase, clear = verdicts[0].contest.phrase, defaultdict(list)
    for verdict in (own for own in verdicts if own.lead == "yes"):
        clear[verdict.best].append(verdict.part.label)
    for name, labels in clear.items():
        yield f"In {phrase}, {name} has a significant lead on {listed(labels)}."
    if level := [own.part.label for own in verdicts if own.lead == "no"]:
        yield f"No model has a significant lead in {phrase} on {listed(level, 'or')}."
    if untested := [own.part.label for own in verdicts if own.lead == "untested"]:
        yield f"There is too little to test the lead in {phrase} on {listed(untested, 'or')}."


def overview(verdicts: Sequence[Verdict]) -> ReportTable:
    """The paragraphs' content, for a run with too many datasets to read them."""

    def row(own: Verdict) -> list[object]:
        start = [
            own.part.cell,
            own.contest.title + ", lower is better" * (own.direction < 0),
        ]
        if not own.best:
            return [*start, "undefined", None, None, None, None]
        ahead = ", ".join(own.named(own.beaten)) or "none"
        if own.upsets:
            ahead += f"; behind {', '.join(own.named(own.upsets))} on shared items"
        best = ", ".join([own.best, *own.level])
        return [
            *start,
            best if own.rivals else f"none: only {best} is ranked",
            estimate_cell(own.results[own.best].estimate),
            own.side(own.best) > 0,
            own.lead,
            ahead if own.field else None,
        ]

    return ReportTable(
        ["Dataset", "Measure", "Highest", "Value", "Above chance", "Significant lead", "Ahead of"],
        list(map(row, verdicts)),
        "The model that does best on each dataset, among those of comparable coverage.",
        "A lead is significant if the model is significantly ahead of each score of every other "
        "one of comparable coverage. The last three columns count only what is significant after "
        "Holm’s correction, which the intervals do not have. Where models are level, the interval "
        "and those columns are the first one’s.",
    )
