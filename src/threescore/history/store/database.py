"""The SQLite file: opening, migrating and locking it."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from threescore.base.errors import ThreescoreError
from threescore.base.files import PRIVATE_FILE, make_private_folder
from threescore.base.folders import data_folder

FILE_NAME = "history.db"
_MIGRATIONS = Path(__file__).with_name("migrations")
_BUSY_SECONDS = 60
_LOCK_POLL_SECONDS = 0.25
_MOST_BATCHES_A_COMMIT = 64

Batch = TypeVar("Batch")


class Store:
    def __init__(self, db: sqlite3.Connection, folder: Path) -> None:
        self.db, self.folder = db, folder

    def rows(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        return self.db.execute(query, values).fetchall()

    def column(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        return [row[0] for row in self.db.execute(query, values)]

    def value(self, query: str, values: Sequence[object] = ()) -> Any:
        """The first column of the first row, or None."""
        row = self.db.execute(query, values).fetchone()
        return row[0] if row else None

    def add(self, statement: str, values: Sequence[object]) -> int:
        """Insert one row and return its key, in half the time that RETURNING takes."""
        return self.db.execute(statement, values).lastrowid or 0

    def insert(self, table: str, columns: str, rows: Iterable[Sequence[object]]) -> None:
        """A row replaces any that has the same key."""
        places = ", ".join("?" for _ in columns.split(","))
        self.db.executemany(f"REPLACE INTO {table} ({columns}) VALUES ({places})", rows)

    def meta(self, name: str) -> str | None:
        found: str | None = self.value("SELECT value FROM meta WHERE name = ?", (name,))
        return found

    def set_meta(self, name: str, value: str) -> None:
        self.db.execute("REPLACE INTO meta (name, value) VALUES (?, ?)", (name, value))

    def wipe_free_space(self) -> bool:
        """Leave nothing deleted in free pages or the write-ahead log. False if a reader is in the way."""
        self.db.execute("VACUUM")
        return not self.value("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.db.execute("BEGIN IMMEDIATE")
        with self.db:
            yield

    def write_each(self, batches: Iterator[Batch], write: Callable[[Batch], None]) -> None:
        """In transactions that double in size, since a commit writes again every index page it touched."""
        together = 1
        for first in batches:
            with self.transaction():
                for batch in chain([first], islice(batches, together - 1)):
                    write(batch)
            together = min(2 * together, _MOST_BATCHES_A_COMMIT)

    @contextmanager
    def only_writer(self, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
        """Wait until no other process is updating the store. Readers are never held up.

        The lock is an empty database, since SQLite's locks work on every system and die with their process.
        """
        with closing(_connect(self.folder / "history.lock", _LOCK_POLL_SECONDS)) as lock:
            if not _try_to_lock(lock):
                on_wait()
                while not _try_to_lock(lock):
                    pass
            yield


@contextmanager
def open_store(folder: Path | None = None) -> Iterator[Store]:
    """The user's store, or the one in `folder`, brought up to today's format."""
    folder = folder or Path(data_folder())
    path = folder / FILE_NAME
    try:
        make_private_folder(folder)
        connection = _connect(path, _BUSY_SECONDS)
    except (OSError, sqlite3.Error) as error:
        raise ThreescoreError(
            f"Cannot open {path}: {getattr(error, 'strerror', error)}.",
            fix="Set THREESCORE_HOME to a folder that you can write to.",
        ) from error
    try:
        with closing(connection):
            store = Store(connection, folder)
            _migrate(store)
            connection.execute("PRAGMA synchronous = NORMAL")
            connection.execute("PRAGMA cache_size = -40000")
            # Each checkpoint waits for the disk, so a large sync should make few.
            connection.execute("PRAGMA wal_autocheckpoint = 10000")
            # Otherwise forgotten text would linger in free pages.
            connection.execute("PRAGMA secure_delete = ON")
            yield store
    except sqlite3.DatabaseError as error:
        raise ThreescoreError(f"Cannot use {path}: {error}.", fix=_fix_for(error)) from error


def _fix_for(error: sqlite3.DatabaseError) -> str:
    if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
        return "Restore it from a backup, or move it aside and threescore will read your logs afresh."
    return "Check the free space and the file's permissions, then try again."


def _connect(path: Path, patience: float) -> sqlite3.Connection:
    # Never open an existing file ourselves: closing it would drop this process's SQLite locks.
    if not path.exists():
        os.close(os.open(path, os.O_CREAT | os.O_RDWR, PRIVATE_FILE))
    return sqlite3.connect(path, timeout=patience, isolation_level=None)


def _try_to_lock(lock: sqlite3.Connection) -> bool:
    try:
        lock.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname != "SQLITE_BUSY":
            raise
        return False
    return True


def _migrate(store: Store) -> None:
    scripts = sorted(_MIGRATIONS.glob("*.sql"))
    version = store.value("PRAGMA user_version")
    if version > len(scripts):
        raise ThreescoreError(
            f"{store.folder / FILE_NAME} has format {version}; this threescore knows up to {len(scripts)}.",
            fix="Upgrade threescore. The file was left as it is.",
        )
    if version == len(scripts):
        return
    with store.only_writer():
        store.db.execute("PRAGMA journal_mode = WAL")
        for number in range(store.value("PRAGMA user_version"), len(scripts)):
            script = scripts[number].read_text(encoding="utf-8")
            store.db.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number + 1}; COMMIT;")
