"""`--try`: a change that `improve` offers, or has applied, as the difference between two arms."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from threescore.agents.driving import read_within
from threescore.agents.live.setup.agent import setup_of
from threescore.agents.live.setup.changes import unusable
from threescore.agents.live.setup.tuning import tuning_of
from threescore.base.errors import UsageError
from threescore.base.text import listed
from threescore.bench.compare.changes import FileEdit, SetupChange
from threescore.bench.compare.setups import Setup, instruction_file_of
from threescore.history.store.database import Store
from threescore.improve.applying import applied_with_id
from threescore.improve.edits import Edit, HooksEdit, LineEdit, SettingEdit
from threescore.improve.report import finding_with_id


class TriedChange(NamedTuple):
    id: str
    kind: str
    agents: Sequence[str]
    edits: Sequence[Edit]
    from_tokens: int


def change_to_try(store: Store, id: str) -> TriedChange:
    if applied := applied_with_id(id):
        edits = [edit for file in applied.files for edit in file.edits]
        tried = TriedChange(id, applied.kind, applied.agents, edits, applied.from_tokens)
    else:
        found = finding_with_id(store, id)
        tried = TriedChange(id, found.kind, found.agents, found.change.edits, found.from_tokens)
    if tried.kind == "fresh-start":
        raise UsageError(
            "A benchmark cannot try fresh-start: each task starts afresh, and a headless run is never held.",
            fix="Apply it, and `threescore improve` will compare before and after.",
        )
    if not tried.edits:
        raise UsageError(
            f"{id} is a change to make by hand.", fix="Give --instructions or --home twice: before and after."
        )
    return tried


def with_change(setup: Setup, tried: TriedChange) -> Setup:
    first = tried.edits[0]
    if isinstance(first, LineEdit):
        edit = FileEdit("workspace", instruction_file_of(setup.agent), first.made)
        change = SetupChange("rule", f"“{first.line}”", tried.kind, first.line, [edit])
        return replace(setup, changes=[*setup.changes, change])
    if setup.agent not in tried.agents:
        raise UsageError(f"{tried.id} is a change to {listed(tried.agents)}.", fix="Leave out --agent.")
    if isinstance(first, HooksEdit):
        return replace(setup, hooks=True)
    if tried.kind == "fixed-context" and not setup.grants.home:
        raise UsageError("An empty home has nothing to turn off.", fix="Give a --home that has them on.")
    settings = [edit for edit in tried.edits if isinstance(edit, SettingEdit)]
    edits = [_in_fresh_home(setup, tried.agents[0], setting) for setting in settings]
    words = list(map(str, settings))
    change = SetupChange(
        "setting",
        listed(words),
        tried.kind,
        "\n".join(words),
        edits,
        tried.from_tokens,
        tried.kind == "cache-lifetime",
    )
    return replace(setup, changes=[*setup.changes, change])


def _in_fresh_home(setup: Setup, agent: str, setting: SettingEdit) -> FileEdit:
    tuning, file = tuning_of(agent), Path(setting.file)
    folder = Path(setup_of(agent).folder())
    path = Path(
        tuning.folder_in_home if tuning else "",
        file.relative_to(folder) if file.is_relative_to(folder) else file.name,
    )

    def made(text: str) -> str:
        try:
            return setting.made(text)
        except ValueError as error:
            raise unusable(path, error) from error

    if (home := setup.grants.home) and made(text := read_within(home, home / path)) == text:
        raise UsageError(
            f"--home {home} has {setting} already, so both arms would.", fix="Give a home without it."
        )
    return FileEdit("home", path.as_posix(), made)
