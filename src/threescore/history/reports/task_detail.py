"""One task, turn by turn: each prompt, its score, and what the agent then did."""

from collections.abc import Iterator
from dataclasses import dataclass

from threescore.agents.reading.events import Command, Event, FileUse, Mark, Response
from threescore.base.text import counted
from threescore.history.store.chunks import events_of
from threescore.history.store.database import Store
from threescore.history.store.live_events import runs_missing_from_log
from threescore.history.timeline import lay_out
from threescore.scoring.prompt import PromptScore
from threescore.scoring.rework import rework_of
from threescore.scoring.tasks import Turn

_TOOL_KINDS = {"web": "the web", "mcp": "an MCP server", "subagent": "a subagent", "skill": "a skill"}


@dataclass(frozen=True)
class Action:
    """`verb` is "Ran", "Edited", "Read" or "Used". `means` is the kind of tool that was used."""

    verb: str
    subject: str
    failed: bool = False
    exit_code: int | None = None
    means: str = ""


@dataclass(frozen=True)
class TurnDetail:
    """`rework_of` is the number of the correction whose work this turn carries."""

    number: int
    turn: Turn
    score: PromptScore
    actions: list[Action]
    refusals: int
    rework_of: int | None

    @property
    def summary(self) -> str:
        """What the agent did, to follow "The agent then"."""
        done = [
            f"{verb.lower()} {counted(count, noun)}"
            for verb, noun in (("Read", "file"), ("Edited", "file"), ("Ran", "command"))
            if (count := self._count(verb))
        ]
        done += dict.fromkeys(f"used {action.means}" for action in self.actions if action.means)
        if self.refusals:
            done.append(f"was refused {counted(self.refusals, 'tool call')}")
        if done:
            return " and ".join(filter(None, (", ".join(done[:-1]), done[-1])))
        return (
            "responded, with no command or edit in the log"
            if self.turn.answered
            else "did nothing that the log shows"
        )

    def _count(self, verb: str) -> int:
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

    def actions_in(following: list[Event]) -> Iterator[Action]:
        for event in following:
            if type(event) is Command:
                yield Action("Ran", event.line, event.failed or bool(event.exit_code), event.exit_code)
            elif type(event) is FileUse:
                path = event.path.removeprefix(f"{task.repo}/") if task.repo else event.path
                yield Action("Edited" if event.action == "edit" else "Read", path)
            elif type(event) is Response:
                yield from (Action("Used", tool.name, means=_TOOL_KINDS[tool.kind]) for tool in event.used)
            elif record := unlogged.get(event.id):
                yield Action("Ran", record.command, bool(record.exit_code), record.exit_code)

    turns = zip(task.turns, task.scores, timeline.turn_events[number - 1], rework_of(task), strict=True)
    return [
        TurnDetail(place, turn, score, list(actions_in(following)), _refusals_in(following), reworks)
        for place, (turn, score, following, reworks) in enumerate(turns, 1)
    ]


def _refusals_in(events: list[Event]) -> int:
    return sum(type(event) is Mark and event.kind == "refusal" for event in events)
