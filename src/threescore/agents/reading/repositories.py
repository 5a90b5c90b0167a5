"""Which repository a folder belongs to. Worktrees of one repository give one answer."""

import os
import re

_WORKTREE_SHAPE = re.compile(r"(?:/\.claude/worktrees|/\.worktrees|\.worktrees)/[^/]")
_GIT_POINTER_BYTES = 4096


def repository_of(folder: str, previous: str | None = None, remote: str | None = None) -> str:
    """The main checkout's path, with forward slashes.

    The folder may be gone or on another machine. Then its shape decides, or the logged `remote`, or else
    `previous`, the session's repository so far, when one of the two holds the other.
    """
    folder = folder.replace("\\", "/").rstrip("/") or "/"
    if folder[1:2] == ":":  # Editors write a drive letter in either case.
        folder = folder[0].upper() + folder[1:]
    if checkout := _checkout_on_disk(folder):
        return checkout
    if shape := _WORKTREE_SHAPE.search(folder):
        return folder[: shape.start()] or folder
    if remote and "worktree" in folder.lower():
        return (
            remote.rpartition("@")[2].rpartition("://")[2].replace(":", "/").rstrip("/").removesuffix(".git")
        )
    if previous and (f"{folder}/".startswith(f"{previous}/") or previous.startswith(f"{folder}/")):
        return previous
    return folder


def repository_name(repo: str) -> str:
    return repo.rpartition("/")[2] or repo


def _checkout_on_disk(folder: str) -> str | None:
    if not os.path.isabs(folder):
        return None
    home, candidate = os.path.expanduser("~").replace("\\", "/"), folder
    # A home folder kept in git does not make all that is in it one repository.
    while candidate and (candidate == folder or candidate != home):
        marker = f"{candidate}/.git"
        if os.path.exists(marker):
            return _main_checkout(candidate, marker)
        candidate = candidate.rpartition("/")[0]
    return None


def _main_checkout(checkout: str, marker: str) -> str:
    if not os.path.isfile(marker):
        return checkout
    try:
        with open(marker, encoding="utf-8", errors="replace") as file:
            pointer = file.read(_GIT_POINTER_BYTES).removeprefix("gitdir:").strip()
    except OSError:
        return checkout
    git_folder = os.path.normpath(os.path.join(checkout, pointer)).replace("\\", "/")
    common, _, name = git_folder.rpartition("/worktrees/")
    is_worktree = bool(common) and "/" not in name
    return common.removesuffix("/.git").removesuffix(".git") if is_worktree else checkout
