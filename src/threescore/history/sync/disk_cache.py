"""Hints to the system's file cache. They change only speed, and are left out where a system lacks them."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

_MOST_READ_AHEAD = 8_000_000


@contextmanager
def read_once(paths: Sequence[str]) -> Iterator[None]:
    """Has the disk fetch the files ahead, and afterwards lets go of those that were not in memory.

    Keeping gigabytes of old logs would slow a long sync, and push other programs' files out.
    """
    # Neighbouring logs leave memory together, so the last one tells whether hints are worth their cost.
    worth_it = hasattr(os, "RWF_NOWAIT") and paths and _fetch(paths[-1])
    fetched = [*filter(_fetch, paths[:-1]), paths[-1]] if worth_it else []
    yield
    for path in fetched:
        with suppress(OSError), _opened(path) as file:
            os.posix_fadvise(file, 0, 0, os.POSIX_FADV_DONTNEED)


def _fetch(path: str) -> bool:
    """If the file is not in memory, start reading it and return True."""
    with suppress(OSError), _opened(path) as file:
        try:
            os.preadv(file, [bytearray(1)], 0, os.RWF_NOWAIT)
        except BlockingIOError:
            os.posix_fadvise(file, 0, _MOST_READ_AHEAD, os.POSIX_FADV_WILLNEED)
            return True
    return False


@contextmanager
def _opened(path: str) -> Iterator[int]:
    file = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    try:
        yield file
    finally:
        os.close(file)
