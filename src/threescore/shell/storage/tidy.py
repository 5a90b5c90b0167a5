"""Keeps raw output and the cache within their caps on age and size."""

import os
import time

from threescore.base.settings import Settings
from threescore.shell.storage.claims import LIFETIME_SECONDS
from threescore.shell.storage.places import dated_files, open_private, remove, writable_folder
from threescore.shell.storage.raw import NOTE_SUFFIX, remove_raw

_EVERY_SECONDS = 600
_DAY = 86_400
_MEGABYTE = 1_000_000
# A summary that was just printed must still lead somewhere, even if its output alone is over the cap.
GRACE_SECONDS = 600


def tidy_when_due(settings: Settings, added_bytes: int) -> None:
    """Listing thousands of files for every command would be felt, so this mostly does nothing."""
    try:
        stamp = os.path.join(writable_folder("raw"), ".tidied")
        is_recent = os.path.exists(stamp) and 0 <= time.time() - os.stat(stamp).st_mtime < _EVERY_SECONDS
        if not is_recent or added_bytes > settings.run_keep_megabytes * _MEGABYTE // 100:
            os.close(open_private(stamp, os.O_WRONLY | os.O_CREAT))
            os.utime(stamp)
            tidy(settings)
    except OSError:
        return


def tidy(settings: Settings) -> None:
    now = time.time()
    lifetime = max(settings.run_keep_days * _DAY, GRACE_SECONDS)
    room = settings.run_keep_megabytes * _MEGABYTE
    for written, size, path in dated_files("raw"):
        age = now - written
        if path.endswith(NOTE_SUFFIX) and os.path.exists(path.removesuffix(NOTE_SUFFIX)):
            continue
        if age > lifetime or (size > room and age > GRACE_SECONDS):
            remove_raw(path)
        elif size <= room:  # One that is kept only for the grace period takes no room from the others.
            room -= size
    for name, oldest in (
        ("cache", lifetime),
        ("parsed", lifetime),
        ("hook-notes", lifetime),
        ("sessions", _DAY),
        ("claims", LIFETIME_SECONDS),
    ):
        for written, _, path in dated_files(name):
            if now - written > oldest:
                remove(path)
