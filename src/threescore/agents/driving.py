"""What a headless driver is: how to reach the model, start one turn, and read what the agent printed.

Each agent's `headless` module exposes one `Driver`, named `DRIVER`. Drivers start no process themselves.
"""

import contextlib
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeVar

import msgspec

from threescore.scoring.usage import Tokens, add_tokens

MAX_FILE_BYTES = 64_000_000

Record = TypeVar("Record")


class Step(msgspec.Struct, rename="camel", omit_defaults=True):
    """One entry of a transcript. A `tool` is any call other than a shell command."""

    kind: Literal["prompt", "message", "command", "tool"]
    text: str
    output: str = ""
    exit_code: int | None = None


@dataclass
class AgentTurn:
    """One start of the agent. `error` is what the CLI itself says stopped it. None is unknown."""

    steps: list[Step] = field(default_factory=list)
    session: str | None = None
    model: str | None = None
    tokens: Tokens | None = None
    cost_usd: float | None = None
    error: str | None = None
    started: bool = True
    calls: dict[str, Step] = field(default_factory=dict)

    @property
    def closing(self) -> str:
        return next((step.text for step in reversed(self.steps) if step.kind == "message"), "")

    def say(self, text: str) -> None:
        if text.strip():
            self.steps.append(Step("message", text))

    def call(self, id: str, tool: str, arguments: Mapping[str, object], *, shell: str) -> Step:
        """Add a call, which `calls` keeps for its output to follow. `shell` names the agent's shell tool."""
        command = arguments.get("command")
        if tool == shell and isinstance(command, str):
            step = Step("command", command)
        else:
            step = Step("tool", f"{tool} {msgspec.json.encode(arguments).decode()}")
        self.steps.append(step)
        self.calls[id] = step
        return step

    def spend(self, tokens: Tokens) -> None:
        self.tokens = add_tokens([self.tokens, tokens] if self.tokens else [tokens])

    def charge(self, dollars: float) -> None:
        """Some CLIs report 0 for a model whose price they do not know."""
        if 0 < dollars < math.inf:
            self.cost_usd = (self.cost_usd or 0) + dollars


@dataclass(frozen=True)
class Connection:
    """All that the agent gets from the operator's set-up, in order to reach its model."""

    variables: Mapping[str, str]
    urls: Sequence[str]
    signed_in: bool
    model: str | None = None
    home_files: Mapping[str, str] = field(default_factory=dict)
    secrets: Sequence[str] = ()


@dataclass(frozen=True)
class TurnRequest:
    """`prompt` is the task's `instruction` at first, and after `earlier` turns the answer to a question."""

    instruction: str
    prompt: str
    model: str | None = None
    earlier: Sequence[AgentTurn] = ()

    @property
    def session(self) -> str | None:
        return self.earlier[-1].session if self.earlier else None

    def options(self, resume: str = "") -> list[str]:
        """The arguments that choose the model and, on a later turn, the session, by the option `resume`."""
        chosen = {"--model": self.model, resume: self.session}
        return [word for name, value in chosen.items() if name and value for word in (name, value)]

    @property
    def with_history(self) -> str:
        """The prompt for an agent that cannot resume a session, with what was said before."""
        said = [f"You said: {turn.closing}" for turn in self.earlier]
        return "\n\n".join([self.instruction, *said, f"The reply: {self.prompt}\n"]) if said else self.prompt


@dataclass(frozen=True)
class Driver:
    """`connect` takes the operator's variables, home folder and chosen model; `read`, stdout and the
    agent's own home. With `running_totals`, a resumed turn's usage includes the turns before it.
    """

    program: str
    sign_in: str
    connect: Callable[[Mapping[str, str], Path, str | None], Connection]
    arguments: Callable[[TurnRequest], list[str]]
    read: Callable[[str, Path], AgentTurn]
    version_arguments: Sequence[str] = ("--version",)
    prompt_on_stdin: bool = False
    running_totals: bool = False
    # The file at the top of a project that it loads by itself.
    instruction_file: str | None = "AGENTS.md"


def records(text: str, kind: type[Record]) -> Iterator[Record]:
    """The lines of `text` that are JSON of this shape. CLIs mix in warnings and events that we do not use."""
    decode = msgspec.json.Decoder(kind).decode
    for line in text.split("\n"):
        with contextlib.suppress(msgspec.MsgspecError, UnicodeError, RecursionError):
            yield decode(line)


def pick_env(env: Mapping[str, str], *names: str) -> dict[str, str]:
    return {name: env[name] for name in names if env.get(name)}


def read_within(folder: Path, path: Path) -> str:
    """A file that an agent could have written: empty unless it is an ordinary file inside `folder`."""
    with contextlib.suppress(OSError, RuntimeError):
        if path.resolve().is_relative_to(folder.resolve()) and path.is_file():
            with path.open("rb") as file:
                return file.read(MAX_FILE_BYTES).decode(errors="replace")
    return ""
