"""What a task's commands get from this machine: interpreters, and whatever its suite may ask for.

A suite may be a stranger's. By itself it can mount only a toolchain or a folder of packages, and read
no variable of the operator's. Anything more takes the operator's own --mount or --env.
"""

import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from threescore.base.errors import ThreescoreError, UsageError
from threescore.bench.sandbox import Host, Mount, SandboxJob
from threescore.bench.sandbox.mounts import is_system_path
from threescore.bench.sandbox.programs import Program, find_program, is_installation, program_at
from threescore.bench.task_file import WantedMount
from threescore.bench.tasks import TaskFolder, is_reserved

_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
_BASICS = {"LANG": "C.UTF-8", "TZ": "UTC", "TERM": "dumb", "SHELL": "/bin/bash", "DO_NOT_TRACK": "1"}
_REFERENCE = re.compile(r"\$\{(\w+)(?::-([^${}]*))?\}")


@dataclass(frozen=True)
class Grants:
    """What the operator lets into the sandbox: --mount, --env, --allow-host and --home."""

    paths: Sequence[Path] = ()
    variables: Mapping[str, str] = field(default_factory=dict)
    hosts: Sequence[Host] = ()
    home: Path | None = None

    @classmethod
    def parse(
        cls, paths: Iterable[Path], variables: Iterable[str], hosts: Iterable[str], home: Path | None
    ) -> "Grants":
        absolute = [Path(os.path.abspath(path)) for path in paths]
        if any(path == Path(path.anchor) for path in absolute):
            raise UsageError("The whole disk cannot be mounted.", fix="Name folders, or use --no-sandbox.")
        if home and Path.home().resolve().is_relative_to(home.resolve()):
            fix = "Give a folder with only the files that the agent needs, laid out as a home."
            raise UsageError("--home would hand the agent your whole home folder.", fix=fix)
        return cls(absolute, dict(map(_variable, variables)), [Host.parse(host) for host in hosts], home)

    @property
    def access(self) -> "Access":
        """A mounted program brings its installation, and what was on the operator's PATH stays on it."""
        programs = [program_at(path) for path in self.paths if path.is_file() and os.access(path, os.X_OK)]
        plain = [path for path in self.paths if all(path != program.path for program in programs)]
        on_path = [folder for folder in os.get_exec_path() if any(map(Path(folder).is_relative_to, plain))]
        mounts = [Mount(path.resolve(), str(path)) for path in plain]
        return Access.to_programs(programs) + Access(mounts, on_path, self.variables)


@dataclass(frozen=True)
class Access:
    mounts: Sequence[Mount] = ()
    folders: Sequence[str] = ()
    variables: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def to_programs(cls, programs: Iterable[Program]) -> "Access":
        listed = list(programs)
        mounts = [mount for program in listed for mount in program.mounts]
        return cls(mounts, [folder for program in listed for folder in program.folders])

    def __add__(self, other: "Access") -> "Access":
        """On PATH ours come first. Among variables, the other's win."""
        variables = {**self.variables, **other.variables}
        return Access([*self.mounts, *other.mounts], [*self.folders, *other.folders], variables)

    @property
    def env(self) -> dict[str, str]:
        own = [folder for folder in self.folders if folder not in _SYSTEM_PATH]
        return {**_BASICS, "PATH": os.pathsep.join(dict.fromkeys([*own, *_SYSTEM_PATH])), **self.variables}

    def job(self, argv: Sequence[str], workdir: str, timeout: float) -> SandboxJob:
        return SandboxJob(argv, workdir, timeout, self.mounts, self.env)


def task_access(task: TaskFolder, grants: Grants) -> Access:
    """The same for the agent and for the verifier."""
    variables = resolved(task.settings.environment.env, task, grants)
    own = Access(_suite_mounts(task, grants), task.rules.path, variables)
    return own + _interpreters(os.environ.get("PATH"))


def review(tasks: Sequence[TaskFolder], grants: Grants) -> list[Path]:
    """Refuse whatever the tasks may not have, before any runs. Returns the paths that they will read."""
    for task in tasks:
        for phase in (task.settings.environment, task.settings.verifier):
            resolved(phase.env, task, grants)
    return sorted({mount.source for task in tasks for mount in _suite_mounts(task, grants)})


def _suite_mounts(task: TaskFolder, grants: Grants) -> list[Mount]:
    return [_allowed(wanted, task, grants) for wanted in task.rules.mounts]


def resolved(variables: Mapping[str, str], task: TaskFolder, grants: Grants) -> dict[str, str]:
    """Fill in `${NAME}` and `${NAME:-fallback}`, from --env alone."""

    def value(found: re.Match[str]) -> str:
        name, fallback = found.groups()
        if name not in grants.variables and fallback is None:
            fix = f"If you trust the suite with it, pass --env {name}."
            raise ThreescoreError(f"The task {task.id} asks for your variable {name}.", fix=fix)
        return grants.variables.get(name, fallback)

    return {name: _REFERENCE.sub(value, text) for name, text in variables.items()}


@cache
def _interpreters(search_path: str | None) -> Access:
    """The operator's python3 and node. Finding them can start a version manager, so it is done once."""
    python = find_program("python3") or program_at(Path(sys.executable))
    return Access.to_programs(filter(None, [python, find_program("node")]))


def _allowed(wanted: WantedMount, task: TaskFolder, grants: Grants) -> Mount:
    source, target = Path(os.path.realpath(wanted.source)), wanted.target or wanted.source
    if is_reserved(target) or Path(target).is_relative_to(task.start.workdir):
        raise ThreescoreError(f"The task {task.id} cannot mount at {target}.", fix="Choose another target.")
    if not source.exists():
        fix = "Make that environment again, or correct the task's mounts."
        raise ThreescoreError(f"The task {task.id} needs {wanted.source}, which is not here.", fix=fix)
    is_granted = any(source.is_relative_to(path.resolve()) for path in grants.paths)
    is_shown_anyway = is_system_path(source) and str(source) == target
    if not (is_granted or is_shown_anyway or is_installation(source)):
        raise ThreescoreError(
            f"The task {task.id} asks to read {source}, which is not a toolchain or a folder of packages.",
            fix=f"If you trust the suite and the agent with it, pass --mount {source}.",
        )
    return Mount(source, target)


def _variable(text: str) -> tuple[str, str]:
    name, has_value, value = text.partition("=")
    if not re.fullmatch(r"[A-Za-z_]\w*", name):
        raise UsageError(f"{name!r} cannot name a variable.", fix="Write --env NAME or --env NAME=VALUE.")
    if not has_value and name not in os.environ:
        raise UsageError(f"{name} is not set.", fix=f"Set it, or write --env {name}=VALUE.")
    return name, value if has_value else os.environ[name]
