"""Pulse, from tallies. A tally is named counts, so tallies add up across days, machines and people."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from math import hypot, sqrt
from typing import TypeVar

from threescore.scoring.prompt import band_of
from threescore.scoring.rounding import round_half_up
from threescore.scoring.task_figures import TaskFigures

BANDS = ("Pass", "Watch", "Risk")
DIMENSIONS = ("context", "specific", "scope", "iteration")
FEWEST_TASKS_TO_COMPARE = 10
_Z_95 = 1.96

Tally = Counter[str]
_Key = TypeVar("_Key")


def tally_of(task: TaskFigures) -> dict[str, int]:
    """The task's counts, without those that are 0."""
    tally = {"tasks": 1, "open": int(task.open), "undated": int(task.undated), "prompts": len(task.prompts)}
    for prompt in task.prompts:
        counts = {
            "points": prompt.score,
            "points.context": prompt.context,
            "points.specific": prompt.specific,
            "points.scope": prompt.scope,
            "points.iteration": prompt.iteration,
            f"prompts.{band_of(prompt.score)}": 1,
        }
        if prompt.habit:
            counts[f"habit.{prompt.habit}"], counts[f"gain.{prompt.habit}"] = 1, prompt.habit_points
        for name, count in counts.items():
            tally[name] = tally.get(name, 0) + count
    if task.rated:
        won = int(task.first_try_win)
        for group in _groups_of(task):
            tally[f"rated.{group}"], tally[f"wins.{group}"] = 1, won
        if task.rework_loop:
            tally["loops"], tally["loops.asks"], tally["loops.corrections"] = 1, task.asks, task.corrections
    return {name: count for name, count in tally.items() if count > 0}


def _groups_of(task: TaskFigures) -> list[str]:
    groups = ["all", "changing"] if task.changed_files else ["all"]
    return groups if task.first_ask_score is None else [*groups, band_of(task.first_ask_score)]


@dataclass(frozen=True, slots=True)
class Rate:
    """`count` of `total`, in percent with a 95% Wilson interval; unknown when `total` is 0."""

    count: int
    total: int
    percent: int | None
    low: int | None
    high: int | None

    @classmethod
    def of(cls, count: int, total: int) -> "Rate":
        if not total:
            return cls(0, 0, None, None, None)
        centre = count + _Z_95**2 / 2
        spread = _Z_95 * sqrt(count * (total - count) / total + _Z_95**2 / 4)
        low, high = (
            round_half_up(100 * edge / (total + _Z_95**2)) for edge in (centre - spread, centre + spread)
        )
        return cls(count, total, round_half_up(100 * count / total), low, high)

    def __str__(self) -> str:
        return "–" if self.percent is None else f"{self.percent}%"

    @property
    def thin(self) -> bool:
        return self.total < FEWEST_TASKS_TO_COMPARE

    def exceeds(self, other: "Rate") -> bool:
        """By more than chance explains: Newcombe's 95% interval for the difference lies above 0."""
        mine, theirs = self.percent or 0, other.percent or 0
        return mine - theirs > hypot(mine - (self.low or 0), (other.high or 100) - theirs)


@dataclass(frozen=True, slots=True)
class Week:
    monday: date
    wins: Rate


@dataclass(frozen=True, slots=True)
class HabitGain:
    """It was the best change for `prompts` prompts, and would add `points` to each on average."""

    id: str
    prompts: int
    points: int


@dataclass(frozen=True, slots=True)
class Pulse:
    tasks: int
    open_tasks: int
    undated_tasks: int
    wins: Rate
    wins_before: Rate
    wins_changing_files: Rate
    wins_by_band: dict[str, Rate]
    weeks: list[Week]
    loops: Rate
    loop_asks: int
    loop_corrections: int
    prompts: int
    mean_score: int | None
    bands: dict[str, Rate]
    dimensions: dict[str, int | None]
    habits: list[HabitGain]

    @property
    def change(self) -> int | None:
        """Percentage points gained on the period before."""
        if self.wins.percent is None or self.wins_before.percent is None:
            return None
        return self.wins.percent - self.wins_before.percent


def build_pulse(days: Iterable[tuple[date, Mapping[str, int]]], before: Mapping[str, int]) -> Pulse:
    """Pulse from a period's tallies, each with its day, and the total of the period before."""
    by_week = add_up_by((day - timedelta(day.weekday()), tally) for day, tally in days)
    total = add_up(by_week.values())
    prompts = total["prompts"]
    return Pulse(
        tasks=total["tasks"],
        open_tasks=total["open"],
        undated_tasks=total["undated"],
        wins=_wins(total, "all"),
        wins_before=_wins(before, "all"),
        wins_changing_files=_wins(total, "changing"),
        wins_by_band={band: _wins(total, band) for band in BANDS},
        weeks=[Week(monday, _wins(by_week.get(monday, {}), "all")) for monday in _mondays(by_week)],
        loops=Rate.of(total["loops"], total["rated.all"]),
        loop_asks=total["loops.asks"],
        loop_corrections=total["loops.corrections"],
        prompts=prompts,
        mean_score=_mean(total["points"], prompts),
        bands={band: Rate.of(total[f"prompts.{band}"], prompts) for band in BANDS},
        dimensions={name: _mean(total[f"points.{name}"], prompts) for name in DIMENSIONS},
        habits=_habits(total),
    )


def add_up(tallies: Iterable[Mapping[str, int]]) -> Tally:
    total: dict[str, int] = {}  # Adding into a Counter takes three times as long.
    for tally in tallies:
        for name, count in tally.items():
            total[name] = total.get(name, 0) + count
    return Tally(total)


def add_up_by(keyed: Iterable[tuple[_Key, Mapping[str, int]]]) -> dict[_Key, Tally]:
    groups: dict[_Key, list[Mapping[str, int]]] = {}
    for key, tally in keyed:
        groups.setdefault(key, []).append(tally)
    return {key: add_up(tallies) for key, tallies in groups.items()}


def _wins(tally: Mapping[str, int], group: str) -> Rate:
    return Rate.of(tally.get(f"wins.{group}", 0), tally.get(f"rated.{group}", 0))


def _mean(points: int, prompts: int) -> int | None:
    return round_half_up(points / prompts) if prompts else None


def _mondays(by_week: Mapping[date, Tally]) -> list[date]:
    """Every Monday from the first week with a rate to the last, so that an idle week shows as one."""
    seen = [monday for monday, tally in by_week.items() if tally["rated.all"]]
    if not seen:
        return []
    first = min(seen)
    return [first + timedelta(weeks=week) for week in range((max(seen) - first).days // 7 + 1)]


def _habits(total: Tally) -> list[HabitGain]:
    """Best first: the most points over all prompts."""
    names = [key.removeprefix("habit.") for key in total if key.startswith("habit.") and total[key]]
    names.sort(key=lambda name: (-total[f"gain.{name}"], name))
    return [
        HabitGain(name, total[f"habit.{name}"], round_half_up(total[f"gain.{name}"] / total[f"habit.{name}"]))
        for name in names
    ]
