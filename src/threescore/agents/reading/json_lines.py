"""Reads JSON Lines as agents really write them: huge, growing, half-written and sometimes broken."""

import codecs
import json
import os
import sys
from collections.abc import Iterator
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
_BUFFER_BYTES = 1 << 18
_CHECKED_BYTES = 512

Record = TypeVar("Record")


class JsonLines(Generic[Record]):
    """Decodes only the fields that `record` declares, which is where the speed comes from.

    `read_types` are the values of `type` that the reader uses. A line of any other type may have any
    shape without being counted as broken.
    """

    def __init__(self, record: type[Record], read_types: frozenset[str] = frozenset()) -> None:
        self._decode = msgspec.json.Decoder(record).decode
        self._read_types = read_types

    def open(self, path: str, log: Transcript) -> Iterator[Record]:
        """The records after the bookmark, or all of them if the file is no longer the one that was read.

        Call this before `log.state`, which a replaced file resets.
        """
        compressed = path.endswith(".zst")
        with open(path, "rb") as file:
            log.fallback_time = os.fstat(file.fileno()).st_mtime_ns // 1_000_000
            if log.here.offset and (compressed or _check(file, log.here.offset) != log.here.check):
                log.start_over()
        return self._compressed(path, log) if compressed else self._plain(path, log)

    def _plain(self, path: str, log: Transcript) -> Iterator[Record]:
        with open(path, "rb", buffering=_BUFFER_BYTES) as file:
            file.seek(log.here.offset)
            yield from self._records(file, log)
            log.here.check = _check(file, log.here.offset)

    def _compressed(self, path: str, log: Transcript) -> Iterator[Record]:
        try:
            with zstd.ZstdFile(path) as file:
                yield from self._records(file, log)  # type: ignore[arg-type]
        except (zstd.ZstdError, EOFError):
            log.broken += 1

    def _records(self, file: IO[bytes], log: Transcript) -> Iterator[Record]:
        decode, read_line, unread = self._decode, file.readline, 0
        while line := read_line(MAX_LINE_BYTES):
            try:
                record = decode(line)
            except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError):
                if len(line) == MAX_LINE_BYTES:
                    _skip_line(file)
                    log.broken += 1
                    continue
                records, whole = self._recover(line, log)
                if not whole and not line.endswith(b"\n"):
                    log.half_written, unread = True, len(line)
                    break
                log.broken += not whole
                yield from records
            else:
                yield record
        log.here.offset = file.tell() - unread

    def _recover(self, line: bytes, log: Transcript) -> tuple[list[Record], bool]:
        """What the lenient parser gets from a line, and whether that was all of it."""
        values, whole = lenient_values(line)
        records = []
        for value in values:
            try:
                records.append(self._decode(json_bytes(value)))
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


def json_bytes(value: object) -> bytes:
    """JSON that a strict parser accepts: lone surrogates are replaced."""
    return well_formed(json.dumps(value, ensure_ascii=False)).encode()


def _skip_line(file: IO[bytes]) -> None:
    while (rest := file.readline(_BUFFER_BYTES)) and not rest.endswith(b"\n"):
        pass


def _check(file: IO[bytes], offset: int) -> int:
    """A checksum of both ends of what was read, which tells an appended file from a rewritten one."""
    size = min(offset, _CHECKED_BYTES)
    file.seek(0)
    head = file.read(size)
    file.seek(offset - size)
    return crc32(file.read(size), crc32(head))
