"""What `submit` may offer to a team server. A projected score is never part of it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import msgspec

from threescore.history.reports.cost import costs_where
from threescore.history.reports.cost_groups import PERIODS
from threescore.history.reports.filters import Filters
from threescore.history.reports.sessions import list_sessions, summaries
from threescore.history.reports.spend import cause_rows
from threescore.history.store.database import Store
from threescore.scoring.session import SessionScore
from threescore.scoring.task_figures import TaskFigures

_SESSION_WEEK_MODEL = f"json_array({{0}}.session, {PERIODS['week']}, coalesce({{0}}.model, ''))"
_decode_figures = msgspec.msgpack.Decoder(TaskFigures).decode


class WeekOfModel(NamedTuple):
    monday: date
    model: str
    dollars_by_cause: dict[str, float]
    floor: bool


@dataclass(frozen=True)
class Submittable:
    session_id: str
    agent: str
    started: int
    repo_name: str | None
    branch: str | None
    scored: SessionScore | None
    tasks: list[TaskFigures]
    saved_against_shown: int | None = None
    spend: Sequence[WeekOfModel] = ()


def submittable(store: Store, filters: Filters, *, from_logs: bool = False) -> Iterator[Submittable]:
    """The live sessions, oldest first. `from_logs` adds their spend, and then the other sessions."""
    spend = _spend(store, filters) if from_logs else {}
    live = list_sessions(store, filters, live_only=True)[::-1]
    offered = set()
    for one, summary in zip(live, summaries(store, live), strict=True):
        if summary.scored and not summary.projected:
            offered.add(one.key)
            yield Submittable(
                *(one.id, one.agent, one.started, one.repo, one.branch),
                scored=summary.scored,
                tasks=_tasks(store, one.key),
                saved_against_shown=summary.saved_against_shown,
                spend=spend.get(one.key, ()),
            )
    if not from_logs:
        return
    condition, values = filters.where("overviews")
    for key, id, agent, started in store.rows(
        "SELECT key, id, sessions.agent, started FROM overviews JOIN sessions ON key = session"
        f" WHERE {condition} ORDER BY started, sessions.agent, id",
        values,
    ):
        if key not in offered and ((tasks := _tasks(store, key)) or key in spend):
            yield Submittable(id, agent, started, None, None, None, tasks, spend=spend.get(key, ()))


def count_known_only_from_logs(store: Store, filters: Filters) -> int:
    condition, values = filters.where("overviews")
    has_tasks = "session IN (SELECT session FROM tasks WHERE NOT scripted)"
    query = f"SELECT count(*) FROM overviews WHERE live_commands = 0 AND {has_tasks} AND {condition}"
    return int(store.value(query, values))


def _tasks(store: Store, session: int) -> list[TaskFigures]:
    query = (
        "SELECT figures FROM task_figures JOIN tasks USING (session, number)"
        " WHERE session = ? AND NOT scripted ORDER BY number"
    )
    return list(map(_decode_figures, store.column(query, (session,))))


def _spend(store: Store, filters: Filters) -> dict[int, list[WeekOfModel]]:
    """Filters choose whole sessions, so that what is sent of one does not depend on them."""
    every_call = Filters(agent=filters.agent, scripted=True)
    causes = cause_rows(store, every_call, per=_SESSION_WEEK_MODEL)
    costs = costs_where(store, "usage", *every_call.where("usage"), by=_SESSION_WEEK_MODEL.format("usage"))
    weeks = defaultdict(list)
    for (key,), cost in sorted(costs.items()):
        session, monday, model = msgspec.json.decode(key, type=tuple[int, date, str])
        dollars = {row.name or "": row.known_cost_usd for row in causes.get(key, ())}
        weeks[session].append(WeekOfModel(monday, model, dollars, cost.is_floor))
    return weeks
