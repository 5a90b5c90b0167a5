"""Finds stored records that no longer decode, and sets the store up to make them again."""

import os
from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec

from threescore.base.text import counted, listed
from threescore.history.store.chunks import decode_events
from threescore.history.store.database import DAMAGE_ERRORS, Store
from threescore.history.store.spend import decode_origins, decode_rebuilds

_decode_tally = msgspec.msgpack.Decoder(dict[str, float]).decode
_decode_record = msgspec.msgpack.Decoder(dict[str, Any] | list[Any]).decode
# A table, a column, and how it is read. All but the events can be made again.
_EVENTS = "chunks", "events", decode_events
_DERIVED: tuple[tuple[str, str, Callable[[bytes], object]], ...] = (
    ("task_figures", "figures", _decode_record),
    ("task_figures", "tally", _decode_tally),
    ("days", "tally", _decode_tally),
    ("day_totals", "tally", _decode_tally),
    ("spend", "causes", decode_origins),
    ("spend", "rebuilds", decode_rebuilds),
    ("spend", "origins", decode_origins),
    ("session_scores", "summary", _decode_record),
    ("projections", "projection", msgspec.msgpack.Decoder(dict[str, Any] | int).decode),
)


class Mending(NamedTuple):
    """`incomplete` has the ids of the sessions that lost events which no log holds any more."""

    records: int
    incomplete: list[str]

    def describe(self) -> str:
        found = f"Found {counted(self.records, 'damaged record')} in the store."
        if self.incomplete:
            return (
                f"{found} No log is left of session {listed(self.incomplete, 3)}, so part of it is skipped."
            )
        return f"{found} What the logs hold is read again."


def mend(store: Store) -> Mending | None:
    """Takes out what is damaged. The next sync fills the gaps."""
    if not any(_damaged(store, *place) for place in (_EVENTS, *_DERIVED)):
        return None
    with store.only_writer(), store.transaction():
        chunks = _damaged(store, *_EVENTS)
        sessions = {_salvage(store, key) for key in chunks}
        incomplete = [id for key, id in sorted(sessions) if not _read_again(store, key)]
        derived = 0
        for table, column, decode in _DERIVED:
            for row in _damaged(store, table, column, decode):
                store.db.execute(f"DELETE FROM {table} WHERE rowid = ?", (row,))
                derived += 1
        if derived:
            store.db.execute("UPDATE sessions SET stale_at = 0")
    return Mending(len(chunks) + derived, incomplete) if chunks or derived else None


def _damaged(store: Store, table: str, column: str, decode: Callable[[bytes], object]) -> list[int]:
    query = f"SELECT rowid, iif(typeof({column}) = 'blob', {column}, x'') FROM {table}"
    return [row for row, blob in store.db.execute(query) if _decoded(decode, blob) is None]


def _decoded(decode: Callable[[bytes], Any], blob: bytes) -> Any:
    try:
        return decode(blob)
    except DAMAGE_ERRORS:
        return None


def _salvage(store: Store, chunk: int) -> tuple[int, str]:
    """Keeps the events that are still sound. Returns the key and id of their session."""
    [(session, id, blob)] = store.rows(
        "SELECT session, id, CAST(events AS BLOB) FROM chunks JOIN sessions ON sessions.key = session"
        " WHERE chunks.key = ?",
        (chunk,),
    )
    encode = msgspec.msgpack.encode
    events = _decoded(msgspec.msgpack.Decoder(list[msgspec.Raw]).decode, blob) or []
    sound = [event for event in events if _decoded(decode_events, encode([event]))]
    store.db.execute("UPDATE chunks SET events = ? WHERE key = ?", (encode(sound), chunk))
    store.db.execute("UPDATE sessions SET stale_at = 0 WHERE key = ?", (session,))
    return session, id


def _read_again(store: Store, session: int) -> bool:
    """Whether all the session's logs are there. One that is gone keeps a count for `doctor`."""
    sources = store.rows(
        "SELECT key, path FROM session_sources JOIN sources ON key = source WHERE session = ?", (session,)
    )
    gone = [(key,) for key, path in sources if not os.path.exists(path)]
    store.db.executemany(
        "UPDATE sources SET stamp = '', bookmark = NULL WHERE key = ?", [(key,) for key, _ in sources]
    )
    store.db.executemany("UPDATE sources SET broken = broken + 1 WHERE key = ?", gone[:1])
    return bool(sources) and not gone
