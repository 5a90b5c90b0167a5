"""Stored tasks, for lists."""

import sys

import msgspec

from threescore.base.times import iso_time
from threescore.history.reports.cost import task_costs
from threescore.history.reports.filters import Filters
from threescore.history.store.database import Store
from threescore.scoring.prompt import band_of


class TaskRow(msgspec.Struct, rename="camel", frozen=True):
    session_id: str
    number: int
    agent: str
    repo: str | None
    branch: str | None
    asks: int
    corrections: int
    score: int | None
    first_try_win: bool
    rework_loop: bool
    open: bool
    undated: bool
    scripted: bool
    answered: bool
    interrupted: bool
    changed_files: bool
    unknown_roles: int
    rules_version: int
    title: str
    started_at: str
    ended_at: str
    band: str | None

    @property
    def outcome(self) -> str:
        flags = {
            "undated": self.undated,
            "open": self.open,
            "long conversation": self.rework_loop and not (self.corrections or self.unknown_roles),
            "rework loop": self.rework_loop,
            "first-try win": self.first_try_win,
            "no ask": self.asks == 0,
            "interrupted": self.asks == 1 and self.interrupted,
            "no answer": not self.answered,
            "follow-up": self.asks == 1,
        }
        return next((name for name, holds in flags.items() if holds), "several asks")


class PricedTask(TaskRow, rename="camel", frozen=True):
    """As in `Cost`, `cost_usd` is None unless every call has a price. `models` are dearest first."""

    cost_usd: float | None = None
    known_cost_usd: float = 0
    models: list[str] = []
    cost_is_floor: bool = False


TASK_COLUMNS = (
    "sessions.id, number, tasks.agent, repo_name, branch, asks, corrections, tasks.score,"
    " first_try_win, rework_loop, open, undated, tasks.scripted, answered, interrupted, changed_files,"
    " unknown_roles, rules_version, title, started, ended"
)
# The tasks behind Pulse's rates, as in `TaskFigures.rated`.
RATED = "asks > 0 AND NOT open AND NOT undated"
TASK_TABLES = "tasks JOIN sessions ON sessions.key = tasks.session"


def list_tasks(store: Store, filters: Filters, *, latest: int | None = None) -> list[PricedTask]:
    """Oldest first."""
    condition, values = filters.where("tasks")
    rows = store.rows(
        f"SELECT session, number, {TASK_COLUMNS} FROM {TASK_TABLES} WHERE {condition}"
        " ORDER BY started DESC, sessions.id DESC, number DESC LIMIT ?",
        [*values, min(latest or -1, sys.maxsize)],
    )
    costs = task_costs(store, [row[:2] for row in rows])
    return [
        PricedTask(
            *msgspec.structs.astuple(task_row(row[2:])),
            *(
                (one.cost_usd, one.known_cost_usd, one.models, one.is_floor)
                if (one := costs.get(row[:2]))
                else ()
            ),
        )
        for row in reversed(rows)
    ]


def count_tasks(store: Store, filters: Filters) -> int:
    condition, values = filters.where("tasks")
    count: int = store.value(f"SELECT count(*) FROM tasks WHERE {condition}", values)
    return count


def task_row(row: tuple[object, ...]) -> TaskRow:
    """A `TaskRow` from `TASK_COLUMNS`."""
    *stored, started, ended = row
    assert isinstance(started, int) and isinstance(ended, int)
    fields = dict(
        zip(TaskRow.__struct_encode_fields__, (*stored, iso_time(started), iso_time(ended)), strict=False)
    )
    score = fields["score"]
    fields["band"] = band_of(score) if isinstance(score, int) else None
    return msgspec.convert(fields, TaskRow, strict=False)
