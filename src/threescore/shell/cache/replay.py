"""Replaying a checker's last run when nothing that it could read has changed. In any doubt, it runs."""

import os
import select
import stat
import time

from threescore.base.files import find_program
from threescore.shell.cache.checkers import checker_programs
from threescore.shell.cache.entries import CacheEntry
from threescore.shell.cache.inputs import inputs_of, widest_project
from threescore.shell.cache.snapshot import NotCacheable, Snapshot, content_digest
from threescore.shell.cache.workspace import environment_state
from threescore.shell.storage.places import find_raw
from threescore.shell.storage.raw import chunks_of
from threescore.shell.storage.records import digest_of

MAX_AGE_SECONDS = 12 * 3_600
# A proof that takes longer than this, and longer than the checker itself, is not tried again.
CHEAP_SECONDS = 1.0
_HIGHEST_VERDICT = 63  # Above this an exit code means a crash, a signal or a timeout.
_DEEPEST_REFERENCE = 6


class Replay:
    """Either `stored` holds the run to replay, or the command runs and `with_proof` makes it replayable."""

    def __init__(self, argv: list[str], programs: list[str], cwd: str, is_opted_in: bool) -> None:
        self.stored: tuple[CacheEntry, list[tuple[int, bytes]]] | None = None  # Parts are (stream, bytes).
        self._cwd = cwd
        self._argv = argv
        self._programs = programs
        self._is_opted_in = is_opted_in
        # A run under `2>&1` cannot tell which stream a line was on.
        streams = "merged" if os.path.sameopenfile(1, 2) else "apart"
        self._conditions = digest_of(*argv, *programs, environment_state(), streams)
        self._references: list[str] = []
        self._proof = ""
        self._recent: list[list[str]] = []
        self._seconds = 0.0

    def look_up(self, earlier: CacheEntry | None) -> None:
        started = time.process_time()
        self._references = earlier.references if earlier else []
        snapshot = self._snapshot()
        if earlier:  # The first walk finds the disk's cache cold, and is no fair measure.
            self._seconds = time.process_time() - started
        if earlier and self._is_unchanged(snapshot, earlier.proof, earlier.recent):
            output = _stored_output(earlier)
            self.stored = None if output is None else (earlier, output)
        if self.stored is None:
            snapshot = self._with_references(snapshot)
            self._proof = digest_of(self._conditions, snapshot.digest)
            self._recent = snapshot.recent_contents()

    def with_proof(
        self, entry: CacheEntry, raw_id: str, output: bytes, segments: list[list[int]]
    ) -> CacheEntry | None:
        """None if an input changed during the run, or the run gave no verdict."""
        has_verdict = entry.exit_code is not None and entry.exit_code <= _HIGHEST_VERDICT
        if not (has_verdict and self._is_unchanged(self._snapshot(), self._proof, self._recent)):
            return None
        stored = entry.replace(
            raw_id=raw_id, raw_digest=digest_of(output), turns=segments, proof_seconds=self._seconds
        )
        return stored.replace(proof=self._proof, references=self._references, recent=self._recent)

    def _snapshot(self) -> Snapshot:
        inputs = inputs_of(self._argv, self._programs, self._cwd, reads_git=self._is_opted_in)
        return Snapshot(inputs + self._references)

    def _with_references(self, snapshot: Snapshot) -> Snapshot:
        """A file that is pointed to may point further."""
        from threescore.shell.cache.references import references_in

        read: set[str] = set()
        for _ in range(_DEEPEST_REFERENCE):
            unread = [path for path in snapshot.own_files if path not in read]
            read.update(unread)
            found = references_in(unread, widest_project(self._cwd), self._cwd)
            if not (new := [path for path in found if path not in self._references]):
                return snapshot
            self._references = self._references + new
            snapshot = self._snapshot()
        raise NotCacheable

    def _is_unchanged(self, snapshot: Snapshot, proof: str, recent: list[list[str]]) -> bool:
        return proof == digest_of(self._conditions, snapshot.digest) and all(
            content_digest(path) == digest for path, digest in recent
        )


def plan_replay(
    argv: list[str], cwd: str, earlier: CacheEntry | None, is_opted_in: bool, fresh: bool
) -> Replay | None:
    """None where there can be no replay, now or next time."""
    programs = checker_programs(argv, cwd)
    is_checker = programs is not None
    if programs is None and is_opted_in and (program := find_program(argv[0])):
        programs = [program]
    is_too_slow = earlier and earlier.proof_seconds > max(CHEAP_SECONDS, earlier.seconds or 0)
    try:
        if programs is None or is_too_slow or _may_get_input(is_checker):
            return None
        replay = Replay(argv, programs, cwd, is_opted_in)
        replay.look_up(None if fresh else earlier)
    except (OSError, ValueError, NotCacheable):
        return None
    return replay


def _stored_output(earlier: CacheEntry) -> list[tuple[int, bytes]] | None:
    path = find_raw(earlier.raw_id)
    if path is None or not 0 <= time.time() - earlier.time <= MAX_AGE_SECONDS:
        return None
    output = b"".join(chunks_of(path))
    starts = [0, *(end for _, end in earlier.turns)]
    parts = [(stream, output[start:end]) for start, (stream, end) in zip(starts, earlier.turns, strict=False)]
    return parts if digest_of(b"".join(part for _, part in parts)) == earlier.raw_digest else None


def _may_get_input(is_checker: bool) -> bool:
    """An idle pipe, as agents leave on stdin, is harmless to a checker that was not asked to read it."""
    found = os.fstat(0)
    if stat.S_ISREG(found.st_mode):
        return found.st_size > 0
    if stat.S_ISCHR(found.st_mode):
        return False
    if not select.select([0], [], [], 0)[0]:
        return not is_checker
    import fcntl
    import termios

    return any(fcntl.ioctl(0, termios.FIONREAD, bytes(4)))
