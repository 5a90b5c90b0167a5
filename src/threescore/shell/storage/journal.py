"""The journal: a file of JSON lines for each day, which any number of processes append to.

A record is one `write` to a file opened for appending, so writers need no lock. It has a newline on
both sides, so a line torn by a crash cannot take the next record with it.
"""

from __future__ import annotations

import os
import time
from io import BufferedReader

from threescore.base import quick_json
from threescore.base.errors import ThreescoreError
from threescore.base.fast_imports import Callable
from threescore.base.folders import data_folder
from threescore.shell.storage.places import open_private, plain_files, remove, replace_file, writable_folder
from threescore.shell.storage.records import CommandRecord, FetchRecord, JsonRecord, digest_of, new_id

VERSION = 1
MAX_LINE_BYTES = 1_000_000
BATCH_BYTES = 8_000_000
_KINDS: dict[str, type[CommandRecord | FetchRecord]] = {"command": CommandRecord, "fetch": FetchRecord}
_DAY = 86_400


class Batch(JsonRecord):
    records: list[CommandRecord | FetchRecord]
    position: str  # Where to go on from.
    skipped: int  # Torn or damaged lines.


def append(record: CommandRecord | FetchRecord) -> None:
    kind = next(name for name, kind in _KINDS.items() if isinstance(record, kind))
    line = quick_json.dumps({"version": VERSION, "kind": kind, **record.to_json()}).encode()
    folder = writable_folder("journal")
    if folder == _folder():
        append_lines(line)
    else:
        # A file each, whole or not there, so that adopting the spool cannot race with a writer.
        replace_file(os.path.join(folder, new_id()), [line])


def append_lines(lines: bytes) -> None:
    path = os.path.join(_folder(), _file_name(time.time()))
    descriptor = open_private(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    try:
        if os.write(descriptor, b"\n" + lines + b"\n") < len(lines) + 2:
            raise OSError(f"{path}: the disk is full")
    finally:
        os.close(descriptor)


def read_journal(position: str = "") -> Batch:
    """The next records after `position`. One may come again if its file was changed, so go by `id`."""
    files = _files()
    marks = {name: mark for name, mark in _marks(position).items() if name in files}
    batch = Batch(records=[], position="", skipped=0)
    for name, path in files.items():
        with open(path, "rb") as file:
            offset = _read_into(batch, file, _resume_at(file, marks.get(name)))
            marks[name] = [offset, _landmark(file, offset)]
        if batch.records:
            break
    batch.position = quick_json.dumps(marks)
    return batch


def session_records(session: str) -> list[CommandRecord | FetchRecord]:
    """What the journal still holds of one session, with every fetch. Quick enough for a status line."""
    clues = (b'"session":' + quick_json.dumps(session).encode(), b'"kind":"fetch"')
    records: dict[str, CommandRecord | FetchRecord] = {}
    for path in _files().values():
        with open(path, "rb") as file:
            for line in file:
                if (clues[0] in line or clues[1] in line) and (record := parse_line(line, path)):
                    records.setdefault(record.id, record)
    return list(records.values())


def prune_journal(position: str) -> None:
    """Delete the days that were read to their end. Yesterday stays, as a writer may have it open."""
    marks = _marks(position)
    for name, path in _files().items():
        if name in marks and name < _file_name(time.time() - _DAY):
            with open(path, "rb") as file:
                file.seek(_resume_at(file, marks[name]))
                is_read = b"\n" not in file.read(MAX_LINE_BYTES)
            if is_read:
                remove(path)


def erase_records(is_unwanted: Callable[[CommandRecord | FetchRecord], bool]) -> None:
    """Lines are overwritten with spaces, so writers and positions are unharmed."""
    for path in _files().values():
        with open(path, "r+b") as file:
            offset = 0
            for line in file:
                record = parse_line(line, path)
                is_torn = record is None and line.endswith(b"\n") and line.strip()
                if is_torn or (record and is_unwanted(record)):
                    os.pwrite(file.fileno(), b" " * len(line.rstrip(b"\n")), offset)
                offset += len(line)


def parse_line(line: bytes, path: str) -> CommandRecord | FetchRecord | None:
    """None for a blank or damaged line."""
    try:
        stored = quick_json.loads(line.decode())
        if stored["version"] > VERSION:
            raise ThreescoreError(f"{path} was written by a newer threescore.", fix="Upgrade threescore.")
        return _KINDS[stored["kind"]].from_json(stored)
    except (ValueError, LookupError, TypeError, OverflowError):
        return None


def _read_into(batch: Batch, file: BufferedReader, offset: int) -> int:
    """Returns the offset reached. A last line without its newline may still be growing, and waits."""
    end = offset + BATCH_BYTES
    file.seek(offset)
    while offset < end or not batch.records:
        line = file.readline(MAX_LINE_BYTES)
        if not line.endswith(b"\n") and len(line) < MAX_LINE_BYTES:
            break
        offset += len(line)
        if line.isspace():
            continue
        if record := parse_line(line, file.name):
            batch.records.append(record)
        else:
            batch.skipped += 1
    return offset


def _resume_at(file: BufferedReader, mark: list[int | str] | None) -> int:
    """A file that was deleted and begun again no longer has the landmark, and is read from its start."""
    match mark:
        case [int(offset), landmark] if offset >= 0 and landmark == _landmark(file, offset):
            return offset
    return 0


def _landmark(file: BufferedReader, offset: int) -> str:
    size = min(offset, 1024)
    file.seek(offset - size)
    return digest_of(file.read(size))[:12]


def _marks(position: str) -> dict[str, list[int | str]]:
    try:
        return dict(quick_json.loads(position))
    except (ValueError, TypeError):
        return {}


def _files() -> dict[str, str]:
    entries = plain_files(_folder()) if os.path.isdir(_folder()) else []
    return dict(sorted((entry.name, entry.path) for entry in entries if entry.name.endswith(".jsonl")))


def _file_name(moment: float) -> str:
    return time.strftime("%Y-%m-%d.jsonl", time.gmtime(moment))


def _folder() -> str:
    return os.path.join(data_folder(), "journal")
