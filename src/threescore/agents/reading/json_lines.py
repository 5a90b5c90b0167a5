"""Reads JSON Lines as agents really write them: huge, growing, half-written and sometimes broken."""

import codecs
import json
import os
import sys
from collections.abc import Generator, Iterator
from io import BytesIO
from itertools import chain
from typing import IO, Generic, TypeVar
from zlib import crc32

import msgspec

from threescore.agents.reading.transcript import Transcript
from threescore.base.text import well_formed

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAX_LINE_BYTES = 64_000_000
# Small enough to be decoded while it is still in the processor's cache.
_BLOCK_BYTES = 1 << 18
_UNDECODABLE = (msgspec.MsgspecError, UnicodeDecodeError, RecursionError)
_CHECKED_BYTES = 512
_MOST_OPENINGS_TRIED = 8

Record = TypeVar("Record")


class JsonLines(Generic[Record]):
    """Decodes only the fields that `record` declares, which is where the speed comes from.

    `read_types` are the values of `type` that the reader uses. A line of any other type may have any
    shape without being counted as broken.
    """

    def __init__(self, record: type[Record], read_types: frozenset[str] = frozenset()) -> None:
        self._decoder = msgspec.json.Decoder(record)
        # Takes 12.0 and "12" for 12. Only lines that the strict one has refused come to it.
        self._lax_decoder = msgspec.json.Decoder(record, strict=False)
        self._read_types = read_types

    def open(self, path: str, log: Transcript) -> Iterator[Record]:
        """The records after the bookmark, or all of them if the file is no longer the one that was read.

        Call this before `log.state`, which a replaced file resets.
        """
        compressed = path.endswith(".zst")
        log.fallback_time = os.stat(path).st_mtime_ns // 1_000_000
        if log.here.offset:
            with open(path, "rb") as file:
                if compressed or _check(file, log.here.offset) != log.here.check:
                    log.start_over()
        return chain.from_iterable(self._compressed(path, log) if compressed else self._plain(path, log))

    def _plain(self, path: str, log: Transcript) -> Iterator[list[Record]]:
        with open(path, "rb", buffering=0) as file:
            file.seek(log.here.offset)
            yield from self._records(file, log)
            log.here.check = _check(file, log.here.offset)

    def _compressed(self, path: str, log: Transcript) -> Iterator[list[Record]]:
        try:
            with zstd.ZstdFile(path) as file:
                yield from self._records(file, log)  # type: ignore[arg-type]
        except (zstd.ZstdError, EOFError):
            log.broken += 1

    def _records(self, file: IO[bytes], log: Transcript) -> Iterator[list[Record]]:
        unread = 0
        for block in _blocks(file, log):
            try:
                yield self._decoder.decode_lines(block)
            except _UNDECODABLE:
                unread = yield from self._line_by_line(block, log)
        log.here.offset = file.tell() - unread

    def _line_by_line(self, block: bytes | memoryview, log: Transcript) -> Generator[list[Record], None, int]:
        """Returns the size of a half-written last line, which waits for the next read."""
        for line in BytesIO(block):
            try:
                records, whole = [self._decoder.decode(line)], True
            except _UNDECODABLE:
                records, whole = self._recover(line, log)
            if not whole and not line.endswith(b"\n"):
                log.half_written = True
                return len(line)
            log.broken += not whole
            yield records
        return 0

    def _recover(self, line: bytes, log: Transcript) -> tuple[list[Record], bool]:
        """What the lenient parser gets from a line, and whether that was all of it."""
        values, whole = lenient_values(line)
        if not whole:
            values += _record_after_a_cut(line)
        records = []
        for value in values:
            try:
                records.append(self._lax_decoder.decode(json_bytes(value)))
            except (msgspec.MsgspecError, RecursionError):
                kind = value.get("type") if isinstance(value, dict) else None
                if self._read_types and isinstance(kind, str) and kind not in self._read_types:
                    log.note_unknown(kind)
                else:
                    log.broken += 1
        return records, whole


def lenient_values(content: bytes) -> tuple[list[object], bool]:
    """The JSON values in `content`, despite byte-order marks, bad UTF-8 and records run together."""
    text = content.removeprefix(codecs.BOM_UTF8).decode(errors="replace").strip("\0 \t\r\n")
    decoder = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
    values: list[object] = []
    position = 0
    while position < len(text):
        try:
            value, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError):
            return values, False
        values.append(value)
        while position < len(text) and text[position].isspace():
            position += 1
    return values, True


def _record_after_a_cut(line: bytes) -> list[object]:
    """An agent that was killed in mid-record writes its next one on the same line, and it opens alike."""
    start = line.rfind(b"}") if line.startswith(b"{") else 0
    opening = line[: line.find(b":") + 1]
    for _ in range(_MOST_OPENINGS_TRIED):
        if (start := line.rfind(opening, 1, max(start, 0))) < 0:
            break
        values, whole = lenient_values(line[start:])
        # After a colon, a comma or a bracket, it is a part of the record that was cut.
        if whole and line[max(0, start - 2) : start].strip()[-1:] not in b":,[":
            return values
    return []


def json_bytes(value: object) -> bytes:
    """JSON that a strict parser accepts: lone surrogates are replaced."""
    return well_formed(json.dumps(value, ensure_ascii=False)).encode()


def _blocks(file: IO[bytes], log: Transcript) -> Iterator[bytes | memoryview]:
    """Whole lines, many at a time, and last what follows them. A line past the limit is left out."""
    begun: list[bytes] = []
    begun_size = 0
    while block := file.read(_BLOCK_BYTES):
        start, end = block.find(b"\n") + 1 if begun else 0, block.rfind(b"\n") + 1
        if start:
            yield _joined([*begun, block[:start]], begun_size + start, log)
            begun, begun_size = [], 0
        if start < end:
            yield memoryview(block)[start:end]
        if end < len(block):
            begun_size += len(block) - end
            begun.append(block[end:] if begun_size <= MAX_LINE_BYTES else b"")
    if begun:
        yield _joined(begun, begun_size, log)


def _joined(pieces: list[bytes], size: int, log: Transcript) -> bytes:
    if size <= MAX_LINE_BYTES:
        return b"".join(pieces)
    log.broken += 1
    return b""


def _check(file: IO[bytes], offset: int) -> int:
    """A checksum of both ends of what was read, which tells an appended file from a rewritten one."""
    size = min(offset, _CHECKED_BYTES)
    file.seek(0)
    head = file.read(size)
    file.seek(offset - size)
    return crc32(file.read(size), crc32(head))
