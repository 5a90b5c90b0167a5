"""One record to a JSON file. Reading reports every wrong field, and keeps the rest."""

import json
import os
import re
import stat
from pathlib import Path
from typing import Any

import msgspec

from threescore.base.errors import ThreescoreError, UsageError
from threescore.base.files import read_text, write_atomically
from threescore.catalog.field_errors import R, convert_fields
from threescore.catalog.problems import Problem, refusal
from threescore.catalog.records import FORMAT_VERSION, Record

MAX_FILE_BYTES = 20_000_000
# A catalogue is made to be shared, so the user's umask decides.
SHARED_FILE = 0o666
NAME_RULE = "Use up to 128 letters, digits, dots, hyphens and underscores, starting with a letter or digit."


def is_name(text: str) -> bool:
    """Whether `text` is safe as a folder's name and as part of a link."""
    return re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,127}", text) is not None


def require_name(text: str, what: str) -> None:
    if not is_name(text):
        raise UsageError(f"{text!r} cannot name {what}.", fix=NAME_RULE)


def encode(record: Record) -> bytes:
    """The bytes of a record's file. A record that could not be read back is refused."""
    try:
        content = msgspec.json.encode(record)
        msgspec.json.decode(content, type=type(record))
    except (msgspec.ValidationError, UnicodeError) as error:
        kind = type(record).__name__.lower()
        raise ThreescoreError(f"Cannot store this {kind}: {error}.", fix="Correct that value.") from error
    return msgspec.json.format(content, indent=2) + b"\n"


def write_record(path: Path, record: Record) -> None:
    content = encode(record)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, content, SHARED_FILE)


def require_record(root: Path, file: str, kind: type[R]) -> R:
    """Read a file that is about to be changed or relied on, and so must be faultless."""
    problems: list[Problem] = []
    record = read_record(root, file, kind, problems)
    if record is None or problems:
        raise refusal(problems, f"Correct {root / file} first.")
    return record


def read_record(root: Path, file: str, kind: type[R], problems: list[Problem]) -> R | None:
    """The record in `file`, less its wrong fields; None if a required one is among them."""
    text = read_file(f"{root}/{file}", file, problems)
    if text is None:
        return None
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, RecursionError):
        fields = _parse_object(text, file, problems)
        return None if fields is None else convert_fields(fields, kind, file, problems)


def read_file(path: str, shown_as: str, problems: list[Problem]) -> str | None:
    try:
        status = os.stat(path)
        # Opening a pipe would wait for ever.
        if stat.S_ISREG(status.st_mode):
            return read_text(path, min(status.st_size, MAX_FILE_BYTES))
        problems.append(Problem(shown_as, "", "This is not a plain file.", "Restore or remove it."))
    except OSError as error:
        problems.append(Problem(shown_as, "", f"{error.strerror}.", "Restore or remove it."))
    except ThreescoreError as error:
        problems.append(Problem(shown_as, "", error.cause, error.fix))
    return None


def _parse_object(text: str, file: str, problems: list[Problem]) -> dict[str, Any] | None:
    # The standard parser is slower, but it can name the line.
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        detail = "it is nested too deeply" if isinstance(error, RecursionError) else error
        problems.append(Problem(file, "", f"This is not valid JSON: {detail}.", "Correct or restore it."))
        return None
    if not isinstance(fields, dict):
        problems.append(Problem(file, "", "This is not a JSON object.", "Correct or restore it."))
        return None
    version = fields.get("formatVersion")
    if isinstance(version, int) and version > FORMAT_VERSION:
        problems.append(
            Problem(file, "formatVersion", "A newer threescore wrote this.", "Upgrade threescore.")
        )
        return None
    return fields
