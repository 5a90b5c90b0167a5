"""What the client must remember between runs. What was sent is not part of it: the server says that."""

import hashlib
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

from threescore.base.errors import ThreescoreError
from threescore.base.files import PRIVATE_FILE, make_private_folder
from threescore.base.folders import data_folder

_VERSION = 1
_SCHEMA = f"""
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS acknowledged (
    server TEXT NOT NULL, session TEXT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (server, session)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS pauses (server TEXT PRIMARY KEY, until REAL NOT NULL);
PRAGMA user_version = {_VERSION};
"""
_ONE_SESSION = "FROM acknowledged WHERE server = ? AND session = ?"


class ServerNotes:
    def __init__(self, connection: sqlite3.Connection, server: str) -> None:
        self._connection = connection
        self._server = server

    def was_sent_by_first_release(self, session_id: str) -> bool:
        """Its server kept no mark of a deletion, so only this tells a deleted session from a new one."""
        row = self._connection.execute(f"SELECT 1 {_ONE_SESSION}", self._key(session_id)).fetchone()
        return row is not None

    def leave_to_server(self, session_ids: Iterable[str]) -> None:
        """From now on the server knows what becomes of these."""
        if self._connection.execute("SELECT 1 FROM acknowledged LIMIT 1").fetchone():
            self._connection.executemany(f"DELETE {_ONE_SESSION}", map(self._key, session_ids))

    def paused_until(self) -> float:
        """The time before which the server asked to be left alone."""
        row = self._connection.execute(
            "SELECT until FROM pauses WHERE server = ?", (self._server,)
        ).fetchone()
        return float(row[0]) if row else 0.0

    def pause_until(self, moment: float) -> None:
        self._connection.execute("REPLACE INTO pauses (server, until) VALUES (?, ?)", (self._server, moment))

    def _key(self, session_id: str) -> tuple[str, str]:
        return self._server, hashlib.sha256(session_id.encode()).hexdigest()


@contextmanager
def open_ledger(server: str) -> Iterator[ServerNotes]:
    path = os.path.join(data_folder(), "submitted.sqlite3")
    make_private_folder(data_folder())
    if not os.path.exists(path):
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, PRIVATE_FILE))
    try:
        with closing(sqlite3.connect(path, timeout=10, isolation_level=None)) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > _VERSION:
                raise ThreescoreError(f"{path} was written by a newer threescore.", fix="Upgrade threescore.")
            if version < _VERSION:
                connection.executescript(_SCHEMA)
            connection.execute("PRAGMA synchronous = NORMAL")
            yield ServerNotes(connection, server)
    except sqlite3.Error as error:
        raise ThreescoreError(
            f"Cannot use {path}: {error}.",
            fix="If it is damaged, delete it.",
        ) from error
