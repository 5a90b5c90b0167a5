"""What the harness needs of whoever sits a task."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from msgspec.structs import replace

from threescore.agents.driving import AgentTurn, TurnRequest, read_within
from threescore.bench.access import Access, Grants
from threescore.bench.sandbox import Finished, Host
from threescore.bench.tasks import TaskFolder
from threescore.bench.trees import read_tree, write_tree
from threescore.catalog.records import Agent, Details

_SHORTEST_SECRET = 8
_SECRET_NAME = re.compile(r"(?i)key|token|secret|passw|credential|auth")
_SETTING = re.compile(r"""\b(\w{1,60})["']? ?[:=] ?["']?([\w.+/=-]{16,})""")


@dataclass(frozen=True)
class Launch:
    argv: Sequence[str]
    stdin: str = ""
    access: Access = field(default_factory=Access)
    hosts: Sequence[Host] = ()


class Subject(ABC):
    """`id` names it in a catalogue, `model` is the one asked for, and `secrets` are masked in evidence."""

    running_totals = False

    def __init__(self, id: str, profile: Agent, grants: Grants, model: str | None = None) -> None:
        self.id = id
        self.profile = profile
        self.grants = grants
        self.model = model
        # Stored with each of its results.
        self.details: Details = {}
        self.secrets = secrets_among([*grants.variables.items(), *_settings_in(grants.home)])

    def __str__(self) -> str:
        return " ".join(
            filter(None, [self.profile.name, self.profile.version, self.model and f"({self.model})"])
        )

    def renamed(self, name: str | None) -> "Subject":
        """The same agent under another id, for a set-up that is to have a score of its own."""
        if name and name != self.id:
            self.id, self.profile = name, replace(self.profile, name=f"{self.profile.name} ({name})")
        return self

    def set_up_home(self, home: Path) -> None:
        """Put into a fresh home what the agent needs."""
        if self.grants.home:
            write_tree(read_tree(self.grants.home), home)

    @abstractmethod
    def launch(self, task: TaskFolder, request: TurnRequest) -> Launch | None:
        """How to start one turn; None for doing nothing."""

    @abstractmethod
    def read(self, finished: Finished, home: Path) -> AgentTurn:
        """What happened in that turn."""


def is_secret_name(name: str) -> bool:
    """A limit such as MAX_OUTPUT_TOKENS is no secret."""
    return _SECRET_NAME.search(re.sub(r"(?i)tokens", "", name)) is not None


def secrets_among(variables: Iterable[tuple[str, str]]) -> list[str]:
    """Values whose names say that they are secret, or that look like nothing else."""
    return [
        value
        for name, value in variables
        if len(value) >= _SHORTEST_SECRET
        and not value.startswith("/")
        and (_SECRET_NAME.search(name) or ("MODEL" not in name and re.fullmatch(r"[\w+=-]{20,}", value)))
    ]


def secrets_in_arguments(arguments: Sequence[str]) -> list[str]:
    """As in `--api-key VALUE` and `--set token=VALUE`."""
    options = [(name, value) for name, value in pairwise(arguments) if name.startswith("-")]
    assignments = [word.split("=", 1) for word in arguments if "=" in word]
    return secrets_among(
        (name, value) for name, value in (*options, *assignments) if _SECRET_NAME.search(name)
    )


def _settings_in(home: Path | None) -> Iterator[tuple[str, str]]:
    """Credentials in the files of --home."""
    texts = [read_within(home, home / name) for name in read_tree(home)] if home else []
    return (pair for text in texts for pair in _SETTING.findall(text) if _SECRET_NAME.search(pair[0]))
