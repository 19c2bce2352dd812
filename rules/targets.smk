# Names for sets of results. Any single file in the run's folder is a target too.

FETCHED = [*DOWNLOADS, *(file for d in (*DATASETS, *TAUGHT) for file in d.files.values())]
if "vectors" in NEEDED and PRETRAINED:
    FETCHED.append(PRETRAINED.origin)
if "graph" in NEEDED or ("vectors" in NEEDED and not PRETRAINED):
    FETCHED.extend(file for shard in CORPUS.shards for file in (shard.whole or shard).sources)
    FETCHED.extend([PARSER.model] if PARSER else [])

UNSCORED = merged(own.unscored for own in SCORING.values())
IDLE = ", ".join(d.name for d in DATASETS if d.name not in {*SCORED_TABLES, *UNSCORED})
NOTE = IDLE and f"No model in `models` is of the right kind for: {IDLE}."
NOTE = "\n".join(filter(None, [NOTE, *UNSCORED.values(), *(n for d in OFFERED for n in d.notes)]))

# Shards are listed by functions, so that a job on a cluster does not list them all.
# If the corpus is a graph, ALL_EVENTS refuses.
# A graph outlives its pruned parses.
GRAPH_FILES = [
    *in_run(["edges.parquet", *GRAPH_LINKS, f"{description.FOLDER}/{description.FILE}"]),
    lambda w: [] if links.pruned(MADE_PARSES.values()) else in_run(SHARD_LINKS),
]
if CORPUS.graph:
    GRAPH_FILES = GRAPH_TABLES
REPORT_FILES = in_run(["report.html", "metrics.tsv", "methods.md", "references.bib"])
RESULT_FILES = [
    *in_run(RESULTS),
    *(GRAPH_FILES if "graph" in NEEDED else []),
    *(file for part, file in PARTS.items() if part in NEEDED or part not in CORPUS_PARTS),
]
if not SCORES:
    RESULT_FILES = refuse(
        f"{NOTE} Rated utterances take bilstm or probe; scales take scale or a language model; "
        "other datasets take the other models."
    )


rule all:
    """Every study, with its statistics and the report."""
    input:
        RESULT_FILES,
        REPORT_FILES if SCORES else [],
        [RUN / f"evaluations/{name}.npz" for name in EVALUATIONS],
        RUN / "run.json",


rule check:
    """What the models will be given, to read before a costly run."""
    input:
        tables=[CHECK / f"{name}.tsv" for name in CHECKED],
        summary=CHECK / "summary.txt",
    log:
        LOGS / "check.log",
    localrule: True
    conda:
        "../envs/implicata.yaml"
    params:
        folder=CHECK,
    shell:
        "(cat {input.summary:q} && echo Each row as it was read is in {params.folder:q}) | tee {log:q}"


LIST_FILES = in_run(file for file in RESULTS if file.startswith("lists/"))


rule lists:
    """The lists for an experiment, which need no model."""
    input:
        LIST_FILES or refuse("No entry of `datasets` asks for lists. Add `lists: true` to one."),
        RUN / "run.json",
        summaries=[file for file in LIST_FILES if file.name == "summary.txt"],
    log:
        LOGS / "lists.log",
    localrule: True
    conda:
        "../envs/implicata.yaml"
    params:
        folder=RUN / "lists",
    shell:
        "(cat {input.summaries:q} && echo The lists are in {params.folder:q}) | tee {log:q}"


rule text:
    """Clean prose, in shards."""
    input:
        ALL_EVENTS if CORPUS.graph else lambda w: in_run(TEXT_LINKS),
        RUN / "run.json",


rule parses:
    """Dependency parses, one row per token."""
    input:
        ALL_EVENTS if CORPUS.graph else lambda w: in_run(SHARD_LINKS),
        RUN / "run.json",


rule graph:
    """Count and LMI tables, and the Distributional Event Graph."""
    input:
        GRAPH_FILES,
        RUN / "run.json",


rule scores:
    """Each model's score for each item."""
    input:
        RESULT_FILES,
        RUN / "run.json",


rule scalar:
    """The scalar-inference study and its report."""
    input:
        [
            RUN / f"scores/{d}/{model}.parquet"
            for d, own in SCORING["scalar"].scores.items()
            for model in own
        ],
        in_run(SCORING["scalar"].published),
        [*REPORT_FILES, RUN / "evaluations/scalar.npz"]
        if MODELS_OF["scalar"]
        else refuse(
            "The scalar study needs rated utterances in `datasets` and bilstm or probe in "
            "`models`, as in --config datasets=[or] models=[probe]."
        ),
        RUN / "run.json",


rule train:
    """The adapters that the setting `train` describes."""
    input:
        in_run(ADAPTER_FILES) or refuse("The setting `train` has no entry (docs/models.md)."),
        RUN / "run.json",


rule fetch:
    """Everything that the run downloads, ahead of working offline."""
    input:
        lambda w: [path_of(thing) for thing in FETCHED],


rule distil:
    """A new model for the fast parser."""
    input:
        refuse(str(DISTIL))
        if isinstance(DISTIL, UserError)
        else in_run(file for file in COPIES | PAGES if file.startswith("distillation/")),
        RUN / "run.json",
