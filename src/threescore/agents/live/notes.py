"""Small notes from one hook to a later one: when a session started, and what a tool call may do."""

import os
import time

from threescore.agents.live.payload import read_file
from threescore.base.files import make_private_folder, write_atomically
from threescore.base.folders import data_folder
from threescore.shell.storage.places import remove
from threescore.shell.storage.records import digest_of


def note_session_start(log: str) -> None:
    """Also for a resume, a fork, a clearing or a compaction. The time is written as the logs write it."""
    now = time.time()
    write_note(log, f"{time.strftime('%Y-%m-%dT%H:%M:%S', time.gmtime(now))}.{int(now % 1 * 1000):03}Z")


def write_note(name: str, text: str) -> None:
    try:
        if name:
            delete_note(name)  # On a full disk, no note is better than an old one.
            make_private_folder(os.path.dirname(_path(name)))
            write_atomically(_path(name), text.encode())
    except OSError:
        return


def read_note(name: str) -> str:
    return read_file(_path(name))


def delete_note(name: str) -> None:
    remove(_path(name))


def _path(name: str) -> str:
    return os.path.join(data_folder(), "hook-notes", digest_of(name))
