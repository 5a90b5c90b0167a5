"""Puts a built site in its folder. Only files that an earlier build wrote are ever replaced or removed."""

import contextlib
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from threescore.base.errors import ThreescoreError
from threescore.base.files import read_text, write_atomically
from threescore.catalog.files import MAX_FILE_BYTES, SHARED_FILE

MANIFEST = ".threescore-site"
_HEADING = "threescore site 1: the next build replaces these files, and no others."
# What a fresh checkout of a pages branch may hold.
_HARMLESS = (".git", ".gitignore", ".gitkeep", ".DS_Store", "CNAME")
_STAGING = ".threescore-building-"


def replace_site(out: Path, files: Iterable[tuple[str, bytes]]) -> list[str]:
    """Everything is staged first, so a build that fails leaves the previous site as it was."""
    earlier = _earlier_files(out)
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=_STAGING, dir=out) as staging:
        names: list[str] = []
        for name, content in files:
            _require_ours(out, name, earlier)
            Path(staging, str(len(names))).write_bytes(content)
            names.append(name)
        # Listed before they land, so that a build cut short can still be cleaned up by the next.
        _write_manifest(out, {*earlier, *names})
        for index, name in enumerate(names):
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            os.replace(Path(staging, str(index)), out / name)
    for name in earlier.difference(names):
        _remove(out, name)
    _write_manifest(out, set(names))
    return names


def _earlier_files(out: Path) -> set[str]:
    if (out / MANIFEST).is_file() and not (out / MANIFEST).is_symlink():
        heading, *names = read_text(out / MANIFEST, MAX_FILE_BYTES).splitlines() or [""]
        if heading == _HEADING:
            return {name for name in names if _is_inside(out, name)}
    present = os.listdir(out) if out.exists() else []
    if any(name not in _HARMLESS and not name.startswith(_STAGING) for name in present):
        raise ThreescoreError(
            f"{out} holds files, and is not a site that this threescore built. It was left untouched.",
            fix="Give --out a new or empty folder.",
        )
    return set()


def _is_inside(out: Path, name: str) -> bool:
    """False for a name that climbs out, or that passes through a link."""
    if not name or "\0" in name or os.path.isabs(name):
        return False
    return os.path.realpath(out / name) == str(out.resolve() / name)


def _require_ours(out: Path, name: str, earlier: set[str]) -> None:
    if not _is_inside(out, name) or (os.path.lexists(out / name) and name not in earlier):
        raise ThreescoreError(
            f"{out / name} is in the way, and no earlier build wrote it.", fix="Move it, then build again."
        )


def _remove(out: Path, name: str) -> None:
    if (out / name).is_file():
        (out / name).unlink()
    for parent in Path(name).parents[:-1]:
        with contextlib.suppress(OSError):
            (out / parent).rmdir()


def _write_manifest(out: Path, names: set[str]) -> None:
    write_atomically(out / MANIFEST, "\n".join([_HEADING, *sorted(names), ""]).encode(), SHARED_FILE)
