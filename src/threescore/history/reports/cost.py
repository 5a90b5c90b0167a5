"""Tokens and their list-price cost, in total or grouped."""

from collections.abc import Sequence
from typing import Any

import msgspec

from threescore.history.reports.filters import Filters
from threescore.history.store.database import Store
from threescore.history.store.prices import fill_prices, prices_are_current
from threescore.scoring.notation import dollars
from threescore.scoring.usage import Tokens

# grouping: what to group by, what to call a group, and what to say about it.
GROUPINGS = {
    "day": ("usage.day", "usage.day", "NULL"),
    "task": ("usage.session, usage.task", "sessions.id || coalesce('#' || usage.task, '')", "tasks.title"),
    "session": ("usage.session", "sessions.id", "usage.agent || coalesce(', ' || usage.repo_name, '')"),
    "repo": ("usage.repo", "usage.repo_name", "usage.repo"),
    "branch": ("usage.repo, usage.branch", "usage.branch", "usage.repo_name"),
    "model": ("usage.model", "usage.model", "NULL"),
    "agent": ("usage.agent", "usage.agent", "NULL"),
}
_DOLLARS = (
    "input * input_rate + cache_read * cache_read_rate + output * output_rate"
    " + max(cache_write - cache_write_hour, 0) * cache_write_rate"
    " + min(cache_write_hour, cache_write) * cache_write_hour_rate"
)
_SUMS = (
    "sum(input), sum(cache_read), sum(cache_write), sum(output), count(*) = count(input + output),"
    f" total(estimated), total({_DOLLARS}), count(*) = count({_DOLLARS})"
)
_WITH_PRICES = "LEFT JOIN prices USING (model, day, context_over)"
_NEVER_PRICED = "total(usage.model != '' AND prices.model IS NULL)"
_DOLLAR_DECIMALS = 6


class TokenTotals(Tokens, rename="camel", frozen=True):
    """`complete` is false when a log left some calls uncounted, which makes the counts a floor.

    `estimated` is true when some counts were rounded by the agent.
    """

    complete: bool = True
    estimated: bool = False


class Cost(msgspec.Struct, rename="camel", frozen=True):
    """`cost_usd` is None unless every call has a count and a price; `known_cost_usd` is for those that do."""

    tokens: TokenTotals
    cost_usd: float | None
    known_cost_usd: float

    @property
    def price(self) -> str:
        if self.cost_usd is None:
            return f"≥ {dollars(self.known_cost_usd)}" if self.known_cost_usd else dollars(None)
        return f"≈ {dollars(self.cost_usd)}" if self.tokens.estimated else dollars(self.cost_usd)


class CostGroup(Cost, rename="camel", frozen=True):
    name: str | None
    detail: str | None


def total_cost(store: Store, filters: Filters) -> Cost:
    return _cost_where(store, "usage", *filters.where("usage"))


def loops_cost(store: Store, filters: Filters) -> Cost:
    """What the period's closed rework loops cost."""
    condition, values = filters.where("tasks")
    loops = f"(SELECT session, number AS task FROM tasks WHERE rework_loop AND NOT open AND {condition})"
    return _cost_where(store, f"{loops} CROSS JOIN usage USING (session, task)", "TRUE", values)


def session_cost(store: Store, session: int, task: int | None = None) -> Cost:
    return _cost_where(store, "usage", "session = ?1 AND (?2 IS NULL OR task = ?2)", [session, task])


def session_tokens(store: Store, session: int) -> TokenTotals:
    [sums] = store.rows(f"SELECT {_SUMS} FROM usage {_WITH_PRICES} WHERE session = ?", (session,))
    return _cost(sums).tokens


def cost_by(store: Store, filters: Filters, grouping: str) -> list[CostGroup]:
    """Days in order; anything else dearest first."""
    group, name, detail = GROUPINGS[grouping]
    condition, values = filters.where("usage")
    fill_prices(store, f"usage WHERE {condition}", values)
    rows = store.rows(
        f"SELECT {name}, {detail}, {_SUMS} FROM usage {_WITH_PRICES}"
        " JOIN sessions ON sessions.key = usage.session"
        " LEFT JOIN tasks ON tasks.session = usage.session AND tasks.number = usage.task"
        f" WHERE {condition} GROUP BY {group} ORDER BY 1",
        values,
    )
    groups = [
        CostGroup(name=name, detail=detail, **msgspec.structs.asdict(_cost(sums)))
        for name, detail, *sums in rows
    ]
    if grouping != "day":
        groups.sort(key=lambda group: (-group.known_cost_usd, -(group.tokens.total or 0)))
    return groups


def unpriced_models(store: Store, filters: Filters) -> list[str]:
    condition, values = filters.where("usage")
    return store.column(
        f"SELECT DISTINCT model FROM usage {_WITH_PRICES}"
        f" WHERE {condition} AND model IS NOT NULL AND input_rate IS NULL ORDER BY 1",
        values,
    )


def _cost_where(store: Store, tables: str, condition: str, values: list[object]) -> Cost:
    """Prices are nearly always there already, so the sum itself looks for missing ones."""
    query = f"SELECT {_NEVER_PRICED}, {_SUMS} FROM {tables} {_WITH_PRICES} WHERE {condition}"
    [(never_priced, *sums)] = store.rows(query, values)
    if never_priced or not prices_are_current(store):
        fill_prices(store, f"{tables} WHERE {condition}", values)
        [(_, *sums)] = store.rows(query, values)
    return _cost(sums)


def _cost(sums: Sequence[Any]) -> Cost:
    *counts, all_counted, estimated, known, all_priced = sums
    known = round(known, _DOLLAR_DECIMALS)
    uncached, cache_read, cache_write, output = counts
    tokens = TokenTotals(uncached, cache_read, cache_write, output, bool(all_counted), bool(estimated))
    return Cost(tokens, known if all_priced else None, known)
