"""Goes back to a session's logs for their output, and works out what summaries would have made of it."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from threescore.agents.reading.events import Command, Event, FileUse
from threescore.agents.reading.reader import Source, reader_for
from threescore.agents.reading.transcript import Transcript
from threescore.base.errors import ThreescoreError
from threescore.base.settings import load_settings
from threescore.history.store.database import Store
from threescore.history.store.live_events import Run

# By event id. For a command, a `CommandRecord` as JSON; for a file read, its tokens.
Projections = dict[str, dict[str, Any] | int]
# Raise it to project again the commands whose logs are still there.
PROJECTION_VERSION = 3


class Logs(msgspec.Struct):
    agent: str
    sources: list[Source]

    def outputs(self) -> dict[str, str]:
        """What each command and read printed, by event id, as far as the logs are still there."""
        outputs: dict[str, str] = {}
        for source in self.sources:
            log = Transcript(keep_output=True)
            # The sync has already reported whatever is wrong with this file.
            with suppress(Exception):
                reader_for(self.agent).read(source, log)
            outputs |= log.outputs
        return outputs


def projection_rules() -> dict[str, int]:
    """What a stored projection must have been made by."""
    references = True
    with suppress(ThreescoreError):  # The sync reports a mistake in the settings.
        references = load_settings().run_references
    return {"version": PROJECTION_VERSION, "references": references}


def logs_of(store: Store, session: int, agent: str) -> Logs:
    rows = store.rows(
        "SELECT path, part FROM session_sources JOIN sources ON key = source WHERE session = ? ORDER BY key",
        (session,),
    )
    return Logs(agent, [Source(os.fsdecode(path), "", 0, part) for path, part in rows])


def stored_projections(store: Store, session: int) -> Projections:
    rows = store.rows("SELECT event, projection FROM projections WHERE session = ?", (session,))
    return {event: msgspec.msgpack.decode(projection) for event, projection in rows}


def save_projections(store: Store, session: int, projections: Projections) -> None:
    rows = [(session, event, msgspec.msgpack.encode(projection)) for event, projection in projections.items()]
    store.db.executemany("REPLACE INTO projections (session, event, projection) VALUES (?, ?, ?)", rows)


def project_missing(
    session_id: str, events: list[Event], known: Projections, logs: Logs, rules: dict[str, int]
) -> Projections:
    """All of a session or none, since what a command gives depends on what came before it."""
    wanted = list(_worth_projecting(events))
    if all(_is_current(known.get(event.id), rules) for event in wanted):
        return {}
    from threescore.history.reports.projector import Projector
    from threescore.summaries import estimate_tokens

    outputs = logs.outputs()
    found = [event for event in wanted if event.id in outputs]
    commands = [one for one in found if type(one) is Command]
    projector = Projector(logs.agent, session_id, commands, outputs, refers=bool(rules["references"]))
    records = projector.project([source.path for source in logs.sources])
    return {
        **{event.id: estimate_tokens(outputs[event.id]) for event in found if type(event) is FileUse},
        **{record.id: record.to_json() | rules for record in records},
    }


def _is_current(projection: dict[str, Any] | int | None, rules: dict[str, int]) -> bool:
    return rules.items() <= projection.items() if isinstance(projection, dict) else projection is not None


def _worth_projecting(events: list[Event]) -> Iterator[Command | FileUse]:
    is_live = any(type(event) is Run for event in events)
    for event in events:
        is_read = type(event) is FileUse and event.action == "read"
        if (
            isinstance(event, Command | FileUse)
            and event.ended
            and (is_read or (type(event) is Command and not is_live))
        ):
            yield event
