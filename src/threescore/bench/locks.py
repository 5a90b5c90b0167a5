"""Keeps two runs from working on one folder at once."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from threescore.base.errors import ThreescoreError


@contextmanager
def locked(folder: Path, *, if_busy: str = "") -> Iterator[None]:
    """Waits for the folder, which is made if need be. Given `if_busy`, it refuses with that instead."""
    folder.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | (fcntl.LOCK_NB if if_busy else 0))
        except BlockingIOError as error:
            raise ThreescoreError(if_busy, fix="Wait for it to end.") from error
        yield
    finally:
        os.close(descriptor)
