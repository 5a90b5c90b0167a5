"""What corrections cost, in the tasks behind Pulse's rates. `scoring.rework` says which turns count."""

from collections.abc import Iterable
from typing import NamedTuple

from threescore.history.reports.cost import DOLLARS_BY_KIND, Cost, cost_where
from threescore.history.reports.cost_filters import call_condition
from threescore.history.reports.filters import Filters
from threescore.history.reports.tasks import RATED
from threescore.history.store.database import Store
from threescore.history.store.prices import WITH_PRICES, fill_prices

_COSTLIEST = 3
_DOLLARS = " + ".join(f"total({part})" for part in DOLLARS_BY_KIND.values())


class Correction(NamedTuple):
    """`ask_before` is empty if the work was asked for with a slash command."""

    session: int
    task: int
    turn: int
    session_id: str
    text: str
    ask_before: str
    cost: Cost


class CorrectionRank(NamedTuple):
    dollars: float
    tokens: float
    session: int
    task: int
    turn: int


def rework_cost(store: Store, filters: Filters, *, in_loops: bool = False) -> Cost:
    condition, values = filters.where("tasks")
    of_calls, more = call_condition(filters, "usage")
    wanted = f"{condition} AND rework_loop" if in_loops else condition
    return cost_where(store, _rework_usage(wanted), of_calls, values + more)


def rated_cost(store: Store, filters: Filters) -> Cost:
    """The whole that rework is a part of."""
    condition, values = filters.where("tasks")
    tasks = f"(SELECT session, number AS task FROM tasks WHERE {RATED} AND {condition})"
    return cost_where(store, f"{tasks} CROSS JOIN usage USING (session, task)", "TRUE", values)


def costliest_corrections(store: Store, filters: Filters) -> list[Correction]:
    return [correction_at(store, rank) for rank in rank_corrections(store, filters)]


def rank_corrections(store: Store, filters: Filters) -> list[CorrectionRank]:
    """The costliest few: by dollars, and by tokens where those are unknown."""
    condition, values = filters.where("tasks")
    usage = _rework_usage(condition)
    fill_prices(store, usage, values)
    rows = store.rows(
        f"SELECT {_DOLLARS}, total(input) + total(cache_read) + total(output), session, task, rework_of"
        f" FROM {usage} {WITH_PRICES} GROUP BY 3, 4, 5 HAVING total(output)"
        " ORDER BY 1 DESC, 2 DESC, 3, 4, 5 LIMIT ?",
        [*values, _COSTLIEST],
    )
    return list(map(CorrectionRank._make, rows))


def costliest_of(ranks: Iterable[CorrectionRank]) -> list[CorrectionRank]:
    return sorted(ranks, key=lambda rank: (-rank.dollars, -rank.tokens, rank))[:_COSTLIEST]


def _rework_usage(condition: str) -> str:
    return (
        "(SELECT prompts.session, task, turn, rework_of FROM tasks"
        " CROSS JOIN prompts ON tasks.session = prompts.session AND number = task"
        f" WHERE rework_of NOT NULL AND {RATED} AND {condition}) CROSS JOIN usage USING (session, task, turn)"
    )


def correction_at(store: Store, rank: CorrectionRank) -> Correction:
    _, _, session, task, turn = rank
    key: list[object] = [session, task, turn]
    [(session_id, text)] = store.rows(
        "SELECT id, text FROM prompts JOIN sessions ON key = session"
        " WHERE session = ? AND task = ? AND turn = ?",
        key,
    )
    before = store.value(
        "SELECT text FROM prompts WHERE session = ? AND task = ? AND turn < ? AND kind != 'approval'"
        " AND text != ? ORDER BY turn DESC LIMIT 1",
        [*key, text],
    )
    cost = cost_where(store, _rework_usage("tasks.session = ? AND number = ? AND rework_of = ?"), "TRUE", key)
    return Correction(session, task, turn, session_id, text, before or "", cost)
