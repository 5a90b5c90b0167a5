"""A finished shell command, as any agent's hook hands it on."""

from __future__ import annotations

import os
import time

from threescore.agents.live.task_state import LIFETIME_SECONDS, forget_tasks, note_activity

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from threescore.shell.caller import Caller
    from threescore.shell.report.repeats import ShownOutput


def command_finished(
    caller: Caller,
    command: str,
    output: str | Iterable[bytes],
    exit_code: int | None,
    cwd: str,
    *,
    seconds: float | None = None,
    shown: int | None = None,
    can_replace: bool = True,
    copy_to: str | None = None,
    recent: Callable[[], list[ShownOutput]] | None = None,
) -> str | None:
    """Record it, and return the summary that should take the output's place, if any.

    `shown` is how many characters the agent would show. `copy_to` is a folder that the agent may read
    without asking, and gets a copy of the raw output. `recent` gives the output that it still has.
    """
    from threescore.shell.report.observe import observe

    note_activity(caller)
    if not (caller.session and command) or is_switched_off_in(command):
        return None

    def place_raw(raw_id: str, raw_path: str) -> str:
        from threescore.agents.live.copies import copy_raw_output

        return f"read {copy_raw_output(raw_id, raw_path, copy_to or '')} or run threescore show {raw_id}"

    return observe(
        command,
        output,
        exit_code,
        caller=caller,
        cwd=cwd,
        seconds=seconds,
        limit=shown,
        can_replace=can_replace,
        place_raw=place_raw if copy_to else None,
        recent=recent,
    )


def turn_ended(caller: Caller) -> None:
    """The agent has stopped, so there is time to clear up after its commands."""
    from threescore.agents.live.copies import delete_stale_copies
    from threescore.base.settings import load_settings
    from threescore.shell.storage.spool import adopt_spool
    from threescore.shell.storage.tidy import tidy_when_due

    adopt_spool()
    note_activity(caller)
    forget_tasks(before=time.time() - LIFETIME_SECONDS)
    delete_stale_copies()
    tidy_when_due(load_settings(), 0)


def is_switched_off_in(command: str) -> bool:
    """The variable is set for the command alone, so the hook cannot find it in its own environment."""
    return "THREESCORE_OFF=1" in command


def saved_output(path: str) -> Iterable[bytes] | None:
    """The whole output, from the file in which the agent saved it."""
    if not os.path.isfile(path) or os.path.islink(path):
        return None
    from threescore.shell.storage.raw import chunks_of

    return chunks_of(path)


def file_read(arguments: object, result: str) -> None:
    """What the agent reads of a raw output with its own tools comes off the saving."""
    if "threescore-" not in str(arguments):
        return
    from threescore.shell.storage.places import raw_id_in
    from threescore.shell.storage.show import record_fetch
    from threescore.summaries import estimate_tokens

    if raw_id := raw_id_in(str(arguments)):
        record_fetch(raw_id, estimate_tokens(result))
