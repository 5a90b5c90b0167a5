"""Copilot CLI, live. Output is replaced after the fact, so permissions never see us."""

from __future__ import annotations

import os

from threescore.agents.copilot_cli import OUTPUT_LIMITS
from threescore.agents.live.commands import command_finished, file_read, saved_output, turn_ended
from threescore.agents.live.payload import folder_from, number_at, text_at, working_folder
from threescore.shell.caller import Caller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from threescore.agents.live.payload import Answer, Payload

_TRAILER = "<shellId: "
# When Copilot has shortened the output itself: how its first line starts, what comes before the path of
# the whole output, and what is in that file's name.
_SHORTENED = (
    ("Output too large to read at once", "Saved to: ", "-copilot-tool-output-"),
    ("Shell output was automatically compacted", "Original at ", "original-output-"),
)


def folder() -> str:
    return folder_from("COPILOT_HOME", ".copilot")


def user_settings() -> str:
    return os.path.join(folder(), "hooks", "threescore.json")


def _prompt(payload: Payload) -> Answer:
    from threescore.agents.live.turns import LiveSession, prompt_submitted

    if payload.get("agentId"):  # written by the main agent, for a subagent
        return None
    caller, cwd = _caller(payload), working_folder(text_at(payload, "cwd"))
    session = LiveSession(log=_log(caller), program="copilot", headless_words=("-p", "--prompt", "--acp"))
    answer = prompt_submitted(caller, text_at(payload, "prompt"), cwd, session)
    if answer.held:
        return {"decision": "block", "reason": answer.held}
    return {"type": "progress", "message": answer.message} if answer.message else None


def _status_line(payload: Payload) -> Answer:
    from threescore.agents.live.spend.figures import AgentFigures
    from threescore.agents.live.status import status_line

    caller = Caller(text_at(payload, "session_id"), "copilot-cli")
    tokens = number_at(payload, "context_window", "current_context_tokens")
    return status_line(caller, AgentFigures(log=_log(caller), context_tokens=tokens))


def _log(caller: Caller) -> str:
    return os.path.join(folder(), "session-state", caller.session, "events.jsonl")


def _after_tool(payload: Payload) -> Answer:
    result = text_at(payload, "toolResult", "textResultForLlm")
    if payload.get("toolName") != "bash":
        file_read(payload.get("toolArgs"), result)
        return None
    shown, opening, trailer = result.rpartition(_TRAILER)
    code = trailer.partition(" completed with exit code ")[2].removesuffix(">")
    if not (opening and code.isdecimal()):  # still running
        return None
    path = _path_of_whole(shown)
    whole = saved_output(path) if path else None
    summary = command_finished(
        _caller(payload),
        text_at(payload, "toolArgs", "command"),
        whole or shown,
        int(code),
        working_folder(text_at(payload, "cwd")),
        shown=len(shown.encode(errors="replace")),
        can_replace=bool(whole) or path is None,
        copy_to=os.environ.get("TMPDIR") or "/tmp",  # where Copilot saves long output itself
    )
    if summary is None:
        return None
    return {"modifiedResult": {"resultType": "success", "textResultForLlm": summary + opening + trailer}}


def _path_of_whole(shown: str) -> str | None:
    """None if `shown` is the whole output, and empty if the rest cannot be found."""
    for start, label, name in _SHORTENED:
        if shown.startswith(start):
            path = shown.partition("\n")[0].partition(label)[2].partition("; only use")[0]
            # A command can print those words too, and must not get any file that it likes read out.
            return path if name in os.path.basename(path) else ""
    return None


def _caller(payload: Payload) -> Caller:
    session = text_at(payload, "parentAgentId") or text_at(payload, "sessionId")
    return Caller(session, "copilot-cli", limits=OUTPUT_LIMITS)


EVENTS: dict[str, Callable[[Payload], Answer]] = {
    "userPromptSubmitted": _prompt,
    "postToolUse": _after_tool,
    "agentStop": lambda payload: turn_ended(_caller(payload)),
    "statusLine": _status_line,
}
