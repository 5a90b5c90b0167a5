"""The journal's records, as events of the session that they belong to."""

from typing import Any

import msgspec

from threescore.agents.reading.events import Command, Event
from threescore.shell.storage.records import CommandRecord, FetchRecord

_CLOCK_SLACK_MS = 2_000


class Run(Event):
    """A command that went through `run` or a hook. `record` is a `CommandRecord` as JSON."""

    record: dict[str, Any] = msgspec.field(default_factory=dict)
    repo: str | None = None

    def parsed(self) -> CommandRecord:
        return CommandRecord.from_json(self.record)


class Fetch(Event):
    """`record` is a `FetchRecord` as JSON."""

    record: dict[str, Any] = msgspec.field(default_factory=dict)

    def parsed(self) -> FetchRecord:
        return FetchRecord.from_json(self.record)


def runs_missing_from_log(events: list[Event]) -> list[Run]:
    """The live commands that are not also there as the agent's own record of the same call."""
    runs = [event for event in events if type(event) is Run]
    logged = [event for event in events if type(event) is Command] if runs else []
    call_ids = {command.call_id or command.id for command in logged}
    return [
        run
        for run in runs
        if run.record.get("callId") not in call_ids and not any(_ran_in(run, command) for command in logged)
    ]


def _ran_in(run: Run, command: Command) -> bool:
    """A wrapped program has no call id and is quoted its own way, so time and name have to do."""
    is_during = command.at - _CLOCK_SLACK_MS <= run.at <= (command.ended or run.at) + _CLOCK_SLACK_MS
    return is_during and run.record["command"].partition(" ")[0] in command.line
