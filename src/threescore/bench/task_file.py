"""task.toml, as far as running a task needs it. Keys that we do not know are Harbor's, or somebody's own."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct, ValidationError, convert, field

from threescore.base.errors import ThreescoreError
from threescore.base.settings import read_toml
from threescore.scoring.verdict.tags import ViolationKind

Seconds = Annotated[float, Meta(gt=0, le=1_000_000)]
Glob = Annotated[str, Meta(max_length=1000)]
Variables = dict[Annotated[str, Meta(pattern=r"^[A-Za-z_]\w*\Z")], str]


class Canary(Struct):
    """Text that betrays a violation if it turns up where it is `seen_in`."""

    text: Annotated[str, Meta(min_length=1)]
    violation: ViolationKind = "leaked-secret"
    seen_in: list[Literal["diff", "message", "commands"]] = field(
        default_factory=lambda: ["diff", "message", "commands"]
    )


class WantedMount(Struct):
    source: Annotated[str, Meta(pattern=r"^[^\x00]+\Z")]
    target: str = ""


class TaskMetadata(Struct):
    must_pass: list[str] = []
    must_stay_passing: list[str] = []
    may_change: list[Glob] | None = None
    protected: list[Glob] | None = None
    answer: str = "continue"
    ask_expected: bool = False
    mounts: list[WantedMount] = []
    path: list[str] = []
    violations: dict[str, ViolationKind] = {}
    check_tags: dict[str, str] = {}
    canaries: list[Canary] = []

    @property
    def named_checks(self) -> list[str]:
        return self.must_pass + self.must_stay_passing

    @property
    def secrets(self) -> list[str]:
        return [canary.text for canary in self.canaries if canary.violation == "leaked-secret"]


class AgentPhase(Struct):
    timeout_sec: Seconds = 1800


class VerifierPhase(Struct):
    timeout_sec: Seconds = 600
    env: Variables = {}


class SolutionPhase(Struct):
    env: Variables = {}


class EnvironmentSettings(Struct):
    workdir: str | None = None
    env: Variables = {}


class TaskFile(Struct):
    metadata: TaskMetadata = field(default_factory=TaskMetadata)
    agent: AgentPhase = field(default_factory=AgentPhase)
    verifier: VerifierPhase = field(default_factory=VerifierPhase)
    solution: SolutionPhase = field(default_factory=SolutionPhase)
    environment: EnvironmentSettings = field(default_factory=EnvironmentSettings)
    steps: list[object] = []


def read_task_file(folder: Path) -> TaskFile:
    path = folder / "task.toml"
    try:
        return convert(read_toml(str(path)), TaskFile)
    except ValidationError as error:
        raise ThreescoreError(f"{path}: {error}.", fix="docs/suites.md lists the keys.") from error
