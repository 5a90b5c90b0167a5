"""Waste patterns in a session's commands, edits and reads. docs/run.md explains each.

A command is charged with one pattern at most. Where it is not known that nothing changed, or that
nothing outside was being polled, there is no pattern.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

SLOW_SECONDS = 5.0
MANY_TOKENS = 2_000
HUGE_TOKENS = 10_000
FAILURES_IN_A_ROW = 3

# kind: (title, what to do instead)
PATTERNS = {
    "rerun": (
        "Run again with nothing changed",
        "Change something first, or look at the last result with `threescore show`.",
    ),
    "same_failure": (
        "The same failure a third time in a row",
        "Stop and read the failure. Run that one test, or try another approach.",
    ),
    "reslice": (
        "Run again only to slice the output another way",
        "Run it once without the filter, then use `threescore show ID --grep` or `--lines`.",
    ),
    "dump": (
        "A huge output that could not be summarised",
        "Ask for less: a path, a line range, a search, or `--stat`.",
    ),
    "reread": ("A file read again unchanged", "Use what was read before, or read only the lines needed."),
}

_POLLING = re.compile(
    r"(?:^|[\s;&|(/'\"])(?:sleep|curl|wget|ssh|ping|nc|gh|glab|docker|podman|kubectl|aws|gcloud|az|ps|pgrep|lsof"
    r"|psql|mysql|redis-cli|systemctl|date|git (?:fetch|pull|push|ls-remote))(?:\s|$)"
)
_POLLING_FAMILIES = ("github", "logs")
_READING_FAMILIES = ("search", "files")
_WRITING = re.compile(
    r"\bsed -i|\btee\s|<<|>\s*(?!/dev/null|&)[\w./~$\"']|\s-(?:delete|exec)\b|\b(?:rm|mv|cp|touch|mkdir)\s"
    r"|--(?:fix|write)\b|\b(?:fmt|format|install)\b"
)
_READING = re.compile(
    r"(?:git (?:status|diff|log|show|blame|rev-parse|ls-files)|echo|printf|pwd|true|which)(?:\s[^;&\n]*)?"
)


class Invocation(NamedTuple):
    """A command. Fingerprints and workspace states are empty where they are unknown."""

    id: str
    command: str
    source: str  # The command without the filters at its end, such as `| tail`.
    cwd: str
    family: str
    tokens: int  # What reached the model.
    seconds: float | None = None
    exit_code: int | None = None
    is_check: bool = False  # A test, build, type check or lint.
    summarized: bool = False
    streamed: bool = False
    replayed: bool = False
    output: str = ""
    failure: str = ""
    workspace_before: str = ""
    workspace_after: str = ""


class Edit(NamedTuple):
    """A change that the agent made to a file, or anything else after which files may differ."""

    path: str = ""


class Read(NamedTuple):
    """A file read with the agent's own tool. `part` tells one range of lines from another."""

    id: str
    path: str
    tokens: int
    part: str = ""
    reader: str = ""  # A subagent has not seen what its parent read.


class Waste(NamedTuple):
    """One pattern. Its cost is that of the last of its commands, the one that was not needed."""

    kind: str
    commands: tuple[str, ...]
    ids: tuple[str, ...]
    tokens: int
    seconds: float | None

    @property
    def title(self) -> str:
        return PATTERNS[self.kind][0]

    @property
    def advice(self) -> str:
        return PATTERNS[self.kind][1]

    @property
    def scored(self) -> bool:
        """Files read again are reported outside the score."""
        return self.kind != "reread"


def find_waste(events: Iterable[Invocation | Edit | Read], *, edits_known: bool = False) -> list[Waste]:
    """`edits_known` says that the events include every edit, as they do when they come from a log."""
    finder = _Finder(edits_known)
    return [waste for event in events if (waste := finder.take(event))]


def repeats(runs: Iterable[Invocation]) -> set[str]:
    """The ids of checks that printed what they printed the time before: a projected session's hits."""
    last: dict[tuple[str, str], tuple[str, int | None]] = {}
    ids = set()
    for run in runs:
        if run.is_check and run.output and last.get((run.cwd, run.command)) == (run.output, run.exit_code):
            ids.add(run.id)
        last[run.cwd, run.command] = (run.output, run.exit_code)
    return ids


class _Finder:
    def __init__(self, edits_known: bool) -> None:
        self._edits_known = edits_known
        self._changes = 0  # Counts the events that may have changed something.
        self._last: dict[tuple[str, str], tuple[Invocation, int]] = {}
        self._streaks: dict[tuple[str, str], list[Invocation]] = {}
        self._reads: dict[str, dict[tuple[str, str], Read]] = {}

    def take(self, event: Invocation | Edit | Read) -> Waste | None:
        if isinstance(event, Read):
            return self._reread(event)
        if isinstance(event, Edit):
            self._note_change(event.path)
            return None
        is_polling = _is_polling(event)
        streak = None if is_polling else self._same_failure(event)
        repeat = None if is_polling else self._repeat(event)
        if _may_change_things(event):
            self._note_change("")
        self._last[event.cwd, event.source] = (event, self._changes)
        return None if event.replayed else streak or repeat or _dump(event)

    def _note_change(self, path: str) -> None:
        self._changes += 1
        if path:
            self._reads.pop(path, None)
        else:
            self._reads.clear()

    def _repeat(self, run: Invocation) -> Waste | None:
        earlier, changes = self._last.get((run.cwd, run.source), (None, 0))
        if earlier is None or changes != self._changes or run.streamed or _was_cut_short(earlier):
            return None
        if earlier.workspace_after and run.workspace_before:
            if not _is_same_state(earlier.workspace_after, run.workspace_before):
                return None
        elif not self._edits_known and not (_only_reads(run) and _has_same_result(earlier, run)):
            return None
        if earlier.command != run.command:
            # `cat notes | grep a`, then `| grep b`, is just searching.
            return _waste("reslice", earlier, run) if _is_slow(run) or not _only_reads(run) else None
        is_expensive = run.is_check or _is_slow(run) or run.tokens >= MANY_TOKENS
        return _waste("rerun", earlier, run) if is_expensive and _has_same_result(earlier, run) else None

    def _same_failure(self, run: Invocation) -> Waste | None:
        """One streak is one pattern, however long it goes on."""
        key = (run.cwd, run.source)
        streak = self._streaks.pop(key, [])
        if run.replayed:
            self._streaks[key] = streak
            return None
        if not run.failure or run.family in _READING_FAMILIES or _was_cut_short(run):
            return None
        streak = self._streaks[key] = streak if streak and streak[-1].failure == run.failure else []
        streak.append(run)
        return _waste("same_failure", *streak) if len(streak) == FAILURES_IN_A_ROW else None

    def _reread(self, read: Read) -> Waste | None:
        parts = self._reads.setdefault(read.path, {})
        earlier = parts.get((read.reader, read.part))
        parts[read.reader, read.part] = read
        if earlier is None or earlier.tokens != read.tokens:
            return None
        return Waste("reread", (read.path,), (earlier.id, read.id), read.tokens, None)


def _dump(run: Invocation) -> Waste | None:
    return _waste("dump", run) if run.tokens >= HUGE_TOKENS and not (run.summarized or run.streamed) else None


def _waste(kind: str, *runs: Invocation) -> Waste:
    commands, ids = tuple(run.command for run in runs), tuple(run.id for run in runs)
    return Waste(kind, commands, ids, runs[-1].tokens, runs[-1].seconds)


def _is_slow(run: Invocation) -> bool:
    return (run.seconds or 0) >= SLOW_SECONDS


def _only_reads(run: Invocation) -> bool:
    return run.family in (*_READING_FAMILIES, *_POLLING_FAMILIES) or bool(_READING.fullmatch(run.source))


def _is_polling(run: Invocation) -> bool:
    return run.family in _POLLING_FAMILIES or (not run.is_check and _POLLING.search(run.source) is not None)


def _was_cut_short(run: Invocation) -> bool:
    """By a timeout, a signal or a missing program."""
    return run.exit_code is not None and 124 <= run.exit_code < 160 and run.exit_code != 127


def _is_same_state(one: str, other: str) -> bool:
    """`run` adds the environment after a dash. A hook cannot see it."""
    return one.startswith(other) or other.startswith(one)


def _has_same_result(earlier: Invocation, run: Invocation) -> bool:
    """A check whose verdict differs is flaky, or depends on something outside: running it told us more."""
    if run.is_check:
        return (earlier.exit_code, earlier.failure) == (run.exit_code, run.failure)
    return bool(run.output) and (earlier.exit_code, earlier.output) == (run.exit_code, run.output)


def _may_change_things(run: Invocation) -> bool:
    """Any unknown command may start a database or edit a file, so it makes the next run a fair one."""
    return bool(_WRITING.search(run.command)) or not (run.is_check or _only_reads(run))
