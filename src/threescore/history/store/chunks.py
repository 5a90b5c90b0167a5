"""Events as they are stored: in chunks, by session, with shared history credited once."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from hashlib import blake2b
from operator import attrgetter

import msgspec

from threescore.agents.reading.events import Event, LogEvent, Place, Prompt, Response, Withdrawn, merged
from threescore.history.store.database import Store
from threescore.history.store.live_events import Fetch, Run
from threescore.shell.caller import NO_AGENT

_encode = msgspec.msgpack.Encoder().encode
decode_events = msgspec.msgpack.Decoder(list[LogEvent | Run | Fetch]).decode
_IN_ORDER = attrgetter("at", "subagent")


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
    claimed = [event for event in events if type(event) is Response or type(event) is Prompt]
    ids = {event.id for event in claimed} | {event.copy_of for event in claimed if event.copy_of}
    claims = msgspec.json.encode([event_hash(agent, id) for id in ids]).decode()
    return Chunk(agent, session_id, _encode(events), claims)


def encode_events(events: Iterable[Event]) -> bytes:
    return _encode(list(events))


def all_events(session: StoredSession) -> dict[str, Event]:
    return gather(session)[0]


def gather(session: StoredSession) -> tuple[dict[str, Event], bool]:
    """The session's events by id, and whether any is stored twice. Each chunk has its own `Place`."""
    known: dict[str, Event] = {}
    repeats = False
    for chunk in session.chunks:
        for event in decode_events(chunk):
            if (earlier := known.setdefault(event.id, event)) is not event:
                known[event.id] = merged(earlier, event)
                repeats = repeats or type(event) is not Place
    return known, repeats


def add_chunk(store: Store, chunk: Chunk) -> int:
    """Store the chunk, and return its session's key."""
    key = _changed_session(store, chunk.agent, chunk.session_id)
    store.db.execute("INSERT INTO chunks (session, events) VALUES (?, ?)", (key, chunk.events))
    claimed = store.db.execute(
        "INSERT OR IGNORE INTO claims (hash, session) SELECT value, ? FROM json_each(?)", (key, chunk.claims)
    )
    if claimed.rowcount <= chunk.claims.count(",") and chunk.claims != "[]":
        _join_families(store, key, chunk.claims)
    return key


def _changed_session(store: Store, agent: str, id: str) -> int:
    keys: dict[str, int] = dict(store.rows("SELECT agent, key FROM sessions WHERE id = ?", (id,)))
    # Commands that were run under THREESCORE_SESSION join the log of that name when it appears.
    if key := keys.get(agent) or keys.get(NO_AGENT):
        store.db.execute("UPDATE sessions SET agent = ?, stale_at = 0 WHERE key = ?", (agent, key))
        return key
    return store.add("INSERT INTO sessions (agent, id, stale_at) VALUES (?, ?, 0)", (agent, id))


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


def load_families(store: Store, keys: Iterable[int]) -> Iterator[list[StoredSession]]:
    """The family of each of these sessions, once."""
    loaded: set[int] = set()
    for key in keys:
        if key not in loaded and (family := load_family(store, key)):
            loaded.update(session.key for session in family)
            yield family


def family_events(sessions: list[StoredSession]) -> dict[int, list[Event]]:
    """Each session's events in order, with what several of them hold left to the earliest."""
    return share_out(sessions, {session.key: all_events(session) for session in sessions})


def share_out(sessions: list[StoredSession], family: dict[int, dict[str, Event]]) -> dict[int, list[Event]]:
    """The answer depends on the events alone, never on the order in which the logs were read."""
    if len(family) == 1:
        return {key: _that_happened(events.values(), events) for key, events in family.items()}
    names = {session.key: session.id for session in sessions}
    every_id = Counter(id for events in family.values() for id in events)
    credited: dict[str, Event] = {}
    owned: dict[int, list[Event]] = {}
    for key in sorted(family, key=lambda key: (*_seniority(family[key], every_id), names[key])):
        _complete_from_copies(credited, family[key])
        own = {id: event for id, event in family[key].items() if id not in credited}
        owned[key] = _that_happened(own.values(), every_id)
        credited |= own
    return owned


def _that_happened(events: Iterable[Event], originals: Container[str]) -> list[Event]:
    """In order, less what was withdrawn and what is a copy of one of `originals`."""
    kept = [
        event
        for event in events
        if type(event) is not Withdrawn and not (event.copy_of and event.copy_of in originals)
    ]
    return sorted(kept, key=_IN_ORDER)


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


def events_of_each(store: Store, keys: Sequence[int]) -> Iterator[list[Event]]:
    """As `events_of` for each session in turn, but a family is read once however many forks it has."""
    wanted = set(keys)
    waiting: dict[int, list[Event]] = {}
    for key in keys:
        if key not in waiting:
            family = family_events(load_family(store, key))
            waiting |= {member: events for member, events in family.items() if member in wanted}
        yield waiting.pop(key, [])
