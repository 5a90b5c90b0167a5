"""Drives `gemini` with its prompt on stdin."""

import json
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from threescore.agents.driving import AgentTurn, Connection, Driver, TurnRequest, pick_env, records
from threescore.scoring.usage import Tokens

_SETTINGS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
}


class _Error(Struct):
    message: str = ""


class _Stats(Struct):
    total_tokens: int
    input_tokens: int
    cached: int = 0


class _Event(Struct):
    type: str
    session_id: str | None = None
    model: str | None = None
    role: str = ""
    content: str = ""
    tool_name: str = ""
    tool_id: str = ""
    parameters: dict[str, object] = {}
    output: str = ""
    status: str = ""
    error: _Error | None = None
    stats: _Stats | None = None


def _connect(env: Mapping[str, str], home: Path, model: str | None) -> Connection:
    return Connection(
        variables={
            **pick_env(env, "GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL"),
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        },
        urls=[env.get("GOOGLE_GEMINI_BASE_URL") or "https://generativelanguage.googleapis.com"],
        signed_in=bool(env.get("GEMINI_API_KEY")),
        model=model or env.get("GEMINI_MODEL"),
        home_files={".gemini/settings.json": json.dumps(_SETTINGS)},
    )


def _arguments(request: TurnRequest) -> list[str]:
    return ["--yolo", "--output-format", "stream-json", *request.options("--resume")]


def _read(stdout: str, home: Path) -> AgentTurn:
    turn = AgentTurn()
    pieces: list[str] = []
    for event in records(stdout, _Event):
        if event.type == "message":
            pieces += [event.content] if event.role == "assistant" else []
            continue
        turn.say("".join(pieces))
        pieces.clear()
        if event.type == "init":
            turn.session, turn.model = event.session_id, event.model
        elif event.type == "tool_use":
            turn.call(event.tool_id, event.tool_name, event.parameters, shell="run_shell_command")
        elif event.type == "tool_result" and event.tool_id in turn.calls:
            turn.calls[event.tool_id].output = event.output
        elif event.type == "result":
            _take_result(turn, event)
    turn.say("".join(pieces))
    return turn


def _take_result(turn: AgentTurn, event: _Event) -> None:
    if event.status == "error":
        turn.error = event.error.message if event.error else "Gemini CLI reported an error."
    if stats := event.stats:
        # `output_tokens` leaves out thinking, which only the total has.
        output = stats.total_tokens - stats.input_tokens
        turn.tokens = Tokens(stats.input_tokens - stats.cached, stats.cached, 0, output)


DRIVER = Driver(
    program="gemini",
    sign_in="Set GEMINI_API_KEY.",
    connect=_connect,
    arguments=_arguments,
    read=_read,
    prompt_on_stdin=True,
    instruction_file="GEMINI.md",
)
