"""Events as they are stored: in chunks, by session, with shared history credited once."""

from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import blake2b

import msgspec

from threescore.agents.reading.events import Event, LogEvent, Prompt, Response, Withdrawn, merged
from threescore.history.live_events import Fetch, Run
from threescore.history.store import Store
from threescore.shell.caller import NO_AGENT

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(list[LogEvent | Run | Fetch]).decode


class StoredSession(msgspec.Struct):
    key: int
    agent: str
    id: str
    chunks: list[bytes]


class Chunk(msgspec.Struct):
    """New events of one session. `claims` are the hashes by which a copy of them would be noticed."""

    agent: str
    session_id: str
    events: bytes
    claims: str = "[]"


def event_hash(agent: str, event_id: str) -> int:
    return int.from_bytes(blake2b(f"{agent} {event_id}".encode(), digest_size=8).digest(), signed=True)


def make_chunk(agent: str, session_id: str, events: Sequence[Event]) -> Chunk:
    claimed = [event for event in events if type(event) in (Prompt, Response)]
    ids = {event.id for event in claimed} | {event.copy_of for event in claimed if event.copy_of}
    return Chunk(agent, session_id, _encode(events), _claims(agent, ids))


def _claims(agent: str, event_ids: set[str]) -> str:
    return msgspec.json.encode([event_hash(agent, id) for id in event_ids]).decode()


def encode_events(events: Iterable[Event]) -> bytes:
    return _encode(list(events))


def all_events(session: StoredSession) -> dict[str, Event]:
    known: dict[str, Event] = {}
    for chunk in session.chunks:
        for event in _decode(chunk):
            known[event.id] = merged(known[event.id], event) if event.id in known else event
    return known


def add_chunk(store: Store, chunk: Chunk) -> int:
    """Store the chunk, and return its session's key."""
    # Commands that were run under THREESCORE_SESSION join the log of that name when it appears.
    store.db.execute(
        "UPDATE OR IGNORE sessions SET agent = ? WHERE id = ? AND agent = ?",
        (chunk.agent, chunk.session_id, NO_AGENT),
    )
    key: int = store.value(
        "INSERT INTO sessions (agent, id, stale_at) VALUES (?, ?, 0)"
        " ON CONFLICT (id, agent) DO UPDATE SET stale_at = 0 RETURNING key",
        (chunk.agent, chunk.session_id),
    )
    store.db.execute("INSERT INTO chunks (session, events) VALUES (?, ?)", (key, chunk.events))
    claimed = store.db.execute(
        "INSERT OR IGNORE INTO claims SELECT value, ? FROM json_each(?)", (key, chunk.claims)
    )
    if claimed.rowcount <= chunk.claims.count(",") and chunk.claims != "[]":
        _join_families(store, key, chunk.claims)
    return key


def replace_chunks(store: Store, key: int, events: bytes | None) -> None:
    store.db.execute("DELETE FROM chunks WHERE session = ?", (key,))
    if events:
        store.db.execute("INSERT INTO chunks (session, events) VALUES (?, ?)", (key, events))


def _join_families(store: Store, key: int, claims: str) -> None:
    others = store.column(
        "SELECT DISTINCT session FROM json_each(?) CROSS JOIN claims ON hash = value WHERE session != ?",
        (claims, key),
    )
    for other in others:
        families = store.column(
            "SELECT coalesce(family, key) FROM sessions WHERE key IN (?, ?)", (key, other)
        )
        store.db.execute(
            "UPDATE sessions SET family = ? WHERE key IN (?, ?) OR family = ?",
            (min(families), key, other, max(families)),
        )


def load_family(store: Store, key: int) -> list[StoredSession]:
    """The session, and all that share history with it."""
    members = store.rows(
        "SELECT key, agent, id FROM sessions"
        " WHERE key = ?1 OR family = (SELECT family FROM sessions WHERE key = ?1)",
        (key,),
    )
    chunks_of = "SELECT events FROM chunks WHERE session = ? ORDER BY key"
    return [StoredSession(key, agent, id, store.column(chunks_of, (key,))) for key, agent, id in members]


def family_events(sessions: list[StoredSession]) -> dict[int, list[Event]]:
    """Each session's events in order, with what several of them hold left to the earliest.

    The answer depends on the events alone, never on the order in which the logs were read.
    """
    family = {session.key: all_events(session) for session in sessions}
    names = {session.key: session.id for session in sessions}
    every_id = Counter(id for events in family.values() for id in events) if len(family) > 1 else None
    keys = (
        sorted(family, key=lambda key: (*_seniority(family[key], every_id), names[key]))
        if every_id
        else family
    )
    credited: dict[str, Event] = {}
    owned: dict[int, list[Event]] = {}
    for key in keys:
        events = family[key]
        if every_id:
            _complete_from_copies(credited, events)
        owned[key] = [
            event
            for event in events.values()
            if type(event) is not Withdrawn
            and event.id not in credited
            and not (event.copy_of and event.copy_of in (every_id or events))
        ]
        owned[key].sort(key=lambda event: (event.at, event.subagent))
        if every_id:
            credited = events | credited
    return owned


def _complete_from_copies(credited: dict[str, Event], copies: dict[str, Event]) -> None:
    """A copy can hold a response's final count where the original stopped short of it."""
    for id in credited.keys() & copies.keys():
        original, copy = credited[id], copies[id]
        if (
            type(original) is Response
            and type(copy) is Response
            and (copy.output or 0) > (original.output or 0)
        ):
            original.output = copy.output


def _seniority(events: dict[str, Event], every_id: Counter[str]) -> tuple[int, int, int]:
    """Copies can keep their times. Then the original is the one that went its own way first, or never."""
    happened = [event for event in events.values() if type(event) in (Prompt, Response)]
    began = min((event.at for event in happened), default=0)
    diverged = min((event.at for event in happened if every_id[event.id] == 1), default=0)
    return began, diverged, len(happened)


def events_of(store: Store, key: int) -> list[Event]:
    return family_events(load_family(store, key)).get(key, [])
