"""Pulse, from tallies. A tally is named counts, so tallies add up across days, machines and people."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple, TypeVar

from threescore.scoring.prompt import HABITS, band_of
from threescore.scoring.rate import Rate
from threescore.scoring.rounding import round_half_up
from threescore.scoring.task_figures import PromptFigures, TaskFigures

BANDS = ("Pass", "Watch", "Risk")
DIMENSIONS = ("context", "specific", "scope", "iteration")
_OF_QUESTIONS = "questions."

Tally = Counter[str]
_Key = TypeVar("_Key")


def tally_of(task: TaskFigures) -> dict[str, int]:
    """The task's counts, without those that are 0. Servers store these names, so they must not change."""
    tally = add_up(map(_prompt_tally, task.prompts))
    tally.update(tasks=1, open=int(task.open), undated=int(task.undated))
    if task.rated:
        judged = task.unknown_roles == 0
        corrections = 0 if task.unknown_roles is None else task.corrections
        for group in _groups_of(task):
            tally[f"rated.{group}"], tally[f"wins.{group}"] = 1, int(task.first_try_win)
            tally[f"judged.{group}"], tally[f"uncorrected.{group}"] = (
                int(judged),
                int(judged and not corrections),
            )
        tally["corrections"], tally["corrected"] = corrections, int(corrections > 0)
        if task.rework_loop:
            tally["loops"], tally["loops.asks"], tally["loops.corrections"] = 1, task.asks, corrections
            tally["loops.corrected"], tally["loops.uncorrected"] = (
                tally["corrected"],
                tally["uncorrected.all"],
            )
    return {name: count for name, count in tally.items() if count > 0}


def _prompt_tally(prompt: PromptFigures) -> dict[str, int]:
    counts = {
        "prompts": 1,
        "points": prompt.score,
        "points.context": prompt.context,
        "points.specific": prompt.specific,
        "points.scope": prompt.scope,
        "points.iteration": prompt.iteration,
        f"prompts.{band_of(prompt.score)}": 1,
    }
    if prompt.question:
        counts |= {_OF_QUESTIONS + name: count for name, count in counts.items()}
    if prompt.habit:
        counts[f"habit.{prompt.habit}"], counts[f"gain.{prompt.habit}"] = 1, prompt.habit_points
    return counts


def _groups_of(task: TaskFigures) -> list[str]:
    groups = ["all", "changing"] if task.changed_files else ["all"]
    groups += [f"{'with' if kept else 'without'}.{habit}" for habit, kept in task.opening_habits.items()]
    return groups if task.first_ask_score is None else [*groups, band_of(task.first_ask_score)]


class Outcomes(NamedTuple):
    """`uncorrected` is of the tasks in which every ask's role is known."""

    wins: Rate
    uncorrected: Rate


class HabitOutcomes(NamedTuple):
    """Of the tasks that opened with a request."""

    kept: Outcomes
    not_kept: Outcomes


class PromptMeans(NamedTuple):
    prompts: int
    mean_score: int | None
    bands: dict[str, Rate]
    dimensions: dict[str, int | None]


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
    uncorrected: Rate
    uncorrected_before: Rate
    corrections: int
    corrected_tasks: int
    loops: Rate
    loop_asks: int
    loop_corrections: int
    corrected_loops: int
    long_conversations: int
    scored: PromptMeans
    requests: PromptMeans
    questions: PromptMeans
    habit_outcomes: dict[str, HabitOutcomes]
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
    questions = Tally({name: total[_OF_QUESTIONS + name] for name in total})
    return Pulse(
        tasks=total["tasks"],
        open_tasks=total["open"],
        undated_tasks=total["undated"],
        wins=_wins(total, "all"),
        wins_before=_wins(before, "all"),
        wins_changing_files=_wins(total, "changing"),
        wins_by_band={band: _wins(total, band) for band in BANDS},
        weeks=[Week(monday, _wins(by_week.get(monday, {}), "all")) for monday in _mondays(by_week)],
        uncorrected=outcomes_of(total).uncorrected,
        uncorrected_before=outcomes_of(before).uncorrected,
        corrections=total["corrections"],
        corrected_tasks=total["corrected"],
        loops=Rate.of(total["loops"], total["rated.all"]),
        loop_asks=total["loops.asks"],
        loop_corrections=total["loops.corrections"],
        corrected_loops=total["loops.corrected"],
        long_conversations=total["loops.uncorrected"],
        scored=_means(total),
        requests=_means(total - questions),
        questions=_means(questions),
        habit_outcomes={
            habit: HabitOutcomes(outcomes_of(total, f"with.{habit}"), outcomes_of(total, f"without.{habit}"))
            for habit in HABITS
        },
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


def outcomes_of(tally: Mapping[str, int], group: str = "all") -> Outcomes:
    uncorrected = Rate.of(tally.get(f"uncorrected.{group}", 0), tally.get(f"judged.{group}", 0))
    return Outcomes(_wins(tally, group), uncorrected)


def _wins(tally: Mapping[str, int], group: str) -> Rate:
    return Rate.of(tally.get(f"wins.{group}", 0), tally.get(f"rated.{group}", 0))


def _means(tally: Tally) -> PromptMeans:
    prompts = tally["prompts"]
    return PromptMeans(
        prompts,
        _mean(tally["points"], prompts),
        {band: Rate.of(tally[f"prompts.{band}"], prompts) for band in BANDS},
        {name: _mean(tally[f"points.{name}"], prompts) for name in DIMENSIONS},
    )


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
