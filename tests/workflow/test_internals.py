"""One test for each use of Snakemake's internals, on a workflow of a few rules.

A test's name says what the use is for, and so what breaks when a new Snakemake fails it.
"""

import os
import re
from queue import SimpleQueue
from threading import Timer
from threading import enumerate as threads
from types import SimpleNamespace

import pytest

from implicata.locations import ROOT
from implicata.workflow import internals
from tests.workflow import forked

OURS = """
import sys
sys.path.insert(0, {code!r})
from implicata.workflow.internals import Engine

engine = Engine(workflow)
WORD = "ours"

def show(value):
    print(f"<{{value}}>", flush=True)

include: "rules.smk"
engine.close_rules(default="every")
{lines}
"""
RULES = """
rule any:
    input: lambda wildcards: {"a": "source.txt", "b": "source.txt"}[wildcards.name]
    output: "out/{name}.txt"
    params: word=lambda wildcards: WORD
    resources: turn=1
    shell: "echo {params.word} > {output}"

rule named:
    output: "out/b.txt"
    shell: "exit 1"

rule every:
    input: "out/a.txt"
"""
IMPORT = 'module m:\n snakefile: "ours.smk"\n{}\nuse rule * from m as m_*\n'
THEIRS = 'rule theirs:\n output: "out/{name,a}.txt"\n shell: "echo theirs > {output}"\n'


@pytest.fixture
def run(tmp_path):
    """What `show` prints when these lines follow our rules."""
    (tmp_path / "source.txt").touch()
    (tmp_path / "rules.smk").write_text(RULES)

    def run(lines, *arguments, importer=None, fails=False):
        text = OURS.format(code=str(ROOT / "workflow_scripts"), lines=lines)
        (tmp_path / "ours.smk").write_text(text)
        (tmp_path / "Snakefile").write_text(importer or text)
        where = [f"--snakefile={tmp_path / 'Snakefile'}", f"--directory={tmp_path}"]
        status, run.terminal = forked.snakemake([*where, "-c2", *arguments], dict(os.environ))
        assert bool(status) == fails, run.terminal
        return re.findall(r"^<(.*)>$", run.terminal, re.M)

    return run


def at(event, expression, when="before"):
    return f"engine.{when}({event!r}, lambda: show({expression}))\n"


def test_rules_reach_snakemake_through_the_engine_alone():
    """`lint-imports` sees to the package."""
    files = [ROOT / "Snakefile", *(ROOT / "rules").glob("*.smk")]
    code = re.sub(r'#.*|"[^"\n]*"', "", "\n".join(file.read_text() for file in files))
    assert re.findall(r"(?<![\w.])(?:workflow|snakemake)\.\w+", code) == ["workflow.snakefile"]


def test_settings_are_found_as_typed_so_that_2026_10_stays_a_name(run, tmp_path):
    (tmp_path / "c.yaml").write_text("a: 1")
    given = ["-n", "--configfile", str(tmp_path / "c.yaml"), "--config", "name=2026_10"]
    lines = "show(engine.config_sources)"
    assert run(lines, *given) == [str(([tmp_path / "c.yaml"], ["name=2026_10"]))]
    assert run(lines, *given, importer=IMPORT.format(" config: {}")) == ["None"]


def test_a_modules_settings_are_merged_into_the_defaults():
    defaults = {"text": {"a": 1, "b": 2}}
    internals.update_config(defaults, {"text": {"b": 3}})
    assert defaults == {"text": {"a": 1, "b": 3}}


def test_a_touched_source_reruns_nothing(run, tmp_path):
    lines = """
from implicata.workflow.internals import ancient
rule read:
    input: ancient("source.txt")
    output: touch("read.txt")
"""
    run(lines, "read")
    (tmp_path / "source.txt").write_text("newer")
    run(lines, "read")
    assert "Nothing to be done" in run.terminal


def test_the_profile_tells_of_a_cluster_and_its_gpus(run):
    lines = "show(engine.default_resources['gpu_partition'])"
    assert run(lines, "-n", "--default-resources", "gpu_partition=big") == ["big"]


@pytest.mark.parametrize("name", ["all", "'all'", "max", "2080ti", "gpu.q", "12-3", "all,long"])
def test_a_partition_may_have_any_name(run, name):
    asked = "[j.resources.get(r) for _, j in engine.jobs() for r in ('slurm_partition', 'qos')][2:]"
    lines = "show(engine.default_resources['gpu_partition'])\n" + at("plan", asked, "after")
    given = [
        f"slurm_partition={name}",
        f"gpu_partition={name}",
        "--set-resources",
        f"any:qos={name}",
    ]
    plain = name.strip("'")
    assert run(lines, "-n", "--default-resources", *given) == [plain, str([plain, plain])]


def test_a_file_is_announced_before_snakemake_removes_it_and_the_end_after_a_failure(run):
    lines = "engine.before_removal(show)\n" + at("exit", "'exit'")
    assert run(lines) == run(lines, "--delete-all-output") == ["out/a.txt", "exit"]
    assert run(lines, "named", fails=True) == ["out/b.txt", "exit"]


def test_the_manifest_can_be_added_to_the_targets_and_its_job_is_known_to_be_done(run):
    lines = "engine.before('choose', lambda: engine.add_target('out/a.txt'))\n"
    lines += at("exit", "[engine.is_finished(job) for rule, job in engine.jobs() if rule == 'any']")
    lines += 'rule other:\n input: "source.txt"'
    assert [run(lines, "other") for _ in range(2)] == [["[True]"], ["[False]"]]


def test_jobs_take_condas_python_only_if_conda_is_asked_for(run):
    assert run("show(engine.uses_conda)", "--list-rules") == ["False"]
    assert run("show(engine.uses_conda)", "--list-rules", "--sdm", "conda") == ["True"]


def test_the_targets_tell_which_folders_to_keep_current(run):
    lines, importer = at("plan", "sorted(engine.targets)"), IMPORT.format("")
    assert run(lines, "-n", importer=importer) == ["['every']"]
    assert run(lines, "-n", "m_named", "out/a.txt", importer=importer) == ["['named', 'out/a.txt']"]


def test_an_importer_keeps_its_default_target(run):
    importer = 'rule first:\n input: "source.txt"\n' + IMPORT.format("")
    assert run(at("plan", "engine.targets"), "-n", importer=importer) == ["{'first'}"]


def test_forced_rules_are_known_so_that_they_pass_over_the_store(run):
    lines, importer = at("plan", "sorted(engine.forced)"), IMPORT.format("")
    assert run(lines, "-n", "--forcerun", "m_any", importer=importer) == ["['any']"]
    assert run(lines, "-n", "--forceall") == ["['any', 'every', 'named']"]


@pytest.mark.parametrize(
    ("arguments", "mode"),
    [([], "local"), (["-n"], "dry"), (["--touch"], "None"), (["--summary"], "None")],
)
def test_only_a_real_run_may_withdraw_files(run, arguments, mode):
    assert run(at("plan", "engine.mode"), *arguments) == [mode]


@pytest.mark.parametrize(("line", "starts"), [("", 3), ("engine.keep_group()", 1)])
def test_a_node_does_all_its_shards_in_one_start(run, line, starts):
    rule = 'rule shard:\n output: "{n,[0-9]}.out"\n group: "shards"\n shell: "touch {output}"\n'
    jobs = [f"shard:n={n}" for n in range(3)]
    run(rule + line, "--dry-run", "--executor=slurm", "--jobs=1", "--target-jobs", *jobs)
    assert run.terminal.lower().count("group job shards") == starts


def test_a_cluster_gets_no_workstations_limits(run):
    lines = at("plan", "engine.mode") + "engine.before('plan', lambda: sys.exit('seen'))"
    assert run(lines, "--executor=slurm", "--jobs=1", fails=True) == ["remote"]


def test_results_are_stored_under_our_name_of_a_rule_whatever_the_importers(run):
    importer = IMPORT.format("").replace(" as ", " exclude every as ") + THEIRS
    lines = at("plan", "{rule: list(map(str, paths)) for rule, paths in engine.outputs().items()}")
    shown = run(lines, "-n", "out/b.txt", importer=importer)
    assert shown == [str({"named": ["out/b.txt"], "any": ["out/{name}.txt"]})]


def test_a_published_files_origin_is_known_before_any_job(run):
    asked = "[engine.inputs_for(f, ['any']) for f in ('out/a.txt', 'out/c.txt', 'x')]"
    lines = at("plan", f"[found and list(map(str, found)) for found in {asked}]")
    assert run(lines, "-n", importer=IMPORT.format("")) == ["[['source.txt'], None, None]"]


def test_a_users_rule_wins_a_file_that_ours_matches_too(run, tmp_path):
    run("engine.give_way(['any'])", importer=IMPORT.format("") + THEIRS)
    assert (tmp_path / "out/a.txt").read_text() == "theirs\n"


def test_a_users_names_do_not_change_ours(run, tmp_path):
    (tmp_path / "own.smk").write_text('show(WORD)\nWORD = "theirs"')
    assert run('engine.protect_names()\ninclude: "own.smk"') == ["ours"]
    assert (tmp_path / "out/a.txt").read_text() == "ours\n"


def test_a_studys_names_stay_in_its_file(run, tmp_path):
    (tmp_path / "study.smk").write_text('WORD = "theirs"\nKEPT.append(lambda: WORD)')
    (tmp_path / "later.smk").write_text("show(WORD)\nshow(KEPT[0]())")
    lines = 'KEPT = []\nwith engine.local_names():\n    include: "study.smk"\ninclude: "later.smk"'
    assert run(lines) == ["ours", "theirs"]


def test_jobs_tell_what_they_read_write_and_need(run):
    facts = "(*map(str, job.input + job.output), job.params['word'], job.resources.get('turn'))"
    lines = at("start", f"[{facts} for rule, job in engine.jobs() if rule == 'any']")
    assert run(lines) == ["[('source.txt', 'out/a.txt', 'ours', 1)]"]


def test_an_outdated_file_is_made_again_though_snakemake_finds_it_current(run, tmp_path):
    run("")
    (tmp_path / "out/a.txt").write_text("edited")
    due = at("plan", "any(engine.is_due(job) for _, job in engine.jobs())", "after")
    force = "engine.after('plan', lambda: engine.force(['out/a.txt']))\n"
    assert run(due + force + due) == ["False", "True"]
    assert (tmp_path / "out/a.txt").read_text() == "ours\n"


def test_limits_keep_a_machine_from_overfilling_and_the_users_come_first(run):
    lines = "engine.before('plan', lambda: engine.limit(turn=1, gpu=2))"
    run(lines, "--resources", "gpu=4")
    [limits] = re.findall("Provided resources: (.*)", run.terminal)
    assert re.findall(r"(gpu|turn)\W+(\d)", limits) == [("gpu", "4"), ("turn", "1")]


def test_our_hooks_run_once_in_the_main_process_and_so_do_the_importers(run):
    lines = "".join(at(event, repr(event)) for event in ("plan", "start", "error"))
    lines += at("execute", "'end'", "after")
    importer = IMPORT.format("") + (
        "use rule any from m as m_any with:\n threads: 2\n"
        'onstart:\n print("<their start>")\nonerror:\n print("<their error>")\n'
        # A shadow rule's `run` starts a second Snakemake.
        'rule apart:\n output: "x"\n shadow: "minimal"\n run:\n  open("x", "w")\n'
    )
    begun = ["plan", "start", "their start"]
    assert run(lines, "apart", importer=importer) == [*begun, "end"]
    assert run(lines, "m_named", importer=importer, fails=True) == [*begun, "error", "their error"]


def test_deleting_all_output_asks_us_first_and_tells_us_unless_it_is_dry(run):
    lines = at("delete", "'before'") + at("delete", "'after'", "after")
    assert run(lines, "--delete-all-output") == ["before", "after"]
    assert run(lines, "--delete-all-output", "-n") == ["before"]


def test_an_outdated_page_can_be_kept_out_of_snakemakes_report(run, tmp_path):
    run("engine.before('report', lambda: sys.exit('outdated'))", "--report", "r.zip", fails=True)
    assert "outdated" in run.terminal
    assert not (tmp_path / "r.zip").exists()


def test_the_scheduler_asks_for_its_timer_from_us(run):
    lines = """
from implicata.workflow import internals
def timer(*arguments, real=internals.Timer):
    show("timer")
    return real(*arguments)
internals.Timer = timer
"""
    assert "timer" in run(lines)


def test_the_scheduler_is_woken_once_however_many_passes_ask_for_it():
    woken, before = SimpleQueue(), set(threads())
    scheduler = SimpleNamespace(_open_jobs=SimpleNamespace(release=lambda: woken.put(True)))
    for delay in (3600, 3600, 3600, 0):
        internals._wake_once(scheduler, delay)
    assert woken.get(timeout=60)
    for timer in (thread for thread in set(threads()) - before if isinstance(thread, Timer)):
        timer.join(60)
        assert timer.daemon and not timer.is_alive()
    assert woken.empty()
