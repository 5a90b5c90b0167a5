"""Makes a finding's change, and takes it back. Each is planned first, so that it can be shown."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from threescore.agents.live.setup.agent import setup_of
from threescore.agents.live.setup.changes import (
    SettingsChange,
    apply_change,
    missing_folders,
    plan_change,
    read_settings,
    refuse_read_only,
    replace_file,
    unusable,
)
from threescore.agents.live.setup.launcher import InstallRequest, find_program
from threescore.base.errors import ThreescoreError
from threescore.base.times import now_ms
from threescore.improve.applied import (
    INSTRUCTIONS_SHELF,
    AppliedChange,
    EditedFile,
    applied_changes,
    save_applied,
)
from threescore.improve.edits import Edit, HooksEdit, LineEdit
from threescore.improve.finding import ImproveFinding

_ORDINARY_FILE = 0o666


class PlannedFile(NamedTuple):
    """A file's text before and after. None stands for no file."""

    file: EditedFile
    old: str | None
    new: str | None
    hooks: SettingsChange | None = None


def plan_apply(finding: ImproveFinding) -> list[PlannedFile]:
    change = finding.change
    if change.obstacle or not change.edits:
        cause = change.obstacle or "This change needs your judgement, so threescore does not make it."
        raise ThreescoreError(cause, fix=f"By hand: {change.summary}")
    return plan_edits(change.edits)


def plan_edits(edits: Iterable[Edit]) -> list[PlannedFile]:
    by_file = defaultdict(list)
    for edit in edits:
        by_file[Path(edit.file)].append(edit)
    return [_plan_file(path, its_edits) for path, its_edits in by_file.items()]


def _plan_file(path: Path, edits: list[Edit]) -> PlannedFile:
    new = old = read_settings(path)
    refuse_read_only(path)
    for edit in edits:
        if isinstance(edit, HooksEdit):
            return _plan_hooks(edit, install=True)
        try:
            new = edit.made(new)
        except ValueError as error:
            raise unusable(path, error) from error
    return PlannedFile(EditedFile(edits, old, new, missing_folders(path)), old, new)


def _plan_hooks(edit: HooksEdit, *, install: bool) -> PlannedFile:
    change = plan_change(setup_of(edit.agent).target(hooks_request(edit)), install=install)
    return PlannedFile(EditedFile([edit]), change.old, change.new, change)


def hooks_request(edit: HooksEdit) -> InstallRequest:
    return InstallRequest(edit.agent, find_program())


def apply(finding: ImproveFinding, plan: Sequence[PlannedFile]) -> None:
    """Whatever was written is recorded, even if a later file fails."""
    earlier, at = applied_changes(), now_ms()
    # Hooks that another change installed stay for as long as either needs them.
    files = [
        file
        for change in earlier
        for file in change.files
        if finding.needs_hooks
        and isinstance(edit := file.edits[0], HooksEdit)
        and edit.agent in finding.agents
    ]
    for planned in plan:
        _write(planned)
        files.append(planned.file)
        done = AppliedChange(
            finding.id,
            finding.kind,
            finding.title,
            at,
            list(finding.agents),
            finding.repo,
            files,
            finding.from_tokens,
        )
        save_applied([*earlier, done])


def applied_with_id(id: str) -> AppliedChange | None:
    return next((change for change in reversed(applied_changes()) if change.id == id), None)


def plan_undo(change: AppliedChange) -> list[PlannedFile]:
    others = [file for other in applied_changes() if other != change for file in other.files]
    plan = []
    for file in change.files:
        if not isinstance(edit := file.edits[0], HooksEdit):
            old = read_settings(file.path)
            refuse_read_only(file.path)
            plan.append(PlannedFile(file, old, _without(file, old)))
        elif file not in others:
            plan.append(_plan_hooks(edit, install=False))
    return [planned for planned in plan if planned.old != planned.new]


def _without(file: EditedFile, text: str | None) -> str | None:
    if text is None or text == file.after:
        return None if text is None else file.before
    try:
        for edit in reversed(file.edits):
            text = text if isinstance(edit, HooksEdit) else edit.unmade(text, file.before)
    except ValueError as error:
        raise unusable(file.path, error) from error
    return None if file.before is None and text.strip() in ("", "{}") else text


def undo(change: AppliedChange, plan: Sequence[PlannedFile]) -> None:
    changes = applied_changes()
    at = changes.index(change)
    later = changes[at + 1 :]
    for planned in plan:
        _write(planned)
        later = [
            msgspec.structs.replace(one, files=[_as_if_never(planned, file) for file in one.files])
            for one in later
        ]
    save_applied([*changes[:at], *later])


def _as_if_never(undone: PlannedFile, file: EditedFile) -> EditedFile:
    """A later change to the same file must not bring this one back when it is undone in its turn."""
    if file.path != undone.file.path or undone.hooks or file.after is None:
        return file
    before, after = (_without(undone.file, text) for text in (file.before, file.after))
    return EditedFile(file.edits, before, after, undone.file.made_folders)


def _write(planned: PlannedFile) -> None:
    file, old, new, hooks = planned
    if hooks:
        apply_change(hooks)
    elif isinstance(file.edits[0], LineEdit):
        replace_file(file.path, old, new, file.made_folders, shelf=INSTRUCTIONS_SHELF, mode=_ORDINARY_FILE)
    else:
        replace_file(file.path, old, new, file.made_folders)
