"""Drives `opencode run`."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec import Struct, field

from threescore.agents.driving import (
    MAX_FILE_BYTES,
    AgentTurn,
    Connection,
    Driver,
    TurnRequest,
    pick_env,
    records,
)
from threescore.agents.opencode.log_records import Cache, OpenCodeUsage, ToolMetadata
from threescore.agents.providers import provider_of
from threescore.base.errors import ThreescoreError, UsageError
from threescore.base.files import read_text
from threescore.scoring.usage import Tokens

_DOWNLOADS = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
_OFFLINE = {**{f"OPENCODE_DISABLE_{name}": "1" for name in _DOWNLOADS}, "npm_config_offline": "true"}
_STRING_OR_COMMENT = re.compile(r'(?s)("(?:[^"\\]|\\.)*+"?)|//[^\n]*|/\*.*?(?:\*/|\Z)|,(?=\s*+[\]}])')


class _Settings(Struct):
    model: str | None = None
    provider: dict[str, dict[str, object]] = {}


class _State(Struct):
    input: dict[str, object] = {}
    output: str = ""
    error: str = ""
    metadata: ToolMetadata = field(default_factory=ToolMetadata)


class _Part(Struct):
    text: str = ""
    tool: str = ""
    state: _State | None = None
    tokens: OpenCodeUsage | None = None
    cost: float = 0


class _Detail(Struct):
    message: str = ""


class _Error(Struct):
    name: str = "Error"
    data: _Detail = field(default_factory=_Detail)


class _Event(Struct):
    type: str
    session: str | None = field(default=None, name="sessionID")
    part: _Part = field(default_factory=_Part)
    error: _Error | None = None


def _connect(env: Mapping[str, str], home: Path, model: str | None) -> Connection:
    settings = _settings(Path(env.get("XDG_CONFIG_HOME") or home / ".config") / "opencode")
    model = model or settings.model
    if not model:
        raise UsageError("OpenCode needs a model.", fix="Pass --model PROVIDER/NAME.")
    name, known = model.partition("/")[0], provider_of(model)
    own = settings.provider.get(name, {})
    options = own["options"] if isinstance(own.get("options"), dict) else {}
    assert isinstance(options, dict)
    named = pick_env(env, *re.findall(r"\{env:(\w+)\}", json.dumps(own)))
    url = str(options.get("baseURL") or (known.address(env) if known else ""))
    carried = {"model": model, "provider": {name: own} if own else {}}
    return Connection(
        variables={**(known.variables(env) if known else {}), **named, **_OFFLINE},
        urls=[re.sub(r"\{env:(\w+)\}", lambda found: named.get(found[1], ""), url)] if url else [],
        signed_in=bool(options or (known and known.credentials(env))),
        model=model,
        home_files={".config/opencode/opencode.json": json.dumps(carried)},
        secrets=[str(options["apiKey"])] if "apiKey" in options else [],
    )


def _settings(folder: Path) -> _Settings:
    """The operator's choice of model and provider. Nothing else is carried over."""
    for path in (folder / "opencode.jsonc", folder / "opencode.json"):
        if path.is_file():
            text = read_text(path, MAX_FILE_BYTES)
            # Twice, because a comment can stand between a trailing comma and its bracket.
            text = _STRING_OR_COMMENT.sub(r"\1", _STRING_OR_COMMENT.sub(r"\1", text))
            try:
                return msgspec.json.decode(text, type=_Settings)
            except (msgspec.MsgspecError, RecursionError) as error:
                raise ThreescoreError(f"{path}: {error}.", fix="Correct the file.") from error
    return _Settings()


def _arguments(request: TurnRequest) -> list[str]:
    return ["run", "--format", "json", "--auto", *request.options("--session")]


def _read(stdout: str, home: Path) -> AgentTurn:
    turn = AgentTurn()
    for event in records(stdout, _Event):
        turn.session = turn.session or event.session
        part = event.part
        if event.type == "text":
            turn.say(part.text)
        elif event.type == "tool_use" and part.state:
            step = turn.call("", part.tool, part.state.input, shell="bash")
            step.output, step.exit_code = part.state.output or part.state.error, part.state.metadata.exit
        elif event.type == "step_finish" and (used := part.tokens):
            cache = used.cache or Cache()
            output = None if used.output is None else used.output + (used.reasoning or 0)
            turn.spend(Tokens(used.input, cache.read or 0, cache.write or 0, output))
            turn.charge(part.cost)
        elif event.error:
            turn.error = f"{event.error.name}: {event.error.data.message}"
    return turn


DRIVER = Driver(
    program="opencode",
    sign_in="Set the provider's key, such as ANTHROPIC_API_KEY, or describe the provider in opencode.json.",
    connect=_connect,
    arguments=_arguments,
    read=_read,
    prompt_on_stdin=True,
)
