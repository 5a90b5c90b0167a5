"""Opening, migrating and locking the database. All that differs between the two kinds is here."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from sqlalchemy import URL, Connection, Executable, Table, create_engine, event, exc, make_url
from sqlalchemy.dialects import postgresql, sqlite

from threescore.base.errors import ThreescoreError, UsageError
from threescore.base.files import PRIVATE_FILE, make_private_folder
from threescore.base.folders import data_folder

_LOCK_WAIT_SECONDS = 10
_URL_FORMS = "Use postgresql://USER@HOST/NAME, sqlite:///FILE or a file's path."

# A commit must be on disk before it is acknowledged, and a stalled instance must not keep the lock.
_ON_CONNECT = {
    "sqlite": (
        "PRAGMA journal_mode = WAL",
        "PRAGMA synchronous = FULL",
        "PRAGMA foreign_keys = ON",
        "PRAGMA secure_delete = ON",
    ),
    "postgresql": (
        "SELECT set_config('synchronous_commit', 'on', false) "
        "WHERE current_setting('synchronous_commit') = 'off'",
        f"SET lock_timeout = '{_LOCK_WAIT_SECONDS}s'",
        "SET idle_in_transaction_session_timeout = '30s'",
    ),
}
_CONNECT_ARGUMENTS: dict[str, dict[str, int]] = {
    "sqlite": {"timeout": _LOCK_WAIT_SECONDS},
    "postgresql": {"connect_timeout": 5, "tcp_user_timeout": 15_000},
}
_TAKE_WRITE_LOCK = {"sqlite": "BEGIN IMMEDIATE", "postgresql": "SELECT pg_advisory_xact_lock(3203)"}


class DatabaseUnavailable(ThreescoreError):
    """The database did not answer, or refused."""


class Database:
    def __init__(self, location: str | None) -> None:
        """`location` is a URL or a file's path; without one, a file in the data folder."""
        url = _url_of(location or os.path.join(data_folder(), "team.sqlite3"))
        self.kind = url.get_backend_name()
        self.name = str(url.database) if self.kind == "sqlite" else _without_secrets(url)
        if self.kind == "sqlite":
            make_private_folder(os.path.dirname(self.name))
            if not os.path.exists(self.name):
                os.close(os.open(self.name, os.O_CREAT | os.O_WRONLY, PRIVATE_FILE))
        try:
            self._engine = create_engine(
                url,
                connect_args=_CONNECT_ARGUMENTS[self.kind],
                pool_pre_ping=self.kind == "postgresql",
                pool_timeout=_LOCK_WAIT_SECONDS,
                hide_parameters=True,
                json_serializer=lambda value: msgspec.json.encode(value).decode(),
                json_deserializer=msgspec.json.decode,
            )
        except ImportError as error:
            raise ThreescoreError(
                "PostgreSQL needs a driver.", fix="Install it: pip install 'threescore[postgres]'"
            ) from error
        event.listen(self._engine, "connect", self._prepare)

    def _prepare(self, connection: Any, _record: object) -> None:
        for statement in _ON_CONNECT[self.kind]:
            connection.execute(statement)
        connection.commit()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except (exc.DBAPIError, exc.TimeoutError) as error:
            reason = str(getattr(error, "orig", error)).strip().partition("\n")[0]
            raise DatabaseUnavailable(
                f"Cannot use the database {self.name}: {reason}.",
                fix="Check the address, and that the database is running and has space.",
            ) from error

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that no other writer overlaps, in any worker or instance, so tallies stay exact."""
        with self.reading() as connection:
            connection.exec_driver_sql(_TAKE_WRITE_LOCK[self.kind])
            yield connection
            connection.commit()

    @contextmanager
    def erasing(self) -> Iterator[Connection]:
        """As `writing`, for a transaction that deletes what is somebody's."""
        with self.writing() as connection:
            yield connection
        self.empty_log()

    def empty_log(self) -> None:
        """SQLite overwrites what is deleted, but its log keeps the pages as they were until it is emptied."""
        if self.kind == "sqlite":
            with self.reading() as connection:
                is_held_up = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
            if is_held_up:
                logging.getLogger("threescore.server").warning(
                    "Another program is reading %s, so its -wal file may keep what was just deleted "
                    "until the next deletion, or until the server stops.",
                    self.name,
                )

    def migrate(self) -> None:
        from alembic import command
        from alembic.config import Config
        from alembic.migration import MigrationContext
        from alembic.script import ScriptDirectory

        config = Config()
        config.set_main_option(
            "script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%")
        )
        known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
        with self.writing() as connection:
            if not known.issuperset(MigrationContext.configure(connection).get_current_heads()):
                raise ThreescoreError(
                    f"The database {self.name} was made by a newer threescore, or by another program.",
                    fix="Upgrade threescore, or name another database.",
                )
            config.attributes["connection"] = connection
            command.upgrade(config, "head")

    def close(self) -> None:
        self._engine.dispose()


@contextmanager
def open_database(location: str | None) -> Iterator[Database]:
    """The database, created or brought up to date if need be."""
    database = Database(location)
    try:
        database.migrate()
        yield database
    finally:
        database.close()


@cache
def upsert(kind: str, table: Table) -> Executable:
    """A statement that inserts rows, replacing any with the same key."""
    statement = sqlite.insert(table) if kind == "sqlite" else postgresql.insert(table)
    others = {column.name: statement.excluded[column.name] for column in table.c if not column.primary_key}
    return statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=others)


def _url_of(location: str) -> URL:
    if "://" not in location:
        return URL.create("sqlite", database=os.path.abspath(os.path.expanduser(location)))
    try:
        url = make_url(location)
    except (exc.ArgumentError, ValueError) as error:
        raise UsageError("The database URL cannot be read.", fix=_URL_FORMS) from error
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database and url.database != ":memory:":
        return _url_of(url.database)
    raise UsageError(
        f"{_without_secrets(url)} is not a SQLite file or a PostgreSQL database.", fix=_URL_FORMS
    )


def _without_secrets(url: URL) -> str:
    return url.set(drivername=url.get_backend_name(), query={}).render_as_string(hide_password=True)
