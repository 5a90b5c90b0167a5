"""Reads sources into chunks. It touches no database, so workers can run it."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable
from functools import cache
from typing import TypeVar

import msgspec

from threescore.agents.reading.events import Event
from threescore.agents.reading.reader import Source, reader_for
from threescore.agents.reading.repositories import repository_of
from threescore.agents.reading.transcript import Locate, Transcript
from threescore.base.text import well_formed
from threescore.history.store.chunks import Chunk, event_hash, make_chunk
from threescore.history.sync.disk_cache import read_once

AnyEvent = TypeVar("AnyEvent", bound=Event)


class Unread(msgspec.Struct):
    """`account` names the log folder in which the source was found."""

    agent: str
    source: Source
    bookmark: bytes | None
    account: str | None = None


class SourceRead(msgspec.Struct):
    """`error` says why the source could not be read at all. `resumed` is false for a read from the start."""

    agent: str
    source: Source
    error: str | None = None
    chunks: list[Chunk] = []
    bookmark: bytes | None = None
    resumed: bool = False
    broken: int = 0
    half_written: bool = False
    unknown_types: dict[str, int] = {}


class ForgottenEvents:
    """The hashes of forgotten events, packed tightly enough to hand to workers."""

    def __init__(self, hashes_in_order: Iterable[int]) -> None:
        self._hashes = array("q", hashes_in_order)

    def without(self, agent: str, events: Iterable[AnyEvent]) -> list[AnyEvent]:
        if not self._hashes:
            return list(events)
        return [
            event for event in events if not (self._has(agent, event.id) or self._has(agent, event.copy_of))
        ]

    def _has(self, agent: str, event_id: str | None) -> bool:
        if event_id is None:
            return False
        wanted = event_hash(agent, event_id)
        index = bisect_left(self._hashes, wanted)
        return index < len(self._hashes) and self._hashes[index] == wanted


def read_batch(batch: list[Unread], forgotten: ForgottenEvents) -> list[SourceRead]:
    locate = cache(repository_of)  # For one batch only, since repositories come and go.
    with read_once([one.source.path for one in batch if not one.bookmark and not one.source.part]):
        return [_read(unread, forgotten, locate) for unread in batch]


def _read(unread: Unread, forgotten: ForgottenEvents, locate: Locate) -> SourceRead:
    reading = SourceRead(unread.agent, unread.source)
    try:
        log = Transcript(unread.bookmark, locate=locate)
        log.account = unread.account
        started_from = log.here if log.here.offset else None
        reader_for(unread.agent).read(unread.source, log)
        for session_id, events in log.sessions.items():
            if kept := forgotten.without(unread.agent, events.values()):
                reading.chunks.append(make_chunk(unread.agent, well_formed(session_id), kept))
        log.here.open_calls = {
            call.id: call for call in forgotten.without(unread.agent, log.here.open_calls.values())
        }
        reading.bookmark, reading.resumed = log.bookmark(), log.here is started_from
    except OSError as error:
        return SourceRead(unread.agent, unread.source, error.strerror or str(error))
    except Exception as error:  # No format is promised, and one odd file must not stop the rest.
        if unread.bookmark:  # It may be the bookmark that is damaged.
            return _read(msgspec.structs.replace(unread, bookmark=None), forgotten, locate)
        return SourceRead(unread.agent, unread.source, f"{type(error).__name__}: {str(error)[:200]}")
    reading.broken, reading.half_written, reading.unknown_types = (
        log.broken,
        log.half_written,
        dict(log.unknown),
    )
    return reading
