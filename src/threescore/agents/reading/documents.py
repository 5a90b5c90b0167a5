"""Reads JSON that is kept whole: a file, a database cell, or a string inside a record."""

import errno
import os
from typing import TypeVar

import msgspec

from threescore.agents.reading.json_lines import json_bytes, lenient_values
from threescore.agents.reading.transcript import Transcript

MAX_FILE_BYTES = 500_000_000

Document = TypeVar("Document")


def read_whole(path: str, log: Transcript) -> bytes:
    with open(path, "rb") as file:
        status = os.fstat(file.fileno())
        if status.st_size > MAX_FILE_BYTES:
            raise OSError(errno.EFBIG, f"larger than {MAX_FILE_BYTES:,} bytes", path)
        log.fallback_time = status.st_mtime_ns // 1_000_000
        return file.read()


def decode_document(content: object, kind: type[Document], log: Transcript) -> Document | None:
    """None, and one more broken record, if `content` is not JSON of that kind."""
    raw = content.encode() if isinstance(content, str) else content if isinstance(content, bytes) else b""
    try:
        return msgspec.json.decode(raw, type=kind)
    except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError):
        values, _ = lenient_values(raw)
    try:
        return msgspec.json.decode(json_bytes(values[0]), type=kind, strict=False)
    except (msgspec.MsgspecError, RecursionError, IndexError):
        log.broken += 1
        return None


def object_in(value: object) -> dict[str, object]:
    """A JSON object that may be stored inside a string."""
    if isinstance(value, str) and value.startswith("{"):
        try:
            value = msgspec.json.decode(value)
        except (msgspec.DecodeError, RecursionError):
            return {}
    return value if isinstance(value, dict) else {}


def first_text(fields: dict[str, object], *names: str) -> str:
    """The first of the named fields that holds text. Tools rename their arguments between versions."""
    return next((value for name in names if isinstance(value := fields.get(name), str) and value), "")
