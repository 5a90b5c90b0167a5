"""OpenCode, live. plugin.js passes on its events after the fact, so permissions never see us."""

from __future__ import annotations

import os

from threescore.agents.live.commands import command_finished, file_read, saved_output
from threescore.agents.live.payload import dig, folder_from, text_at, working_folder
from threescore.agents.live.turns import LiveSession, prompt_submitted, turn_ended
from threescore.agents.opencode import OUTPUT_LIMITS
from threescore.shell.caller import Caller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from threescore.agents.live.payload import Answer, Payload

_ID_TICKS, _ID_TICKS_A_SECOND = 2**48, 4_096_000
_NEW_SECONDS = 5


def folder() -> str:
    return os.path.join(folder_from("XDG_CONFIG_HOME", ".config"), "opencode")


def user_settings() -> str:
    return os.path.join(folder(), "plugins", "threescore.js")


def _prompt(payload: Payload) -> Answer:
    caller = _caller(payload)
    if caller.session != text_at(payload, "input", "sessionID"):  # written by the main agent, for a subagent
        return None
    parts = dig(payload, "output", "parts") or ()
    prompt = "\n".join(text_at(part, "text") for part in parts if not dig(part, "synthetic")).strip()
    if prompt.startswith('"') and prompt.endswith('"'):  # as `opencode run` passes it
        prompt = prompt[1:-1].replace('\\"', '"')
    database = os.path.join(_data_folder(), os.environ.get("OPENCODE_DB") or "opencode.db")
    session = LiveSession(log="" if _is_new_session(payload) else database)
    answer = prompt_submitted(caller, prompt, working_folder(text_at(payload, "directory")), session)
    return {"toast": answer.message} if answer.message else None


def _is_new_session(payload: Payload) -> bool:
    """All sessions share a database, which is slow to open. But an id starts with its time of making."""
    try:
        session = int(text_at(payload, "input", "sessionID")[4:16], 16)
        message = int(text_at(payload, "output", "message", "id")[4:16], 16)
    except ValueError:
        return False
    # A session's is inverted, to sort the newest first.
    return (message - ~session) % _ID_TICKS < _NEW_SECONDS * _ID_TICKS_A_SECOND


def _data_folder() -> str:
    return os.path.join(folder_from("XDG_DATA_HOME", ".local/share"), "opencode")


def _after_tool(payload: Payload) -> Answer:
    arguments, shown = dig(payload, "input", "args"), text_at(payload, "output", "output")
    if dig(payload, "input", "tool") != "bash":
        file_read(arguments, shown)
        return None
    metadata = dig(payload, "output", "metadata")
    whole, code = saved_output(text_at(metadata, "outputPath")), dig(metadata, "exit")
    # With no exit code it was stopped, and OpenCode's note of why is in the output.
    has_finished = isinstance(code, int)
    summary = command_finished(
        _caller(payload),
        text_at(arguments, "command"),
        whole or shown,
        code if has_finished else None,
        working_folder(text_at(payload, "directory"), text_at(arguments, "workdir")),
        shown=len(shown.encode(errors="replace")),
        can_replace=has_finished and bool(whole or not dig(metadata, "truncated")),
        # Where OpenCode saves long output itself, and so lets every agent read.
        copy_to=os.path.join(_data_folder(), "tool-output"),
    )
    return {"output": summary} if summary else None


def _caller(payload: Payload) -> Caller:
    session = text_at(payload, "rootSessionID") or text_at(payload, "input", "sessionID")
    return Caller(session, "opencode", text_at(payload, "input", "callID"), OUTPUT_LIMITS)


EVENTS: dict[str, Callable[[Payload], Answer]] = {
    "chat.message": _prompt,
    "tool.execute.after": _after_tool,
    "session.idle": lambda payload: turn_ended(_caller(payload)),
}
