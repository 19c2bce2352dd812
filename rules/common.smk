# What the settings stand for, and the names that all rule files use.

from importlib.metadata import version

from implicata.config import corpus, datasets, distillation, methods, models, parsing, run
from implicata.config import studies, vectors
from implicata.config.context import slug, user_path
from implicata.config.downloads import Download
from implicata.config.language_models import LanguageModel
from implicata.config.parsing import Pipeline
from implicata.config.room import Room
from implicata.config.studies import Scoring
from implicata.errors import UserError
from implicata.graph import description
from implicata.locations import PACKAGE, RESOURCES
from implicata.workflow import links, pruning
from implicata.workflow.capacity import Site
from implicata.workflow.jobs import launcher
from implicata.workflow.stages import Stages
from implicata.workflow.wiring import by_name, one_of, per, refuse, retried, seen_from

settings = run.read_settings(engine, config)
site = Site.of(engine.default_resources)
CARDS = site.cards(settings.device, user_path(settings.cache))
DEVICE = site.device(settings.device, CARDS)
GPU = site.gpu_resources(DEVICE)
ROOM = Room.of(site, DEVICE, CARDS)
ctx = run.context(settings, DEVICE)
stages = Stages(engine, ctx.outdir, ctx.cache, ctx.code)
stage, call, source = stages.stage, stages.call, stages.source
# What the value of a wildcard stands for: a shard, a dataset, a model or a download.
named = ctx.named

CORPUS = corpus.corpus(ctx, settings.corpus, settings.text, 1 if site.cluster else engine.cores)
if CORPUS.graph:
    settings = CORPUS.graph.imposed_on(settings)
PARSER = parsing.parser(ctx, settings.parser, settings.parsing) if CORPUS.texts else None
PARSER_NAME = PARSER.name if PARSER else "parsed"
if CORPUS.graph:
    PARSER_NAME = slug(CORPUS.graph.parser)
PRETRAINED = vectors.vectors(ctx, settings.vectors)
VECTORS_NAME = PRETRAINED.name if PRETRAINED else "corpus"
MODELS = models.models(
    ctx, settings.models, settings.scorers, settings.language_models.precision, settings.train
)
LEARNERS = [model for model in MODELS if model.trained and model.trained.datasets]
TAUGHT = [d for model in LEARNERS for d in model.trained.datasets.values()]
OFFERED = datasets.datasets(
    ctx, settings.datasets, {model.kind for model in MODELS}, settings.language
)
DATASETS = [d for d in OFFERED if d.study]
settings.statistics.require_known([d.name for d in OFFERED])
STUDIES = {study.name: study for study in studies.every()}
DATASETS_OF = {name: [d for d in DATASETS if d.study == name] for name in STUDIES}
MODELS_OF = {
    name: [
        model
        for model in MODELS
        if model.kind in study.kinds and any(d.suits(model.kind) for d in DATASETS_OF[name])
    ]
    for name, study in STUDIES.items()
}
DISTIL = distillation.distillation(ctx, CORPUS, settings.parsing, settings.distillation)

RUN = run.run_folder(ctx.outdir, settings, CORPUS.name, PARSER_NAME, VECTORS_NAME)
CHECK = ctx.outdir / "check"
LOGS = ctx.outdir / "logs" / "implicata"
BENCHMARKS = ctx.outdir / "logs" / "benchmarks"
# These settings shape no result.
UNREPORTED = {"outdir", "name", "rules", "cache", "mirror", "contact", "device"}


def path_of(thing):
    """The input that stands for a user's file, or for something that is downloaded."""
    match thing:
        case Download():
            return (DUMPS if thing.if_gone else FILES) / f"{thing.id}/{thing.file}"
        case Pipeline(family="spacy"):
            return SPACY / f"{thing.id}/model/config.cfg"
        case Pipeline():
            return STANZA / f"{thing.id}/model/resources.json"
        case LanguageModel(folder=None):
            return LANGUAGE_MODELS / f"{thing.checkpoint}/model/config.json"
        case LanguageModel():
            return source(thing.folder)
    return source(thing)


def converted(pretrained):
    stage = SPACY_VECTORS if isinstance(pretrained.origin, Pipeline) else FILE_VECTORS
    return [stage / f"{pretrained.id}/{file}" for file in ("vectors.npy", "words.arrow")]


def files_of(chosen):
    """The named inputs of a study's reader."""
    names = dict.fromkeys(name for d in chosen for name in d.files)
    paths = lambda name: {d.id: path_of(d.files[name]) if name in d.files else [] for d in chosen}
    return {name: per("dataset", paths(name)) for name in names}


def stimuli_file(dataset):
    """The table that a dataset's scores have a row for."""
    return READ[dataset.study] / f"{dataset.id}/{STUDIES[dataset.study].outputs['stimuli']}"


def stimuli_of(study):
    return {d.name: stimuli_file(d) for d in DATASETS_OF[study]}


def needs(chosen, *others):
    """The parts of the corpus that these models are made of, and those that they come from."""
    parts = {*others, *(part for model in chosen for part in model.entry.needs)}
    return parts | {"graph"} if "role-filler" in parts else parts


def language_parts(chosen):
    return {f"language-model/{m.name}": path_of(m.language) for m in chosen if m.language}


def language_resources(tokens, opened=lambda w: [named[w.model]]):
    """Of a job in which each of these language models reads `tokens(wildcards, model)` tokens."""
    return ROOM.resources(GPU, opened, tokens)


def precision_of(wildcards):
    return {"precision": named[wildcards.model].precision}


def corpus_parts(members):
    """As inputs: what these models' fits are made of."""
    needs = {part for model in members for part in model.entry.fit.needs}
    return {
        part.replace("-", "_"): files if part in needs else []
        for part, files in CORPUS_PARTS.items()
    }


def if_needed(part, chosen):
    """A part of the corpus, as an input of the jobs of those models that need it."""
    return per("model", {m.id: CORPUS_PARTS[part] if part in m.entry.needs else [] for m in chosen})


def words(wildcards):
    return named[wildcards.shard].words


def shard_links(folder, files):
    """Snakemake follows a link for its time, so the key in the name tells a rule of a change."""
    key = stages.key_of(files)
    return {f"{folder}/{shard}.{key}.parquet": file for shard, file in files.items()}


def in_run(files):
    return [RUN / file for file in files]


def as_shown(pattern):
    """A target that is a study's name shows that study alone."""
    return pattern.format(shown=next((n for n in EVALUATIONS if engine.targets == {n}), "all"))


def shown(wildcards, by_study):
    return {name: value for name, value in by_study.items() if wildcards.shown in ("all", name)}


def page(name, sections, methods=()):
    """The stage of a report that has these sections."""
    about = {
        "run": RUN.name,
        "corpus": settings.corpus,
        "corpus_name": CORPUS.name,
        "parser": PARSER_NAME,
        "vectors": VECTORS_NAME,
        "settings": settings.model_dump(exclude=UNREPORTED),
        "version": version("implicata"),
    }
    return stage(
        name,
        "implicata.report.page:write_report",
        {"about": about},
        after=[sections, methods, PAGE_TEMPLATES],
        folders=["sections", "methods"],
        records=True,
    )


def merged(mappings):
    return {key: value for mapping in mappings for key, value in mapping.items()}


def by_dataset(values):
    """From keys (dataset, model) to a dictionary for each dataset."""
    found = {}
    for (dataset, model), value in values.items():
        found.setdefault(dataset, {})[model] = value
    return found
