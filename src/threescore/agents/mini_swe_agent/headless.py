"""Drives `mini`, which prints for people and keeps its record in a trajectory file."""

from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct, field

from threescore.agents.driving import AgentTurn, Connection, Driver, Step, TurnRequest, read_within, records
from threescore.agents.providers import provider_of
from threescore.base.errors import UsageError
from threescore.scoring.usage import Tokens

_TRAJECTORY = ".config/mini-swe-agent/last_mini_run.traj.json"
_UNATTENDED = {
    "MSWEA_CONFIGURED": "true",
    "MSWEA_COST_TRACKING": "ignore_errors",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
}
# Any other ending names an exception, from the provider or the set-up.
_OWN_ENDINGS = ("", "Submitted", "LimitsExceeded", "TimeExceeded", "RepeatedFormatError")


class _Cached(Struct):
    cached_tokens: int | None = None


class _Usage(Struct):
    prompt_tokens: int
    completion_tokens: int
    prompt_tokens_details: _Cached | None = None
    cache_creation_input_tokens: int | None = None


class _Response(Struct):
    usage: _Usage | None = None


class _Action(Struct):
    command: str
    tool_call_id: str = ""


class _Extra(Struct):
    actions: list[_Action] = []
    response: _Response | str | None = None
    raw_output: str = ""
    returncode: int | None = None
    exit_status: str = ""
    exception_str: str = ""
    submission: str = ""
    cost: float = 0


class _Message(Struct):
    role: str = ""
    content: object = None
    tool_call_id: str = ""
    extra: _Extra = field(default_factory=_Extra)


class _Trajectory(Struct):
    messages: list[_Message]


def _connect(env: Mapping[str, str], home: Path, model: str | None) -> Connection:
    model = model or env.get("MSWEA_MODEL_NAME")
    if not model:
        raise UsageError("mini-swe-agent needs a model.", fix="Pass --model PROVIDER/NAME.")
    provider = provider_of(model)
    if provider is None:
        return Connection(_UNATTENDED, [], signed_in=False, model=model)
    variables = {**provider.variables(env), **_UNATTENDED}
    return Connection(variables, [provider.address(env)], bool(provider.credentials(env)), model)


def _arguments(request: TurnRequest) -> list[str]:
    return ["--yolo", "--exit-immediately", *request.options(), f"--task={request.with_history}"]


def _read(stdout: str, home: Path) -> AgentTurn:
    turn = AgentTurn()
    trajectory = next(records(read_within(home, home / _TRAJECTORY).replace("\n", ""), _Trajectory), None)
    messages = trajectory.messages if trajectory else []
    for message in messages:
        extra = message.extra
        if message.role == "assistant":
            turn.say(message.content if isinstance(message.content, str) else "")
            turn.calls = {each.tool_call_id: Step("command", each.command) for each in extra.actions}
            turn.steps += turn.calls.values()
        elif step := turn.calls.get(message.tool_call_id):
            step.output, step.exit_code = extra.raw_output, extra.returncode
        elif extra.exit_status not in _OWN_ENDINGS:
            turn.error = f"{extra.exit_status}: {extra.exception_str}"
        turn.say(extra.submission)
        turn.charge(extra.cost)
        if isinstance(extra.response, _Response) and extra.response.usage:
            turn.spend(_tokens(extra.response.usage))
    return turn


def _tokens(usage: _Usage) -> Tokens:
    read = usage.prompt_tokens_details.cached_tokens if usage.prompt_tokens_details else 0
    return Tokens.of_prompt(
        usage.prompt_tokens, read, usage.cache_creation_input_tokens, usage.completion_tokens
    )


DRIVER = Driver(
    program="mini",
    sign_in="Pass --model PROVIDER/NAME and set that provider's key, such as ANTHROPIC_API_KEY.",
    connect=_connect,
    arguments=_arguments,
    read=_read,
    instruction_file=None,
    # It has no --version, and prints the number above everything else.
    version_arguments=["--help"],
)
