"""Starts one Harbor job, in a folder that the same order finds again, so that it resumes."""

import glob
import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import threescore
from threescore.base.errors import ThreescoreError
from threescore.base.files import make_private_folder
from threescore.base.folders import data_folder
from threescore.base.text import one_line
from threescore.bench.access import Grants, task_access
from threescore.bench.importing.harbor_jobs import has_trials, read_job, ungraded_trials
from threescore.bench.locks import locked
from threescore.bench.sandbox import open_sandbox
from threescore.bench.schedule import on_interrupt
from threescore.bench.tasks import load_suite, require_tasks
from threescore.catalog.dates import today
from threescore.catalog.publishing import copy_suite
from threescore.catalog.records import Suite
from threescore.scoring.verdict.standing import is_overdue

VERSION = "0.26.0"
BUBBLEWRAP = "bubblewrap"
_BUBBLEWRAP_CLASS = "threescore.bench.harbor.environment:BubblewrapEnvironment"
# The second keeps Harbor's model library from fetching a price list as it starts.
_NO_CALLS_HOME = {"HARBOR_TELEMETRY": "off", "LITELLM_LOCAL_MODEL_COST_MAP": "True", "DO_NOT_TRACK": "1"}
_INSTALL = f"Install it, with Python 3.12 or later: uv tool install harbor=={VERSION}"
_VERSION_SECONDS = 300


@dataclass(frozen=True)
class Order:  # Its repr names a job's folder, so renaming it would keep earlier jobs from resuming.
    """`agent` and `model` are as Harbor names them, and `variables` are the operator's --env."""

    agent: str
    model: str | None = None
    task_ids: Sequence[str] = ()
    repeats: int = 1
    workers: int = 1
    back_end: str | None = None
    arguments: Sequence[str] = ()
    variables: Mapping[str, str] = field(default_factory=dict)


def find_harbor() -> str:
    """The program in THREESCORE_HARBOR, or else on PATH, if it is the version whose files we know."""
    program = shutil.which(os.environ.get("THREESCORE_HARBOR") or "harbor")
    if program is None:
        raise ThreescoreError("Harbor is not installed.", fix=_INSTALL)
    try:
        said = subprocess.run(
            [program, "--version"],
            env={**os.environ, **_NO_CALLS_HOME},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_VERSION_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ThreescoreError(f"{program} does not start: {error}.", fix=_INSTALL) from error
    if VERSION not in said.stdout.split():
        found = one_line(said.stdout or said.stderr[-200:], 200)
        raise ThreescoreError(f"We need Harbor {VERSION}, and {program} says: {found}", fix=_INSTALL)
    return program


class HarborJob:
    """Harbor's own files are not masked, so they stay in the user's data folder, out of the catalogue."""

    def __init__(self, program: str, suite: Suite, order: Order, owner: str) -> None:
        require_tasks(suite, order.task_ids)
        self._program, self._order = program, order
        identity = (owner, suite.revision, replace(order, variables=dict.fromkeys(order.variables, "")))
        key = hashlib.sha256(ascii(identity).encode()).hexdigest()[:12]
        self._home = Path(data_folder(), "harbor", f"{suite.name}-{key}")
        self.suite = self._home / "suites" / suite.name
        self.results = self._home / "job"
        self.was_interrupted = False

    def run(self, source: Path, *, retest: bool = False) -> int:
        """Run whatever has no result yet, on the suite at `source`. Returns Harbor's exit status."""
        make_private_folder(self._home)
        with locked(self._home, if_busy="This job is already running."):
            # A job names its tasks by path, so they need one that lasts, and that nobody edits meanwhile.
            shutil.rmtree(self.suite, ignore_errors=True)
            copy_suite(source, self.suite)
            if self._needs_new_job(retest):
                self.results.rename(self._home / f"job-until-{time.time_ns()}")
            for trial in ungraded_trials(self.results):
                shutil.rmtree(trial)
            env = {**os.environ, **self._order.variables, **_NO_CALLS_HOME, **self._back_end_variables()}
            # With no input, Harbor's questions, such as whether a task may read a variable, get a no.
            harbor = subprocess.Popen(
                [self._program, "run", *self._arguments()],
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=sys.stderr,
                start_new_session=True,
            )
            with on_interrupt(lambda: self._interrupt(harbor)):
                return harbor.wait()

    def _needs_new_job(self, retest: bool) -> bool:
        """Harbor would resume the old job, and make no attempt."""
        jobs = read_job(self.results) if has_trials(self.results) else []
        days = [trial.started_at.date() for job in jobs for trial in job.trials if trial.started_at]
        is_finished = bool(jobs) and not (jobs[0].missing or ungraded_trials(self.results))
        return (retest and is_finished) or (bool(days) and is_overdue(min(days), today()))

    def _interrupt(self, harbor: "subprocess.Popen[bytes]") -> None:
        self.was_interrupted = True
        harbor.send_signal(signal.SIGINT)

    def _arguments(self) -> Iterator[str]:
        order = self._order
        yield from ("--path", str(self.suite), "--jobs-dir", str(self._home), "--job-name", self.results.name)
        yield from ("--n-attempts", str(order.repeats), "--n-concurrent", str(order.workers))
        yield f"--agent={order.agent}"
        if order.model:
            yield f"--model={order.model}"
        if order.back_end:
            yield f"--env={_BUBBLEWRAP_CLASS if order.back_end == BUBBLEWRAP else order.back_end}"
        yield from (f"--include-task-name={glob.escape(task)}" for task in order.task_ids)
        if order.variables:
            # By reference, so that no value is on a command line or on disk. Tasks may read only these.
            references = [f"{name}=${{{name}}}" for name in order.variables]
            (self._home / "granted.env").write_text("\n".join(references))
            yield f"--env-file={self._home / 'granted.env'}"
            yield from (f"--agent-env={reference}" for reference in references)
        yield from order.arguments

    def _back_end_variables(self) -> dict[str, str]:
        """Our environment class runs in Harbor's Python, which is shown our package and no other."""
        if self._order.back_end != BUBBLEWRAP:
            return {}
        open_sandbox()
        plugin = self._home / "plugin"
        plugin.mkdir(exist_ok=True)
        (plugin / "threescore").unlink(missing_ok=True)
        (plugin / "threescore").symlink_to(Path(threescore.__file__).parent)
        grants, toolchains = Grants(variables=self._order.variables), {}
        for task in load_suite(self.suite).tasks:
            access = task_access(task, grants)
            mounts = [(str(mount.source), mount.target) for mount in access.mounts]
            toolchains[task.id] = {"mounts": mounts, "env": replace(access, variables={}).env}
        (plugin / "toolchains.json").write_text(json.dumps(toolchains))
        return {
            "PYTHONPATH": os.pathsep.join(filter(None, [str(plugin), os.environ.get("PYTHONPATH")])),
            "THREESCORE_TOOLCHAINS": str(plugin / "toolchains.json"),
        }
