"""Pulse for the local store, with examples from the user's own prompts."""

from dataclasses import dataclass
from datetime import date

import msgspec

from threescore.history.reports.cost import Cost, loops_cost
from threescore.history.reports.filters import Filters
from threescore.history.store.database import Store
from threescore.scoring.prompt import band_of
from threescore.scoring.pulse import Pulse, add_up, build_pulse

_QUOTABLE_CHARACTERS = 300
_decode_tally = msgspec.msgpack.Decoder(dict[str, int]).decode


@dataclass(frozen=True)
class Example:
    text: str
    score: int
    session: int
    task: int

    @property
    def band(self) -> str:
        return band_of(self.score)


@dataclass(frozen=True)
class LocalPulse:
    """`weak` is a prompt that the top habit would have helped; `good` is the best one, if it passed."""

    pulse: Pulse
    loops_cost: Cost
    weak: Example | None
    good: Example | None
    scripted_left_out: int
    outside_period: int


def local_pulse(store: Store, filters: Filters) -> LocalPulse:
    before = filters.period_before()
    pulse = build_pulse(_tallies(store, filters), add_up(tally for _, tally in _tallies(store, before)))
    habit = pulse.habits[0].id if pulse.habits else None
    good = _example(store, filters, "prompts.score >= 0", [], "prompts.score DESC, at DESC")
    with_scripted = Filters(filters.since, filters.until, filters.repo, filters.branch, filters.agent, True)
    at_any_time = Filters(None, None, filters.repo, filters.branch, filters.agent, filters.scripted)
    return LocalPulse(
        pulse,
        loops_cost(store, filters),
        _weak_example(store, filters, habit) if habit else None,
        good if good and good.band == "Pass" else None,
        scripted_left_out=_count_tasks(store, with_scripted) - pulse.tasks,
        outside_period=0 if pulse.tasks else _count_tasks(store, at_any_time),
    )


def _tallies(store: Store, filters: Filters | None) -> list[tuple[date, dict[str, int]]]:
    if filters is None:
        return []
    table = "days" if filters.repo or filters.branch or filters.agent else "day_totals"
    condition, values = filters.where(table)
    rows = store.rows(f"SELECT day, tally FROM {table} WHERE {condition}", values)
    return [(date.fromisoformat(day), _decode_tally(tally)) for day, tally in rows]


def _count_tasks(store: Store, filters: Filters) -> int:
    condition, values = filters.where("tasks")
    count: int = store.value(f"SELECT count(*) FROM tasks WHERE {condition}", values)
    return count


def _weak_example(store: Store, filters: Filters, habit: str) -> Example | None:
    """Best is the opening ask of a task that then needed correcting: there the habit had a price."""
    for wanted in ("turn = 1 AND corrections > 0", "turn = 1 AND asks > 1", "turn = 1", "TRUE"):
        if found := _example(store, filters, f"habit = ? AND {wanted}", [habit], "at DESC"):
            return found
    return None


def _example(store: Store, filters: Filters, wanted: str, given: list[object], order: str) -> Example | None:
    condition, values = filters.where("tasks")
    rows = store.rows(
        "SELECT text, prompts.score, prompts.session, task"
        " FROM prompts CROSS JOIN tasks ON tasks.session = prompts.session AND number = task"
        f" WHERE {wanted} AND length <= {_QUOTABLE_CHARACTERS} AND {condition} ORDER BY {order} LIMIT 1",
        [*given, *values],
    )
    return Example(*rows[0]) if rows else None
