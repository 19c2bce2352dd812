"""A lab's graph as a colleague's corpus."""

import shutil

import pytest

from implicata.api import Run
from implicata.config.corpus import TextSettings, corpus
from implicata.config.settings import validate
from implicata.errors import UserError
from implicata.workflow.memo import files_below, signature
from tests.stored.test_second_release import FILLERS, RUN, copied
from tests.support import context
from tests.workflow.project import Project, assert_same_tables, tables

LABS = {"events": {"pronouns": "keep"}, "parsing": {"max_sentence_tokens": 77}}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("lab"))
    project.run(**LABS)
    return project


@pytest.fixture
def copy(lab, tmp_path):
    return shutil.copytree(lab.results() / "graph", tmp_path / "a copy")


def found(tmp_path, *folders):
    return corpus(context(tmp_path), list(map(str, folders)), TextSettings()).graph


def section(run, heading):
    return (run / "methods.md").read_text().partition(f"# {heading}\n")[2].partition("\n#")[0]


def test_a_copy_gives_the_labs_scores_methods_and_counts(lab, copy, tmp_path):
    colleague = Project(tmp_path)
    shutil.rmtree(colleague.home / "texts")
    before = list(map(signature, files_below(copy)))
    computed = colleague.run(corpus=str(copy))
    assert not {"parse_fast", "extract_events", "build_graph"} & set(computed)
    theirs, ours = lab.results(), colleague.results()
    assert_same_tables(tables(ours / "scores"), tables(theirs / "scores"))
    assert (ours / "tables/corpus.tsv").read_text() == (theirs / "tables/corpus.tsv").read_text()
    described = section(theirs, "Corpus").strip()
    assert all(part in described for part in ("dump.xml", "77 tokens", "pronouns were kept"))
    assert described in section(ours, "Corpus")
    assert "built beforehand" in section(ours, "Corpus")
    answer = Run(ours).fillers(subject="chef", object="meal", models="sop")
    assert answer.filler.tolist() == ["cook", "buy"]
    assert list(map(signature, files_below(copy))) == before

    status, terminal = colleague.attempt("--dry-run", corpus=str(copy), vectors="corpus")
    assert status
    assert "`vectors: corpus` needs parses" in terminal

    shutil.copy(copy / "slots.parquet", copy / "pairs.parquet")
    with pytest.raises(UserError, match="a copy has changed since"):
        Run(ours).associates("chef", role="subject", target="object")
    copy.rename(tmp_path / "moved")
    with pytest.raises(UserError, match="a copy, which is gone"):
        Run(ours).associates("chef", role="subject", target="object")


def test_a_run_of_the_second_release_serves_without_its_parses(tmp_path):
    study = copied(tmp_path / "lab")
    shutil.rmtree(study / "outdir/store/parse_fast")
    colleague = Project(tmp_path)
    colleague.run(corpus=str(study / RUN), datasets=[str(study / "pairs.csv")], models=["sop"])
    answer = Run(colleague.results()).fillers(subject="farmer", object="boat", top=4)
    assert dict(zip(answer.filler, answer.score, strict=True)) == pytest.approx(
        FILLERS["sop"], abs=1e-5
    )
    described = section(colleague.results(), "Corpus")
    assert "0.2.0" in described and "441 words" in described
    assert "e1f2141a1560" in section(colleague.results(), "Software")


def test_the_runs_folder_is_the_same_graph(lab, copy, tmp_path):
    assert found(tmp_path, lab.results()).about == found(tmp_path, copy).about


def test_a_setting_that_the_graph_contradicts_is_refused(lab, copy, tmp_path):
    given = lab.config | {"parser": "fast", "outdir": "results", "graph": {"min_count": 2}}
    with pytest.raises(UserError, match=r"graph\.min_count is 2, but .* built with 1"):
        found(tmp_path, copy).imposed_on(validate(given))


def test_so_is_a_default_that_was_asked_for_but_not_what_shapes_no_graph(lab, copy, tmp_path):
    given, graph = lab.config | {"parser": "fast", "outdir": "results"}, found(tmp_path, copy)
    with pytest.raises(UserError, match=r"events\.pronouns is 'drop', but .* built with 'keep'"):
        graph.imposed_on(validate(given | {"events": {"pronouns": "drop"}}))
    text = {"shard_words": 1000, "dump_server": "https://example.org"}
    assert graph.imposed_on(validate(given | {"text": text})).events.pronouns == "keep"


def test_no_run_writes_to_the_folder_that_it_reads(lab, copy, tmp_path):
    run = lab.results()
    given = lab.config | {"parser": "fast", "outdir": str(run.parent), "name": run.name}
    for folder in (run, run / "graph"):
        with pytest.raises(UserError, match="another `name`"):
            found(tmp_path, folder).imposed_on(validate(given))
    assert found(tmp_path, run).imposed_on(validate(given | {"name": "mine"})).name == "mine"
    with pytest.raises(UserError, match="lies in the folder of the graph"):
        found(tmp_path, copy).imposed_on(validate(given | {"outdir": str(copy / "results")}))


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("pairs.parquet", b"PAR1", "pairs.parquet is missing or damaged"),
        ("nodes.parquet", None, "nodes.parquet is missing or damaged"),
        ("graph.json", b"{", "graph.json is damaged"),
        ("graph.json", b'{"implicata_format": "graph-description/9"}', "Upgrade"),
        ("graph.json", None, "says how it was made"),
    ],
)
def test_a_bad_copy_is_refused(copy, tmp_path, file, content, message):
    (copy / file).write_bytes(content) if content else (copy / file).unlink()
    with pytest.raises(UserError, match=message):
        found(tmp_path, copy)


def test_no_text_can_be_added(lab, copy, tmp_path):
    with pytest.raises(UserError, match="Give it alone"):
        found(tmp_path, lab.home / "texts", copy)


def test_an_outdir_or_one_table_leads_to_the_right_folder(lab, copy, tmp_path):
    run = lab.results()
    folders = {run.parent: run, run / "edges.parquet": run, copy / "graph.json": copy}
    for given, meant in folders.items():
        with pytest.raises(UserError, match=r"[Gg]ive (its|the) folder") as refusal:
            found(tmp_path, given)
        assert str(refusal.value).endswith(f" {meant}.")
