"""Adopting what `run` left in the temp folder when a sandbox kept it out of the data folder.

Records and raw output are adopted. Cache entries are not: nothing written inside a sandbox may
decide what is replayed outside it.
"""

import os

from threescore.base.errors import ThreescoreError
from threescore.base.folders import data_folder
from threescore.shell.storage import journal, raw
from threescore.shell.storage.places import (
    is_raw_id,
    open_private,
    plain_files,
    remove,
    replace_file,
    spooled_folders,
    writable_folder,
)
from threescore.shell.storage.records import CommandRecord


def adopt_spool() -> None:
    """Whatever cannot be moved now stays in the spool for the next time."""
    for folder in spooled_folders("journal"):
        try:
            entries = plain_files(folder)
            if entries and writable_folder("journal") == os.path.join(data_folder(), "journal"):
                for entry in sorted(entries, key=lambda entry: entry.stat().st_mtime_ns):
                    _adopt(entry.path)
        except (OSError, ThreescoreError):
            continue


def _adopt(path: str) -> None:
    with open(path, "rb", opener=open_private) as file:
        line = file.read(journal.MAX_LINE_BYTES).strip()
    record = journal.parse_line(line, path)
    if isinstance(record, CommandRecord) and is_raw_id(record.raw_id):
        for folder in spooled_folders("raw"):
            _copy_in(os.path.join(folder, record.raw_id))
            _copy_in(os.path.join(folder, record.raw_id + raw.NOTE_SUFFIX))
    if record:
        journal.append_lines(line)
    remove(path)


def _copy_in(source: str) -> None:
    """The spool keeps its copy until it ages out, because a summary may have named that path."""
    target = os.path.join(writable_folder("raw"), os.path.basename(source))
    if os.path.isfile(source) and not (os.path.islink(source) or os.path.exists(target)):
        replace_file(target, raw.chunks_of(source))
