"""Reads a stranger's JSON, from a file or an archive, within limits."""

import json
import sys
import zlib
from pathlib import Path
from typing import TypeVar

import msgspec

from threescore.base.errors import ThreescoreError
from threescore.base.files import read_text
from threescore.base.text import one_line

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

MAX_DOCUMENT_BYTES = 500_000_000
MAX_ARCHIVE_BYTES = 20_000_000_000
# A log repeats its conversation at every step, so it can honestly shrink some hundreds of times.
MAX_RATIO = 1000
_ANY_RATIO_BYTES = 20_000_000
# zipfile does not cap what one read of Zstandard expands to, so the reads are kept small.
_READ_BYTES = 4096
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD)
_DAMAGE = (zipfile.BadZipFile, ZstdError, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_AGAIN = "Check that it is the file as the harness wrote it."

Shape = TypeVar("Shape")


def read_document(path: Path, shape: type[Shape]) -> Shape:
    if not path.is_file():
        raise ThreescoreError(f"{path} is not a file.", fix="Check the path.")
    size = path.stat().st_size
    _require_size(size, MAX_DOCUMENT_BYTES, str(path))
    return _parse(read_text(path, size), shape, str(path))


class Archive:
    def __init__(self, path: Path) -> None:
        try:
            self._path, self._opened = path, zipfile.ZipFile(path)
        except _DAMAGE as error:
            raise ThreescoreError(f"{path} cannot be opened as an archive: {error}.", fix=_AGAIN) from error
        # A member that was written again replaces the earlier one.
        self.members = {member.filename: member for member in self._opened.infolist()}
        most = min(MAX_ARCHIVE_BYTES, max(_ANY_RATIO_BYTES, MAX_RATIO * path.stat().st_size))
        _require_size(sum(member.file_size for member in self.members.values()), most, f"{path}, unpacked,")

    def close(self) -> None:
        self._opened.close()

    def read(self, name: str, shape: type[Shape]) -> Shape:
        member, shown = self.members[name], f"{one_line(name, 100)} in {self._path}"
        _require_size(member.file_size, MAX_DOCUMENT_BYTES, shown)
        if member.compress_type not in _METHODS:
            raise ThreescoreError(f"{shown} is packed in a way that Inspect does not use.", fix=_AGAIN)
        try:
            with self._opened.open(member) as file:
                content = b"".join(iter(lambda: file.read(_READ_BYTES), b""))
        except _DAMAGE as error:
            raise ThreescoreError(f"{shown} is damaged: {error}.", fix=_AGAIN) from error
        return _parse(content, shape, shown)


def _require_size(size: int, limit: int, shown: str) -> None:
    if size > limit:
        raise ThreescoreError(f"{shown} is larger than {limit:,} bytes.", fix=_AGAIN)


def _parse(content: str | bytes, shape: type[Shape], shown: str) -> Shape:
    # The standard parser, because Inspect writes NaN, which msgspec refuses.
    try:
        return msgspec.convert(json.loads(content, object_hook=_without_nulls), shape)
    except RecursionError as error:
        raise ThreescoreError(f"{shown} is nested too deeply.", fix=_AGAIN) from error
    except msgspec.ValidationError as error:
        cause = f"{shown} is not a result that we can read: {one_line(str(error), 200)}."
        raise ThreescoreError(cause, fix=_AGAIN) from error
    except ValueError as error:
        raise ThreescoreError(f"{shown} is not valid JSON: {error}.", fix=_AGAIN) from error


def _without_nulls(fields: dict[str, object]) -> dict[str, object]:
    """Both harnesses write null or leave a field out as they please, and mean the same by it."""
    return {name: value for name, value in fields.items() if value is not None}
