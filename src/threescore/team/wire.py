"""What travels between `submit` and the server: numbers and labels. No field here can hold a prompt."""

import hashlib
from datetime import date
from typing import Annotated, NotRequired, TypedDict

from msgspec import Meta, Struct

from threescore.base.times import iso_time
from threescore.scoring.checks import MAX_COUNT
from threescore.scoring.submission import Submission
from threescore.scoring.task_figures import TaskFigures

SESSIONS_PATH = "/api/v1/sessions"
LOG_SESSIONS_PATH = "/api/v1/log-sessions"
ME_PATH = "/api/v1/me"
HOLDINGS_PATH = f"{ME_PATH}/holdings"
NAMES_PATH = f"{ME_PATH}/names"
FROM_LOGS_PATH = f"{ME_PATH}/from-logs"
FINDINGS_PATH = f"{ME_PATH}/findings"
MICRODOLLARS = 10**6
MAX_LABEL = 200
MAX_FAMILIES = 200
MAX_ASKS = 100_000

_Points = Annotated[int, Meta(ge=0, le=100)]
_Asks = Annotated[int, Meta(ge=0, le=MAX_ASKS)]
_Kind = Annotated[str, Meta(pattern="^[a-z][a-z-]*$", max_length=40)]


class PromptEntry(Struct, rename="camel"):
    """One scored ask. `habit` names the change that would have added most, and `habitPoints` how much."""

    score: _Points
    context: _Points
    specific: _Points
    scope: _Points
    iteration: _Points
    habit: str | None = None
    habit_points: _Points = 0
    question: bool = False


class TaskEntry(Struct, rename="camel"):
    """One task. Its `score`, `firstTryWin` and `reworkLoop` must follow from the rest.

    Without `unknownRoles`, it is unknown whether the task needed a correction.
    """

    started_at: str
    asks: _Asks
    corrections: _Asks
    score: _Points | None
    first_try_win: bool
    rework_loop: bool
    answered: bool
    interrupted: bool
    changed_files: bool
    prompts: list[PromptEntry]
    open: bool = False
    undated: bool = False
    starts_with_handoff: bool = False
    follows_command: bool = False
    unknown_roles: _Asks | None = None
    opening_habits: dict[str, bool] = {}


class SpendEntry(Struct):
    """One model's list price in the week from a Monday, in millionths of a dollar for each cause.

    It is a `floor` if some calls have no count or no price.
    """

    week: date
    model: str
    microdollars: dict[str, Annotated[int, Meta(ge=0, le=MAX_COUNT)]]
    floor: bool = False


class LogSubmission(TypedDict):
    """A session known only from an agent's log. It has no score, and is never ranked."""

    sessionId: str
    agent: str
    startedAt: str
    tasks: NotRequired[list[TaskEntry]]
    spend: NotRequired[list[SpendEntry]]
    promptRulesVersion: NotRequired[Annotated[int, Meta(ge=1, le=10_000)]]


class TeamSubmission(Submission):
    savedAgainstShown: NotRequired[Annotated[int, Meta(ge=-MAX_COUNT, le=MAX_COUNT)] | None]
    tasks: NotRequired[list[TaskEntry]]
    spend: NotRequired[list[SpendEntry]]
    promptRulesVersion: NotRequired[Annotated[int, Meta(ge=1, le=10_000)]]
    repo: NotRequired[str | None]
    branch: NotRequired[str | None]
    projected: NotRequired[bool]


class FindingKinds(Struct):
    """The kinds of finding that `threescore improve` has for a person, such as `compact-earlier`."""

    kinds: Annotated[list[_Kind], Meta(max_length=50)]


class HeldSession(Struct):
    """`digest` is of the request's body. It is null if the session no longer is what that body said."""

    digest: str | None
    scored: bool


class Holdings(Struct, rename="camel"):
    """All that a server has of one person. `sessions` are by id, and `deleted` are digests of ids."""

    name: str
    sessions: dict[str, HeldSession]
    deleted: set[str]
    finding_kinds: list[str] | None


class Me(Struct):
    name: str
    sessions: int


class Deleted(Struct):
    deleted: int


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def task_entry(task: TaskFigures) -> TaskEntry:
    return TaskEntry(
        started_at=iso_time(task.started),
        asks=task.asks,
        corrections=task.corrections,
        score=task.score,
        first_try_win=task.first_try_win,
        rework_loop=task.rework_loop,
        answered=task.answered,
        interrupted=task.interrupted,
        changed_files=task.changed_files,
        prompts=[
            PromptEntry(
                ask.score,
                ask.context,
                ask.specific,
                ask.scope,
                ask.iteration,
                ask.habit,
                ask.habit_points,
                ask.question,
            )
            for ask in task.prompts
        ],
        open=task.open,
        undated=task.undated,
        starts_with_handoff=task.starts_with_handoff,
        follows_command=task.follows_command,
        unknown_roles=task.unknown_roles,
        opening_habits=task.opening_habits,
    )
