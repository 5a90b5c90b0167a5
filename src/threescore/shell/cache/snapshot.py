"""Proof that files have not changed.

A file is known by its inode, size and change time. No program can set a change time, so even an edit
that keeps the size and puts the old date back is seen. But that clock ticks coarsely, so the content
of a file that changed moments ago is compared as well.
"""

from __future__ import annotations

import os
import stat
import time
from _blake2 import blake2b

from threescore.base.folders import data_folder
from threescore.shell.cache.workspace import HISTORY, TOOL_CACHES
from threescore.shell.places import spool_name
from threescore.shell.raw import chunks_of

MAX_FILES = 400_000
MAX_RECENT_BYTES = 200_000_000
_COARSEST_TICK_NS = 3_000_000_000
_INSTALLED = ("node_modules", "site-packages", "dist-packages")


class Unprovable(Exception):
    """The inputs are too many, or some are not plain files."""


class Snapshot:
    """Every file under `paths`, ignored ones included, with links followed."""

    def __init__(self, paths: list[str]) -> None:
        self.own_files: list[str] = []  # Those that no package manager put there.
        self._recent: dict[str, int] = {}
        self._trusted_before = time.time_ns() - _COARSEST_TICK_NS
        self._digest = blake2b(digest_size=16)
        self._skipped = TOOL_CACHES | HISTORY | {spool_name()}
        self._ours = os.path.realpath(data_folder())
        self._visited: set[tuple[int, int]] = set()
        self._count = 0
        folders: list[tuple[str, bool]] = []
        for path in paths:
            self._note(path, any(name in path for name in _INSTALLED), folders)
            while folders:
                self._walk(*folders.pop(), folders)
        self.digest = self._digest.hexdigest()

    def recent_contents(self) -> list[list[str]]:
        if sum(self._recent.values()) > MAX_RECENT_BYTES:
            raise Unprovable
        return [[path, content_digest(path)] for path in self._recent]

    def _walk(self, folder: str, is_installed: bool, folders: list[tuple[str, bool]]) -> None:
        names = sorted(os.listdir(folder))
        self._count += len(names)
        if self._count > MAX_FILES:
            raise Unprovable
        for name in names:
            if name not in self._skipped and not name.endswith(".tsbuildinfo"):
                self._note(f"{folder}/{name}", is_installed or name in _INSTALLED, folders)

    def _note(self, path: str, is_installed: bool, folders: list[tuple[str, bool]]) -> None:
        try:
            found = os.stat(path)
        except (FileNotFoundError, NotADirectoryError):
            self._digest.update(os.fsencode(path) + (b" dangling\0" if os.path.islink(path) else b"\0"))
            return
        state = f"{path} {found.st_mode} {found.st_ino}"
        if stat.S_ISDIR(found.st_mode):
            identity = (found.st_dev, found.st_ino)
            if identity not in self._visited and path != self._ours:
                self._visited.add(identity)
                folders.append((path, is_installed))
        elif stat.S_ISREG(found.st_mode):
            state += f" {found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}"
            if found.st_ctime_ns >= self._trusted_before:
                self._recent[path] = found.st_size
            if not is_installed:
                self.own_files.append(path)
        self._digest.update(os.fsencode(state + "\0"))


def content_digest(path: str) -> str:
    digest = blake2b(digest_size=16)
    for chunk in chunks_of(path):
        digest.update(chunk)
    return digest.hexdigest()
