# Each kind of model scores the frames of one dataset.

COUNT_SCORES = stage(
    "count-scores",
    "implicata.scorers.step:score_dataset",
    after=[ITEMS, GRAPH_TABLES, VECTORS],
    folders=["graph", "vectors"],
    configured_by=["scorers"],
)
ROLE_FILLER_SCORES = stage(
    "role-filler-scores",
    "implicata.scorers.step:score_dataset",
    after=[ITEMS, ROLE_FILLER, VECTORS],
    folders=["role_filler", "vectors"],
)
LANGUAGE_SCORES = stage(
    "language-scores",
    "implicata.scorers.language.scoring:score",
    {"prompts": settings.prompts, **settings.language_models.model_dump(exclude={"precision"})},
    after=[ITEMS],
    folders=["model"],
    configured_by=["prompts", "language_models"],
)
FRAME_RATINGS = stage(
    "frame-ratings",
    "implicata.norms.frames:score",
    {"prompts": settings.prompts},
    after=[ITEMS, ADAPTERS],
    folders=["base", "helper"],
    configured_by=["prompts"],
)
STAGE_OF = {"counts": COUNT_SCORES, "role-filler": ROLE_FILLER_SCORES, "language": LANGUAGE_SCORES}
STAGE_OF["plausibility"] = FRAME_RATINGS

# In a fixed order, so that re-ordering the setting reruns nothing.
SCORERS = sorted((m for m in EVENT_MODELS if m.kind in STAGE_OF), key=lambda model: model.name)
SCORED_BY = {m.name: STAGE_OF[m.kind] / f"{{dataset}}/{m.id}/scores.parquet" for m in SCORERS}
# A prompt has at most about a token for two bytes of its row in the file.
frame_tokens = lambda readings: lambda w, _: readings * named[w.dataset].megabytes * 1e6 / 2
READINGS_OF_A_FRAME = 2 + len(settings.prompts.variants)
if settings.language_models.rank_fillers:
    READINGS_OF_A_FRAME += settings.language_models.shortlist


use rule step as score_counts with:
    input:
        frames=rules.read_stimuli.output.frames,
        graph=GRAPH_TABLES,
        vectors=if_needed("vectors", [m for m in MODELS if m.kind == "counts"]),
    output:
        scores=COUNT_SCORES / "{dataset}/{model}/scores.parquet",
    log:
        LOGS / "score_counts/{dataset}/{model}.log",
    resources:
        mem_mb=GRAPH_MB,
        runtime=retried(15),
    params:
        call=call(COUNT_SCORES, lambda w: named[w.model].settings),


use rule step as score_role_filler with:
    input:
        frames=rules.read_stimuli.output.frames,
        role_filler=rules.train_role_filler.output.model,
        vectors=VECTORS,
    output:
        scores=ROLE_FILLER_SCORES / "{dataset}/{model}/scores.parquet",
    log:
        LOGS / "score_role_filler/{dataset}/{model}.log",
    params:
        call=call(ROLE_FILLER_SCORES, lambda w: named[w.model].settings),


use rule language_step as score_language_model with:
    input:
        frames=rules.read_stimuli.output.frames,
        model=lambda w: path_of(named[w.model]),
    output:
        scores=LANGUAGE_SCORES / "{dataset}/{model}/scores.parquet",
    log:
        LOGS / "score_language_model/{dataset}/{model}.log",
    benchmark:
        BENCHMARKS / "score_language_model/{dataset}/{model}.tsv"
    resources:
        **language_resources(frame_tokens(READINGS_OF_A_FRAME)),
        loads=lambda w: w.model,
    params:
        call=call(LANGUAGE_SCORES, precision_of),


# The predicted plausibility of each frame's prompt.
use rule language_step as rate_frames with:
    input:
        **norm_inputs([m for m in SCORERS if m.trained]),
        frames=rules.read_stimuli.output.frames,
    output:
        scores=FRAME_RATINGS / "{dataset}/{model}/scores.parquet",
        marked=FRAME_RATINGS / "{dataset}/{model}/marked.parquet",
    log:
        LOGS / "rate_frames/{dataset}/{model}.log",
    resources:
        **norm_resources(frame_tokens(4)),
    params:
        call=call(FRAME_RATINGS, lambda w: named[w.model].settings),


include: "ensemble.smk"
