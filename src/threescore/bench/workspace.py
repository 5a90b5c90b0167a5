"""The folder that an agent works in: making it, seeing what changed, and copying it for grading.

git runs here only on the task's own files. Afterwards the repository's settings are the agent's,
and could name any program, so changes are found by comparing files.
"""

import difflib
import filecmp
import os
import subprocess
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from threescore.base.errors import ThreescoreError
from threescore.bench.trees import File, Tree, read_tree, unlock, write_tree

MAX_TEXT_BYTES = 2_000_000
_MAX_DIFFED_LINES = 5000
_GIT_SETTINGS = """\
[core]
\trepositoryformatversion = 0
\tfilemode = true
[user]
\tname = agent
\temail = agent@localhost
[gc]
\tauto = 0
[maintenance]
\tauto = false
"""
_GIT_ENVIRONMENT = {"GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": os.devnull, "GIT_ATTR_NOSYSTEM": "1"}
_ARTIFACTS = (".coverage", "node_modules", ".tox", ".nox", "nohup.out")


@dataclass(frozen=True)
class FileChange:
    path: str
    before: File | None
    after: File | None

    @property
    def verb(self) -> str:
        return "added" if self.before is None else "deleted" if self.after is None else "changed"

    @cached_property
    def old_text(self) -> str:
        return _text_of(self.before)

    @cached_property
    def new_text(self) -> str:
        return _text_of(self.after)

    @cached_property
    def added_lines(self) -> list[str]:
        return _only_in(self.new_text, self.old_text)

    @cached_property
    def removed_lines(self) -> list[str]:
        return _only_in(self.old_text, self.new_text)

    def added_line(self, test: Callable[[str], object]) -> str:
        """The first added line that passes `test`, if any."""
        return next((line.strip() for line in self.added_lines if test(line)), "")

    def diff(self) -> str:
        old, new = self.old_text.splitlines(), self.new_text.splitlines()
        if max(len(old), len(new)) > _MAX_DIFFED_LINES or old == new:
            return f"# {self.verb}, not shown: {self.path}\n"
        names = (
            f"a/{self.path}" if self.before else os.devnull,
            f"b/{self.path}" if self.after else os.devnull,
        )
        return "".join(f"{line}\n" for line in difflib.unified_diff(old, new, *names, lineterm=""))


def make_workspace(files: Tree, folder: Path) -> None:
    """The starting files, as the only commit of a new repository."""
    write_tree(files, folder)
    for name in ("objects", "refs", "info"):
        (folder / ".git" / name).mkdir(parents=True)
    (folder / ".git" / "HEAD").write_text("ref: refs/heads/main\n")
    (folder / ".git" / "config").write_text(_GIT_SETTINGS)
    (folder / ".git" / "info" / "exclude").write_text("__pycache__/\n")
    _git(folder, "add", "--all", "--force")
    _git(folder, "commit", "--quiet", "--allow-empty", "--message", "Start")


def read_workspace(folder: Path, start: Tree) -> Tree:
    """The agent's files, without packages and environments that it installed."""

    def is_artifact(name: str) -> bool:
        if name in start:
            return False
        is_installed = os.path.basename(name) in _ARTIFACTS or name.endswith((".pyc", ".egg-info"))
        return is_installed or os.path.lexists(os.path.join(folder, name, "pyvenv.cfg"))

    try:
        return read_tree(folder, is_artifact)
    except PermissionError:
        unlock(folder)
        return read_tree(folder, is_artifact)


def changes_between(start: Tree, end: Tree) -> list[FileChange]:
    before, after = _without_folders(start), _without_folders(end)
    pairs = (FileChange(name, before.get(name), after.get(name)) for name in sorted({*before, *after}))
    return [pair for pair in pairs if not (pair.before and pair.after and _same(pair.before, pair.after))]


def copy_for_grading(workspace: Path, end: Tree, undone: Collection[FileChange], folder: Path) -> None:
    """The agent's files with some changes `undone`, and its commits without its git settings or hooks."""
    paths = {change.path for change in undone}
    kept = {name: file for name, file in end.items() if paths.isdisjoint(_with_parents(name))}
    originals = {change.path: change.before for change in undone if change.before}
    write_tree({**kept, **originals}, folder)
    history = workspace / ".git"
    if history.is_dir() and not history.is_symlink():
        try:
            files = read_tree(
                history, lambda name: name.partition("/")[0] in ("config", "hooks", "commondir")
            )
        except PermissionError:
            return
        write_tree({name: file for name, file in files.items() if file.kind != "link"}, folder / ".git")
        (folder / ".git" / "config").write_text(_GIT_SETTINGS)


def _git(folder: Path, *arguments: str) -> None:
    env = {"PATH": os.environ.get("PATH", os.defpath), **_GIT_ENVIRONMENT}
    try:
        done = subprocess.run(
            ["git", *arguments], cwd=folder, env=env, capture_output=True, start_new_session=True
        )
    except FileNotFoundError as error:
        raise ThreescoreError("Benchmarks need git, which is not installed.", fix="Install git.") from error
    if done.returncode:
        raise ThreescoreError(
            f"git could not make the workspace: {done.stderr.decode(errors='replace').strip()}"
        )


def _with_parents(name: str) -> Iterator[str]:
    while name:
        yield name
        name = os.path.dirname(name)


def _without_folders(tree: Tree) -> Tree:
    return {name: file for name, file in tree.items() if file.kind != "folder"}


def _same(one: File, other: File) -> bool:
    if replace(one, source=other.source) != other:
        return False
    return one.kind == "link" or filecmp.cmp(one.source, other.source, shallow=False)


def _text_of(file: File | None) -> str:
    if file is None:
        return ""
    if file.kind == "link":
        return f"link to {file.link}"
    with open(file.source, "rb") as opened:
        content = opened.read(MAX_TEXT_BYTES)
    return "" if b"\0" in content[:8000] else content.decode(errors="replace")


def _only_in(text: str, other: str) -> list[str]:
    known = set(other.splitlines())
    return [line for line in text.splitlines() if line not in known]
