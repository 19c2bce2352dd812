# Shards of text become dependency parses.

FAMILY = PARSER and PARSER.family
PARSER_MODEL = path_of(PARSER.model) if PARSER else []
OWN_SETTING = {"fast": "fast", "spacy": "spacy_model", "stanza": "stanza_model"}.get(FAMILY)
PARSES = stage(
    "parses",
    "implicata.parsing.step:parse_shard",
    PARSER and PARSER.settings,
    after=[stages.of(TEXTS), PARSER_MODEL],
    folders=["model"],
    configured_by=["parser", "parsing.max_sentence_tokens", f"parsing.{OWN_SETTING}"],
    precious=True,
)
CONLLU = stage(
    "conllu",
    "implicata.parsing.conllu:convert",
    {"max_tokens": settings.parsing.max_sentence_tokens},
    configured_by=["parsing.max_sentence_tokens"],
    precious=True,
)

# Each shard's parses, as a pattern and as a file. The user may have brought some.
MADE_OF = {
    s.id: (PARSES if s.is_text else CONLLU) / "{shard}/parses.parquet"
    for s in CORPUS.shards
    if s.kind != "parses"
}
MADE_PARSES = {shard: pattern.format(shard=shard) for shard, pattern in MADE_OF.items()}
BROUGHT = {shard: file for shard, [file] in SOURCES["parses"].items()}
SHARD_PARSES = MADE_PARSES | BROUGHT

if PARSER:

    # parse_fast, parse_spacy or parse_stanza. Only the first is quick enough to share a job.
    rule:
        name:
            f"parse_{FAMILY}"
        input:
            text=per("shard", TEXT_OF),
            model=PARSER_MODEL,
        output:
            parses=PARSES / "{shard}/parses.parquet",
        log:
            LOGS / f"parse_{FAMILY}/{{shard}}.log",
        group:
            site.group("parses") if FAMILY == "fast" else None
        conda:
            "../envs/implicata.yaml"
        resources:
            **(GPU if PARSER.gpu else {}),
            **({"turn": 1} if FAMILY == "fast" else {}),
            mem_mb=retried(PARSER.memory_mb),
            runtime=retried(
                lambda w: (5 if FAMILY == "fast" else 10) + words(w) / PARSER.words_per_second / 60
            ),
            stored_mb=lambda w: round(words(w) * 8e-6),
        params:
            **STEP_PARAMS,
            call=call(PARSES),
        message:
            "{rule} {wildcards}"
        shell:
            STEP


# A CoNLL-U file to the parse table.
use rule step as read_conllu with:
    input:
        source=per("shard", {shard: file for shard, [file] in SOURCES["conllu"].items()}),
    output:
        parses=CONLLU / "{shard}/parses.parquet",
    log:
        LOGS / "read_conllu/{shard}.log",
    group:
        site.group("conllu")
    resources:
        turn=1,
        mem_mb=retried(1000),
        runtime=retried(lambda w: 3 + words(w) / 5e6),
        stored_mb=lambda w: round(words(w) * 8e-6),
    params:
        call=call(CONLLU, lambda w: {"name": w.shard}),
