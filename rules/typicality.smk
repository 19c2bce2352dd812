# Covert events and thematic fit: each model scores the items' frames.

ITEMS, EVENT_MODELS = READ["typicality"], MODELS_OF["typicality"]


include: "scorers.smk"


SDM_VECTORS = VECTORS if "sdm" in SCORED_BY else []
ASSOCIATES_TEMPLATE = source(RESOURCES / "typicality/associates.html")
ASSOCIATES = stage(
    "associates-section",
    "implicata.typicality.associates:list_associates",
    {
        "model_labelled": [d.name for d in DATASETS_OF["typicality"] if d.model_labelled],
        "options": models.MODELS["sdm"].options(settings.scorers.model_dump()),
    },
    after=[stimuli_of("typicality"), GRAPH_TABLES, SDM_VECTORS, ASSOCIATES_TEMPLATE],
    folders=["graph", "vectors"],
)


# What each stimulus's cues evoke in the graph.
use rule step as associates_section with:
    input:
        **by_name(stimuli=stimuli_of("typicality")),
        graph=GRAPH_TABLES,
        vectors=SDM_VECTORS,
        template=ASSOCIATES_TEMPLATE,
    output:
        section=ASSOCIATES / "section.html",
    log:
        LOGS / "associates_section.log",
    resources:
        mem_mb=GRAPH_MB,
        runtime=retried(15),
    params:
        call=call(ASSOCIATES),


SCORING["typicality"] = Scoring(
    {
        d.name: {model: pattern.format(dataset=d.id) for model, pattern in SCORED_BY.items()}
        for d in DATASETS_OF["typicality"]
    },
    parts=language_parts(EVENT_MODELS),
    sections={"associates": ASSOCIATES / "section.html" for m in SCORERS if m.kind == "counts"},
    check_inputs={"vectors": VECTORS if "vectors" in needs(EVENT_MODELS) else []},
    check_settings={"settings": settings.prompts},
)
