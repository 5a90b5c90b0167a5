"""Which repository a folder belongs to. Worktrees of one repository give one answer."""

import os
import re

from threescore.base.checkouts import checkout_root, main_checkout

_WORKTREE_SHAPE = r"(?:/\.claude/worktrees|/\.worktrees|\.worktrees)/[^/]"


def repository_of(folder: str, previous: str | None = None, remote: str | None = None) -> str:
    """The main checkout's path, with forward slashes.

    The folder may be gone or on another machine. Then its shape decides, or the logged `remote`, or else
    `previous`, the session's repository so far, when one of the two holds the other.
    """
    if os.name == "nt" and os.path.isabs(folder):
        folder = os.path.realpath(
            folder
        )  # A shell keeps the letter case that was typed, and this the disk's.
    folder = one_spelling(folder).rstrip("/") or "/"
    if checkout := _checkout_on_disk(folder):
        return checkout
    if "worktrees/" in folder and (shape := re.search(_WORKTREE_SHAPE, folder)):
        return folder[: shape.start()] or folder
    if remote and "worktree" in folder.lower():
        return (
            remote.rpartition("@")[2].rpartition("://")[2].replace(":", "/").rstrip("/").removesuffix(".git")
        )
    if previous and (f"{folder}/".startswith(f"{previous}/") or previous.startswith(f"{folder}/")):
        return previous
    return folder


def one_spelling(path: str) -> str:
    """Windows takes either slash, and editors write a drive letter in either case."""
    path = path.replace("\\", "/")
    return path[0].upper() + path[1:] if path[1:2] == ":" else path


def repository_name(repo: str) -> str:
    return repo.rpartition("/")[2] or repo


def _checkout_on_disk(folder: str) -> str | None:
    root = checkout_root(folder) if os.path.isabs(folder) else None
    home = os.path.expanduser("~").replace("\\", "/")
    # A home folder kept in git does not make all that is in it one repository.
    if root is None or (folder.startswith(f"{home}/") and len(root) <= len(home)):
        return None
    return main_checkout(root)
