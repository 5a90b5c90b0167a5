"""Proof that files have not changed.

A file is known by its inode, size and change time. No program can set a change time, so even an edit
that keeps the size and puts the old date back is seen. But that clock ticks coarsely, so the content
of a file that changed moments ago is compared as well.
"""

import os
import stat
import time

from threescore.base.checkouts import VCS_FOLDERS
from threescore.base.fast_imports import blake2b
from threescore.base.folders import data_folder
from threescore.shell.cache.workspace import TOOL_CACHES
from threescore.shell.storage.places import spool_name
from threescore.shell.storage.raw import chunks_of

MAX_FILES = 400_000
MAX_RECENT_BYTES = 200_000_000
# A file changed more recently than this is also compared by content.
_COARSEST_TICK_NS = 3_000_000_000
_INSTALLED = ("node_modules", "site-packages", "dist-packages")


class NotCacheable(Exception):
    """The inputs are too many, or cannot all be known."""


class Snapshot:
    """Every file under `paths`, ignored ones included, with links followed."""

    def __init__(self, paths: list[str]) -> None:
        self.own_files: list[str] = []  # Those that no package manager put there.
        self._recent: dict[str, int] = {}
        self._trusted_before = time.time_ns() - _COARSEST_TICK_NS
        self._skipped = TOOL_CACHES | {*VCS_FOLDERS, spool_name()}
        self._ours = os.path.realpath(data_folder())
        self._visited: set[tuple[int, int]] = set()
        self._unwalked: list[tuple[str, bool]] = []
        self._count = 0
        digest = blake2b(digest_size=16)
        for path in paths:
            digest.update(os.fsencode(self._state("", path, None, any(name in path for name in _INSTALLED))))
            while self._unwalked:
                digest.update(os.fsencode(self._walk(*self._unwalked.pop())))
        self.digest = digest.hexdigest()

    def recent_contents(self) -> list[list[str]]:
        if sum(self._recent.values()) > MAX_RECENT_BYTES:
            raise NotCacheable
        return [[path, content_digest(path)] for path in self._recent]

    def _walk(self, folder: str, is_installed: bool) -> str:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            names = sorted(set(os.listdir(descriptor)) - self._skipped)
            self._count += len(names)
            if self._count > MAX_FILES:
                raise NotCacheable
            prefix = f"{folder}/"
            kept = [name for name in names if not name.endswith(".tsbuildinfo")]
            return prefix + "".join([self._state(prefix, name, descriptor, is_installed) for name in kept])
        finally:
            os.close(descriptor)

    def _state(self, prefix: str, name: str, folder: int | None, is_installed: bool) -> str:
        try:
            found = os.stat(name, dir_fd=folder)
        except (FileNotFoundError, NotADirectoryError):
            return f"{name} missing\0"
        if stat.S_ISREG(found.st_mode):
            if found.st_ctime_ns >= self._trusted_before:
                self._recent[prefix + name] = found.st_size
            if not is_installed:
                self.own_files.append(prefix + name)
            return f"{name} {found.st_ino} {found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}\0"
        identity = (found.st_dev, found.st_ino)
        if stat.S_ISDIR(found.st_mode) and identity not in self._visited and prefix + name != self._ours:
            self._visited.add(identity)
            self._unwalked.append((prefix + name, is_installed or name in _INSTALLED))
        return f"{name} {found.st_mode} {found.st_ino}\0"


def content_digest(path: str) -> str:
    digest = blake2b(digest_size=16)
    for chunk in chunks_of(path):
        digest.update(chunk)
    return digest.hexdigest()
