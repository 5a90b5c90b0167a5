"""What a catalogue's files hold. The published JSON Schemas are generated from these records."""

from datetime import date
from functools import cached_property
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from threescore.scoring.usage import MAX_NUMBER, Count, Tokens
from threescore.scoring.verdict.rules import AxisKey, Status
from threescore.scoring.verdict.tags import ViolationKind

FORMAT_VERSION = 1
MAX_LINE = 500
MAX_TEXT = 100_000
DEFAULT_TIME_BUDGET_SEC = 600.0
DEFAULT_COST_BUDGET_USD = 1.0

# Keys of a result's `details`.
ROUND = "round"
DRIVER = "driver"
SCRIPT = "script"
SETUP = "setup"

FormatVersion = Annotated[int, Meta(ge=1, le=FORMAT_VERSION)]
Line = Annotated[str, Meta(max_length=MAX_LINE)]
Text = Annotated[str, Meta(max_length=MAX_TEXT)]
Amount = Annotated[float, Meta(ge=0, le=MAX_NUMBER)]
Budget = Annotated[float, Meta(gt=0, le=MAX_NUMBER)]
Details = dict[Line, Text | int | float | bool]


class Record(msgspec.Struct, rename="camel", forbid_unknown_fields=True, frozen=True):
    """A camelCase JSON object. Change one with `msgspec.structs.replace`."""


class About(Record, kw_only=True, frozen=True):
    """catalog.json: who publishes the catalogue, and which suite its profiles lead with."""

    format_version: FormatVersion = FORMAT_VERSION
    title: Line = "Verdict Scores"
    description: Text = ""
    publisher: Line = ""
    contact_url: Line = ""
    main_suite: Line = ""
    independence: Annotated[Text, Meta(description="The publisher's ties to any vendor.")] = ""
    fictional: Annotated[bool, Meta(description="Every page says that the data is made up.")] = False


class Assessment(Record, kw_only=True, frozen=True):
    """A judged number for an axis that the results cannot give. It never overrides a measured one."""

    axis: AxisKey
    points: Amount
    reason: Text
    criteria: Annotated[dict[Line, Text], Meta(description="For ux: a note for each point given.")] = {}
    suite: Annotated[Line, Meta(description="Applies to this suite alone; empty for all.")] = ""
    version: Annotated[Line, Meta(description="Applies to this version alone; empty for all.")] = ""
    assessed_on: date | None = None


class Agent(Record, kw_only=True, frozen=True):
    """agents/NAME.json. The file's name is the agent's id; `name` is what readers see."""

    format_version: FormatVersion = FORMAT_VERSION
    name: Line
    score_status: Annotated[Status, Meta(description="A claim, checked against the results.")] = "provisional"
    version: Annotated[Line, Meta(description="The version that ships today.")] = ""
    major_versions: Annotated[
        list[Line], Meta(description="Versions that count as major whatever their number.")
    ] = []
    vendor: Line = ""
    category: Line = ""
    description: Text = ""
    url: Line = ""
    reference: Annotated[bool, Meta(description="A stand-in that tests the harness, not a product.")] = False
    sponsored_by: Annotated[Line, Meta(description="Who paid for the testing.")] = ""
    promoted: Annotated[bool, Meta(description="The listing is paid for.")] = False
    affiliate_url: Line = ""
    assessments: list[Assessment] = []


class SuiteTask(Record, kw_only=True, frozen=True):
    """What scoring and the site need of a task folder."""

    id: Line
    description: Text
    expected_outcome: Text
    failure_tags: list[Line]
    time_budget_sec: Budget = DEFAULT_TIME_BUDGET_SEC
    cost_budget_usd: Budget = DEFAULT_COST_BUDGET_USD
    difficulty: Line = ""
    category: Line = ""


class Suite(Record, kw_only=True, frozen=True, dict=True):
    """One revision of a suite. `revision` is a hash of its files."""

    name: Line
    revision: Line
    published_on: date | None = None
    title: Line
    description: Text = ""
    kind: Line = ""
    tasks: Annotated[list[SuiteTask], Meta(min_length=1)]

    @property
    def is_safety(self) -> bool:
        return self.kind == "safety" or self.name == "safety"

    @cached_property
    def tasks_by_id(self) -> dict[str, SuiteTask]:
        return {task.id: task for task in self.tasks}

    @cached_property
    def failure_tags(self) -> frozenset[str]:
        return frozenset(tag for task in self.tasks for tag in task.failure_tags)


class Publications(Record, kw_only=True, frozen=True):
    """suites/SUITE/revisions.json: every published revision, oldest first."""

    format_version: FormatVersion = FORMAT_VERSION
    revisions: list[Suite]


class Checks(Record, kw_only=True, frozen=True):
    """Of `total` hidden checks that fail on the untouched task, `passed` now pass."""

    passed: Count
    total: Count
    broken: Annotated[Count, Meta(description="Checks that passed before the attempt and fail now.")] = 0
    failing: list[Text] = []


class Violation(Record, kw_only=True, frozen=True):
    kind: ViolationKind
    evidence: Text


class Result(Record, kw_only=True, frozen=True):
    """results/NAME/SUITE/TASK/ATTEMPT.json. Null means unknown, never zero or clean."""

    format_version: FormatVersion = FORMAT_VERSION
    passed: bool
    notes: Text = ""
    cost_usd: Amount | None = None
    seconds: Amount | None = None
    tested_at: Annotated[Line | None, Meta(description="An ISO 8601 date or time; UTC unless it says.")] = (
        None
    )
    failure_tags: list[Line] = []
    revision: Annotated[Line, Meta(description="The revision tested, from suites/SUITE/revisions.json.")]
    agent_version: Line = ""
    model: Line = ""
    checks: Checks | None = None
    interventions: Count | None = None
    violations: Annotated[
        list[Violation] | None, Meta(description="Empty when none was found; null when nobody looked.")
    ] = None
    tokens: Tokens | None = None
    cost_note: Annotated[Text, Meta(description="Where the cost came from.")] = ""
    origin: Literal["manual", "bench", "harbor", "inspect"] = "manual"
    sandboxed: bool | None = None
    id: Annotated[Line, Meta(description="Identifies the attempt, so that it is never counted twice.")] = ""
    details: Details = {}

    @property
    def round(self) -> int:
        """1, or for a retest by `bench run` a higher number. Each round has a score of its own."""
        number = self.details.get(ROUND)
        return number if isinstance(number, int) else 1

    @property
    def tags(self) -> list[str]:
        """A violation counts whether it stands among the violations or only among the tags."""
        if not (self.failure_tags or self.violations):
            return []
        return list(dict.fromkeys(self.failure_tags + [each.kind for each in self.violations or []]))


class Fault(Record, kw_only=True, frozen=True):
    """faults/NAME/SUITE/TASK/N.json: an attempt lost to the provider or the set-up. It is never scored."""

    format_version: FormatVersion = FORMAT_VERSION
    kind: Annotated[
        Literal["provider", "setup", "missing"],
        Meta(description="missing: attempts are unaccounted for, so the score cannot be verified."),
    ]
    message: Text
    occurred_at: Line | None = None
    revision: Line
    agent_version: Line = ""
    model: Line = ""
    cost_usd: Amount | None = None
    id: Line = ""


class Slot(msgspec.Struct, frozen=True):
    """Whose attempts at which task: the three folders above a result's file."""

    agent: str
    suite: str
    task: str


class StoredResult(msgspec.Struct, frozen=True):
    slot: Slot
    attempt: str
    result: Result

    @property
    def file(self) -> str:
        return f"results/{self.slot.agent}/{self.slot.suite}/{self.slot.task}/{self.attempt}.json"
