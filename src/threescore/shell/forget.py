"""Deleting what `run` and the hooks stored."""

import os

from threescore.shell.cache.entries import read_entry
from threescore.shell.storage.journal import erase_records
from threescore.shell.storage.places import dated_files, is_within, remove
from threescore.shell.storage.raw import NOTE_SUFFIX, read_note, remove_raw
from threescore.shell.storage.spool import adopt_spool


def forget_runs(before: float | None = None, folder: str | None = None) -> None:
    """Delete what is older than `before` and was run in or below `folder`. With neither, delete it all."""
    root = os.path.realpath(folder) if folder else None

    def is_unwanted(time: float, cwd: str | None) -> bool:
        """Where the folder is unknown, deleting is the safer mistake."""
        return (before is None or time < before) and (root is None or cwd is None or is_within(cwd, root))

    adopt_spool()
    erase_records(lambda record: is_unwanted(record.time, record.cwd))
    for time, _, path in dated_files("raw"):
        note = read_note(path)
        if not path.endswith(NOTE_SUFFIX) and is_unwanted(time, note.cwd if note else None):
            remove_raw(path)
    for time, _, path in dated_files("cache"):
        entry = read_entry(path)
        if is_unwanted(time, entry.cwd if entry else None):
            remove(path)
    if root is None:
        names = ("sessions", "claims", "parsed", "hook-notes")
        for time, _, path in (file for name in names for file in dated_files(name)):
            if is_unwanted(time, None):
                remove(path)
