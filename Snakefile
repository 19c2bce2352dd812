import atexit
import gc
import sys
from functools import partial
from pathlib import Path

# Libraries, rules and jobs are never garbage. Searching them for some, above all at the exit,
# would take a third of a short run.
gc.freeze()
gc.set_threshold(100_000)
atexit.register(gc.freeze)

# A checkout runs its own code, whichever copy is installed.
HERE = Path(workflow.snakefile).absolute().parent
sys.path.insert(0, str(HERE / "workflow_scripts"))

if sys.platform == "win32":
    sys.exit("Error: implicata needs symbolic links and bash. On Windows, install it in WSL 2.")
for folder in (HERE, Path.cwd()):
    if set("{}") & set(str(folder)):
        sys.exit(
            f"Error: Snakemake reads the braces in {folder} as a wildcard. Rename that folder."
        )

from implicata.config.files import read_config
from implicata.errors import plain_errors
from implicata.locations import ROOT
from implicata.workflow.internals import Engine
from implicata.workflow.jobs import supervise
from implicata.workflow.session import Session

if not ROOT.samefile(HERE):
    sys.exit(f"Error: {HERE} cannot run with the code of {ROOT}, which was imported before it.")
engine = Engine(workflow)


report: "resources/report/captions/workflow.rst"


resource_scopes:
    turn="local",


with plain_errors():
    read_config(HERE / "config.yaml")

    configfile: HERE / "config.yaml"

    include: "rules/common.smk"
    include: "rules/step.smk"
    include: "rules/downloads.smk"
    include: "rules/corpus.smk"
    include: "rules/parsing.smk"
    include: "rules/graph.smk"
    include: "rules/vectors.smk"
    include: "rules/role_filler.smk"
    include: "rules/studies.smk"
    include: "rules/report.smk"

    if not isinstance(DISTIL, UserError):
        with engine.local_names():

            include: "rules/distillation.smk"
    include: "rules/publish.smk"
    include: "rules/targets.smk"

    engine.close_rules(default="all")
    supervise(engine, stages, site, CARDS, LOGS)
    session = Session(engine, stages, ctx.memo, run=RUN, check=CHECK, note=NOTE)


engine.after("plan", partial(ROOM.review, engine, named, path_of))
engine.before("start", ctx.record_decisions)
engine.before(
    "start",
    partial(pruning.list_corpus, ctx.outdir, f"{CORPUS.name}_{PARSER_NAME}", MADE_PARSES.values()),
)

engine.protect_names()
for file in settings.rules:

    include: user_path(file)
