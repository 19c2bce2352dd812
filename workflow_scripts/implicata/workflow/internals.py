"""All that implicata uses of Snakemake beyond the language of its rules.

tests/workflow/test_internals.py has a test for each use.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import chdir, contextmanager
from functools import partial
from pathlib import Path
from threading import Timer
from typing import Any

from snakemake.exceptions import WorkflowError
from snakemake.io import _IOFile
from snakemake.io import ancient as ancient
from snakemake.resources import Resource
from snakemake.scheduling.job_scheduler import JobScheduler
from snakemake.settings.types import DeploymentMethod
from snakemake.utils import update_config as update_config

from implicata.errors import plain_errors

# Snakemake's own hooks come after it has decided what to run, and a module's are ignored.
_EVENTS = {
    "choose": "_prepare_dag",
    "plan": "_build_dag",
    "start": "_onstart",
    "error": "_onerror",
    "execute": "execute",
    "delete": "delete_output",
    "report": "create_report",
    "exit": "tear_down",
}
_NAMING = re.compile(r"slurm_(?!extra)\w+|gpu_(partition|model)|qos|constraint|clusters?")


class Engine:
    """One call of Snakemake. Rules go by their names in rules/, whatever an importer calls them."""

    def __init__(self, workflow: Any) -> None:
        self._workflow, self._modifier = workflow, workflow.modifier
        self._own: dict[str, str] = {}
        self._before: dict[str, list[Callable[[], None]]] = defaultdict(list)
        self._after: dict[str, list[Callable[[], None]]] = defaultdict(list)
        self._yielding: list[str] = []
        self.is_main: bool = workflow.is_main_process
        JobScheduler._schedule_reevalutation = _wake_once
        given = workflow.resource_settings
        for own in (given._parsed_default_resources, *given._parsed_overwrite_resources.values()):
            _names_as_text(own)
        # To change a rule of a module, Snakemake reads the whole module once more.
        if self._modifier.rule_whitelist is None:
            workflow.check = partial(self._all_read, workflow.check)

    # What the user gave.

    @property
    def config_sources(self) -> tuple[list[Path], list[str]] | None:
        """--configfile's files and --config's words, unless an importer gave `config`."""
        given = self._workflow.config_settings
        sources = list(given.configfiles), given.config_args or []
        return None if self._modifier.skip_configfile else sources

    @property
    def default_resources(self) -> dict[str, Any]:
        given = (self._workflow.resource_settings.default_resources or {}).items()
        return {name: own.raw if own.is_evaluable() else own.value for name, own in given}

    @property
    def cores(self) -> int:
        """Those that the user gave this machine. Within a job, 1."""
        given = self._workflow.resource_settings.cores if self.is_main else None
        return min(given or 1, os.cpu_count() or 1)

    @property
    def uses_conda(self) -> bool:
        return DeploymentMethod.CONDA in self._workflow.deployment_settings.deployment_method

    @property
    def targets(self) -> set[str]:
        """Rules and files. It is known once all Snakefiles are read, as in an input function."""
        asked = self._workflow.dag_settings.targets or [self._workflow.default_target]
        return {self._own.get(target, target) for target in map(str, asked)}

    @property
    def forced(self) -> set[str]:
        asked = self._workflow.dag_settings
        return {own for name, own in self._own.items() if asked.forceall or name in asked.forcerun}

    @property
    def mode(self) -> str | None:
        """`local`, `remote` or `dry`; None if no job is to run, as with --summary or --touch."""
        workflow = self._workflow
        if workflow.executor_plugin is None or workflow.touch:
            return None
        return "dry" if workflow.dryrun else "local" if workflow.local_exec else "remote"

    # Rules.

    def close_rules(self, default: str) -> None:
        """Later rules are the user's. An importer keeps the default target that it has."""
        names = {self._name(own): own for own in self._modifier.rule_proxies._rules}
        self._own = {name: own for name, own in names.items() if name}
        self._workflow.default_target = self._workflow.default_target or self._name(default)

    def protect_names(self) -> None:
        """Files that are included later see our names, and cannot change what those stand for."""
        self._modifier.globals = dict(self._modifier.globals)

    @contextmanager
    def local_names(self) -> Iterator[None]:
        """Files that are included within it keep their names to themselves, but not their rules."""
        shared = self._modifier.globals
        self.protect_names()
        yield
        self._modifier.globals = shared

    def outputs(self) -> dict[str, list[str]]:
        """Each rule's patterns. A rule that names its file comes before one that matches it."""
        rules = sorted(map(self._workflow.get_rule, self._own), key=lambda r: len(r.wildcard_names))
        return {self._own[rule.name]: rule.output for rule in rules}

    def inputs_for(self, path: str, rules: Iterable[str]) -> list[str] | None:
        """What the first of these rules that matches the file would make it of."""
        for rule in (self._workflow.get_rule(self._name(own)) for own in rules):
            if rule.is_producer(path):
                try:
                    return rule.expand_input(rule.get_wildcards(path))[0]
                except WorkflowError:
                    return None
        return None

    def give_way(self, rules: Iterable[str]) -> None:
        """Where one of these matches the same file as a user's rule, the user's is meant."""
        self._yielding.extend(map(self._name, rules))

    # Jobs.

    def jobs(self) -> list[tuple[str | None, Any]]:
        """With the rule of each, if ours. A job has `input`, `output`, `params` and `resources`."""
        return [(self._own.get(job.rule.name), job) for job in self._workflow.dag.jobs]

    def is_due(self, job: Any) -> bool:
        return self._workflow.dag.needrun(job)

    def is_finished(self, job: Any) -> bool:
        """Whether it has run to its end in this call."""
        return self._workflow.dag.finished(job)

    def add_target(self, file: str) -> None:
        asked = self._workflow.dag_settings
        asked.targets = {*(asked.targets or [self._workflow.default_target]), file}

    def force(self, files: Iterable[str]) -> None:
        self._workflow.dag.forcefiles.update(files)
        # We may have removed some since Snakemake looked.
        self._workflow.iocache.clear()
        self._workflow.async_run(self._workflow.dag.update_needrun())

    def limit(self, **resources: int) -> None:
        """As with --resources, unless the user has given that one."""
        for name, amount in resources.items():
            if name not in self._workflow.global_resources:
                self._workflow.register_resource(name, amount)

    def keep_group(self) -> None:
        """A node is not told `group-components`, and would start Snakemake for each job."""
        workflow, execute = self._workflow, self._workflow.execute

        def joined(**options: Any) -> Any:
            size = len(workflow.dag_settings.target_jobs) or 1
            groups = {rule._group for rule in workflow.rules if rule._group}
            workflow.group_settings.group_components = dict.fromkeys(groups, size)
            return execute(**options)

        workflow.execute = joined

    # Events, in the main process alone.

    def before(self, event: str, hook: Callable[[], None]) -> None:
        self._before[_EVENTS[event]].append(hook)

    def after(self, event: str, hook: Callable[[], None]) -> None:
        """Not after a failure, nor after a deletion that was a dry run."""
        self._after[_EVENTS[event]].append(hook)

    def before_removal(self, hook: Callable[[str], None]) -> None:
        """Of an output: before its job, after its job has failed, and by --delete-all-output."""
        remove = _IOFile.remove

        async def announced(file: Any, *args: Any, **options: Any) -> None:
            hook(str(file))
            await remove(file, *args, **options)

        if self.is_main:
            _IOFile.remove = announced

    def _all_read(self, check: Callable[[], None]) -> None:
        """By now an importer has defined its own rules and hooks."""
        workflow = self._workflow
        for theirs in (rule.name for rule in workflow.rules if rule.name not in self._own):
            for ours in self._yielding:
                workflow.ruleorder(theirs, ours)
        self._study = Path.cwd()
        for method in _EVENTS.values() if self.is_main else ():
            setattr(workflow, method, partial(self._call, method, getattr(workflow, method)))
        check()

    def _call(self, name: str, method: Callable[..., Any], *args: Any, **options: Any) -> Any:
        with plain_errors():
            # By the exit, Snakemake has left the folder of --directory.
            with chdir(self._study):
                for hook in self._before[name]:
                    hook()
            outcome = method(*args, **options)
            for hook in () if options.get("dryrun") else self._after[name]:
                hook()
        return outcome

    def _name(self, rule: str) -> str:
        return self._modifier.avail_rulename(rule)


def _names_as_text(resources: Any) -> None:
    """Snakemake evaluates a profile's values, so a partition called `all` would be Python's."""
    for name, given in list(resources.items()):
        word = re.fullmatch(r"""(["']?)([\w.,+-]+)\1""", str(given.raw))
        if word and _NAMING.fullmatch(name) and given.is_evaluable():
            resources[name] = Resource(name, word[2], raw=given.raw)


def _wake_once(scheduler: Any, delay: float) -> None:
    """Keep one timer, which does not hold up the exit.

    In Snakemake 9.27 every pass of the scheduler sets a timer for another pass, so each finished
    job adds one pass a second for the rest of the run. A few hundred jobs keep a whole core busy.
    """
    if pending := getattr(scheduler, "_timer", None):
        pending.cancel()
    scheduler._timer = timer = Timer(delay, scheduler._open_jobs.release)
    timer.daemon = True
    timer.start()
