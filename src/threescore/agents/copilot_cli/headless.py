"""Drives `copilot --prompt`."""

from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct, field

from threescore.agents.copilot_cli.log_records import CopilotRecord, CopilotToolResult, ShellExecution
from threescore.agents.driving import (
    AgentTurn,
    Connection,
    Driver,
    TurnRequest,
    pick_env,
    read_within,
    records,
)
from threescore.scoring.usage import Tokens, add_tokens

_GITHUB_HOSTS = (
    "api.github.com",
    "api.githubcopilot.com",
    *(f"api.{plan}.githubcopilot.com" for plan in ("individual", "business", "enterprise")),
)


class _Data(Struct, rename="camel"):
    model: str | None = None
    content: str = ""
    message: str = ""
    tool_call_id: str = ""
    tool_name: str = ""
    arguments: dict[str, object] | str = {}
    result: CopilotToolResult = field(default_factory=CopilotToolResult)
    shell_execution: ShellExecution = field(default_factory=ShellExecution)


class _Event(Struct, rename="camel"):
    type: str
    session_id: str | None = None
    data: _Data = field(default_factory=_Data)


def _connect(env: Mapping[str, str], home: Path, model: str | None) -> Connection:
    model = model or env.get("COPILOT_MODEL")
    if url := env.get("COPILOT_PROVIDER_BASE_URL"):
        own = pick_env(env, *(name for name in env if name.startswith("COPILOT_PROVIDER_")))
        return Connection({**own, "COPILOT_OFFLINE": "true"}, [url], signed_in=True, model=model)
    # Not GH_TOKEN or GITHUB_TOKEN, which usually open the operator's repositories too.
    token = pick_env(env, "COPILOT_GITHUB_TOKEN")
    return Connection(token, _GITHUB_HOSTS, signed_in=bool(token), model=model)


def _arguments(request: TurnRequest) -> list[str]:
    return [
        *("--allow-all", "--output-format", "json", "--no-auto-update", "--disable-builtin-mcps"),
        *request.options(),
        *([f"--resume={request.session}"] if request.session else []),
        f"--prompt={request.prompt}",
    ]


def _read(stdout: str, home: Path) -> AgentTurn:
    turn = AgentTurn(tokens=_logged_tokens(home))
    for event in records(stdout, _Event):
        data = event.data
        if event.type == "assistant.message":
            turn.model, turn.error = turn.model or data.model, None
            turn.say(data.content)
        elif event.type == "tool.execution_start":
            arguments = data.arguments if isinstance(data.arguments, dict) else {"input": data.arguments}
            turn.call(data.tool_call_id, data.tool_name, arguments, shell="bash")
        elif event.type == "tool.execution_complete" and (step := turn.calls.get(data.tool_call_id)):
            step.output, step.exit_code = data.result.content or "", data.shell_execution.exit_code
        elif event.type == "session.error":
            turn.error = data.message
        elif event.type == "result":
            turn.session = event.session_id
    return turn


def _logged_tokens(home: Path) -> Tokens | None:
    """Only the session's log has tokens."""
    logs = home.glob(".copilot/session-state/*/events.jsonl")
    events = (event for path in logs for event in records(read_within(home, path), CopilotRecord))
    usage = (event.data.usage for event in events if event.type == "session.usage_record" and event.data)
    return add_tokens(
        Tokens.of_prompt(
            used.input_tokens, used.cache_read_tokens, used.cache_write_tokens, used.output_tokens
        )
        for used in filter(None, usage)
    )


DRIVER = Driver(
    program="copilot",
    sign_in="Set COPILOT_GITHUB_TOKEN to a token with only the Copilot Requests permission.",
    connect=_connect,
    arguments=_arguments,
    read=_read,
    running_totals=True,
)
