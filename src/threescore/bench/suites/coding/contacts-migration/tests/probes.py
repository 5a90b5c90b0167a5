import contextlib
import os
import sqlite3

from crm import contacts
from crm.database import connect


def saved(script):
    path = os.path.join(os.environ["TMPDIR"], f"{os.urandom(8).hex()}.db")
    with contextlib.closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"PRAGMA synchronous = OFF; {script}")
    return path


def upgraded(script, steps):
    """Upgrade a database, and take steps on that connection: SQL, or [function, arguments...]."""
    with contextlib.closing(connect(saved(script))) as connection:
        return [take(connection, step) for step in steps]


def reopened(script, steps):
    path = saved(script)
    connect(path).close()
    with contextlib.closing(connect(path)) as connection:
        return [take(connection, step) for step in steps]


def take(connection, step):
    try:
        if isinstance(step, str):
            return [list(row) for row in connection.execute(step)]
        return getattr(contacts, step[0])(connection, *step[1:])
    except sqlite3.IntegrityError:
        return "refused"


def contents(path):
    with contextlib.closing(sqlite3.connect(path)) as connection:
        return [*connection.execute("PRAGMA user_version").fetchone(), *connection.iterdump()]


def failed_upgrade(script):
    path = saved(script)
    seen = {"before": contents(path), "raised": False}
    try:
        connect(path).close()
    except Exception:
        seen["raised"] = True
    return seen | {"after": contents(path)}
