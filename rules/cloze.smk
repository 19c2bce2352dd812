# Cloze tasks: each model fills the gaps, and scores people's answers.

COMPLETIONS = stage(
    "completions",
    "implicata.scorers.language.completions:score",
    settings.language_models.model_dump(include={"word_boundaries"}),
    after=[READ["cloze"]],
    folders=["model"],
    configured_by=["language_models.precision", "language_models.word_boundaries"],
)


# Each answer's probability under a language model, and the model's own likeliest words.
use rule language_step as fill_gaps with:
    input:
        gaps=rules.read_gaps.output.gaps,
        model=lambda w: path_of(named[w.model]),
    output:
        scores=COMPLETIONS / "{dataset}/{model}/scores.parquet",
    log:
        LOGS / "fill_gaps/{dataset}/{model}.log",
    benchmark:
        BENCHMARKS / "fill_gaps/{dataset}/{model}.tsv"
    resources:
        # A masked model reads the sentence again for each piece of a split word.
        **language_resources(lambda w, model: 15 * named[w.dataset].about["answers"]),
        loads=lambda w: w.model,
    params:
        call=call(COMPLETIONS, precision_of),


PREDICTED = stage(
    "predicted-cloze",
    "implicata.norms.cloze:score",
    after=[READ["cloze"], ADAPTERS],
    folders=["base", "helper"],
)


# The same, from a model that has learnt from people's answers.
use rule language_step as predict_cloze with:
    input:
        **norm_inputs([model for model in MODELS_OF["cloze"] if model.trained]),
        gaps=rules.read_gaps.output.gaps,
    output:
        scores=PREDICTED / "{dataset}/{model}/scores.parquet",
        marked=PREDICTED / "{dataset}/{model}/marked.parquet",
    log:
        LOGS / "predict_cloze/{dataset}/{model}.log",
    benchmark:
        BENCHMARKS / "predict_cloze/{dataset}/{model}.tsv"
    resources:
        **norm_resources(lambda w, _: 40 * named[w.dataset].about["answers"])
        # The search for a gap's likeliest words holds thousands of endings for each.
        | {"mem_mb": retried(lambda w: 2500 + named[w.model].trained.memory_mb)},
    params:
        call=call(PREDICTED, lambda w: named[w.model].settings),


COMPLETED = {
    (d.name, m.name): (PREDICTED if m.trained else COMPLETIONS) / f"{d.id}/{m.id}/scores.parquet"
    for d in DATASETS_OF["cloze"]
    for m in MODELS_OF["cloze"]
    if d.suits(m.kind)
}
SCORING["cloze"] = Scoring(by_dataset(COMPLETED), parts=language_parts(MODELS_OF["cloze"]))
