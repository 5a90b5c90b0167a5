"""Drives `claude --print`."""

import re
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct, field
from msgspec.structs import astuple

from threescore.agents.driving import AgentTurn, Connection, Driver, Step, TurnRequest, pick_env, records
from threescore.scoring.usage import Tokens, add_tokens

_CREDENTIALS = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN")


class _Block(Struct):
    type: str
    text: str = ""
    id: str = ""
    name: str = ""
    input: dict[str, object] = {}
    tool_use_id: str = ""
    content: "str | list[_Block]" = ""
    is_error: bool = False


class _Message(Struct):
    content: list[_Block]


class _ModelUsage(Struct, rename="camel"):
    """In the order of `Tokens`."""

    input_tokens: int = 0
    cache_read_input_tokens: int = 0
    cache_creation_input_tokens: int = 0
    output_tokens: int = 0


class _Event(Struct):
    type: str
    subtype: str = ""
    session_id: str | None = None
    model: str | None = None
    message: _Message | None = None
    error: object = None
    result: str = ""
    is_error: bool = False
    total_cost_usd: float | None = None
    models: dict[str, _ModelUsage] = field(default={}, name="modelUsage")


def _connect(env: Mapping[str, str], home: Path, model: str | None) -> Connection:
    passed = pick_env(env, *_CREDENTIALS, "ANTHROPIC_BASE_URL", "CLAUDE_CODE_MAX_RETRIES")
    return Connection(
        variables={**passed, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "IS_SANDBOX": "1"},
        urls=[env.get("ANTHROPIC_BASE_URL") or "https://api.anthropic.com"],
        signed_in=bool(pick_env(env, *_CREDENTIALS)),
        model=model or env.get("ANTHROPIC_MODEL"),
    )


def _arguments(request: TurnRequest) -> list[str]:
    return [
        *("--print", "--output-format", "stream-json", "--verbose", "--permission-mode", "bypassPermissions"),
        *request.options("--resume"),
    ]


def _read(stdout: str, home: Path) -> AgentTurn:
    turn = AgentTurn()
    for event in records(stdout, _Event):
        turn.session = event.session_id or turn.session
        turn.model = turn.model or event.model
        if event.type == "result":
            _take_result(turn, event)
        elif event.subtype == "api_retry":
            turn.error = f"The provider kept failing: {event.error}"
        elif event.message and not event.error:
            turn.error = None
            for block in event.message.content:
                if block.type == "text" and event.type == "assistant":
                    turn.say(block.text)
                elif block.type == "tool_use":
                    turn.call(block.id, block.name, block.input, shell="Bash")
                elif step := turn.calls.get(block.tool_use_id):
                    _take_output(step, block)
    return turn


def _take_output(step: Step, block: _Block) -> None:
    content = block.content
    step.output = content if isinstance(content, str) else "\n".join(part.text for part in content)
    if step.kind == "command":
        failure = re.match(r"Exit code (\d{1,3})\b", step.output)
        step.exit_code = 0 if not block.is_error else int(failure[1]) if failure else None


def _take_result(turn: AgentTurn, event: _Event) -> None:
    # `modelUsage`, unlike `usage`, covers subagents and the small model's side jobs.
    turn.tokens = add_tokens(Tokens(*astuple(used)) for used in event.models.values())
    turn.cost_usd = event.total_cost_usd
    turn.model = turn.model or next(iter(event.models), None)
    turn.error = (event.result or event.subtype) if event.is_error else None
    if not event.is_error and event.result != turn.closing:
        turn.say(event.result)


DRIVER = Driver(
    program="claude",
    sign_in="Set ANTHROPIC_API_KEY, or CLAUDE_CODE_OAUTH_TOKEN from `claude setup-token`.",
    connect=_connect,
    arguments=_arguments,
    read=_read,
    prompt_on_stdin=True,
    running_totals=True,
    instruction_file="CLAUDE.md",
)
