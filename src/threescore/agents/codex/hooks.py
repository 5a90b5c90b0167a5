"""Codex, live.

Its hooks get neither the exit code nor the whole output, and cannot replace it cleanly. So a command is
rewritten to go through `threescore run`, but only where `policy` shows that no decision can change.
"""

from __future__ import annotations

import os

from threescore.agents.codex import OUTPUT_LIMITS
from threescore.agents.codex.policy import folder, line_of, rewritten
from threescore.agents.live.commands import command_finished, turn_ended
from threescore.agents.live.notes import delete_note, note_session_start, write_note
from threescore.agents.live.payload import hook_output, prompt_output, text_at, working_folder
from threescore.agents.live.program import own_program
from threescore.base import quick_json
from threescore.shell.caller import Caller
from threescore.shell.storage.records import digest_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from threescore.agents.live.payload import Answer, Payload


def user_settings() -> str:
    return os.path.join(folder(), "hooks.json")


def _prompt(payload: Payload) -> Answer:
    from threescore.agents.live.turns import LiveSession, prompt_submitted

    if payload.get("agent_id"):  # written by the main agent, for a subagent
        return None
    log = text_at(payload, "transcript_path")
    session = LiveSession(log=log, program="codex", headless_words=("exec", "e", "review", "mcp-server"))
    return prompt_output(
        prompt_submitted(_caller(payload), text_at(payload, "prompt"), _cwd(payload), session)
    )


def _before_tool(payload: Payload) -> Answer:
    program, command = own_program(), text_at(payload, "tool_input", "command")
    if payload.get("tool_name") != "Bash" or program is None:
        return None
    log = text_at(payload, "transcript_path")
    argv = rewritten(command, program, _cwd(payload), log)
    if argv is None:
        return None
    if argv[1] == "run" and log:
        # This tells `run` that all it prints goes to the model, and which log to go by.
        # The command may hold a secret, so only its digest is kept.
        write_note(text_at(payload, "tool_use_id"), quick_json.dumps([digest_of(*argv[3:]), log]))
    # Codex ignores a rewrite without this "allow", which lifts no sandbox and skips no approval.
    return hook_output(
        "PreToolUse", permissionDecision="allow", updatedInput={"command": line_of(argv, command)}
    )


def _session_start(payload: Payload) -> None:
    if not payload.get("agent_id"):  # A subagent may start with its parent's log, so keeps to its own turn.
        note_session_start(text_at(payload, "transcript_path"))


def _after_tool(payload: Payload) -> None:
    from threescore.shell.storage.spool import adopt_spool

    if payload.get("tool_name") == "Bash":
        adopt_spool()
        delete_note(text_at(payload, "tool_use_id"))
        command, output = text_at(payload, "tool_input", "command"), text_at(payload, "tool_response")
        command_finished(_caller(payload), command, output, None, _cwd(payload), can_replace=False)


def _caller(payload: Payload) -> Caller:
    return Caller(text_at(payload, "session_id"), "codex", text_at(payload, "tool_use_id"), OUTPUT_LIMITS)


def _cwd(payload: Payload) -> str:
    return working_folder(text_at(payload, "cwd"))


EVENTS: dict[str, Callable[[Payload], Answer]] = {
    "SessionStart": _session_start,
    "UserPromptSubmit": _prompt,
    "PreToolUse": _before_tool,
    "PostToolUse": _after_tool,
    "Stop": lambda payload: turn_ended(_caller(payload)),
}
