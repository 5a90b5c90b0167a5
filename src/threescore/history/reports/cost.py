"""Tokens and their list-price cost, in total or grouped."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from threescore.history.reports.filters import Filters
from threescore.history.store.database import Store
from threescore.history.store.prices import WITH_PRICES, fill_prices, prices_are_current
from threescore.scoring.notation import dollars
from threescore.scoring.usage import Tokens

# What each kind of token in a row of `usage` cost. NULL is unknown.
DOLLARS_BY_KIND = {
    "input": "input * input_rate",
    "cacheRead": "cache_read * cache_read_rate",
    "cacheWrite": "(cache_write - cache_write_hour) * cache_write_rate"
    " + cache_write_hour * cache_write_hour_rate",
    "output": "output * output_rate",
}
_COST_SUMS = (
    "sum(input), sum(cache_read), sum(cache_write), sum(output), count(*) = count(input + output),"
    f" total(estimated), {' + '.join(f'total({part})' for part in DOLLARS_BY_KIND.values())},"
    " count(*) = total(responses = 0 OR (input + output + input_rate NOT NULL AND NOT floor))"
)
_NEVER_PRICED = "total(usage.model != '' AND prices.model IS NULL)"
DOLLAR_DECIMALS = 6


class TokenTotals(Tokens, rename="camel", frozen=True):
    """`complete` is false when a log left some calls uncounted, which makes the counts a floor.

    `estimated` is true when some counts were rounded by the agent.
    """

    complete: bool = True
    estimated: bool = False


class Cost(msgspec.Struct, rename="camel", frozen=True):
    """`cost_usd` is None unless every logged call has a count and a full price.

    Even then it is a floor if the tokens are not `complete`. `known_cost_usd` is always the floor.
    """

    tokens: TokenTotals
    cost_usd: float | None
    known_cost_usd: float

    @property
    def is_floor(self) -> bool:
        return self.cost_usd is None or not self.tokens.complete

    @property
    def price(self) -> str:
        if self.is_floor:
            return f"≥ {dollars(self.known_cost_usd)}" if self.known_cost_usd else dollars(None)
        return f"≈ {dollars(self.cost_usd)}" if self.tokens.estimated else dollars(self.cost_usd)


class CostGroup(Cost, rename="camel", frozen=True):
    name: str | None
    detail: str | None


class TaskCost(Cost, rename="camel", frozen=True):
    """`models` are dearest first. `turns` is by the turn's number in the task, from 1."""

    models: list[str]
    turns: dict[int, Cost]


def total_cost(store: Store, filters: Filters) -> Cost:
    return cost_where(store, "usage", *filters.where("usage"))


def session_costs(store: Store, sessions: Iterable[int]) -> dict[int, Cost]:
    """By key. A session with no call is left out."""
    among = "session IN (SELECT value FROM json_each(?))"
    found = costs_where(store, "usage", among, [json.dumps(list(sessions))], by="session")
    return {session: cost for (session,), cost in found.items()}


def session_tokens(store: Store, session: int) -> TokenTotals:
    [sums] = store.rows(f"SELECT {_COST_SUMS} FROM usage {WITH_PRICES} WHERE session = ?", (session,))
    return _cost(sums).tokens


def task_costs(store: Store, tasks: Iterable[tuple[int, int]]) -> dict[tuple[int, int], TaskCost]:
    """For tasks given as a session's key and a number. One with no call is left out."""
    wanted = (
        "(SELECT DISTINCT json_extract(value, '$[0]') AS session, json_extract(value, '$[1]') AS task"
        " FROM json_each(?)) CROSS JOIN usage USING (session, task)"
    )
    values: list[object] = [json.dumps(list(tasks))]
    found = {
        key: TaskCost(one.tokens, one.cost_usd, one.known_cost_usd, [], {})
        for key, one in costs_where(store, wanted, "TRUE", values, by="session, task").items()
    }
    for (session, task, turn), one in costs_where(
        store, wanted, "TRUE", values, by="session, task, turn"
    ).items():
        found[session, task].turns[turn] = one
    by_model = costs_where(store, wanted, "usage.model != ''", values, by="session, task, usage.model")
    for session, task, model in sorted(by_model, key=lambda key: dearest_first(by_model[key])):
        found[session, task].models.append(model)
    return found


def cost_where(store: Store, tables: str, condition: str, values: list[object]) -> Cost:
    """The cost of some rows of `usage`, which the FROM clause `tables` must include."""
    query = f"SELECT {_NEVER_PRICED}, {_COST_SUMS} FROM {tables} {WITH_PRICES} WHERE {condition}"
    [(never_priced, *sums)] = store.rows(query, values)
    # Prices are nearly always there already, so the sum itself looks for missing ones.
    if never_priced or not prices_are_current(store):
        fill_prices(store, f"{tables} WHERE {condition}", values)
        [(_, *sums)] = store.rows(query, values)
    return _cost(sums)


def costs_where(
    store: Store, tables: str, condition: str, values: list[object], *, by: str
) -> dict[tuple[Any, ...], Cost]:
    """As `cost_where`, for each value of the columns `by`."""
    fill_prices(store, f"{tables} WHERE {condition}", values)
    query = f"SELECT {_COST_SUMS}, {by} FROM {tables} {WITH_PRICES} WHERE {condition} GROUP BY {by}"
    return {row[8:]: _cost(row[:8]) for row in store.rows(query, values)}


def add_costs(one: Cost, other: Cost) -> Cost:
    counts = [
        (count or 0) + more if more is not None else count
        for count, more in zip(one.tokens.counts, other.tokens.counts, strict=True)
    ]
    complete = one.tokens.complete and other.tokens.complete
    estimated = one.tokens.estimated or other.tokens.estimated
    all_priced = None not in (one.cost_usd, other.cost_usd)
    return _cost((*counts, complete, estimated, one.known_cost_usd + other.known_cost_usd, all_priced))


def dearest_first(cost: Cost) -> tuple[float, int]:
    return -cost.known_cost_usd, -(cost.tokens.total or 0)


def _cost(sums: Sequence[Any]) -> Cost:
    *counts, all_counted, estimated, known, all_priced = sums
    known = round(known, DOLLAR_DECIMALS)
    uncached, cache_read, cache_write, output = counts
    tokens = TokenTotals(uncached, cache_read, cache_write, output, bool(all_counted), bool(estimated))
    return Cost(tokens, known if all_priced else None, known)
