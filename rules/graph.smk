# Parses become events, and the events of all shards the Distributional Event Graph.

EVENTS = stage(
    "events",
    "implicata.events.step:extract_shard",
    settings.events,
    after=stages.of(MADE_PARSES),
    configured_by=["events"],
)
ALL_EVENTS = [EVENTS / f"{shard.id}/events.parquet" for shard in CORPUS.shards]
GRAPH = stage(
    "graph",
    "implicata.graph.build:build_graph",
    settings.graph,
    after=ALL_EVENTS,
    configured_by=["corpus", "graph"],
)
if CORPUS.graph:
    ALL_EVENTS = refuse(f"`corpus` is a graph already, with its tables in {CORPUS.graph.tables}.")


# Verbs with their arguments.
use rule step as extract_events with:
    input:
        parses=per("shard", MADE_OF | BROUGHT),
    output:
        events=EVENTS / "{shard}/events.parquet",
    log:
        LOGS / "extract_events/{shard}.log",
    group:
        site.group("events")
    resources:
        turn=1,
        mem_mb=retried(1000),
        runtime=retried(lambda w: 3 + words(w) / 20e6),
        stored_mb=lambda w: round(words(w) * 1e-6),
    params:
        call=call(EVENTS),


# Counts, PMI and LMI.
use rule step as build_graph with:
    input:
        events=ALL_EVENTS,
    output:
        edges=GRAPH / "verb_edges.parquet",
        nodes=GRAPH / "nodes.parquet",
        slots=GRAPH / "slots.parquet",
        pairs=GRAPH / "pairs.parquet",
        marginals=GRAPH / "marginals.parquet",
        events=GRAPH / "events.parquet",
    log:
        LOGS / "build_graph.log",
    benchmark:
        BENCHMARKS / "build_graph.tsv"
    resources:
        mem_mb=retried(1500 if CORPUS.words < 10e6 else 4000),
        runtime=retried(10 + CORPUS.words / 50e6),
        # The tables and, while they are made, the scratch files.
        stored_mb=round(CORPUS.words * 6e-6),
    params:
        call=call(GRAPH),


DESCRIPTION = stage(
    "graph-description",
    "implicata.graph.description:describe",
    {
        "version": version("implicata"),
        "settings": settings.model_dump(include=set(description.SETTINGS)),
    },
    after=[GRAPH],
    folders=["graph"],
    records=True,
)


# How the graph was made, for those who get it without the parses.
use rule step as describe_graph with:
    input:
        graph=rules.build_graph.output,
    output:
        DESCRIPTION / description.FILE,
    log:
        LOGS / "describe_graph.log",
    localrule: True
    params:
        call=call(DESCRIPTION),


ADOPTED = stage(
    "adopted-graph",
    "implicata.graph.description:adopt",
    CORPUS.graph and CORPUS.graph.settings,
    configured_by=["events", "graph"],
)


# A graph that is given as `corpus` brings the records of its jobs to the methods and the report.
use rule step as adopt_graph with:
    output:
        ADOPTED / description.FILE,
    log:
        LOGS / "adopt_graph.log",
    localrule: True
    params:
        call=call(ADOPTED),


# The input of a step that takes the graph's folder.
GRAPH_TABLES = [GRAPH / table for table in description.TABLES]
if CORPUS.graph:
    GRAPH_TABLES = [source(CORPUS.graph.tables), *rules.adopt_graph.output]
# A step that reads the graph of all Wikipedia takes up to 1.6 GB.
GRAPH_MB = retried(2500 if CORPUS.graph or CORPUS.words > 500e6 else 1500)
