"""The raw output behind summaries: a plain file for each, and beside it a note of its folder and summary."""

from __future__ import annotations

import os

from threescore.base import quick_json
from threescore.base.fast_imports import Iterator
from threescore.shell.storage.places import CHUNK_BYTES, open_private, remove, writable_folder, write_all
from threescore.shell.storage.records import JsonRecord

MAX_BYTES = 2 * 1024**3
NOTE_SUFFIX = ".json"


class Note(JsonRecord):
    version: int = 1
    cwd: str
    answer: str = ""


class RawFile:
    """An output being stored. Every method raises OSError when there is no room for it."""

    def __init__(self, raw_id: str, cwd: str) -> None:
        self.path = os.path.join(writable_folder("raw"), raw_id)
        self.size = 0
        self._cwd = cwd
        self._descriptor = open_private(self.path, os.O_RDWR | os.O_CREAT | os.O_EXCL)
        self.note("")

    def write(self, chunk: bytes) -> None:
        if self.size + len(chunk) > MAX_BYTES:
            raise OSError("The output is too large to store.")
        write_all(self._descriptor, chunk)
        self.size += len(chunk)

    def between(self, start: int, end: int) -> Iterator[bytes]:
        """Through our own descriptor, so that it works even if the file has been deleted meanwhile."""
        while chunk := os.pread(self._descriptor, min(CHUNK_BYTES, end - start), start):
            start += len(chunk)
            yield chunk

    def note(self, answer: str) -> None:
        with open(self.path + NOTE_SUFFIX, "w", encoding="utf-8", opener=open_private) as file:
            file.write(quick_json.dumps(Note(cwd=self._cwd, answer=answer).to_json()))

    def close(self, *, keep: bool = True) -> None:
        os.close(self._descriptor)
        if not keep:
            remove_raw(self.path)


def read_note(raw_path: str) -> Note | None:
    try:
        with open(raw_path + NOTE_SUFFIX, encoding="utf-8", opener=open_private) as file:
            return Note.from_json(dict(quick_json.loads(file.read())))
    except (OSError, ValueError, TypeError):
        return None


def remove_raw(path: str) -> None:
    remove(path + NOTE_SUFFIX)
    remove(path)


def chunks_of(path: str) -> Iterator[bytes]:
    with open(path, "rb", buffering=0) as file:
        while chunk := file.read(CHUNK_BYTES):
            yield chunk
