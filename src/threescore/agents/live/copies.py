"""Files that we leave in a folder that an agent may read without asking.

Each has a link in our `copies` folder, by which it is found again and deleted.
"""

from __future__ import annotations

import os
import time

from threescore.base.files import make_private_folder
from threescore.base.folders import data_folder
from threescore.shell.storage.places import find_raw, open_private, remove
from threescore.shell.storage.raw import chunks_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

PREFIX = "threescore-"
LIFETIME_SECONDS = 86_400


def copy_raw_output(raw_id: str, raw_path: str, folder: str) -> str:
    """Put a raw output in `folder`, and return its path there."""
    path = _registered(raw_id, folder)
    try:
        os.link(raw_path, path)
    except OSError:  # another file system
        _create(path, chunks_of(raw_path))
    return path


def write_text_copy(name: str, text: str, folder: str) -> str:
    path = _registered(name, folder)
    _create(path, [text.encode()])
    return path


def delete_copy(path: str) -> None:
    """Delete a file that we put there. Any other path is left alone."""
    link = os.path.join(_links_folder(), os.path.basename(path))
    if os.path.islink(link):
        remove(os.readlink(link))
        remove(link)


def delete_stale_copies(lifetime: float = LIFETIME_SECONDS) -> None:
    """Delete the old ones, and each copy whose original has been deleted."""
    for name in os.listdir(_links_folder()) if os.path.isdir(_links_folder()) else ():
        raw_id = name.removeprefix(PREFIX).removesuffix(".txt")
        try:
            age = time.time() - os.lstat(os.path.join(_links_folder(), name)).st_mtime
        except FileNotFoundError:
            continue
        if age >= lifetime or (raw_id.isdigit() and not find_raw(raw_id)):
            delete_copy(name)


def _registered(name: str, folder: str) -> str:
    path = os.path.join(folder, f"{PREFIX}{name}.txt")
    make_private_folder(folder)
    make_private_folder(_links_folder())
    os.symlink(path, os.path.join(_links_folder(), os.path.basename(path)))
    return path


def _create(path: str, chunks: Iterable[bytes]) -> None:
    with open(path, "xb", opener=open_private) as file:
        file.writelines(chunks)


def _links_folder() -> str:
    return os.path.join(data_folder(), "copies")
