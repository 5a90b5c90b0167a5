"""What travels to the server: a submission, with its tasks as numbers. No field here can hold a prompt."""

from typing import Annotated, NotRequired

from msgspec import Meta, Struct

from threescore.base.times import iso_time
from threescore.scoring.checks import MAX_COUNT
from threescore.scoring.submission import Submission
from threescore.scoring.task_figures import TaskFigures

SESSIONS_PATH = "/api/v1/sessions"
ME_PATH = "/api/v1/me"
MAX_LABEL = 200
MAX_FAMILIES = 200
MAX_ASKS = 100_000

_Points = Annotated[int, Meta(ge=0, le=100)]
_Asks = Annotated[int, Meta(ge=0, le=MAX_ASKS)]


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


class TeamSubmission(Submission):
    savedAgainstShown: NotRequired[Annotated[int, Meta(ge=-MAX_COUNT, le=MAX_COUNT)] | None]
    tasks: NotRequired[list[TaskEntry]]
    promptRulesVersion: NotRequired[Annotated[int, Meta(ge=1, le=10_000)]]
    repo: NotRequired[str | None]
    branch: NotRequired[str | None]
    projected: NotRequired[bool]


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
