"""Opens an agent's live SQLite database without changing it."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

_BUSY_SECONDS = 5
_WAL_FLAG_OFFSET, _WAL_FLAG = 18, b"\x02"


@contextmanager
def read_only(path: str | Path) -> Iterator[sqlite3.Connection]:
    """Rows come by name. Any failure is an `OSError` that names the file.

    These files also hold logins: ask only for the tables that hold sessions.
    """
    with open(path, "rb") as file:
        uses_wal = file.read(_WAL_FLAG_OFFSET + 1).endswith(_WAL_FLAG)
    # With no -wal file nobody is writing and all rows are in the database, yet `mode=ro` would create one.
    mode = "immutable=1" if uses_wal and not os.path.exists(f"{path}-wal") else "mode=ro"
    try:
        with closing(sqlite3.connect(f"{Path(path).as_uri()}?{mode}", timeout=_BUSY_SECONDS, uri=True)) as db:
            db.row_factory = sqlite3.Row
            db.text_factory = lambda raw: raw.decode(errors="replace")
            yield db
    except sqlite3.Error as error:
        raise OSError(errno.EIO, str(error), str(path)) from error


def tables_in(db: sqlite3.Connection) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
