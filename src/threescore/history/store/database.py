"""The SQLite file: opening, migrating and locking it."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from threescore.base.errors import ThreescoreError
from threescore.base.files import make_private_folder
from threescore.base.folders import data_folder
from threescore.history.store.lock import connect, locked

FILE_NAME = "history.db"
RESTORE_ADVICE = "Restore it from a backup, or move it aside and threescore will read your logs afresh."
_MIGRATIONS = Path(__file__).with_name("migrations")
_BUSY_SECONDS = 60
_MOST_BATCHES_A_COMMIT = 64
# What reading a damaged record can raise.
DAMAGE_ERRORS = (msgspec.DecodeError, ValueError, TypeError, LookupError, AttributeError)

Batch = TypeVar("Batch")


class StoreMendedError(ThreescoreError):
    """A question met a damaged record, which is now out of the way. It can be asked again."""


class Store:
    """A store that `is_copy` is this process's own, and is thrown away when it is closed.

    One that `ignores_settings` gives list prices and no budgets. Whoever sets that must say so.
    """

    def __init__(self, db: sqlite3.Connection, folder: Path, *, is_copy: bool = False) -> None:
        self.db, self.folder, self.is_copy = db, folder, is_copy
        self.ignores_settings = False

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
        """A name that starts with `kept ` is an answer kept for speed, which any forgetting deletes."""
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

    def only_writer(self, on_wait: Callable[[], None] = lambda: None) -> AbstractContextManager[None]:
        """Wait until no other process is updating the store. Readers are never held up."""
        return nullcontext() if self.is_copy else locked(self.folder / "history.lock", on_wait)


@contextmanager
def open_store(folder: Path | None = None, *, may_copy: bool = False) -> Iterator[Store]:
    """The user's store, or the one in `folder`, brought up to today's format.

    Even a report writes, to keep prices and scores. With `may_copy`, a read-only store is copied for that.
    """
    folder = folder or Path(data_folder())
    path = folder / FILE_NAME
    is_read_only = os.path.exists(path) and not (os.access(folder, os.W_OK) and os.access(path, os.W_OK))
    if is_read_only and not may_copy:
        raise ThreescoreError(
            f"Cannot update {path}: it, or its folder, is read-only.",
            fix="Add --no-sync to report on it as it is, or set THREESCORE_HOME to a writable folder.",
        )
    try:
        make_private_folder(folder)
        connection = _copy_of(path) if is_read_only else connect(path, _BUSY_SECONDS)
    except (OSError, sqlite3.Error) as error:
        raise ThreescoreError(
            f"Cannot open {path}: {getattr(error, 'strerror', error)}.",
            fix="Set THREESCORE_HOME to a folder that you can write to.",
        ) from error
    try:
        with closing(connection):
            store = Store(connection, folder, is_copy=is_read_only)
            _migrate(store)
            connection.execute("PRAGMA synchronous = NORMAL")
            connection.execute("PRAGMA cache_size = -40000")
            # Each checkpoint waits for the disk, so a large sync should make few.
            connection.execute("PRAGMA wal_autocheckpoint = 10000")
            # Otherwise forgotten text would linger in free pages.
            connection.execute("PRAGMA secure_delete = ON")
            with _mending(store):
                yield store
    except sqlite3.DatabaseError as error:
        raise ThreescoreError(f"Cannot use {path}: {error}.", fix=_fix_for(error)) from error


def _fix_for(error: sqlite3.DatabaseError) -> str:
    if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
        return RESTORE_ADVICE
    return "Check the free space and the file's permissions, then try again."


@contextmanager
def _mending(store: Store) -> Iterator[None]:
    try:
        yield
    except DAMAGE_ERRORS as error:
        from threescore.history.store.damage import mend

        if mended := mend(store):
            raise StoreMendedError(mended.describe(), fix="Try again.") from error
        raise


def _copy_of(path: Path) -> sqlite3.Connection:
    # A reader makes files beside the database unless it is told that there is no log to catch up with.
    mode = "mode=ro" if os.path.exists(f"{path}-wal") else "immutable=1"
    copy = sqlite3.connect("", isolation_level=None)
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?{mode}", uri=True)) as original:
        original.backup(copy)
    return copy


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
