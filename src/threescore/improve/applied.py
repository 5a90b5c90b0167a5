"""The record of applied changes. It is a file of its own, so that undo outlives the store."""

import shutil
from collections.abc import Collection
from pathlib import Path

import msgspec

from threescore.agents.live.setup.changes import backups_folder
from threescore.agents.reading.events import Event
from threescore.base.errors import ThreescoreError
from threescore.base.files import make_private_folder, write_atomically
from threescore.base.folders import data_folder
from threescore.history.forget import Unwanted
from threescore.improve.edits import Edit, HooksEdit, LineEdit

RECORD_VERSION = 1
# Backups of instruction files can hold rules, which are words from prompts.
INSTRUCTIONS_SHELF = "instructions"


class EditedFile(msgspec.Struct, frozen=True, rename="camel"):
    """The text `before` the edits, and `after`. For hooks, `install`'s own receipt has those."""

    edits: list[Edit]
    before: str | None = None
    after: str | None = None
    made_folders: int = 0

    @property
    def path(self) -> Path:
        return Path(self.edits[0].file)


class AppliedChange(msgspec.Struct, frozen=True):
    id: str
    kind: str
    title: str
    at: int
    agents: list[str]
    repo: str | None
    files: list[EditedFile]
    from_tokens: int = msgspec.field(name="fromTokens", default=0)


class _Version(msgspec.Struct):
    version: int


class _Record(_Version):
    changes: list[AppliedChange]


def applied_changes() -> list[AppliedChange]:
    """Oldest first."""
    path = record_file()
    if not path.exists():
        return []
    try:
        if msgspec.json.decode(path.read_bytes(), type=_Version).version > RECORD_VERSION:
            raise ThreescoreError(f"A newer threescore wrote {path}.", fix="Upgrade this one.")
        return msgspec.json.decode(path.read_bytes(), type=_Record).changes
    except msgspec.DecodeError as error:
        raise ThreescoreError(
            f"{path} is damaged: {error}.",
            fix=f"Delete it. The files that were changed have backups in {backups_folder()}.",
        ) from error


def save_applied(changes: list[AppliedChange]) -> None:
    make_private_folder(data_folder())
    write_atomically(record_file(), msgspec.json.encode(_Record(RECORD_VERSION, changes)))


def keep_hooks(installed: Collection[Path]) -> None:
    """Hooks that came along with another change are the person's own once they have run `install`."""

    def disowned(change: AppliedChange) -> AppliedChange:
        files = [
            file
            for file in change.files
            if not (isinstance(file.edits[0], HooksEdit) and file.path in installed)
        ]
        return msgspec.structs.replace(change, files=files or change.files)

    changes = applied_changes()
    if (kept := list(map(disowned, changes))) != changes:
        save_applied(kept)


def forget_applied(unwanted: Unwanted) -> None:
    """A rule stays in its instruction file, but our copies go. Other changes hold nothing of history."""
    shutil.rmtree(backups_folder() / INSTRUCTIONS_SHELF, ignore_errors=True)
    changes = applied_changes()
    doomed = [
        edit
        for change in changes
        for file in change.files
        for edit in file.edits
        if isinstance(edit, LineEdit) and unwanted.includes(Event("", edit.quoted_at), change.repo)
    ]
    if doomed:
        kept = [one for one in changes if not any(file.edits[0] in doomed for file in one.files)]
        save_applied([_without_copies(change, {edit.file for edit in doomed}) for change in kept])


def _without_copies(change: AppliedChange, paths: set[str]) -> AppliedChange:
    """Its undo then removes its own line, and not by putting back the file as it was."""
    files = [EditedFile(file.edits, "") if str(file.path) in paths else file for file in change.files]
    return msgspec.structs.replace(change, files=files)


def record_file() -> Path:
    return Path(data_folder(), "applied.json")
