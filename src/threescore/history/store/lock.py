"""Lets one process at a time update the store.

The lock is an empty database, since SQLite's locks work on every system and die with their process.
"""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from threescore.base.errors import ThreescoreError
from threescore.base.files import PRIVATE_FILE

_POLL_SECONDS = 0.25


def connect(path: Path, patience: float) -> sqlite3.Connection:
    # Never open an existing file ourselves: closing it would drop this process's SQLite locks.
    if not path.exists():
        os.close(os.open(path, os.O_CREAT | os.O_RDWR, PRIVATE_FILE))
    return sqlite3.connect(path, timeout=patience, isolation_level=None)


@contextmanager
def locked(path: Path, on_wait: Callable[[], None]) -> Iterator[None]:
    with ExitStack() as held:
        try:
            lock = held.enter_context(closing(connect(path, _POLL_SECONDS)))
            if not _try_to_lock(lock, path):
                on_wait()
                while not _try_to_lock(lock, path):
                    pass
        except (OSError, sqlite3.Error) as error:
            raise ThreescoreError(
                f"Cannot lock {path}: {getattr(error, 'strerror', error)}.",
                fix="It holds no data, so you can delete it. Check that you can write to its folder.",
            ) from error
        yield


def _try_to_lock(lock: sqlite3.Connection, path: Path) -> bool:
    try:
        lock.execute("BEGIN IMMEDIATE")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname in ("SQLITE_NOTADB", "SQLITE_CORRUPT") and path.stat().st_size:
            os.truncate(path, 0)
            return _try_to_lock(lock, path)
        if error.sqlite_errorname != "SQLITE_BUSY":
            raise
        return False
    return True
