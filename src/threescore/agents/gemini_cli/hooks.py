"""Gemini CLI, live.

A hook can replace output only by calling it an error. But it can ask for one more tool call, whose result
then stands for the first. So the summary goes into a file, and we ask for that file to be read.
"""

from __future__ import annotations

import os
import time

from threescore.agents.gemini_cli import OUTPUT_LIMITS
from threescore.agents.gemini_cli.policy import file_limiting_reads, folder
from threescore.agents.live import copies
from threescore.agents.live.commands import command_finished, file_read, turn_ended
from threescore.agents.live.payload import dig, hook_output, paths_in, prompt_output, text_at, working_folder
from threescore.shell.caller import Caller
from threescore.shell.storage.records import digest_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from threescore.agents.live.payload import Answer, Payload

_OPENING, _CLOSING = "<untrusted_context", "\n</untrusted_context>"
_LABEL = "Output: "
_TRAILERS = ("Process Group PGID", "Background PIDs", "Signal", "Exit Code")  # from the last line up
_SUMMARY = "summary-"
_READ_WITHIN_SECONDS = 10
_MOST_LINES = _LONGEST_LINE = 1_990  # read_file stops at 2,000 of each, and the frame needs a few


def user_settings() -> str:
    return os.path.join(folder(), "settings.json")


def _prompt(payload: Payload) -> Answer:
    from threescore.agents.live.turns import LiveSession, prompt_submitted

    log, cwd = text_at(payload, "transcript_path"), working_folder(text_at(payload, "cwd"))
    session = LiveSession(log=log, program="gemini", headless_words=("-p", "--prompt", "--acp"))
    return prompt_output(prompt_submitted(_caller(payload), text_at(payload, "prompt"), cwd, session))


def _after_tool(payload: Payload) -> Answer:
    result = text_at(payload, "tool_response", "llmContent")
    if payload.get("tool_name") == "run_shell_command":
        return _after_shell(payload, result)
    # This hook fires for our own call too, and an answer to that would loop.
    path = text_at(payload, "tool_input", "file_path")
    if os.path.basename(path).startswith(copies.PREFIX + _SUMMARY):
        if not dig(payload, "tool_response", "error"):
            copies.delete_copy(path)
    else:
        file_read(payload.get("tool_input"), result)
    return None


def _after_shell(payload: Payload, result: str) -> Answer:
    # Gemini CLI asks before it runs a command built from text within these tags, so they must be kept.
    opening = result[: result.find("\n") + 1] if result.startswith(_OPENING) else ""
    body = result.removeprefix(opening).removesuffix(_CLOSING)
    output, trailers = _split_trailers(body.removeprefix(_LABEL))
    if not body.startswith(_LABEL) or not trailers:  # cancelled, or sent to the background
        return None
    caller, project = _caller(payload), working_folder(text_at(payload, "cwd"))
    readable = _readable_folder(text_at(payload, "transcript_path"))
    name = f"{_SUMMARY}{digest_of(caller.session)[:8]}-"
    code = trailers.get("Exit Code", "" if "Signal" in trailers else "0")
    can_replace = bool(readable) and not (
        dig(payload, "tool_response", "error")
        or _was_left_unread(readable, name)
        or file_limiting_reads(project)
    )
    summary = command_finished(
        caller,
        text_at(payload, "tool_input", "command"),
        "" if output == "(empty)" else output + "\n",
        int(code) if code.isdecimal() else None,
        working_folder(project, text_at(payload, "tool_input", "dir_path")),
        can_replace=can_replace,
        copy_to=readable,
    )
    if summary is None:
        return None
    lines = summary.splitlines()
    if len(lines) > _MOST_LINES or max(map(len, lines)) > _LONGEST_LINE:
        file_read(lines[-1], output)  # read_file would cut it, so the model gets the raw output after all
        return None
    path = copies.write_text_copy(name + os.urandom(4).hex(), _framed(summary, opening, trailers), readable)
    return hook_output("AfterTool", tailToolCallRequest={"name": "read_file", "args": {"file_path": path}})


def _framed(summary: str, opening: str, trailers: dict[str, str]) -> str:
    # Dropping colour codes could join the halves of a tag that Gemini CLI did not see.
    summary = summary.replace("</untrusted_context", "&lt;/untrusted_context")
    ending = "\n".join(f"{label}: {value}" for label, value in reversed(trailers.items()))
    return f"{opening}{_LABEL}{summary}{ending}{_CLOSING if opening else ''}"


def _split_trailers(text: str) -> tuple[str, dict[str, str]]:
    trailers = {}
    for label in _TRAILERS:
        above, _, last = text.rpartition("\n")
        if last.startswith(f"{label}: "):
            text, trailers[label] = above, last.removeprefix(f"{label}: ")
    return text, trailers


def _readable_folder(transcript: str) -> str:
    """A folder of ours in the project's temp folder, which holds `chats`. Empty if there is none."""
    temp_folder, chats, _ = transcript.rpartition("/chats/")
    return os.path.join(temp_folder, "threescore") if chats and os.path.isdir(temp_folder) else ""


def _was_left_unread(readable: str, name: str) -> bool:
    """A sign that something we cannot see, such as a flag, refuses the call in this session."""
    for path in paths_in(readable):
        try:
            if name in path and time.time() - os.stat(path).st_mtime > _READ_WITHIN_SECONDS:
                return True
        except FileNotFoundError:
            continue
    return False


def _caller(payload: Payload) -> Caller:
    return Caller(text_at(payload, "session_id"), "gemini-cli", limits=OUTPUT_LIMITS)


EVENTS: dict[str, Callable[[Payload], Answer]] = {
    "BeforeAgent": _prompt,
    "AfterTool": _after_tool,
    "AfterAgent": lambda payload: turn_ended(_caller(payload)),
}
