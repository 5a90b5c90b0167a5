"""Files and settings that one arm gets, in its home or its workspace, before each attempt."""

import hashlib
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from threescore.agents.driving import read_within
from threescore.base.errors import ThreescoreError
from threescore.base.files import read_text
from threescore.bench.tasks import TaskFolder
from threescore.bench.trees import File

_MAX_INSTRUCTION_BYTES = 1_000_000


@dataclass(frozen=True)
class FileEdit:
    """`edit` gets the text at the relative `path`, empty if there is no such file, and gives the new text."""

    place: Literal["home", "workspace"]
    path: str
    edit: Callable[[str], str]


@dataclass(frozen=True)
class SetupChange:
    """The report shows it as `what`: `description`, and `label` goes into the arm's name.

    `version` must change whenever the edits do, so that attempts made with other edits are not reused.
    """

    what: str
    description: str
    label: str
    version: str
    edits: Sequence[FileEdit]


def instruction_file(source: Path, name: str) -> SetupChange:
    """`source` as the project's instruction file, in place of any that a task has."""
    text = read_text(source, _MAX_INSTRUCTION_BYTES)
    version = hashlib.sha256(text.encode()).hexdigest()
    edit = FileEdit("workspace", name, lambda _: text)
    return SetupChange("instructions", f"{source} as {name}", source.stem, version, [edit])


def edit_home(changes: Sequence[SetupChange], home: Path) -> None:
    """A copied home may hold links to the operator's own files, so nothing is written through one."""
    for each in _edits(changes, "home"):
        path = home / each.path
        if not path.parent.resolve().is_relative_to(home.resolve()):
            raise ThreescoreError(f"{each.path} leads out of the home.", fix="Copy that folder into --home.")
        text = each.edit(read_within(home, path))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.write_bytes(text.encode())


def edit_workspace(changes: Sequence[SetupChange], task: TaskFolder, scratch: Path) -> TaskFolder:
    """The task with edited starting files, which therefore count as no work of the agent's."""
    files = dict(task.start.files)
    for number, each in enumerate(_edits(changes, "workspace")):
        old, edited = files.get(each.path), scratch / str(number)
        is_ours = old is not None and os.path.dirname(old.source) == str(scratch)
        text = read_within(scratch if is_ours else task.folder, Path(old.source)) if old else ""
        size = edited.write_bytes(each.edit(text).encode())
        files[each.path] = File(str(edited), "file", size, executable=bool(old and old.executable))
    return replace(task, start=replace(task.start, files=files))


def _edits(changes: Sequence[SetupChange], place: str) -> list[FileEdit]:
    return [each for change in changes for each in change.edits if each.place == place]
