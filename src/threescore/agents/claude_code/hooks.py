"""Claude Code, live.

No command is rewritten, so its permission rules see what the model wrote. Output that passed is replaced
in PostToolUse. A failure cannot be replaced there, so shell.sh deals with it inside the shell.
"""

from __future__ import annotations

import os

from threescore.agents.claude_code import OUTPUT_LIMITS
from threescore.agents.live.commands import command_finished, saved_output, turn_ended
from threescore.agents.live.payload import (
    dig,
    folder_from,
    hook_output,
    number_at,
    prompt_output,
    read_file,
    text_at,
    working_folder,
)
from threescore.shell.caller import Caller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from threescore.agents.live.payload import Answer, Payload
    from threescore.shell.report.repeats import ShownOutput

AGENT = "claude-code"


def folder() -> str:
    return folder_from("CLAUDE_CONFIG_DIR", ".claude")


def user_settings() -> str:
    return os.path.join(folder(), "settings.json")


def _session_start(payload: Payload) -> Answer:
    _prepare_shell(payload)
    if text_at(payload, "source") not in ("resume", "fork"):
        return None
    if payload.get("prompt_cache_likely_expired") is False:
        return None
    from threescore.agents.live.spend.cold import resume_message

    tokens = number_at(payload, "context_tokens")
    rate = tokens and number_at(payload, "estimated_cache_write_usd") / tokens
    message = resume_message(_caller(payload), text_at(payload, "transcript_path"), rate, "claude-")
    return {"systemMessage": message} if message else None


def _prepare_shell(payload: Payload) -> None:
    """Claude Code runs the file that CLAUDE_ENV_FILE names before each command."""
    from threescore.agents.callers import SESSION_VARIABLES
    from threescore.agents.live.notes import note_session_start
    from threescore.agents.live.program import own_program
    from threescore.base.command_line import join_words

    env_file, program = os.environ.get("CLAUDE_ENV_FILE"), own_program()
    note_session_start(text_at(payload, "transcript_path"))
    if not (env_file and program):
        return
    script = join_words([os.path.join(os.path.dirname(__file__), "shell.sh")])
    lines = f"\n__threescore={join_words([program])}\nif [ -r {script} ]; then . {script}; fi\n"
    if any(os.environ.get(variable) for agent, variable in SESSION_VARIABLES.items() if agent != AGENT):
        lines += f"export THREESCORE_AGENT={AGENT}\n"  # we were started by another agent
    if lines not in read_file(env_file):
        with open(env_file, "a", encoding="utf-8", errors="surrogateescape") as file:
            file.write(lines)


def _prompt(payload: Payload) -> Answer:
    from threescore.agents.claude_code.own_words import typed_text
    from threescore.agents.live.turns import LiveSession, prompt_submitted

    if text_at(payload, "source") in ("loop_wakeup", "schedule_wakeup", "system"):
        return None  # nobody typed it
    prompt = typed_text([text_at(payload, "prompt")])
    # It renames its process, which can hide the arguments. But it says how it was started.
    is_interactive = os.environ.get("CLAUDE_CODE_ENTRYPOINT") == "cli"
    session = LiveSession(
        log=text_at(payload, "transcript_path"),
        program="claude",
        headless_words=("-p", "--print") if is_interactive else (),
        warns_on_resume=True,
    )
    cwd = working_folder(text_at(payload, "cwd"))
    return prompt_output(prompt_submitted(_caller(payload), prompt, cwd, session))


def _tool_passed(payload: Payload) -> Answer:
    response = dig(payload, "tool_response")
    if payload.get("tool_name") != "Bash" or not isinstance(response, dict):
        return None
    if any(map(response.get, ("backgroundTaskId", "isImage"))):
        return None
    saved = text_at(response, "persistedOutputPath")
    whole = saved_output(saved)
    # Claude Code counts some exit codes as success, such as grep's 1, and then says only what they mean.
    is_plain_success = not (response.get("interrupted") or response.get("returnCodeInterpretation"))
    summary = command_finished(
        _caller(payload),
        text_at(payload, "tool_input", "command"),
        whole or text_at(response, "stdout"),
        0 if is_plain_success else None,
        working_folder(text_at(payload, "cwd")),
        seconds=_seconds(payload),
        can_replace=is_plain_success and bool(whole or not saved),
        recent=lambda: _recent_outputs(payload),
    )
    if summary is None:
        return None
    # What is in stderr is Claude Code's own notice: a command's two streams both come in stdout.
    output = {
        "stdout": summary,
        "stderr": text_at(response, "stderr"),
        "interrupted": False,
        "isImage": False,
    }
    return hook_output("PostToolUse", updatedToolOutput=output)


def _recent_outputs(payload: Payload) -> list[ShownOutput]:
    from threescore.agents.claude_code.shown import context_entries
    from threescore.agents.live.shown import recent_outputs

    log = text_at(payload, "transcript_path")
    if subagent := text_at(payload, "agent_id"):
        log = os.path.join(log.removesuffix(".jsonl"), "subagents", f"agent-{subagent}.jsonl")
    return recent_outputs(log, context_entries, text_at(payload, "tool_use_id"))


def _tool_failed(payload: Payload) -> None:
    heading, _, output = text_at(payload, "error").partition("\n")
    code = heading.removeprefix("Exit code ")
    if payload.get("tool_name") == "Bash" and code.isdecimal():
        command, cwd = text_at(payload, "tool_input", "command"), working_folder(text_at(payload, "cwd"))
        seconds = _seconds(payload)
        command_finished(
            _caller(payload), command, output, int(code), cwd, seconds=seconds, can_replace=False
        )


def _shell_exit(payload: Payload) -> None:
    from threescore.agents.claude_code.failed_output import summarise_in_place

    summarise_in_place(_caller(payload), payload["exit_code"], os.environ["THREESCORE_SCRIPT"])


def _status_line(payload: Payload) -> Answer:
    from threescore.agents.live.spend.figures import AgentFigures
    from threescore.agents.live.status import status_line

    usage = dig(payload, "context_window", "current_usage")
    kinds = ("input", "cache_read_input", "cache_creation_input", "output")
    told = AgentFigures(
        log=text_at(payload, "transcript_path"),
        context_tokens=sum(number_at(usage, f"{kind}_tokens") for kind in kinds),
        cost_usd=number_at(payload, "cost", "total_cost_usd"),
        is_warm=dig(payload, "prompt_cache", "warm") is True,
    )
    return status_line(_caller(payload), told)


def _caller(payload: Payload) -> Caller:
    # Copilot CLI runs a repository's Claude Code hooks too. With no session, nothing is recorded or said.
    is_copilot = "timestamp" in payload and "transcript_path" not in payload
    session = "" if is_copilot else text_at(payload, "session_id")
    return Caller(session, AGENT, text_at(payload, "tool_use_id"), OUTPUT_LIMITS)


def _seconds(payload: Payload) -> float | None:
    milliseconds = payload.get("duration_ms")
    return milliseconds / 1000 if isinstance(milliseconds, int) else None


EVENTS: dict[str, Callable[[Payload], Answer]] = {
    "SessionStart": _session_start,
    "UserPromptSubmit": _prompt,
    "PostToolUse": _tool_passed,
    "PostToolUseFailure": _tool_failed,
    "Stop": lambda payload: turn_ended(_caller(payload)),
    "statusLine": _status_line,
    "ShellExit": _shell_exit,  # not Claude Code's event, but that of shell.sh
}
