"""Opens a suite for running: the catalogue's description of it, and each task's files and rules."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path

from threescore.base.errors import ThreescoreError, UsageError
from threescore.base.files import read_text
from threescore.bench.dockerfile import Start, read_environment
from threescore.bench.suites import BUNDLED, write_bundled
from threescore.bench.task_file import TaskFile, TaskMetadata, read_task_file
from threescore.bench.trees import scratch_folder
from threescore.catalog import records
from threescore.catalog.problems import suggest
from threescore.catalog.suites import is_canary_comment, read_suite

MAX_INSTRUCTION_BYTES = 100_000
_PARTS = ("task.toml", "instruction.md", "environment", "environment/Dockerfile", "tests", "solution")
_RESERVED = re.compile(r"/$|/(tests|solution|logs|proc|dev|etc|run|bin|lib|home/sandboxed)(/|$)|/(usr|home)$")


@dataclass(frozen=True)
class TaskFolder:
    folder: Path
    published: records.SuiteTask
    settings: TaskFile
    instruction: str
    start: Start

    @property
    def id(self) -> str:
        return self.published.id

    @property
    def rules(self) -> TaskMetadata:
        return self.settings.metadata

    @property
    def has_solution(self) -> bool:
        return (self.folder / "solution" / "solve.sh").is_file()


@dataclass(frozen=True)
class SuiteFolder:
    folder: Path
    record: records.Suite
    tasks: Sequence[TaskFolder]

    def chosen(self, ids: Sequence[str]) -> Sequence[TaskFolder]:
        """The tasks with these ids, or all if there are none."""
        require_tasks(self.record, ids)
        return [task for task in self.tasks if task.id in ids or not ids]


@contextmanager
def open_suite(name_or_path: str) -> Iterator[SuiteFolder]:
    with suite_folder(name_or_path) as folder:
        yield load_suite(folder)


@contextmanager
def suite_folder(name_or_path: str) -> Iterator[Path]:
    """A bundled suite by name, or the suite in a folder."""
    if name_or_path in BUNDLED:
        with scratch_folder() as scratch:
            yield write_bundled(name_or_path, scratch / name_or_path)
        return
    folder = Path(name_or_path).expanduser()
    if not name_or_path or not folder.is_dir():
        fix = f"Give a suite's folder, or a bundled suite: {', '.join(BUNDLED)}."
        raise UsageError(f"There is no suite {name_or_path!r}.", fix=fix)
    if (folder / "task.toml").exists():
        fix = f"Give the folder above it, with --task {folder.resolve().name}."
        raise UsageError(f"{folder} is one task, not a suite.", fix=fix)
    yield folder


def load_suite(folder: Path) -> SuiteFolder:
    record = read_suite(folder)
    folder = folder.resolve()
    return SuiteFolder(folder, record, [_load_task(folder / task.id, task) for task in record.tasks])


def require_tasks(suite: records.Suite, ids: Sequence[str]) -> None:
    for unknown in set(ids) - suite.tasks_by_id.keys():
        raise UsageError(
            f"{suite.name} has no task {unknown!r}.", suggest(unknown, suite.tasks_by_id, "tasks")
        )


def is_reserved(path: str) -> bool:
    """Whether a task may not claim this place in the sandbox."""
    return (
        not path.startswith("/")
        or path != posixpath.normpath("/" + path.lstrip("/"))
        or bool(_RESERVED.match(path))
    )


def _load_task(folder: Path, published: records.SuiteTask) -> TaskFolder:
    for part in _PARTS:
        if not Path(os.path.realpath(folder / part)).is_relative_to(folder.parent):
            raise ThreescoreError(f"{folder / part} is a link out of the suite.", fix="Copy the files in.")
    settings = read_task_file(folder)
    if settings.steps:
        raise ThreescoreError(f"{folder} has several steps.", fix="Run it with --engine harbor.")
    if not (folder / "tests" / "test.sh").is_file():
        raise ThreescoreError(f"{folder} has no tests/test.sh.", fix="Give the task a verifier.")
    start = read_environment(folder / "environment", settings.environment.workdir)
    if is_reserved(start.workdir):
        raise ThreescoreError(f"{folder} cannot work in {start.workdir}.", fix="Use a workdir such as /app.")
    return TaskFolder(folder, published, settings, _instruction(folder / "instruction.md"), start)


def _instruction(path: Path) -> str:
    """As in Harbor, opening comments that hold a training-data canary are no part of it."""
    lines = read_text(path, MAX_INSTRUCTION_BYTES).splitlines(keepends=True)
    text = "".join(dropwhile(lambda line: not line.strip() or is_canary_comment(line), lines))
    if not text or "\0" in text:
        raise ThreescoreError(f"{path} is empty, or is not text.", fix="Say there what the agent is to do.")
    return text
