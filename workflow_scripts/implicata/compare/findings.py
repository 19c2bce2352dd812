"""The comparison in plain sentences."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from implicata.compare.differences import CODE, CORPUS, RELEASE, SETTING, TOKENS, Fact
from implicata.compare.paired import Overlap, Paired, Pairing
from implicata.config.settings import description
from implicata.english.phrases import counted, listed
from implicata.report.tables import number, p_phrase, precise
from implicata.runs import FinishedRun
from implicata.stats.evaluation import OWN_COVERAGE
from implicata.stats.measures import Coverage

Title = Callable[[str], str]
"""A dataset's name, with its mark if it is model-labelled."""

_NAMED = 6
_LONGEST_VALUE = 40


def named(runs: Iterable[str]) -> str:
    """A run may be called "all" or "small"."""
    return listed([f"“{run}”" for run in runs])


def verdict(tests: Sequence[Paired], first: str, second: str) -> str:
    """`tests` are those between these two runs."""
    leading = [one for one in tests if one.overlap.contest.leading]
    tested = [one for one in leading if one.p_holm is not None]
    contrasts = [one for one in tests if one.overlap.of_contrast and one.p_holm is not None]
    clear = sum(one.significant for one in contrasts)
    among = counted(len(contrasts), "contrasts")
    differ = f"“{first}” and “{second}” differ significantly in {clear or 'none'} of {among}"
    if not tested:
        if contrasts:
            return differ
        scored = [one for one in tests if one.difference.n and not one.overlap.of_coverage]
        if scored and all(one.identical for one in scored):
            return f"“{first}” and “{second}” give the same scores wherever both have one"
        return f"No difference between “{first}” and “{second}” can be tested"
    wins = {run: sum(one.better == run for one in tested) for run in (second, first)}
    ahead, behind = sorted(wins, key=lambda run: -wins[run])
    if not wins[ahead]:
        count = counted(len(tested), "tests")
        if clear:
            return f"{differ}, but neither is shown to be better in {count}"
        return f"“{first}” and “{second}” do not differ significantly in {count}"
    return (
        f"“{ahead}” is significantly better than “{behind}” in {wins[ahead]} of "
        f"{counted(len(tested), 'tests')}, and worse in {wins[behind] or 'none'}"
    )


def what_differs(facts: Sequence[Fact], first: str, second: str) -> str:
    own = [fact for fact in facts if fact.differs(first, second)]
    settings = [fact for fact in own if fact.kind == SETTING]
    others = [fact for fact in own if fact.kind not in (SETTING, CORPUS, CODE)]
    phrases = [_phrase(fact, first, second) for fact in (*settings, *others)]
    if any(fact.kind == CODE for fact in own) and not any(fact.kind == RELEASE for fact in own):
        phrases.append("the code of some steps")
    sentences = [f"“{first}” and “{second}” have the same settings."] if not settings else []
    sentences += (
        [f"“{first}” and “{second}” differ in {listed(phrases, most=_NAMED)}."] if phrases else []
    )
    meanings = ((fact.name, description(fact.name)) for fact in settings[:_NAMED])
    sentences += (f"About {name}: {meaning}" for name, meaning in meanings if meaning)
    if (
        sum(not fact.name.startswith(("datasets", "models", "statistics.")) for fact in settings)
        > 1
    ):
        sentences.append("So a result cannot be put down to any one of them.")
    for fact in (fact for fact in own if (fact.kind, fact.name) == (CORPUS, TOKENS)):
        small, large = sorted((first, second), key=fact.values.__getitem__)
        sentences.append(
            f"“{large}” has the larger corpus: {fact.values[large]:,} tokens against "
            f"{fact.values[small]:,}."
        )
    return " ".join(sentences)


def _phrase(fact: Fact, first: str, second: str) -> str:
    if fact.kind not in (SETTING, RELEASE):
        return f"the {fact.kind.lower()} {fact.name}"
    name = fact.name if fact.kind == SETTING else "the release"
    a, b = fact.values[first], fact.values[second]
    return name if max(len(a), len(b)) > _LONGEST_VALUE else f"{name} ({a} against {b})"


def results(tests: Sequence[Paired], title: Title) -> Iterator[str]:
    """The significant differences, the clearest first, and the models that had nothing to test."""
    leading = [one for one in tests if one.overlap.contest.leading]
    clear = sorted((one for one in leading if one.better), key=lambda one: one.p_holm or 0)
    for one in clear[:_NAMED]:
        overlap, shared = one.overlap, one.difference
        values = {overlap.first: shared.first, overlap.second: shared.second}
        best = values.pop(one.better or "")
        [(other, worst)] = values.items()
        lower = "; lower is better" * (overlap.contest.measure.direction < 0)
        yield (
            f"On {title(overlap.dataset)}, {one.model} does better in “{one.better}” than in "
            f"“{other}”. {overlap.contest.title} is {number(best)} against {number(worst)} "
            f"on the {counted(shared.n, str(overlap.contest.units))} that it covers in both "
            f"(corrected {p_phrase(one.p_holm)}{lower})."
        )
    if len(clear) > _NAMED:
        yield f"The table of paired tests has the other {len(clear) - _NAMED}."
    if further := [o for o in tests if o.better and o not in leading and not o.overlap.of_coverage]:
        count = counted(len(further), "significant differences")
        yield f"On further measures, the table of paired tests has {count}."
    models = dict.fromkeys(one.model for one in leading)
    same = [m for m in models if all(one.identical for one in leading if one.model == m)]
    if same and len(same) < len(models):
        yield f"The scores of {listed(same)} are the same wherever both runs have one."
    if untested := sum(one.p_holm is None and not one.identical for one in leading):
        yield f"{counted(untested, 'comparisons')} cannot be tested; the table says why."


def contrasts(tests: Sequence[Paired], title: Title) -> Iterator[str]:
    """Neither run is the better for having a larger one."""
    tested = [one for one in tests if one.overlap.of_contrast and one.p_holm is not None]
    for dataset in dict.fromkeys(one.overlap.dataset for one in tested):
        own = [one for one in tested if one.overlap.dataset == dataset]
        count, one = sum(o.significant for o in own), min(own, key=lambda one: one.p_holm or 0)
        clearest = (
            f" The clearest is {one.overlap.contest.title} under {one.model}: "
            f"{precise(one.difference.first)} in “{one.overlap.first}” against "
            f"{precise(one.difference.second)} in “{one.overlap.second}” "
            f"(corrected {p_phrase(one.p_holm)})."
        )
        yield (
            f"On {title(dataset)}, the runs differ significantly in {count or 'none'} of "
            f"{counted(len(own), 'contrasts')} between conditions.{clearest * bool(count)}"
        )


def coverage(tests: Sequence[Paired], first: str, second: str) -> Iterator[str]:
    """Summed over the datasets. Models of which the same can be said share a sentence."""
    said: dict[str, list[str]] = defaultdict(list)
    own = [one for one in tests if one.overlap.of_coverage]
    for model in dict.fromkeys(one.model for one in own if not one.identical):
        clauses: dict[tuple[int, int], str] = {}
        for metric, way in ((Coverage.name, ""), (OWN_COVERAGE, " without back-off")):
            parts = [o for o in own if (o.model, o.overlap.contest.name) == (model, metric)]
            if all(one.identical for one in parts):
                continue
            a = round(sum((one.difference.first or 0) * one.difference.n for one in parts))
            b = round(sum((one.difference.second or 0) * one.difference.n for one in parts))
            gains = [
                f"significantly more in “{run}” on {count} of {counted(len(parts), 'datasets')}"
                for run in (first, second)
                if (count := sum(one.better == run for one in parts))
            ]
            shared = sum(one.difference.n for one in parts)
            clauses.setdefault(
                (a, b),
                f"{a:,} of {shared:,} shared items are scored{way} in "
                f"“{first}”, and {b:,} in “{second}” ({'; '.join(gains) or 'not significant'})",
            )
        said["; ".join(clauses.values())].append(model)
    yield from (f"Coverage of {listed(models)}: {text}." for text, models in said.items())
    if own and not said:
        yield "Each model covers the same shared items in both."


def mismatches(runs: Sequence[FinishedRun], pairing: Pairing, title: Title) -> Iterator[str]:
    """All that keeps the runs from being compared in full."""
    yield from dict.fromkeys(filter(None, (_mismatch(o, title) for o in pairing.overlaps)))
    yield from dict.fromkeys(
        f"{title(dataset)} has {contest.title if contest.leading else 'some of its contrasts'} "
        f"only in {named(having)}."
        for dataset, contest, having in pairing.unshared
        if contest.leading or not contest.measure.direction
    )
    datasets: dict[str, dict[str, None]] = defaultdict(dict)
    models: dict[str, dict[str, None]] = defaultdict(dict)
    for run in runs:
        for own in run.evaluations.values():
            datasets[title(own.dataset)][run.name] = None
            for scored in own.facts["coverage"]:
                models[scored["model"]][run.name] = None
    for kind, found in (("dataset", datasets), ("model", models)):
        groups = defaultdict(list)
        for name, having in found.items():
            groups[tuple(having)].append(name)
        for owners, names in groups.items():
            if len(owners) < len(runs):
                have = "has" if len(owners) == 1 else "have"
                noun = kind + "s" * (len(names) > 1)
                yield f"Only {named(owners)} {have} the {noun} {listed(names)}."
    if not pairing.overlaps:
        yield "Datasets are matched by name. To compare two files, give them the same `name`."
    elif not any(len(having) > 1 for having in models.values()):
        yield "A model is tested against itself. To test two models, list both in one run."
    if any(run.settings["statistics"] != runs[0].settings["statistics"] for run in runs):
        yield f"The runs differ in `statistics`. The paired tests follow those of “{runs[0].name}”."


def _mismatch(overlap: Overlap, title: Title) -> str:
    shared, contest = overlap.matching, overlap.contest
    if not (contest.leading or overlap.of_contrast or contest.name == Coverage.name):
        return ""
    where = f"{title(overlap.dataset)}, between “{overlap.first}” and “{overlap.second}”"
    if overlap.opposed:
        return f"{where}: lower ratings are better in only one, so its correlations are not tested."
    counts = {
        f"only in “{overlap.first}”": shared.only_first,
        f"only in “{overlap.second}”": shared.only_second,
        f"with {contest.measure.change}": shared.rejudged,
    }
    if not (parts := [f"{count:,} {kind}" for kind, count in counts.items() if count]):
        return ""
    left = f"{len(shared.first):,} that are the same" if len(shared.first) else "none, so no test"
    units = f"{contest.units}{contest.where * bool(contest.region)}"
    return f"{where}: the {units} differ ({listed(parts)}). That leaves {left}."
