"""Lays a session's events out as tasks and turns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from threescore.agents.reading.events import (
    Command,
    ContextReset,
    Event,
    FileUse,
    Mark,
    Place,
    Prompt,
    Response,
)
from threescore.agents.reading.injected import is_typed
from threescore.scoring.task_boundary import is_break
from threescore.scoring.tasks import Task, Turn, group_tasks

_WORK = (Mark, Command, FileUse)
# Their arguments ask for no work, though the agent may be at work when they are typed.
_SETTINGS = frozenset(
    """/add-dir /agents /btw /clear /color /compact /compress /config /effort /export /fast /mcp
    /model /output-style /permissions /plugin /rename /resume /theme""".split()  # noqa: SIM905
)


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
    for position, event in enumerate(events):
        if type(event) is Place:
            place = event
            continue
        if type(event) is Prompt and is_typed(event.text):
            turn, following, in_aside = _begin_turn(event, turn), [], False
            turns.append((turn, following))
        elif type(event) is Mark and event.kind == "aside":
            in_aside = True
            if _is_request(event, islice(events, position + 1, None)):
                turn, following, in_aside = _begin_command(event, turn), [], False
                turns.append((turn, following))
            # A slash command after a break does not bring the old task back to life.
            elif turn and is_break(event.at - turn.last_activity):
                turn, following = None, outside
        elif turn:
            _note(turn, event, in_aside)
        following.append(event)
    tasks = group_tasks(turn for turn, _ in turns)
    turn_events, taskless = _events_by_turn(tasks, turns)
    return Timeline(tasks, turn_events, outside + taskless, place)


def _is_request(aside: Mark, later: Iterable[Event]) -> bool:
    """Whether this is a slash command whose arguments set the agent to work."""
    if not (aside.arguments and aside.command.startswith("/")) or aside.command in _SETTINGS:
        return False
    for event in later:
        if type(event) is Response and event.acted and not event.side:
            return True
        if type(event) is Prompt or (type(event) is Mark and event.kind == "aside"):
            break
    return False


def _begin_command(aside: Mark, previous: Turn | None) -> Turn:
    last_activity = max(aside.at, previous.last_activity if previous else 0)
    return Turn(f"{aside.command} {aside.arguments}", aside.at, last_activity, command=True)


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
    # An agent may compact a session that stands idle, which is no work on the task.
    if type(event) is ContextReset or (type(event) is Response and event.side):
        return
    if (until := event.ended if event.ended > event.at else event.at) > turn.last_activity:
        turn.last_activity = until
    if type(event) is Response:
        turn.answered = turn.answered or event.acted
        if event.acted and not event.subagent:
            # Events from before `entered` was recorded do not say whether the agent asked.
            turn.ends_asking = event.asked or (None if event.entered is None else False)
    elif type(event) is Mark and event.kind == "interrupt":
        turn.interrupted = turn.interrupted or not in_aside
    elif type(event) in _WORK and not (type(event) is Mark and event.kind == "refusal"):
        turn.answered = True
        if type(event) is FileUse and event.action == "edit":
            turn.changed_files = True
        elif type(event) is FileUse:
            turn.read_files = True


def _events_by_turn(
    tasks: list[Task], turns: list[tuple[Turn, list[Event]]]
) -> tuple[list[list[list[Event]]], list[Event]]:
    """Also gives the events of slash commands that no prompt joined, which make no task.

    A replaced prompt's events go to the prompt that replaced it, since their tokens were spent.
    """
    events_of: dict[int, list[Event]] = {id(turn): [] for task in tasks for turn in task.turns}
    replaced: list[Event] = []
    taskless: list[Event] = []
    for turn, events in turns:
        if id(turn) in events_of:
            events_of[id(turn)], replaced = events + replaced, []
        elif turn.command:
            taskless += events
        else:
            replaced += events
    return [[events_of[id(turn)] for turn in task.turns] for task in tasks], taskless + replaced
