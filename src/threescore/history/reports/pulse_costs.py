"""The priced parts of Pulse. A long period's older weeks seldom change, so their sums are kept."""

from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

import msgspec

from threescore.history.reports.cost import Cost, add_costs, total_cost
from threescore.history.reports.filters import Filters
from threescore.history.reports.rework import (
    CorrectionRank,
    costliest_of,
    rank_corrections,
    rated_cost,
    rework_cost,
)
from threescore.history.reports.spend import cause_rows, rebuild_totals
from threescore.history.store.database import Store
from threescore.history.store.prices import priced_with

_KEPT = "kept pulse costs"
# A shorter period is quick to add up, and most likely starts on another day tomorrow.
_LONG = timedelta(90)


class PulseCosts(msgspec.Struct):
    total: Cost
    rated: Cost
    rework: Cost
    corrections: list[CorrectionRank]
    causes: dict[str, Cost]
    rebuilds: int
    rebuilds_usd: float


def pulse_costs(store: Store, filters: Filters) -> PulseCosts:
    today = date.today()
    last_monday = today - timedelta(today.weekday() + 7)
    until = filters.until or date.max
    if filters.since and min(until, last_monday) - filters.since < _LONG:
        return _added_up(store, filters)
    if until < last_monday:
        return _kept(store, filters, last_monday)
    older = _kept(store, replace(filters, until=last_monday - timedelta(1)), last_monday)
    return _joined(older, _added_up(store, replace(filters, since=last_monday)))


def _added_up(store: Store, filters: Filters) -> PulseCosts:
    rebuilds = rebuild_totals(store, filters)
    return PulseCosts(
        total_cost(store, filters),
        rated_cost(store, filters),
        rework_cost(store, filters),
        rank_corrections(store, filters),
        {row.name or "": row for row in cause_rows(store, filters).get(None, [])},
        sum(one.count for one in rebuilds),
        sum(one.extra_usd for one in rebuilds),
    )


def _kept(store: Store, filters: Filters, before: date) -> PulseCosts:
    """It holds until a price changes, or a session that began `before` that day."""
    [sessions] = store.rows("SELECT count(*), sum(derived_at) FROM overviews WHERE day < ?", (str(before),))
    edition = f"{_KEPT} {before} {sessions} {priced_with(store)} "
    # The condition has the repository that a relative path stands for.
    name = f"{edition}{filters.where('usage')!a}"
    with suppress(msgspec.DecodeError):
        return msgspec.json.decode(store.meta(name) or "", type=PulseCosts)
    costs = _added_up(store, filters)
    store.db.execute("DELETE FROM meta WHERE name GLOB ? AND NOT instr(name, ?)", (f"{_KEPT} *", edition))
    store.set_meta(name, msgspec.json.encode(costs).decode())
    return costs


def _joined(older: PulseCosts, newer: PulseCosts) -> PulseCosts:
    in_both = older.causes.keys() & newer.causes.keys()
    return PulseCosts(
        add_costs(older.total, newer.total),
        add_costs(older.rated, newer.rated),
        add_costs(older.rework, newer.rework),
        costliest_of(older.corrections + newer.corrections),
        older.causes
        | newer.causes
        | {one: add_costs(older.causes[one], newer.causes[one]) for one in in_both},
        older.rebuilds + newer.rebuilds,
        older.rebuilds_usd + newer.rebuilds_usd,
    )
