"""Giving raw output back."""

import time

from threescore.base.errors import ThreescoreError, UsageError
from threescore.base.fast_imports import Callable, Iterator
from threescore.shell.caller import is_off
from threescore.shell.storage import journal
from threescore.shell.storage.places import CHUNK_BYTES, find_raw
from threescore.shell.storage.raw import chunks_of, read_note
from threescore.shell.storage.records import FetchRecord, new_id
from threescore.summaries import estimate_tokens

_SAMPLE_BYTES = 4_000_000


def show(
    raw_id: str, write: Callable[[bytes], object], *, grep: str | None = None, lines: str | None = None
) -> int:
    """Write the output, or the chosen lines of it, byte for byte. Returns the number of bytes."""
    first, last = _line_range(lines) if lines is not None else (1, None)
    is_wanted = _matcher(grep)
    path = find_raw(raw_id)
    if path is None:
        raise ThreescoreError(
            f"There is no stored output with the id {raw_id[:40]!r}.",
            fix="Check the id. Output is kept for a few days; to get it back, run the command again.",
        )
    is_whole = grep is None and lines is None
    sample = bytearray()
    size = 0
    try:
        for piece in chunks_of(path) if is_whole else filter(is_wanted, _lines(path, first, last)):
            write(piece)
            size += len(piece)
            sample += piece[: _SAMPLE_BYTES - len(sample)]
    finally:
        if size:
            record_fetch(raw_id, estimate_tokens(bytes(sample)) * size // len(sample))
    return size


def record_fetch(raw_id: str, tokens: int) -> None:
    path = find_raw(raw_id)
    note = read_note(path) if path else None
    if note is None or is_off():
        return
    try:
        journal.append(FetchRecord(id=new_id(), time=time.time(), cwd=note.cwd, raw_id=raw_id, tokens=tokens))
    except OSError:
        return  # A sandbox that allows no writing must still be able to read.


def read_raw(raw_id: str, limit: int) -> bytes | None:
    """The start of an output, for a person to look at. It is not counted as fetched back."""
    path = find_raw(raw_id)
    if path is None:
        return None
    with open(path, "rb") as file:
        return file.read(limit)


def read_answer(raw_id: str) -> str | None:
    """The summary that was returned in its place."""
    path = find_raw(raw_id)
    note = read_note(path) if path else None
    return note.answer if note and note.answer else None


def _lines(path: str, first: int, last: int | None) -> Iterator[bytes]:
    """A line longer than a chunk comes in pieces."""
    number = 1
    with open(path, "rb") as file:
        while (last is None or number <= last) and (piece := file.readline(CHUNK_BYTES)):
            if number >= first:
                yield piece
            number += piece.endswith(b"\n")


def _line_range(text: str) -> tuple[int, int | None]:
    start, colon, end = text.replace("-", ":").partition(":") if text[:1] != "-" else ("0", "", "")
    try:
        first = int(start or 1)
        last = (int(end) if end else None) if colon else first
    except ValueError:
        first, last = 0, None
    if first < 1 or (last is not None and last < first):
        raise UsageError(
            f"{text[:40]!r} is not a range of lines.", fix="Count from 1, as in --lines 20:80, 20: or :80."
        )
    return first, last


def _matcher(pattern: str | None) -> Callable[[bytes], object]:
    if pattern is None:
        return bool
    import re

    try:
        search = re.compile(pattern).search
    except (re.error, OverflowError, RecursionError) as error:
        raise UsageError(
            f"{pattern[:80]!r} is not a regular expression: {error}.",
            fix="Put a backslash before brackets and other signs.",
        ) from error
    colour = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
    return lambda line: search(colour.sub("", line.decode(errors="replace").rstrip("\r\n")))
