"""One task, turn by turn: each prompt, its score, and what the agent then did."""

from dataclasses import dataclass

from threescore.agents.reading.events import Command, Event, FileUse
from threescore.history.store.chunks import events_of
from threescore.history.store.database import Store
from threescore.history.store.live_events import runs_missing_from_log
from threescore.history.timeline import lay_out
from threescore.scoring.prompt import PromptScore
from threescore.scoring.tasks import Turn


@dataclass(frozen=True)
class Action:
    """`verb` is "Ran", "Edited" or "Read"."""

    verb: str
    subject: str
    failed: bool = False
    exit_code: int | None = None


@dataclass(frozen=True)
class TurnDetail:
    number: int
    turn: Turn
    score: PromptScore
    actions: list[Action]

    def count(self, verb: str) -> int:
        """Every command counts, but a file only once."""
        subjects = [action.subject for action in self.actions if action.verb == verb]
        return len(subjects if verb == "Ran" else set(subjects))


def turns_of(store: Store, session: int, number: int) -> list[TurnDetail]:
    """Empty if there is no such task."""
    events = events_of(store, session)
    timeline = lay_out(events)
    if not 1 <= number <= len(timeline.tasks):
        return []
    task = timeline.tasks[number - 1]
    unlogged = {run.id: run.parsed() for run in runs_missing_from_log(events)}

    def action_of(event: Event) -> Action | None:
        if type(event) is Command:
            return Action("Ran", event.line, event.failed or bool(event.exit_code), event.exit_code)
        if type(event) is FileUse:
            path = event.path.removeprefix(f"{task.repo}/") if task.repo else event.path
            return Action("Edited" if event.action == "edit" else "Read", path)
        record = unlogged.get(event.id)
        return Action("Ran", record.command, bool(record.exit_code), record.exit_code) if record else None

    turns = zip(task.turns, task.scores, timeline.turn_events[number - 1], strict=True)
    return [
        TurnDetail(place, turn, score, list(filter(None, map(action_of, following))))
        for place, (turn, score, following) in enumerate(turns, 1)
    ]
