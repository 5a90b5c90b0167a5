"""The session of a command that no agent ran."""

import os
import time

from threescore.base.checkouts import project_root
from threescore.shell.storage.places import open_private, writable_folder
from threescore.shell.storage.records import digest_of

SESSION_GAP_SECONDS = 30 * 60


def project_session(cwd: str) -> str:
    """Runs in one project are one session, until a gap. A marker holds its name and its last use."""
    import fcntl

    project = digest_of(project_root(cwd))
    fresh = f"{time.strftime('run-%Y%m%d-%H%M%S')}-{project[:4]}"
    try:
        path = os.path.join(writable_folder("sessions"), project)
        with open(open_private(path, os.O_RDWR | os.O_CREAT), "r+b", buffering=0) as marker:
            fcntl.flock(marker, fcntl.LOCK_EX)
            is_open = time.time() - os.stat(path).st_mtime <= SESSION_GAP_SECONDS
            session = (is_open and marker.read(len(fresh)).decode(errors="replace")) or fresh
            os.pwrite(marker.fileno(), session.encode(), 0)
            return session
    except OSError:
        return fresh
