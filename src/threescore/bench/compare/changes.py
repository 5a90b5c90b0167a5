"""Files and settings that one arm gets, in its home or its workspace, before each attempt."""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from threescore.agents.driving import read_within
from threescore.base.errors import ThreescoreError
from threescore.base.files import read_text
from threescore.base.text import counted
from threescore.bench.tasks import TaskFolder
from threescore.bench.trees import File
from threescore.catalog.records import Result
from threescore.scoring.notation import compact

_MAX_INSTRUCTION_BYTES = 1_000_000
_LARGEST_HEAD = 30_000


@dataclass(frozen=True)
class FileEdit:
    """`edit` gets the text at the relative `path`, empty if there is no such file, and gives the new text."""

    place: Literal["home", "workspace"]
    path: str
    edit: Callable[[str], str]


@dataclass(frozen=True)
class SetupChange:
    """The report shows it as `what`: `description`, and `label` goes into the arm's name.

    `version` must change whenever the edits do, so that attempts made with other edits are not reused. It may
    matter only `from_tokens` of context, or only if the person pauses.
    """

    what: str
    description: str
    label: str
    version: str
    edits: Sequence[FileEdit]
    from_tokens: int = 0
    needs_pauses: bool = False

    def limits(self, results: Sequence[Result] = ()) -> Iterator[str]:
        """Why a suite may not show its effect, going by any `results` without it."""
        if self.needs_pauses:
            yield (
                "A suite's tasks have no pauses, so this shows only what the cache costs to write. It always"
                " favours the shorter lifetime."
            )
        if not self.from_tokens:
            return
        size = f"{compact(round(self.from_tokens, -3))} tokens"
        peaks = [peak for result in results if (peak := _largest_context(result))]
        short = sum(peak < self.from_tokens for peak in peaks)
        if not peaks:
            yield f"The change does nothing until a context reaches {size}. Short tasks will not show it."
        elif 2 * short >= len(peaks):
            yield (
                f"These tasks are too short for the change to matter: {short} of"
                f" {counted(len(peaks), 'attempt')}"
                f" without it stayed below {size}. Try it on longer ones."
            )


def _largest_context(result: Result) -> int | None:
    """At most. Each token was new to the cache once, but for a head that an earlier attempt left there."""
    tokens = result.tokens
    if tokens is None or tokens.input is None:
        return None
    return tokens.input + (tokens.cache_write or 0) + min(tokens.cache_read or 0, _LARGEST_HEAD)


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
