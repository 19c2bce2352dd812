# Sentences: each model scores the texts word by word.

from implicata.sentences import config as sentences

TEXTS_READ, WRITTEN, READERS = READ["sentences"], DATASETS_OF["sentences"], MODELS_OF["sentences"]
FITTERS = [model for model in READERS if not (model.language or model.trained)]
PREDICTORS = [model for model in READERS if model.trained]
SURPRISALS = stage(
    "surprisals",
    "implicata.sentences.language:score",
    settings.language_models.model_dump(include={"word_boundaries"}),
    after=[TEXTS_READ],
    folders=["model"],
    configured_by=["language_models.precision", "language_models.word_boundaries"],
)


# Each word's surprisal under a language model.
use rule language_step as score_words with:
    input:
        texts=rules.read_sentences.output.texts,
        model=lambda w: path_of(named[w.model]),
    output:
        scores=SURPRISALS / "{dataset}/{model}/scores.parquet",
        words=SURPRISALS / "{dataset}/{model}/words.parquet",
    log:
        LOGS / "score_words/{dataset}/{model}.log",
    benchmark:
        BENCHMARKS / "score_words/{dataset}/{model}.tsv"
    resources:
        **language_resources(lambda w, model: sentences.tokens(named[w.dataset], model)),
        loads=lambda w: w.model,
    params:
        call=call(SURPRISALS, precision_of),


# A corpus that came parsed needs no parser, but the stimuli do.
STIMULUS_PARSER = FITTERS and (PARSER or parsing.parser(ctx, settings.parser, settings.parsing))
STIMULUS_PARSER_MODEL = path_of(STIMULUS_PARSER.model) if FITTERS else []
FOUND = stage(
    "sentence-events",
    "implicata.sentences.events:find",
    {"policy": settings.events, **(STIMULUS_PARSER.settings if FITTERS else {})},
    after=[TEXTS_READ, STIMULUS_PARSER_MODEL],
    folders=["model"],
    configured_by=["parser", "events"],
)


# The verbs and arguments of each text.
use rule step as find_sentence_events with:
    input:
        texts=rules.read_sentences.output.texts,
        model=STIMULUS_PARSER_MODEL,
    output:
        events=FOUND / "{dataset}/events.json",
    log:
        LOGS / "find_sentence_events/{dataset}.log",
    resources:
        **(GPU if FITTERS and STIMULUS_PARSER.gpu else {}),
        mem_mb=retried(STIMULUS_PARSER.memory_mb if FITTERS else 1000),
        runtime=retried(lambda w: 10 + named[w.dataset].about["words"] / 6000),
    params:
        call=call(FOUND),


FITS = stage(
    "fits",
    "implicata.sentences.fit:score",
    after=[TEXTS_READ, FOUND, GRAPH_TABLES, VECTORS, ROLE_FILLER],
    folders=["graph", "vectors", "role_filler"],
    configured_by=["scorers"],
)


# How well each verb and argument fits its event, under a model of the corpus.
use rule step as score_sentence_events with:
    input:
        texts=rules.read_sentences.output.texts,
        events=rules.find_sentence_events.output.events,
        graph=if_needed("graph", FITTERS),
        vectors=if_needed("vectors", FITTERS),
        role_filler=if_needed("role-filler", FITTERS),
    output:
        scores=FITS / "{dataset}/{model}/scores.parquet",
        words=FITS / "{dataset}/{model}/words.parquet",
    log:
        LOGS / "score_sentence_events/{dataset}/{model}.log",
    resources:
        mem_mb=GRAPH_MB,
        runtime=retried(lambda w: 15 + named[w.dataset].about["words"] / 5000),
    params:
        call=call(
            FITS, lambda w: named[w.model].settings | {"logarithm": named[w.model].name == "sop"}
        ),


PREDICTED = stage(
    "predicted-norms",
    "implicata.norms.sentences:score",
    after=[TEXTS_READ, ADAPTERS],
    folders=["base", "helper"],
)


# The cloze probability of bracketed words, or another norm.
use rule language_step as predict_norms with:
    input:
        **norm_inputs(PREDICTORS),
        texts=rules.read_sentences.output.texts,
    output:
        scores=PREDICTED / "{dataset}/{model}/scores.parquet",
        marked=PREDICTED / "{dataset}/{model}/marked.parquet",
        words=PREDICTED / "{dataset}/{model}/words.parquet",
    log:
        LOGS / "predict_norms/{dataset}/{model}.log",
    benchmark:
        BENCHMARKS / "predict_norms/{dataset}/{model}.tsv"
    resources:
        **norm_resources(lambda w, model: sentences.tokens(named[w.dataset], model)),
    params:
        call=call(PREDICTED, lambda w: named[w.model].settings),


STAGE_OF = {m.name: SURPRISALS if m.language else PREDICTED if m.trained else FITS for m in READERS}
READ_IN = {
    (d.name, m.name): STAGE_OF[m.name] / f"{d.id}/{m.id}"
    for d in WRITTEN
    for m in READERS
    if d.suits(m.kind)
}
FOREIGN = {d.name: own for d in WRITTEN if (own := sentences.models_for(ctx, d, MODELS))}
EVENTS_OF = {d.id: [] if d.name in FOREIGN else FOUND / f"{d.id}/events.json" for d in WRITTEN}
SENTENCE_SCORES = by_dataset({key: f"{at}/scores.parquet" for key, at in READ_IN.items()})


SCORED_BY = by_name(
    scores={
        m.name: per(
            "dataset", {d.id: SENTENCE_SCORES.get(d.name, {}).get(m.name, []) for d in WRITTEN}
        )
        for m in READERS
    }
)
MIXED = stage(
    "mixed-models",
    "implicata.sentences.mixed_models:fit",
    settings.sentences.model_dump(include={"spillover"}),
    after=[TEXTS_READ, {m.name: STAGE_OF[m.name] / m.id for m in READERS}],
    folders=["stimuli", "scores"],
)


# The mixed models of a dataset with participants.
use rule step as fit_mixed_models with:
    input:
        **SCORED_BY,
        stimuli=rules.read_sentences.output.stimuli,
    output:
        models=MIXED / "{dataset}/models.json",
    log:
        LOGS / "fit_mixed_models/{dataset}.log",
    benchmark:
        BENCHMARKS / "fit_mixed_models/{dataset}.tsv"
    resources:
        mem_mb=retried(lambda w: min(1500 + 50 * named[w.dataset].megabytes, 4000)),
        runtime=retried(30 * len(READERS)),
    params:
        call=call(MIXED),


include: "audit.smk"


SCORING["sentences"] = Scoring(
    SENTENCE_SCORES,
    analyses={
        d.name: MIXED / f"{d.id}/models.json"
        for d in WRITTEN
        if "outcomes" in d.options or "data" in d.files
    },
    downloads=[STIMULUS_PARSER.model] if FITTERS else [],
    parts=language_parts(READERS),
    published={f"words/{d}/{m}.parquet": f"{at}/words.parquet" for (d, m), at in READ_IN.items()}
    | {f"designs/{d.name}.json": TEXTS_READ / f"{d.id}/design.json" for d in WRITTEN if READERS}
    | LIST_FILES,
    sections={"replacements": rules.suggest_replacements.output.section} if TO_MEND else {},
    methods={"parser": methods.parser(ctx, STIMULUS_PARSER)} if FITTERS else {},
    unscored={name: " ".join(own["caveats"]) for name, own in FOREIGN.items()},
    about=FOREIGN,
    check_inputs={"events": EVENTS_OF if FITTERS else []},
    check_settings={
        "notes": {d.name: [*d.notes, *FOREIGN.get(d.name, {}).get("caveats", ())] for d in WRITTEN}
    },
)
