"""A command's raw output and its summary, for a person to compare. Looking is not fetching back."""

import os
from collections.abc import Iterable
from dataclasses import dataclass

from threescore.agents.reading.events import Command
from threescore.base.redaction import mask_secrets
from threescore.base.text import without_colour
from threescore.history.reports.projections import logs_of
from threescore.history.reports.sessions import SessionRow
from threescore.history.store.chunks import events_of
from threescore.history.store.database import Store
from threescore.shell.storage.places import find_raw
from threescore.shell.storage.records import CommandRecord
from threescore.shell.storage.show import read_answer, read_raw
from threescore.summaries import as_bytes, summarize

MOST_BYTES_READ = 1_000_000
MOST_CHARACTERS_SHOWN = 100_000


@dataclass(frozen=True)
class MaskedText:
    """Text with its secrets masked. If it `is_cut`, some is left out between `start` and `end`."""

    start: str
    end: str = ""
    is_cut: bool = False


@dataclass(frozen=True)
class CommandOutput:
    """Either is None when it is gone; `summary` also when there never was one."""

    raw: MaskedText | None
    summary: MaskedText | None


def output_of(store: Store, session: SessionRow, record: CommandRecord) -> CommandOutput:
    if record.raw_id:
        raw, summary = read_raw(record.raw_id, MOST_BYTES_READ + 1), read_answer(record.raw_id)
    elif record.summarized and record.source != "log":
        raw, summary = None, None  # The agent's log has the summary in place of the output.
    else:
        raw, summary = _logged_output(store, session, record), None
        if raw is not None and record.summarized:
            summary = summarize(raw, record.command, record.exit_code, raw_hint="threescore show ID").text
    return CommandOutput(
        None if raw is None else _excerpt(raw), None if summary is None else _excerpt(as_bytes(summary))
    )


def without_raw_copy(store: Store, session: SessionRow, records: Iterable[CommandRecord]) -> set[str]:
    """The ids of the commands for which `output_of` would find no raw output. It opens no log."""
    sources = logs_of(store, session.key, session.agent).sources
    events = events_of(store, session.key) if any(os.path.exists(one.path) for one in sources) else []
    logged = {
        id for one in events if type(one) is Command and one.ended for id in (one.id, one.call_id) if id
    }

    def has_copy(record: CommandRecord) -> bool:
        if record.raw_id:
            return find_raw(record.raw_id) is not None
        was_replaced = record.summarized and record.source != "log"
        return not was_replaced and not logged.isdisjoint((record.id, record.call_id))

    return {record.id for record in records if not has_copy(record)}


def _logged_output(store: Store, session: SessionRow, record: CommandRecord) -> bytes | None:
    for event in events_of(store, session.key):
        if type(event) is Command and (
            event.id == record.id or record.call_id == (event.call_id or event.id)
        ):
            output = logs_of(store, session.key, session.agent).outputs().get(event.id)
            return None if output is None else as_bytes(output)
    return None


def _excerpt(output: bytes) -> MaskedText:
    # Masked before it is cut, since half a secret would not be recognised.
    text = mask_secrets(without_colour(output[:MOST_BYTES_READ]).decode(errors="replace"))
    if len(output) > MOST_BYTES_READ:
        return MaskedText(text[:MOST_CHARACTERS_SHOWN], is_cut=True)
    if len(text) > MOST_CHARACTERS_SHOWN:
        half = MOST_CHARACTERS_SHOWN // 2
        return MaskedText(text[:half], text[-half:], is_cut=True)
    return MaskedText(text)
