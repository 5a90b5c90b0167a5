"""What a sandbox is asked to do, and what it answers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

from threescore.base.errors import ThreescoreError
from threescore.bench.sandbox.relay import Host


class SandboxFault(ThreescoreError):
    """The sandbox could not be set up, so the command never started."""


class Cancelled(Exception):
    """The operator stopped the run."""


@dataclass(frozen=True)
class Mount:
    source: Path
    target: str
    writable: bool = False

    @classmethod
    def in_place(cls, path: Path) -> "Mount":
        return cls(path, str(path))


@dataclass(frozen=True)
class SandboxJob:
    """Paths in `argv`, `workdir` and `env` are as the command sees them."""

    argv: Sequence[str]
    workdir: str
    timeout: float
    mounts: Sequence[Mount] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    hosts: Sequence[Host] = ()
    stdin: str = ""


@dataclass(frozen=True)
class Finished:
    exit_code: int
    stdout: str
    stderr: str
    seconds: float
    timed_out: bool
    left_running: Sequence[str] = ()
    refused_hosts: Sequence[str] = ()


class Sandbox(ABC):
    name: str

    def __init__(self) -> None:
        self._cancelled = Event()

    @abstractmethod
    def run(self, job: SandboxJob) -> Finished:
        """Run `job` to its end. Every process that it started has ended when this returns."""

    def cancel(self) -> None:
        """Make every `run`, now and from now on, raise `Cancelled`. Safe from any thread."""
        self._cancelled.set()
