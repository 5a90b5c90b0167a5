"""Lays a session's events out as tasks and turns."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from threescore.agents.reading.events import Command, Event, FileUse, Mark, Place, Prompt, Response
from threescore.scoring.task_boundary import is_break
from threescore.scoring.tasks import Task, Turn, group_tasks

_WORK = (Mark, Command, FileUse)


@dataclass(slots=True)
class Timeline:
    """`turn_events` has, for each task and each of its turns, the prompt and then all that followed it."""

    tasks: list[Task]
    turn_events: list[list[list[Event]]]
    outside_tasks: list[Event]
    place: Place | None

    def events_in(self, task_index: int) -> Iterator[Event]:
        return chain.from_iterable(self.turn_events[task_index])


def lay_out(events: list[Event]) -> Timeline:
    turns: list[tuple[Turn, list[Event]]] = []
    outside: list[Event] = []
    place, turn, following, in_aside = None, None, outside, False
    for event in events:
        if type(event) is Place:
            place = event
            continue
        if type(event) is Prompt:
            turn, following, in_aside = _begin_turn(event, turn), [], False
            turns.append((turn, following))
        elif turn and type(event) is Mark and event.kind == "aside":
            in_aside = True
            # A slash command after a break does not bring the old task back to life.
            if is_break(event.at - turn.last_activity):
                turn, following = None, outside
        elif turn:
            _note(turn, event, in_aside)
        following.append(event)
    tasks = group_tasks(turn for turn, _ in turns)
    return Timeline(tasks, _events_by_turn(tasks, turns), outside, place)


def _begin_turn(prompt: Prompt, previous: Turn | None) -> Turn:
    # A prompt can be typed while a command is still running.
    last_activity = max(prompt.at, previous.last_activity if previous else 0)
    return Turn(
        prompt.text,
        prompt.at,
        last_activity,
        prompt.repo,
        prompt.branch,
        prompt.handoff,
        prompt.scripted,
        prompt.undated,
    )


def _note(turn: Turn, event: Event, in_aside: bool) -> None:
    if (until := event.ended if event.ended > event.at else event.at) > turn.last_activity:
        turn.last_activity = until
    if type(event) is Response:
        turn.answered = turn.answered or event.acted
    elif type(event) is Mark and event.kind == "interrupt":
        turn.interrupted = turn.interrupted or not in_aside
    elif type(event) in _WORK:
        turn.answered = True
        if type(event) is FileUse and event.action == "edit":
            turn.changed_files = True


def _events_by_turn(tasks: list[Task], turns: list[tuple[Turn, list[Event]]]) -> list[list[list[Event]]]:
    """A replaced prompt's events go to the prompt that replaced it, since their tokens were spent."""
    remaining = iter(turns)

    def events_up_to(kept: Turn) -> list[Event]:
        replaced: list[Event] = []
        for turn, events in remaining:
            if turn is kept:
                return events + replaced
            replaced += events
        return replaced

    return [[events_up_to(turn) for turn in task.turns] for task in tasks]
