"""Reads a git repository with plumbing commands alone, so that no hook or filter runs and nothing changes."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from threescore.base.errors import ThreescoreError
from threescore.bench.mining.findings import CommitRejected, Reason

MAX_FILES = 20_000
MAX_BYTES = 200_000_000
_LINK, _EXECUTABLE = "120000", "100755"
# The user's GIT_DIR and the like are left out: inside a hook they would name another repository.
_SETTINGS = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_LITERAL_PATHSPECS": "1", "LC_ALL": "C"}


@dataclass(frozen=True)
class Commit:
    id: str
    parents: Sequence[str]
    message: str

    @property
    def subject(self) -> str:
        return self.message.strip().partition("\n")[0]


@dataclass(frozen=True)
class Blob:
    mode: str
    content: bytes


Snapshot = dict[str, Blob]


@dataclass(frozen=True)
class Repository:
    root: Path

    @classmethod
    def at(cls, path: Path) -> "Repository":
        try:
            is_bare = cls(path)._git("rev-parse", "--is-bare-repository").strip() == b"true"
            top = cls(path)._git("rev-parse", "--absolute-git-dir" if is_bare else "--show-toplevel")
        except ThreescoreError as error:
            raise ThreescoreError(error.cause, error.fix or "Give the folder of a git repository.") from error
        return cls(Path(os.fsdecode(top.removesuffix(b"\n"))))

    def commits(self, revision: str, limit: int) -> list[Commit]:
        """Newest first. `revision` may be a range."""
        shape = ("--format=%H %P%x00%B%x00", "--encoding=UTF-8", f"--max-count={limit}")
        try:
            fields = self._git("rev-list", *shape, "--end-of-options", revision, "--").split(b"\0")
        except ThreescoreError as error:
            fix = "Commit something, or name a branch with --revision."
            raise ThreescoreError(f"{self.root} has no commits at {revision}.", fix) from error
        # git puts a line of its own before the ids.
        ids = [heading.decode().rpartition("\n")[2].split() for heading in fields[:-1:2]]
        messages = [message.decode(errors="replace").strip() for message in fields[1::2]]
        return [Commit(own, parents, text) for (own, *parents), text in zip(ids, messages, strict=True)]

    def changed_lines(self, commit: Commit) -> dict[str, int]:
        """Lines added and removed, by path. A binary file has none."""
        rows = self._diff(commit, "--numstat", "-z").split(b"\0")[:-1]
        counts = (row.split(b"\t", 2) for row in rows)
        return {
            os.fsdecode(path): 0 if more == b"-" else int(more) + int(less) for more, less, path in counts
        }

    def patch(self, commit: Commit, paths: Sequence[str]) -> bytes:
        return self._diff(commit, "--patch", "--binary", "--", *paths)

    def snapshot(self, commit_id: str) -> Snapshot:
        """Every file of a commit, exactly as stored. `git archive` would leave out or rewrite some."""
        rows = (row.split(b"\t", 1) for row in self._git("ls-tree", "-rlz", commit_id).split(b"\0")[:-1])
        listed = {os.fsdecode(path): facts.decode().split() for facts, path in rows}
        files = {path: facts for path, facts in listed.items() if facts[1] == "blob"}
        if not all(size.isdigit() for *_, size in files.values()):
            raise CommitRejected(Reason.UNUSABLE, "This clone lacks some of its files.")
        if len(files) > MAX_FILES or sum(int(size) for *_, size in files.values()) > MAX_BYTES:
            raise CommitRejected(
                Reason.TOO_LARGE, f"The project has over {MAX_FILES:,} files or {MAX_BYTES // 10**6} MB."
            )
        wanted = "".join(f"{blob_id}\n" for _, _, blob_id, _ in files.values())
        contents = _split_batch(self._git("cat-file", "--batch", stdin=wanted.encode()))
        return {
            path: Blob(facts[0], content)
            for (path, facts), content in zip(files.items(), contents, strict=True)
        }

    def _diff(self, commit: Commit, *options: str) -> bytes:
        plain = ("-r", "--no-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules")
        return self._git("diff-tree", *plain, commit.parents[0], commit.id, *options)

    def _git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")} | _SETTINGS
        command = ["git", "-C", str(self.root), *arguments]
        try:
            done = subprocess.run(command, input=stdin, env=env, capture_output=True, start_new_session=True)
        except FileNotFoundError as error:
            raise ThreescoreError("Mining needs git, which is not installed.", fix="Install git.") from error
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
            raise ThreescoreError(f"git cannot read {self.root}: {said.rstrip('.')}.")
        return done.stdout


def write_snapshot(files: Snapshot, folder: Path) -> None:
    """Links come last, so that no file is written through one."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in files:
        if {"", ".", "..", ".git"} & set(path.lower().split("/")):
            raise CommitRejected(Reason.UNUSABLE, f"It has a path that git would not check out: {path}")
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
    for path, blob in sorted(files.items(), key=lambda file: file[1].mode == _LINK):
        if blob.mode == _LINK:
            (folder / path).symlink_to(os.fsdecode(blob.content.partition(b"\0")[0]))
        else:
            (folder / path).write_bytes(blob.content)
            (folder / path).chmod(0o755 if blob.mode == _EXECUTABLE else 0o644)


def read_blob(path: Path) -> Blob:
    return Blob(_EXECUTABLE if path.stat().st_mode & 0o100 else "100644", path.read_bytes())


def _split_batch(batch: bytes) -> Iterator[bytes]:
    at = 0
    while at < len(batch):
        start = batch.index(b"\n", at) + 1
        end = start + int(batch[at:start].split()[2])
        yield batch[start:end]
        at = end + 1
