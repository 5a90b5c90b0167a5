"""What a folder's `.git` says, read without starting git."""

import os

from threescore.base.folders import lineage

VCS_FOLDERS = (".git", ".hg", ".jj")


def checkout_root(folder: str, marks: tuple[str, ...] = (".git",)) -> str | None:
    """The top of the nearest checkout."""
    for parent in lineage(folder):
        if any(os.path.lexists(os.path.join(parent, mark)) for mark in marks):
            return parent
    return None


def project_root(folder: str) -> str:
    """The nearest checkout of any kind, or the folder itself outside one."""
    return checkout_root(folder, VCS_FOLDERS) or folder


def git_folder(root: str) -> str:
    """In a worktree or a submodule, `.git` is a file that names the real folder."""
    pointer = _first_line(os.path.join(root, ".git")).removeprefix("gitdir:").strip()
    return os.path.normpath(os.path.join(root, pointer or ".git"))


def main_checkout(root: str) -> str:
    """The checkout that `root` is a worktree of, or else `root`."""
    common, _, name = git_folder(root).replace("\\", "/").rpartition("/worktrees/")
    return common.removesuffix("/.git").removesuffix(".git") if common and "/" not in name else root


def branch_of(folder: str) -> str:
    """Empty outside a checkout, and for a detached HEAD."""
    head = _first_line(os.path.join(git_folder(project_root(folder)), "HEAD"))
    return head.partition("ref: refs/heads/")[2].strip()


def _first_line(path: str) -> str:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return ""
    with open(path, "rb") as file:
        return os.fsdecode(file.readline(4_096))
