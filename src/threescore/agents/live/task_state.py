"""What the prompt hook remembers of each session's current task: a small private file that soon expires.

The file's time of change is the session's last activity, so the other hooks need only touch it.
"""

from __future__ import annotations

import os
import time

from threescore.agents.live.payload import read_file
from threescore.base import quick_json
from threescore.base.files import make_private_folder, write_atomically
from threescore.base.folders import data_folder
from threescore.shell.storage.places import is_within, plain_files, remove
from threescore.shell.storage.records import JsonRecord, digest_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from threescore.shell.caller import Caller

VERSION = 1
LIFETIME_SECONDS = 6 * 3_600  # longer than a task's gap, as one command can run for hours


class TaskState(JsonRecord):
    version: int = VERSION
    repo: str
    branch: str = ""  # empty is unknown
    turns: list[str]  # the latest prompts, masked and cut short
    band: str = ""  # of the latest ask; empty until the task has one


def load_task(caller: Caller) -> TaskState | None:
    return _load(_path(caller))


def save_task(caller: Caller, task: TaskState) -> None:
    if not _is_newer(_read(_path(caller))):
        make_private_folder(_folder())
        write_atomically(_path(caller), quick_json.dumps(task.to_json()).encode())


def idle_ms(caller: Caller) -> float:
    return 1000 * (time.time() - os.stat(_path(caller)).st_mtime)


def keep_held_prompt(caller: Caller, prompt: str) -> str:
    """Returns the copy's path. It expires, and is forgotten, with the tasks."""
    from threescore.base.redaction import mask_secrets

    path = os.path.join(_folder(), f"held-{digest_of(caller.agent, caller.session)[:8]}.txt")
    make_private_folder(_folder())
    write_atomically(path, mask_secrets(prompt).encode(errors="replace"))
    return path


def note_activity(caller: Caller) -> None:
    try:
        os.utime(_path(caller))
    except OSError:
        return  # no prompt has been seen in this session


def forget_tasks(before: float | None = None, folder: str | None = None) -> None:
    """Delete those last active before a time, in a folder's repository, both, or all."""
    for entry in plain_files(_folder()) if os.path.isdir(_folder()) else ():
        if before is None or entry.stat().st_mtime < before:
            task = _load(entry.path) if folder else None
            if not (folder and task) or is_within(task.repo, folder) or is_within(folder, task.repo):
                remove(entry.path)


def _load(path: str) -> TaskState | None:
    stored = _read(path)
    try:
        return None if _is_newer(stored) else TaskState.from_json(stored)
    except ValueError:
        return None


def _read(path: str) -> dict[str, object]:
    try:
        return dict(quick_json.loads(read_file(path)))
    except (OSError, ValueError, TypeError):
        return {}


def _is_newer(stored: dict[str, object]) -> bool:
    version = stored.get("version")
    return isinstance(version, int) and version > VERSION


def _path(caller: Caller) -> str:
    return os.path.join(_folder(), f"{digest_of(caller.agent, caller.session)}.json")


def _folder() -> str:
    return os.path.join(data_folder(), "prompts")
