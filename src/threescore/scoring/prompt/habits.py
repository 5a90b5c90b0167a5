"""Advice: the changes to a prompt that would earn the most points."""

from functools import lru_cache
from typing import NamedTuple

from threescore.scoring.prompt import rules
from threescore.scoring.prompt.formula import dimensions_of, shares_of, total_of
from threescore.scoring.prompt.result import PromptScore, Purpose


class Habit(NamedTuple):
    title: str
    advice: str
    adds: tuple[str, ...]


class Advice(NamedTuple):
    habit: str
    title: str
    text: str
    points: int


HABITS = {
    "name_the_file": Habit(
        "Name the file",
        'Say where to look, with the folder, as in "in src/auth/session.py".',
        ("context.file_path", "context.folder"),
    ),
    "say_when_done": Habit(
        "Say when it is done",
        'Give a result that the agent can check, as in "done when the login tests pass".',
        ("specific.done_condition",),
    ),
    "one_task": Habit(
        "Ask for one thing at a time",
        'Send each task as a prompt of its own, as in "fix the redirect" now and "add dark mode" after.',
        ("scope.single_task",),
    ),
    "set_limits": Habit(
        "Set limits",
        'Say what must stay as it is, as in "don\'t change the public API".',
        ("scope.exclusions",),
    ),
    "say_what_happened": Habit(
        "Say what happened",
        "Before a retry, paste what you saw, as in \"still fails: KeyError: 'email'\".",
        ("context.error_output",),
    ),
}
_FOR_PURPOSE: dict[Purpose, tuple[str, ...]] = {
    "change": ("name_the_file", "say_when_done", "one_task", "set_limits"),
    "fault": ("name_the_file", "say_what_happened", "say_when_done", "one_task"),
    "question": (),
    "chore": (),
    "chat": (),
}


def best_habit(score: PromptScore) -> tuple[str, int] | None:
    """The one change worth most, and the points that it would add to the total."""
    gains = _gains(score)
    return gains[0] if gains else None


def advise(score: PromptScore) -> list[Advice]:
    """Every change that would earn points, the best first. A prompt that passes needs none."""
    if score.score is None or score.score >= rules.BANDS["Pass"]:
        return []
    return [Advice(habit, HABITS[habit].title, HABITS[habit].advice, gain) for habit, gain in _gains(score)]


def _gains(score: PromptScore) -> tuple[tuple[str, int], ...]:
    # Where the language is unknown, so is what the prompt lacks.
    if score.score is None or not score.asks_for_work:
        return ()
    signals = tuple([(signal.id, signal.points) for signal in score.signals])
    gains = _rank(signals, score.score, score.purpose)
    return tuple(gain for gain in gains if not (score.located and gain[0] == "name_the_file"))


# Prompts differ endlessly, but few combinations of signals occur.
@lru_cache(maxsize=4096)
def _rank(
    signals: tuple[tuple[str, float], ...], total: int, purpose: Purpose
) -> tuple[tuple[str, int], ...]:
    found = dict(signals)
    habits = [habit for habit in _FOR_PURPOSE[purpose] if HABITS[habit].adds[0] not in found]
    if "iteration.blind_retry" in found:
        habits = ["say_what_happened"]
    gains = [(habit, _total_with(found, habit) - total) for habit in habits]
    return tuple(sorted((pair for pair in gains if pair[1] > 0), key=lambda pair: -pair[1]))


def _total_with(found: dict[str, float], habit: str) -> int:
    shares = shares_of({*found, *HABITS[habit].adds}, found.get("specific.length", 0))
    iteration = sum(points for signal, points in found.items() if signal in rules.PENALTIES)
    if habit == "one_task":
        iteration += sum(points for signal, points in found.items() if signal in rules.LEVELS)
    else:
        # Every other habit locates or constrains, which lifts a bare ask or a retry to the top level.
        iteration += rules.LEVELS["iteration.ordinary"].points
    return total_of(dimensions_of(shares, iteration))
