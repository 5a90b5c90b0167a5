"""The command output that an agent still has, going by its own log.

The log says what the model was really given, and when its context was compacted or rewound. It does not
say when a session was resumed. A hook notes that, and without the note only the current turn is trusted.
"""

from __future__ import annotations

import os
import time

from threescore.agents.live.notes import read_note
from threescore.base import quick_json
from threescore.shell.report.repeats import ShownOutput
from threescore.shell.storage.records import PlainRecord

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any, Literal

    Row = dict[str, Any]
    EntriesOf = Callable[[Iterable[Row]], Iterator["ContextEntry"]]

RECENT_CHARACTERS = 120_000  # About 30,000 tokens of context, of every kind.
_PAUSE_MINUTES = 30  # After a pause, agents drop old results without saying so in the log.
_TAIL_BYTES = 1_500_000
_PATIENCE_SECONDS = 0.2
# What a log that is gone, or has a shape that we do not know, gives rise to. It proves nothing.
LOG_ERRORS = (OSError, ValueError, TypeError, AttributeError, LookupError)


class ContextEntry(PlainRecord):
    """One thing that happened to a context. A `reset` is whatever may have taken something out of it."""

    kind: Literal["call", "result", "other", "turn", "reset"]
    time: str = ""  # ISO, in UTC.
    size: int = 0  # Characters added.
    call_id: str = ""
    command: str = ""
    text: str = ""  # Of a result: the command's output, as the model got it.
    is_printed: bool = True  # Of a call: its output goes to the model, and into no program.


class RecentContext:
    """`since` is when the session last started or was resumed, or None if that is unknown."""

    def __init__(self, since: str | None) -> None:
        self._since = since
        self._size = 0
        self._minute: int | None = None
        self._outputs: list[tuple[int, str, ShownOutput]] = []

    def add(self, entry: ContextEntry) -> None:
        minute = _minute_of(entry.time)
        has_paused = (
            minute is not None and self._minute is not None and minute - self._minute > _PAUSE_MINUTES
        )
        self._minute = self._minute if minute is None else minute
        if entry.kind == "reset" or has_paused or (entry.kind == "turn" and self._since is None):
            self._outputs = []
        if entry.text and entry.time >= (self._since or ""):
            self._outputs.append((self._size, entry.time, ShownOutput(entry.command, entry.text)))
        self._size += entry.size

    def outputs(self, logged_by: str | None = None) -> list[ShownOutput]:
        self._outputs = [one for one in self._outputs if self._size - one[0] <= RECENT_CHARACTERS]
        return [shown for _, time, shown in self._outputs if logged_by is None or time <= logged_by]


def recent_outputs(log: str, entries_of: EntriesOf, call_id: str | None = None) -> list[ShownOutput]:
    """Nothing unless the log has got as far as the call that is running: `call_id`, or else any."""
    running: dict[str, bool] = {}
    try:
        if call_id:
            _wait_for(call_id, log)
        context = RecentContext(read_note(log) or None)
        for entry in entries_of(rows_of(log, _TAIL_BYTES)):
            context.add(entry)
            if entry.kind == "call":
                running[entry.call_id] = entry.is_printed
            elif entry.kind == "result":
                running.pop(entry.call_id, None)
            elif entry.kind == "turn":
                running.clear()
    except LOG_ERRORS:
        return []
    is_current = call_id in running if call_id is not None else bool(running)
    return context.outputs() if is_current and all(running.values()) else []


def _wait_for(call_id: str, log: str) -> None:
    """Claude Code writes its log ten times a second, and a quick command ends sooner than that."""
    with open(log, "rb") as file:
        file.seek(max(0, os.fstat(file.fileno()).st_size - _TAIL_BYTES))
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while call_id.encode() not in file.read() and time.monotonic() < deadline:
            time.sleep(0.01)


def rows_of(log: str, last_bytes: int | None = None) -> Iterator[Row]:
    """A damaged line, which could have said anything, gives an empty row."""
    with open(log, "rb") as file:
        if last_bytes and (start := os.fstat(file.fileno()).st_size - last_bytes) > 0:
            file.seek(start)
        for line in file:
            try:
                yield dict(quick_json.loads(line.decode()))
            except (ValueError, TypeError):
                if line.endswith(b"\n") and line.strip():
                    yield {}


def _minute_of(moment: str) -> int | None:
    """Near enough to find a pause: `datetime` is slow to load, and a month's end only counts as one."""
    digits = moment[2:4], moment[5:7], moment[8:10], moment[11:13], moment[14:16]
    if not all(map(str.isdecimal, digits)):
        return None
    year, month, day, hour, minute = map(int, digits)
    return (((year * 12 + month) * 31 + day) * 24 + hour) * 60 + minute
