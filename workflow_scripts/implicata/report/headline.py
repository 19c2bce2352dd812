"""The page's title: the results in one line, no stronger than the tests allow."""

from collections import Counter
from collections.abc import Sequence

from implicata.english.phrases import counted, listed
from implicata.report.verdicts import Verdict


def headline(verdicts: Sequence[Verdict]) -> str:
    judged = [own for own in verdicts if not own.part.evaluation.model_labelled] or verdicts
    names = list(dict.fromkeys(own.part.label for own in judged))
    in_regions = [own for own in judged if own.contest.region]
    scope = " in whole sentences and their regions" * bool(in_regions)
    # Where every dataset marks one region, that is what it is about.
    if len({own.contest.region for own in in_regions}) == 1 and len(names) == len(
        {own.part.label for own in in_regions}
    ):
        judged, scope = in_regions, in_regions[0].contest.where
    led = [own for own in judged if own.best]
    kind = "model-labelled" if judged[0].part.evaluation.model_labelled else "human-judged"
    where = f"on {listed(names)}" if len(names) < 3 else f"on {len(names)} {kind} datasets"
    where = f"{scope} {where}".strip()
    if not led:
        return f"No model has a defined result {where}"
    if len(judged) == 1:
        return _of_one_result(led[0], where)
    lowest = min(led, key=lambda own: own.direction)
    better = lowest.than_chance(lowest.best, 1)
    contested = [own for own in led if own.rivals]
    if not contested and len({own.best for own in led}) == 1:
        above = sum(own.side(own.best) > 0 for own in led)
        return f"{_named(led)} is {better} in {above} of {len(judged)} results {where}"
    if not any(own.any_above_chance for own in led):
        return f"No model’s score is {better} {where}"
    if not contested:
        return f"No two models can be ranked on the same items {where}"
    return _of_several(contested, where)


def _of_several(contested: Sequence[Verdict], where: str) -> str:
    wins = Counter(own.best for own in contested if not own.level)
    models = [model for model, count in wins.items() if count == max(wins.values())]
    verb = "scores highest" if all(own.direction > 0 for own in contested) else "does best"
    if len(models) != 1:
        return f"No one model {verb} most often {where}"
    won = [own for own in contested if not own.level and own.best == models[0]]
    clear = [own for own in won if own.lead == "yes"]
    over = " over the other ranked models" * any(own.beaten != own.field for own in clear)
    return (
        f"{_named(won)} {verb} in {len(won)} of {counted(len(contested), 'comparisons')} {where}, "
        f"with a significant lead{over} in {len(clear) or 'none'}"
    )


def _of_one_result(own: Verdict, where: str) -> str:
    best, measure = _named([own]), own.measure.phrase
    if not own.rivals:
        return f"For {best}, {measure} {where} is {own.against_chance(own.best)}"
    if not own.any_above_chance:
        return f"No model’s {measure} {where} is {own.than_chance(own.best, 1)}"
    if own.lead == "yes":
        over = "" if own.beaten == own.field else f" over {listed(own.named(own.beaten))}"
        return f"{best} has a significant lead{over} in {measure} {where}"
    top = f"the {own.superlative} {measure} {where}"
    if own.level:
        return f"{listed([own.best, *own.level])} share {top}"
    if own.lead == "untested":
        return f"{best} has {top}, on too few items for a test of its lead"
    return f"{best} has {top}, but its lead is not significant"


def _named(won: Sequence[Verdict]) -> str:
    results = [own.results[own.best] for own in won]
    return won[0].best + " (backed off on every item)" * all(
        result.backed_off == result.covered for result in results
    )
