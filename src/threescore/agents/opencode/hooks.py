"""OpenCode, live. plugin.js passes on its events after the fact, so permissions never see us."""

from __future__ import annotations

import os

from threescore.agents.live.commands import command_finished, file_read, saved_output
from threescore.agents.live.payload import dig, folder_from, text_at, working_folder
from threescore.agents.live.turns import prompt_submitted, turn_ended
from threescore.agents.opencode import OUTPUT_LIMITS
from threescore.shell.caller import Caller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from threescore.agents.live.payload import Answer, Payload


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
    advice = prompt_submitted(caller, prompt, working_folder(text_at(payload, "directory")))
    return {"toast": advice} if advice else None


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
        copy_to=os.path.join(folder_from("XDG_DATA_HOME", ".local/share"), "opencode", "tool-output"),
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
