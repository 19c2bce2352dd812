# Two-way fit, which is added to a model's scores where it is asked for, and the ensemble.

MEMBERS = [model for model in SCORERS if model.entry.fit]
ENSEMBLES = [model.name for model in EVENT_MODELS if model.kind == "ensemble"]
if ENSEMBLES and len(MEMBERS) < 2:
    raise UserError(
        "models: 'ensemble' combines the other models in the list, and needs at least two "
        "that score events, as in models: [sdm, roberta-base, ensemble]."
    )
TWO_WAY = {m.id: models.fitter(m.entry, m.language) for m in MEMBERS}
OF_CORPUS = [model for model in MEMBERS if not model.language]


CORPUS_FIT = stage(
    "corpus-fit",
    "implicata.scorers.fit:add_fit",
    {"fitter": models.corpus_fits()},
    after=[ITEMS, COUNT_SCORES, ROLE_FILLER_SCORES, GRAPH_TABLES, VECTORS, ROLE_FILLER],
    folders=["graph", "vectors", "role_filler"],
)
LANGUAGE_FIT = stage(
    "language-fit",
    "implicata.scorers.fit:add_fit",
    {"fitter": models.fitter(models.LANGUAGE_MODEL)},
    after=[ITEMS, LANGUAGE_SCORES],
    folders=["model"],
)
LISTS = {model.name: SCORED_BY[model.name] for model in MEMBERS}
if ENSEMBLES or settings.scorers.two_way_fit:
    for model in MEMBERS:
        fit = LANGUAGE_FIT if model.language else CORPUS_FIT
        SCORED_BY[model.name] = fit / f"{{dataset}}/{model.id}/scores.parquet"

VOTERS = models.voters(MEMBERS)
VOTES = [SCORED_BY[model.name] for model in VOTERS]
# To rank fillers, the ensemble opens its members again.
RANKERS = VOTERS if settings.language_models.rank_fillers else []
ENSEMBLE_SCORES = stage(
    "ensemble-scores",
    "implicata.scorers.ensemble:score",
    {"rankers": {model.name: TWO_WAY[model.id] for model in RANKERS}},
    after=[ITEMS, VOTES, LISTS, corpus_parts(RANKERS)],
    folders=["graph", "vectors", "role_filler", "language"],
)
SCORED_BY.update(dict.fromkeys(ENSEMBLES, ENSEMBLE_SCORES / "{dataset}/scores.parquet"))
SCORED_BY = {model.name: SCORED_BY[model.name] for model in EVENT_MODELS}


use rule step as fit_corpus_model with:
    input:
        **{
            part: per("model", {m.id: corpus_parts([m])[part] for m in OF_CORPUS})
            for part in corpus_parts([])
        },
        frames=rules.read_stimuli.output.frames,
        scores=lambda w: LISTS[named[w.model].name].format(dataset=w.dataset),
    output:
        scores=CORPUS_FIT / "{dataset}/{model}/scores.parquet",
    log:
        LOGS / "fit_corpus_model/{dataset}/{model}.log",
    resources:
        mem_mb=GRAPH_MB,
        runtime=retried(15),
    params:
        call=call(CORPUS_FIT, lambda w: {"fitter": TWO_WAY[w.model]}),


use rule score_language_model as fit_language_model with:
    input:
        frames=rules.read_stimuli.output.frames,
        scores=rules.score_language_model.output.scores,
        model=lambda w: path_of(named[w.model]),
    output:
        scores=LANGUAGE_FIT / "{dataset}/{model}/scores.parquet",
    log:
        LOGS / "fit_language_model/{dataset}/{model}.log",
    benchmark:
        BENCHMARKS / "fit_language_model/{dataset}/{model}.tsv"
    priority: -2
    resources:
        **language_resources(frame_tokens(12)),
        loads=lambda w: w.model,
    params:
        call=call(LANGUAGE_FIT, lambda w: {"fitter": TWO_WAY[w.model]}),


OPENED = [model.language for model in RANKERS if model.language]


use rule step as score_ensemble with:
    input:
        **corpus_parts(RANKERS),
        **by_name(
            lists=LISTS if RANKERS else {},
            language={model.name: path_of(model) for model in OPENED},
        ),
        frames=rules.read_stimuli.output.frames,
        voters=VOTES,
    output:
        scores=ENSEMBLE_SCORES / "{dataset}/scores.parquet",
    log:
        LOGS / "score_ensemble/{dataset}.log",
    threads: 4 if OPENED else 1
    resources:
        **(
            language_resources(frame_tokens(240), lambda w: OPENED)
            if OPENED
            else {"mem_mb": retried(1500), "runtime": retried(15)}
        ),
    params:
        call=call(ENSEMBLE_SCORES),
