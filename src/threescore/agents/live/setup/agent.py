"""What an agent's `install` module provides, and how to find the agents that are present."""

import importlib
import os
import shutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from threescore.agents import agents_with, load_part
from threescore.agents.live.setup.changes import SettingsChange, read_settings, unusable
from threescore.agents.live.setup.jsonc import Document
from threescore.agents.live.setup.launcher import InstallRequest
from threescore.agents.live.setup.targets import Target
from threescore.base.checkouts import checkout_root
from threescore.base.errors import ThreescoreError


@dataclass(frozen=True)
class Diagnosis:
    """One line of `doctor`. Only a problem makes it fail."""

    status: Literal["ok", "note", "problem"]
    message: str
    fix: str = ""

    @classmethod
    def of_error(cls, error: ThreescoreError) -> "Diagnosis":
        return cls("problem", error.cause, error.fix)


@dataclass(frozen=True)
class AgentSetup:
    """Each agent's `install` module has one of these, named `SETUP`."""

    command: str  # what the user types to start the agent
    folder: Callable[[], str]  # which the agent makes when it first runs
    target: Callable[[InstallRequest], Target]
    # An event, with a payload that the hook must answer: made from a scratch folder and a long output.
    probe: Callable[[Path, str], tuple[str, Mapping[str, object]]]
    # What only this agent can get wrong.
    check: Callable[[InstallRequest], Iterable[Diagnosis]] = lambda request: ()
    # Whether all that `install` would change is what earlier versions did without.
    is_older_form: Callable[[SettingsChange], bool] = lambda change: False
    has_status_line_apart: bool = False


def setup_of(agent: str) -> AgentSetup:
    setup: AgentSetup = importlib.import_module(".install", load_part(agent, "hooks").__package__).SETUP
    return setup


def agents_present() -> list[str]:
    setups = {agent: setup_of(agent) for agent in agents_with("hooks")}
    return [agent for agent, s in setups.items() if os.path.isdir(s.folder()) or shutil.which(s.command)]


def project_root() -> Path:
    """The top of the repository that we are in, or else the current folder."""
    return Path(checkout_root(os.getcwd()) or os.getcwd())


def read_document(path: Path) -> Document:
    try:
        return Document(read_settings(path) or "")
    except ValueError as error:
        raise unusable(path, error) from error
