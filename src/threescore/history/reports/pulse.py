"""Pulse for the local store."""

from dataclasses import dataclass, replace
from datetime import date

import msgspec

from threescore.history.reports.filters import Filters
from threescore.history.reports.tasks import count_tasks
from threescore.history.store.database import Store
from threescore.scoring.pulse import Pulse, add_up, build_pulse

_decode_tally = msgspec.msgpack.Decoder(dict[str, int]).decode


@dataclass(frozen=True)
class LocalPulse:
    pulse: Pulse
    scripted_left_out: int
    outside_period: int


def local_pulse(store: Store, filters: Filters) -> LocalPulse:
    before = filters.period_before()
    pulse = build_pulse(_tallies(store, filters), add_up(tally for _, tally in _tallies(store, before)))
    return LocalPulse(
        pulse,
        scripted_left_out=count_tasks(store, replace(filters, scripted=True)) - pulse.tasks,
        outside_period=0 if pulse.tasks else count_tasks(store, replace(filters, since=None, until=None)),
    )


def _tallies(store: Store, filters: Filters | None) -> list[tuple[date, dict[str, int]]]:
    if filters is None:
        return []
    table = "days" if filters.repo or filters.branch or filters.agent else "day_totals"
    condition, values = filters.where(table)
    rows = store.rows(f"SELECT day, tally FROM {table} WHERE {condition}", values)
    return [(date.fromisoformat(day), _decode_tally(tally)) for day, tally in rows]
