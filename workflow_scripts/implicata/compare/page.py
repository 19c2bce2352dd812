"""Writes a comparison: the page, `metrics.tsv`, the tables and the figures."""

from collections import defaultdict
from collections.abc import Sequence
from importlib.metadata import version
from itertools import combinations
from os.path import relpath
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from implicata.compare import conclusions, findings, listings, plots
from implicata.compare.differences import differences
from implicata.compare.paired import Paired, Pairing, pair_runs
from implicata.compare.runs import outdated
from implicata.locations import RESOURCES
from implicata.report.sections import Exhibits, marked, render
from implicata.report.tables import percent, write_tsv
from implicata.runs import METRICS, FinishedRun
from implicata.stats.metrics import COLUMNS, OVERALL, Estimate
from implicata.workflow.run_folder import PAGE

_CONTRASTS = (
    "Contrasts within items: the first condition’s mean surprisal in nats, or fit, minus the "
    "second’s. Each p asks whether the runs differ in a contrast, and not whether the conditions "
    "do. A dataset’s contrasts are corrected together."
)
_VALUES = "Each run’s own value, on all that it covers, with its interval if it has one."
_PANELS = 8
"""More go on in a further figure."""


def write_comparison(
    out: Path, runs: Sequence[FinishedRun], place: Path
) -> tuple[list[str], list[str]]:
    """The files will move from `out` to `place`. Returns the findings and the cautions."""
    names, pairing, facts = [run.name for run in runs], pair_runs(runs), differences(runs)
    labelled = {m.dataset for run in runs for m in run.metrics if m.model_labelled}

    def title(dataset: str) -> str:
        return marked(dataset, dataset in labelled)

    summaries = {}
    for one, other in combinations(runs, 2):
        first, second = one.name, other.name
        own = [o for o in pairing.tests if (o.overlap.first, o.overlap.second) == (first, second)]
        summaries[findings.verdict(own, first, second)] = [
            findings.what_differs(facts, first, second),
            *conclusions.changes(one, other),
            *findings.results(own, title),
            *findings.contrasts(own, title),
            *findings.coverage(own, first, second),
        ]
    cautions = [
        *(caution for run in runs for caution in outdated(run)),
        *dict.fromkeys(c for run in runs for own in run.evaluations.values() for c in own.caveats),
        *findings.mismatches(runs, pairing, title),
    ]

    rows = ((run.name, metric.row()) for run in runs for metric in run.metrics)
    values = ([name, *(row[column] for column in COLUMNS)] for name, row in rows)
    write_tsv(out / METRICS, ["run", *COLUMNS], values)
    exhibits, metrics = Exhibits(out), listings.side_by_side(runs)
    leading = {key for key, contest in pairing.measures.items() if contest.leading}
    main = {key: own for key, own in metrics.items() if key[:2] in leading or key[0] == OVERALL}
    changed = [one for one in pairing.tests if not one.identical]
    of_coverage = [one for one in changed if one.overlap.of_coverage]
    of_contrasts = [one for one in changed if one.overlap.of_contrast and one.difference.n]
    of_scores = [o for o in changed if not (o.overlap.of_coverage or o.overlap.of_contrast)]
    every_test = listings.plain_tests(pairing.tests, labelled)
    write_tsv(out / "tables" / "paired-tests.tsv", every_test.columns, every_test.rows)

    def tests(name: str, chosen: Sequence[Paired], caption: str) -> Markup:
        table = listings.shown_tests(chosen, names, title, caption)
        return exhibits.table(name, table) if chosen else Markup()

    page = render(
        RESOURCES / "report" / "page" / "compare.html",
        headline=next(iter(summaries))
        if len(runs) == 2
        else f"{findings.named(names)}, side by side",
        summaries=summaries,
        cautions=cautions,
        runs=runs,
        reports={run.name: quote(relpath(run.folder / PAGE, place)) for run in runs},
        conclusions=(table := conclusions.table(runs)).rows
        and exhibits.listing("conclusions", table, typeset=True),
        version=version("implicata"),
        level=percent(round(1 - runs[0].settings["statistics"]["confidence"], 12)),
        methods=sorted({one.overlap.contest.test_title(one.test) for one in changed}),
        facts=facts and exhibits.table("differences", listings.facts_table(facts, names)),
        tests=tests("score-tests", of_scores, "Each model, on what it covers in both runs."),
        contrasts=tests("contrast-tests", of_contrasts, _CONTRASTS),
        coverage=tests("coverage-tests", of_coverage, "The share of shared items that are scored."),
        main=main
        and exhibits.table("main-metrics", listings.metrics_table(main, names, pairing, title)),
        rest=metrics
        and exhibits.listing("all-metrics", listings.metrics_table(metrics, names, pairing, title)),
        figures=_figures(exhibits, main, names, pairing, title),
    )
    (out / PAGE).write_text(page, encoding="utf-8")
    return [line for head, rest in summaries.items() for line in (f"{head}.", *rest)], cautions


def _figures(
    exhibits: Exhibits,
    metrics: listings.SideBySide,
    runs: Sequence[str],
    pairing: Pairing,
    title: findings.Title,
) -> dict[str, Markup]:
    values: dict[str, dict[str, dict[str, Estimate]]] = defaultdict(dict)
    shares: dict[str, dict[str, dict[str, Estimate]]] = defaultdict(dict)
    shared = {key[:2] for key, own in metrics.items() if len(own) > 1}
    for (dataset, metric, model), own in metrics.items():
        contest = pairing.measures.get((dataset, metric))
        if not contest or (shared and (dataset, metric) not in shared):
            continue
        lower = " (lower is better)" * (contest.measure.direction < 0)
        values[f"{title(dataset)}: {contest.title}{lower}"][model] = {
            run: m.estimate for run, m in own.items()
        }
        covered = {run: Estimate(m.covered / m.n) for run, m in own.items() if m.n}
        if len(set(covered.values())) > 1:
            shares[f"{title(dataset)}: {contest.units}{contest.where}"][model] = covered
    shown = {}
    for name, found, limits, caption in (
        ("metrics", values, None, _VALUES),
        ("coverage", shares, (0, 1), "The share that each run covers, where that differs."),
    ):
        titles = list(found)
        shown[name] = Markup().join(
            exhibits.figure(
                name + f"-{start // _PANELS + 1}" * bool(start),
                plots.panels({one: found[one] for one in titles[start:][:_PANELS]}, runs, limits),
                caption,
            )
            for start in range(0, len(titles), _PANELS)
        )
    return shown
