"""A task as numbers alone: all that Pulse needs, and all that a team server is told about prompts."""

from dataclasses import dataclass, field

from threescore.scoring.prompt import HABITS, PromptScore, best_habit
from threescore.scoring.tasks import MOST_ASKS_BEFORE_LOOP, Task, task_score


@dataclass(frozen=True, slots=True)
class PromptFigures:
    """One scored ask. `habit` is the change that would have added most, and `habit_points` how much."""

    score: int
    context: int
    specific: int
    scope: int
    iteration: int
    habit: str | None = None
    habit_points: int = 0
    question: bool = False


@dataclass(frozen=True, slots=True)
class TaskFigures:
    """`started` is in Unix milliseconds. `asks` includes handoffs, which have no score and no `prompts`.

    `unknown_roles` are asks in a language that we cannot read: any of them may be a correction.
    It is None for a client from before roles, whose `corrections` say little.
    `opening_habits` says of each habit that suits the opening request whether it was kept.
    A task that `follows_command` was first asked for with a slash command, so its asks are follow-ups.
    """

    started: int
    asks: int
    corrections: int
    prompts: tuple[PromptFigures, ...]
    answered: bool
    interrupted: bool
    changed_files: bool
    open: bool = False
    undated: bool = False
    starts_with_handoff: bool = False
    follows_command: bool = False
    unknown_roles: int | None = 0
    opening_habits: dict[str, bool] = field(default_factory=dict)

    @property
    def score(self) -> int | None:
        return task_score([prompt.score for prompt in self.prompts])

    @property
    def first_ask_score(self) -> int | None:
        is_scored = self.prompts and not (self.starts_with_handoff or self.follows_command)
        return self.prompts[0].score if is_scored else None

    @property
    def rated(self) -> bool:
        """Whether it counts in the win and loop rates."""
        return self.asks > 0 and not self.open and not self.undated

    @property
    def first_try_win(self) -> bool:
        in_one_ask = self.asks == 1 and not self.follows_command
        return self.rated and in_one_ask and self.answered and not self.interrupted

    @property
    def rework_loop(self) -> bool:
        return self.asks > MOST_ASKS_BEFORE_LOOP and not self.undated


def prompt_figures(scored: PromptScore) -> PromptFigures | None:
    if scored.score is None or scored.dimensions is None:
        return None
    habit, points = best_habit(scored) or (None, 0)
    return PromptFigures(scored.score, *scored.dimensions, habit, points, scored.question)


def task_figures(task: Task, *, may_go_on: bool) -> TaskFigures:
    opening = next((score for score in task.scores if score.kind != "approval"), None)
    return TaskFigures(
        started=task.started,
        asks=task.asks,
        corrections=task.corrections,
        prompts=tuple(filter(None, map(prompt_figures, task.scores))),
        answered=task.answered,
        interrupted=any(turn.interrupted and not turn.command for turn in task.turns),
        changed_files=any(turn.changed_files for turn in task.turns),
        open=may_go_on,
        undated=task.turns[0].undated,
        starts_with_handoff=opening is not None and opening.kind == "handoff",
        follows_command=task.follows_command,
        unknown_roles=task.unknown_roles,
        opening_habits=_habits_kept(opening) if opening else {},
    )


def _habits_kept(opening: PromptScore) -> dict[str, bool]:
    """Nothing for a question, which wins easily whatever its habits, or for a correction of earlier work."""
    if opening.score is None or opening.role not in ("new", "refinement"):
        return {}
    signals = {signal.id for signal in opening.signals}
    kept = {name: habit.adds[0] in signals for name, habit in HABITS.items()}
    if opening.purpose != "fault":
        del kept["say_what_happened"]
    return kept
