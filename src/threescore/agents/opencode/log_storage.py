"""Finds and loads OpenCode sessions: from files before 1.2, then from a database, changed again in 2.0."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec.structs import replace

from threescore.agents.opencode.log_records import (
    OpenCodeMessage,
    OpenCodePart,
    OpenCodeSession,
    Stored,
    Times,
)
from threescore.agents.reading.databases import read_only, tables_in
from threescore.agents.reading.documents import Document, decode_document, read_whole
from threescore.agents.reading.reader import OnError, Source, find_files
from threescore.agents.reading.transcript import Transcript

# The session table of each generation, newest first, and its message table.
_TABLES = {"session_v2": "session_message", "session": "message"}
_TYPICAL_MESSAGE_BYTES = 10_000
_DEEPEST_SUBAGENT = 20


def sessions_in_database(path: Path) -> Iterator[tuple[str, Source]]:
    """Databases pass 10 GB, so change is tracked for each session."""
    with read_only(path) as db:
        for sessions, messages in _TABLES.items():
            if {sessions, messages} <= tables_in(db):
                for id, count, stamp in _stamps(db, messages):
                    yield id, Source(str(path), stamp, count * _TYPICAL_MESSAGE_BYTES, f"{sessions} {id}")


def _stamps(db: sqlite3.Connection, messages: str) -> Iterator[tuple[str, int, str]]:
    """Each session's id, size and stamp. The parts of its last message change without the message."""
    has_parts = messages == "message" and "part" in tables_in(db)
    parts = f"SELECT {_changes(db, 'part')} FROM part WHERE message_id = ?"
    for id, last, count, changes in db.execute(
        f"SELECT session_id, max(id), {_changes(db, messages)} FROM {messages} GROUP BY session_id"
    ):
        last_parts = tuple(db.execute(parts, (last,)).fetchone()) if has_parts else ()
        yield id, count, f"{count}:{changes}:{last_parts}"


def _changes(db: sqlite3.Connection, table: str) -> str:
    return f"count(*), total({'time_updated' if 'time_updated' in _columns(db, table) else 'length(data)'})"


def sessions_in_files(storage: Path, on_error: OnError) -> Iterator[tuple[str, Source]]:
    for session in find_files(storage / "session", (".json",), on_error):
        id = Path(session.path).stem
        stamps = [message.stamp for message in find_files(storage / "message" / id, (".json",), on_error)]
        stamp = f"{session.stamp} {len(stamps)} {stamps[-2:]}"
        yield id, Source(session.path, stamp, len(stamps) * _TYPICAL_MESSAGE_BYTES)


def load(source: Source, log: Transcript) -> Stored:
    if not source.part:
        return _load_files(Path(source.path), log)
    table, _, id = source.part.partition(" ")
    with read_only(source.path) as db:

        def session_row(id: str) -> OpenCodeSession:
            row = dict(db.execute(f"SELECT * FROM {table} WHERE id = ?", (id,)).fetchone() or {})
            return OpenCodeSession(id, row.get("directory"), row.get("parent_id"), row.get("permission"))

        session, is_second = session_row(id), table == "session_v2"
        messages = _second_database(db, id, log) if is_second else _first_database(db, id, log)
        return Stored(session, _root(session, session_row), list(messages), is_second)


def _columns(db: sqlite3.Connection, table: str) -> set[str]:
    return {row["name"] for row in db.execute(f"PRAGMA table_info({table})")}


def _first_database(db: sqlite3.Connection, session: str, log: Transcript) -> Iterator[OpenCodeMessage]:
    order = "time_created, id" if "time_created" in _columns(db, "message") else "id"
    for row in db.execute(f"SELECT * FROM message WHERE session_id = ? ORDER BY {order}", (session,)):
        if message := _message_in(row, log):
            cells = db.execute("SELECT data FROM part WHERE message_id = ? ORDER BY id", (row["id"],))
            message.content = [
                part for (cell,) in cells if (part := decode_document(cell, OpenCodePart, log))
            ]
            yield message


def _second_database(db: sqlite3.Connection, session: str, log: Transcript) -> Iterator[OpenCodeMessage]:
    for row in db.execute("SELECT * FROM session_message WHERE session_id = ? ORDER BY seq", (session,)):
        if message := _message_in(row, log):
            message.role = row["type"]
            yield message


def _message_in(row: sqlite3.Row, log: Transcript) -> OpenCodeMessage | None:
    message = decode_document(row["data"], OpenCodeMessage, log)
    if message and not message.time:
        message.time = Times(dict(row).get("time_created"))
    return message


def _load_files(path: Path, log: Transcript) -> Stored:
    def session_file(id: str) -> OpenCodeSession:
        file = path.with_name(f"{os.path.basename(id)}.json")
        found = _decode_file(file, OpenCodeSession, log) if file.is_file() else None
        return replace(found or OpenCodeSession(), id=id)

    storage, session, messages = path.parents[2], session_file(path.stem), []
    for file in sorted((storage / "message" / path.stem).glob("*.json")):
        if message := _decode_file(file, OpenCodeMessage, log):
            parts = sorted((storage / "part" / file.stem).glob("*.json"))
            message.content = [part for one in parts if (part := _decode_file(one, OpenCodePart, log))]
            messages.append(message)
    messages.sort(key=lambda message: (message.time.created or 0) if message.time else 0)
    return Stored(session, _root(session, session_file), messages)


def _decode_file(path: Path, kind: type[Document], log: Transcript) -> Document | None:
    return decode_document(read_whole(str(path), log), kind, log)


def _root(session: OpenCodeSession, look_up: Callable[[str], OpenCodeSession]) -> str:
    for _ in range(_DEEPEST_SUBAGENT):
        if session.parent_id:
            session = look_up(session.parent_id)
    return session.id
