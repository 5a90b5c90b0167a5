"""Remembers what a settings file parsed to. Importing `tomllib` takes longer than the rest of a hook."""

from __future__ import annotations

import marshal
import os

from threescore.base.fast_imports import blake2b
from threescore.base.files import make_private_folder, write_atomically
from threescore.base.folders import data_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def parsed_once(path: str, text: str, parse: Callable[[str], dict[str, Any]]) -> dict[str, Any]:
    """`parse(text)`, from last time if the file at `path` had exactly this text."""
    memo = os.path.join(data_folder(), "parsed", _digest(os.fsencode(path)).hex())
    try:
        with open(memo, "rb") as file:
            checksum, body = file.read(16), file.read()
        if checksum == _digest(text.encode() + body):
            remembered: dict[str, Any] = marshal.loads(body)
            return remembered
    except (OSError, ValueError):
        pass
    tables = parse(text)
    try:
        body = marshal.dumps(tables, 4)
        if os.path.isdir(data_folder()):
            make_private_folder(os.path.dirname(memo))
            write_atomically(memo, _digest(text.encode() + body) + body)
    except (OSError, ValueError):
        pass  # A read-only home, or a date, which marshal cannot hold: parse it each time.
    return tables


def _digest(content: bytes) -> bytes:
    return blake2b(content, digest_size=16).digest()
