"""Masks what an older version stored, once, when masking has learnt more."""

import json
import os
from contextlib import suppress

import msgspec

from threescore.base.redaction import MASKING_VERSION, mask_fields, mask_secrets
from threescore.history.progress import Progress
from threescore.history.store.database import Store
from threescore.history.sync.settle import settle
from threescore.shell.storage import journal
from threescore.shell.storage.places import dated_files, replace_file
from threescore.shell.storage.records import CommandRecord
from threescore.shell.storage.spool import adopt_spool

_TEXT_FIELDS = ("text", "line", "command")
_BLOBS = (("chunks", "events"), ("projections", "projection"), ("sources", "bookmark"))
_FILES = (("cache", "", "failures"), ("raw", ".json", "answer"), ("prompts", ".json", "turns"))


def is_masked(store: Store) -> bool:
    return int(store.meta("masked_with") or 0) >= MASKING_VERSION


def mask_stored(store: Store, progress: Progress) -> None:
    """The caller must be the store's only writer. If it is killed, it starts again the next time."""
    _mask_journal()
    for folder, ending, field in _FILES:
        for written, _, path in dated_files(folder):
            if path.endswith(ending):
                _mask_file(path, field, written)
    with store.transaction():
        for table, column in _BLOBS:
            _mask_column(store, table, column)
    settle(store, progress)
    if store.wipe_free_space():
        store.set_meta("masked_with", str(MASKING_VERSION))


def _mask_column(store: Store, table: str, column: str) -> None:
    for row in store.column(f"SELECT rowid FROM {table} WHERE {column} NOT NULL"):
        stored = msgspec.msgpack.decode(store.value(f"SELECT {column} FROM {table} WHERE rowid = ?", (row,)))
        if (masked := mask_fields(stored, _TEXT_FIELDS)) != stored:
            store.db.execute(
                f"UPDATE {table} SET {column} = ? WHERE rowid = ?", (msgspec.msgpack.encode(masked), row)
            )
            if table != "sources":
                session = f"SELECT session FROM {table} WHERE rowid = ?"
                store.db.execute(f"UPDATE sessions SET stale_at = 0 WHERE key = ({session})", (row,))


def _mask_journal() -> None:
    """A line cannot grow in place, so a masked copy with the same id is added before it is erased."""

    def replace_if_unmasked(record: object) -> bool:
        if (
            not isinstance(record, CommandRecord)
            or (masked := mask_secrets(record.command)) == record.command
        ):
            return False
        journal.append(record.replace(command=masked))
        return True

    adopt_spool()
    journal.erase_records(replace_if_unmasked)


def _mask_file(path: str, field: str, written: float) -> None:
    with suppress(FileNotFoundError, ValueError), open(path, "rb") as file:
        stored = json.load(file)
        if (masked := mask_fields(stored, (field,))) != stored:
            replace_file(path, [json.dumps(masked).encode()])
            os.utime(path, (written, written))  # Its time says when it expires.
