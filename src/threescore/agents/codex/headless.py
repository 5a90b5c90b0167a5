"""Drives `codex exec`."""

from collections.abc import Mapping
from pathlib import Path

import msgspec
import tomlkit
from msgspec import Struct

from threescore.agents.codex.log_records import CodexRecord, CodexUsage
from threescore.agents.driving import (
    AgentTurn,
    Connection,
    Driver,
    Step,
    TurnRequest,
    pick_env,
    read_within,
    records,
)
from threescore.base.command_line import read_line
from threescore.base.errors import ThreescoreError
from threescore.base.settings import read_toml
from threescore.scoring.usage import Tokens


class _Provider(Struct, omit_defaults=True):
    name: str
    base_url: str
    wire_api: str = "responses"
    env_key: str | None = None
    query_params: dict[str, str] | None = None
    request_max_retries: int | None = None
    stream_max_retries: int | None = None


class _Settings(Struct):
    model: str | None = None
    model_provider: str = "openai"
    model_providers: dict[str, dict[str, object]] = {}


class _Error(Struct):
    message: str = ""


class _Item(Struct):
    type: str
    text: str = ""
    command: str = ""
    aggregated_output: str = ""
    exit_code: int | None = None
    changes: object = None


class _Event(Struct):
    type: str
    message: str = ""
    thread_id: str | None = None
    item: _Item | None = None
    usage: CodexUsage | None = None
    error: _Error | None = None


def _connect(env: Mapping[str, str], home: Path, model: str | None) -> Connection:
    chosen_model, provider = _chosen(Path(env.get("CODEX_HOME") or home / ".codex") / "config.toml")
    if provider is None:
        key = "CODEX_API_KEY" if env.get("CODEX_API_KEY") else "OPENAI_API_KEY"
        provider = _Provider("OpenAI", env.get("OPENAI_BASE_URL") or "https://api.openai.com/v1", env_key=key)
    settings = {
        "model_provider": "bench",
        "check_for_update_on_startup": False,
        "web_search": "disabled",
        "analytics": {"enabled": False},
        "features": {"plugins": False},
        "model_providers": {"bench": msgspec.to_builtins(provider)},
    }
    variables = pick_env(env, provider.env_key or "")
    return Connection(
        variables=variables,
        urls=[provider.base_url],
        signed_in=bool(variables) or not provider.env_key,
        model=model or chosen_model,
        home_files={".codex/config.toml": tomlkit.dumps(settings)},
        secrets=list(variables.values()),
    )


def _chosen(path: Path) -> tuple[str | None, _Provider | None]:
    """The model, and any provider of their own, in the operator's settings. Nothing else is carried over."""
    if not path.is_file():
        return None, None
    try:
        settings = msgspec.convert(read_toml(str(path)), _Settings)
        own = settings.model_providers.get(settings.model_provider)
        return settings.model, msgspec.convert({"name": "own", **own}, _Provider) if own else None
    except msgspec.ValidationError as error:
        raise ThreescoreError(f"{path}: {error}.", fix="Correct that setting.") from error


def _arguments(request: TurnRequest) -> list[str]:
    return [
        "exec",
        *(["resume", request.session] if request.session else []),
        *("--json", "--dangerously-bypass-approvals-and-sandbox", "--skip-git-repo-check"),
        # The only hooks in a fresh home are those that the operator put there.
        "--dangerously-bypass-hook-trust",
        *request.options(),
        "-",
    ]


def _read(stdout: str, home: Path) -> AgentTurn:
    turn = AgentTurn(model=_logged_model(home))
    for event in records(stdout, _Event):
        turn.session = event.thread_id or turn.session
        if event.type == "item.completed" and event.item:
            _take_item(turn, event.item)
        elif event.type in ("turn.failed", "error"):
            turn.error = event.error.message if event.error else event.message
        elif used := event.usage:
            turn.error = None
            cache = used.cached_input_tokens, used.cache_write_input_tokens
            turn.tokens = Tokens.of_prompt(used.input_tokens, *cache, used.output_tokens)
    return turn


def _take_item(turn: AgentTurn, item: _Item) -> None:
    # An item of type `error` is only a warning. Any other shows that the model can be reached again.
    if item.type != "error":
        turn.error = None
    if item.type == "agent_message":
        turn.say(item.text)
    elif item.type == "command_execution":
        turn.steps.append(Step("command", _unwrapped(item.command), item.aggregated_output, item.exit_code))
    elif item.type == "file_change":
        turn.steps.append(Step("tool", f"apply_patch {msgspec.json.encode(item.changes).decode()}"))


def _unwrapped(command: str) -> str:
    """The line inside `/bin/bash -lc '…'`."""
    match read_line(command).commands:
        case [[_, flag, line]] if flag.text in ("-c", "-lc"):
            return line.text
    return command


def _logged_model(home: Path) -> str | None:
    """The events do not name the model, but the session's log does."""
    logs = sorted(home.glob(".codex/sessions/*/*/*/rollout-*.jsonl"))
    rows = (row for path in logs for row in records(read_within(home, path), CodexRecord))
    return next((row.payload.model for row in rows if row.type == "turn_context" and row.payload), None)


DRIVER = Driver(
    program="codex",
    sign_in="Set OPENAI_API_KEY, or the key of the provider that ~/.codex/config.toml chooses.",
    connect=_connect,
    arguments=_arguments,
    read=_read,
    prompt_on_stdin=True,
    running_totals=True,
)
