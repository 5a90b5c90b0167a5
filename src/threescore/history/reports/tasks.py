"""Stored tasks, for lists."""

import msgspec

from threescore.base.times import iso_time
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
            "rework loop": self.rework_loop,
            "first-try win": self.first_try_win,
            "approvals only": self.asks == 0,
            "interrupted": self.asks == 1 and self.interrupted,
            "no answer": not self.answered,
        }
        return next((name for name, holds in flags.items() if holds), "several asks")


TASK_COLUMNS = (
    "sessions.id, number, tasks.agent, repo_name, branch, asks, corrections, tasks.score,"
    " first_try_win, rework_loop, open, undated, tasks.scripted, answered, interrupted, changed_files,"
    " rules_version, title, started, ended"
)
TASK_TABLES = "tasks JOIN sessions ON sessions.key = tasks.session"


def list_tasks(store: Store, filters: Filters) -> list[TaskRow]:
    """Oldest first."""
    condition, values = filters.where("tasks")
    query = (
        f"SELECT {TASK_COLUMNS} FROM {TASK_TABLES} WHERE {condition} ORDER BY started, sessions.id, number"
    )
    return [task_row(row) for row in store.db.execute(query, values)]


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
