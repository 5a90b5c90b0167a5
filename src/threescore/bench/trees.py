"""Folders of files that an agent or a stranger wrote. No link is followed, and nothing in them is run."""

import os
import shutil
import stat
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from threescore.base.errors import ThreescoreError

MAX_FILES = 200_000
MAX_BYTES = 2_000_000_000
MAX_DEPTH = 100
MAX_PATH_BYTES = 2000
_CACHES = (".git", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".DS_Store")


class TooLarge(ThreescoreError):
    """A folder is beyond the limits above."""


@dataclass(frozen=True, slots=True)
class File:
    """Where a file's content is, for a tree that may put it under another name."""

    source: str
    kind: Literal["file", "folder", "link"]
    size: int = 0
    executable: bool = False
    link: str = ""


# By path from the tree's root, with forward slashes.
Tree = dict[str, File]


@contextmanager
def scratch_folder() -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp(prefix="threescore-")).resolve()
    try:
        yield folder
    finally:
        try:
            shutil.rmtree(folder)
        except (OSError, RecursionError):
            # An agent can leave folders that are locked, or nested deeper than Python will go.
            unlock(folder)
            subprocess.run(["rm", "-rf", folder], capture_output=True)


def unlock(folder: Path) -> None:
    subprocess.run(["chmod", "-R", "u+rwX", folder], capture_output=True)


def read_tree(root: Path, skip: Callable[[str], bool] = lambda name: False) -> Tree:
    """All but caches, git's own folder, devices and pipes, and whatever `skip` is true of."""
    tree: Tree = {}
    waiting, size = [""], 0
    while waiting:
        folder = waiting.pop()
        with os.scandir(root / folder) as entries:
            for entry in entries:
                name = folder + entry.name
                if entry.name in _CACHES or skip(name) or (file := _described(entry)) is None:
                    continue
                tree[name] = file
                size += file.size
                _require_bounds(root, name, len(tree), size)
                if file.kind == "folder":
                    waiting.append(f"{name}/")
    return tree


def write_tree(tree: Tree, root: Path) -> None:
    """Folders come first and nothing is replaced, so no file can be written through a link."""
    folders = {name if file.kind == "folder" else os.path.dirname(name) for name, file in tree.items()}
    for folder in sorted({"", *folders}):
        os.makedirs(root / folder, exist_ok=True)
    for name, file in tree.items():
        target = os.path.join(root, name)
        if os.path.lexists(target):
            continue
        if file.kind == "link":
            os.symlink(file.link, target)
        else:
            shutil.copyfile(file.source, target)
            os.chmod(target, 0o755 if file.executable else 0o644)


def _described(entry: os.DirEntry[str]) -> File | None:
    status = entry.stat(follow_symlinks=False)
    if stat.S_ISLNK(status.st_mode):
        return File(entry.path, "link", link=os.readlink(entry))
    if stat.S_ISDIR(status.st_mode):
        return File(entry.path, "folder")
    if not stat.S_ISREG(status.st_mode):
        return None
    if not os.access(entry, os.R_OK):
        raise PermissionError(13, "Permission denied", entry.path)
    return File(entry.path, "file", status.st_size, bool(status.st_mode & stat.S_IXUSR))


def _require_bounds(root: Path, name: str, files: int, size: int) -> None:
    if files > MAX_FILES or size > MAX_BYTES:
        raise TooLarge(f"{root} holds over {MAX_FILES:,} files or {MAX_BYTES // 10**9} GB.")
    if name.count("/") >= MAX_DEPTH or len(os.fsencode(name)) > MAX_PATH_BYTES:
        raise TooLarge(f"{root} has a path over {MAX_DEPTH} folders deep or {MAX_PATH_BYTES:,} bytes long.")
