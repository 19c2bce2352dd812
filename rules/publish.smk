# Results under the names that users know (docs/outputs.md). Each table gives a name's origin.

NEEDED = {part for name in STUDIES for part in needs(MODELS_OF[name], *SCORING[name].needs)}
# What `implicata ask` can use, by name.
PARTS = {
    "graph": GRAPH_TABLES[0],
    "vectors": VECTORS[0],
    **merged(own.parts for own in SCORING.values()),
}
RESULTS = {
    **{"scores/{}/{}.parquet".format(*JOINS[n]): JOINED / f"{n}/scores.parquet" for n in JOINS},
    **{f"tables/{file}": SCORE_TABLES / file for file in FOR_R},
    **merged(own.published for own in SCORING.values()),
    **ADAPTER_FILES,
}
if "role-filler" in NEEDED:
    PARTS["role-filler"] = CORPUS_PARTS["role-filler"]
    RESULTS["models/role-filler/model.safetensors"] = CORPUS_PARTS["role-filler"]

# The checksums within those parts that are the user's folders, and may be overwritten.
GIVEN_PARTS = {
    f"language-model/{m.name}": {".": m.language.origin["sha256"]}
    for m in MODELS
    if m.language and m.language.folder and f"language-model/{m.name}" in PARTS
}
if CORPUS.graph:
    GIVEN_PARTS["graph"] = CORPUS.graph.about["sha256"]

MANIFEST = stage(
    "manifest",
    "implicata.workflow.run_folder:describe",
    {
        # Adding a rule or a mirror must not outdate the manifest of a finished run.
        "settings": settings.model_dump(mode="json", exclude=UNREPORTED - {"name", "device"}),
        "study": str(Path.cwd()),
        "cache": str(ctx.cache),
        "models": [model.name for model in MODELS],
        "language_models": {
            m.name: {k: getattr(m.language, k) for k in ("precision", "megabytes", "architecture")}
            for m in MODELS
            if m.language
        },
        "version": version("implicata"),
        "scores": by_dataset(
            {key: named[Path(table).parent.name].study for key, (table, _) in SCORES.items()}
        ),
        "parts": {part: seen_from(RUN, file) for part, file in PARTS.items()},
        "given": GIVEN_PARTS,
    },
)


# The settings, each score file's study, and where `implicata ask` finds the graph and the models.
use rule step as describe_run with:
    output:
        MANIFEST / "run.json",
    log:
        LOGS / "describe_run.log",
    localrule: True
    params:
        call=call(MANIFEST),


COPIES = {
    **RESULTS,
    **{f"evaluations/{n}.npz": file for n, file in EVALUATIONS.items()},
    "edges.parquet": rules.build_graph.output.edges,
    f"{description.FOLDER}/{description.FILE}": rules.describe_graph.output[0],
    "run.json": MANIFEST / "run.json",
    "methods.md": rules.write_methods.output.text,
    "references.bib": rules.write_methods.output.references,
}
PAGES = {"report.html": rules.write_report.output.page}
if not isinstance(DISTIL, UserError):
    COPIES["distillation/model/model.safetensors"] = rules.train_parser.output.model
    COPIES["distillation/metrics.tsv"] = rules.write_distillation_report.output.metrics
    PAGES["distillation/report.html"] = rules.write_distillation_report.output.page
EXHIBITS = {
    page.replace("report.html", kind): origin
    for page, origin in PAGES.items()
    for kind in ("tables", "figures")
}
TEXT_LINKS = shard_links("text", TEXTS)
SHARD_LINKS = TEXT_LINKS | shard_links("parses", MADE_PARSES)
GRAPH_LINKS = {f"{description.FOLDER}/{table}": GRAPH / table for table in description.TABLES}
LINKS = SHARD_LINKS | GRAPH_LINKS

# Where two studies read one file, the first adds its name.
CHECKED = {
    f"{d.name}+{d.study}" if d.name in [o.name for o in DATASETS[n + 1 :]] else d.name: d
    for n, d in enumerate(DATASETS)
}
CHECK_FILES = {
    **{f"{name}.tsv": CHECKS[d.study] / f"{d.id}/items.tsv" for name, d in CHECKED.items()},
    "summary.txt": [CHECKS[d.study] / f"{d.id}/summary.txt" for d in DATASETS],
}


use rule publish as publish_result with:
    input:
        lambda w: as_shown(COPIES[w.file]),
    output:
        RUN / "{file}",
    log:
        LOGS / "publish_result/{file}.log",
    wildcard_constraints:
        file=one_of(COPIES),


use rule publish as publish_check with:
    input:
        lambda w: CHECK_FILES[w.file],
    output:
        CHECK / "{file}",
    log:
        LOGS / "publish_check/{file}.log",
    wildcard_constraints:
        file=one_of(CHECK_FILES),


# `snakemake --report` packs this too.
use rule publish as publish_metrics with:
    input:
        lambda w: as_shown(rules.write_report.output.metrics),
    output:
        report(
            RUN / "metrics.tsv",
            caption="../resources/report/captions/metrics.rst",
            category="Report",
        ),


rule publish_shard:
    """A link, since it is too large to copy."""
    input:
        lambda w: LINKS[w.file],
    output:
        RUN / "{file}",
    log:
        LOGS / "publish_shard/{file}.log",
    wildcard_constraints:
        # To name each shard here would make planning quadratic.
        file=rf"(?:text|parses)/[^/]*\.[0-9a-f]{{6}}\.parquet|{one_of(GRAPH_LINKS)}",
    localrule: True
    conda:
        "../envs/implicata.yaml"
    resources:
        mem_mb=100,
        runtime=5,
    params:
        target=lambda wildcards, input, output: seen_from(Path(output[0]).parent, input[0]),
    message:
        "{rule} {wildcards}"
    shell:
        "ln -s {params.target:q} {output:q} 2> {log:q}"


rule publish_report:
    """The page brings its tables and figures along."""
    input:
        lambda w: as_shown(PAGES[w.file]),
    output:
        report(RUN / "{file}", caption="../resources/report/captions/report.rst", category="Report"),
    log:
        LOGS / "publish_report/{file}.log",
    wildcard_constraints:
        file=one_of(PAGES),
    localrule: True
    conda:
        "../envs/implicata.yaml"
    resources:
        mem_mb=200,
        runtime=5,
    params:
        run=RUN,
        code=lambda wildcards, input: PACKAGE.parent,
        python=lambda wildcards, input: sys.executable,
    message:
        "{rule}"
    shell:
        "PYTHONPATH={params.code:q} {params.python:q} -P -m implicata.workflow.run_folder"
        " {input:q} {output:q} {params.run:q} 2>&1 | tee {log:q} >&2"


# Any one of them can be a target, or the input of a user's rule.
use rule publish as publish_exhibit with:
    input:
        lambda w: as_shown(EXHIBITS[w.folder]),
    output:
        RUN / "{folder}/{file,[^/]+}",
    log:
        LOGS / "publish_exhibit/{folder}/{file}.log",
    wildcard_constraints:
        folder=one_of(EXHIBITS),
    params:
        files=lambda w, input: session.exhibit(input[0], Path(w.folder).name, w.file),


ruleorder: publish_result > publish_exhibit
