"""Where `run` writes: the data folder or, inside a sandbox that forbids it, a spool in the temp folder."""

import os
import stat

from threescore.base.fast_imports import Iterable, Iterator
from threescore.base.files import PRIVATE_FILE, PRIVATE_FOLDER, make_private_folder
from threescore.base.folders import data_folder
from threescore.shell.storage.records import digest_of, new_id

CHUNK_BYTES = 1 << 20
_ID_DIGITS = 9  # Digits alone, as a tokenizer reads three at a time.
_NO_SURPRISES = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


def writable_folder(name: str) -> str:
    """Our folder of that name, made if need be. Raises OSError if there is nowhere to write."""
    try:
        return _made_writable(os.path.join(data_folder(), name))
    except OSError:
        spool = _spool_in(os.environ.get("TMPDIR") or "/tmp")
        os.makedirs(os.path.dirname(spool), PRIVATE_FOLDER, exist_ok=True)
        if not _is_private(os.path.dirname(spool)):
            raise
        return _made_writable(os.path.join(spool, name))


def existing_folders(name: str) -> list[str]:
    """Our folders of that name that exist, the data folder's first."""
    own = os.path.join(data_folder(), name)
    return ([own] if os.path.isdir(own) else []) + spooled_folders(name)


def spooled_folders(name: str) -> list[str]:
    """Sandboxed commands can write here, so no link on the way is followed."""
    temp_folders = dict.fromkeys((os.environ.get("TMPDIR") or "/tmp", "/tmp"))
    return [
        os.path.join(spool, name)
        for spool in map(_spool_in, temp_folders)
        if all(map(_is_private, (os.path.dirname(spool), spool, os.path.join(spool, name))))
    ]


def new_raw_id() -> str:
    lowest = 10 ** (_ID_DIGITS - 1)
    return str(lowest + int.from_bytes(os.urandom(8)) % (9 * lowest))


def is_raw_id(text: str) -> bool:
    return len(text) == _ID_DIGITS and text.isascii() and text.isdigit()


def find_raw(raw_id: str) -> str | None:
    if not is_raw_id(raw_id):
        return None
    paths = (os.path.join(folder, raw_id) for folder in existing_folders("raw"))
    return next((path for path in paths if os.path.isfile(path) and not os.path.islink(path)), None)


def raw_id_in(text: str) -> str | None:
    """The stored output that a path or a command line names, if any."""
    digits = "".join(character if character.isdigit() else " " for character in text[:2_000])
    return next((word for word in digits.split() if find_raw(word)), None)


def files_in(name: str) -> Iterator[os.DirEntry[str]]:
    for folder in existing_folders(name):
        yield from plain_files(folder)


def dated_files(name: str) -> list[tuple[float, int, str]]:
    """The time, size and path of each file, newest first."""
    files = []
    for entry in files_in(name):
        try:
            files.append((entry.stat().st_mtime, entry.stat().st_size, entry.path))
        except FileNotFoundError:
            continue
    return sorted(files, reverse=True)


def plain_files(folder: str) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        return [entry for entry in entries if entry.is_file(follow_symlinks=False) and entry.name[0] != "."]


def open_private(path: str, flags: int) -> int:
    """Open one of our own files: never through a link, and never waiting on a pipe put in its place."""
    return os.open(path, flags | _NO_SURPRISES, PRIVATE_FILE)


def replace_file(path: str, chunks: Iterable[bytes]) -> None:
    """Whole or not at all. A link in its place is replaced, never followed."""
    scratch = os.path.join(os.path.dirname(path), f".{new_id()}")
    try:
        with open(scratch, "xb", opener=open_private) as file:
            file.writelines(chunks)
        os.replace(scratch, path)
    finally:
        remove(scratch)


def write_all(descriptor: int, content: bytes) -> None:
    view = memoryview(content)
    while view:
        try:
            view = view[os.write(descriptor, view) :]
        except BlockingIOError:  # Node leaves the pipes that it shares with us non-blocking.
            import select

            select.select([], [descriptor], [])


def remove(path: str) -> bool:
    """False if another process was quicker."""
    try:
        os.unlink(path)
    except FileNotFoundError:
        return False
    return True


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def spool_name() -> str:
    return f"threescore-{_user()}"


def _spool_in(temp_folder: str) -> str:
    """Each data folder has a spool of its own, so that none adopts another's records."""
    return os.path.join(os.path.abspath(temp_folder), spool_name(), digest_of(data_folder())[:12])


def _made_writable(folder: str) -> str:
    if not os.access(folder, os.W_OK):
        make_private_folder(folder)
    # Under Landlock and Seatbelt `access` says yes, and only a real write is refused.
    os.close(open_private(os.path.join(folder, ".writable"), os.O_WRONLY | os.O_CREAT))
    return folder


def _is_private(folder: str) -> bool:
    try:
        found = os.lstat(folder)
    except OSError:
        return False
    return stat.S_ISDIR(found.st_mode) and found.st_uid == _user() and not found.st_mode & 0o077


def _user() -> int:
    return os.geteuid() if hasattr(os, "geteuid") else 0
