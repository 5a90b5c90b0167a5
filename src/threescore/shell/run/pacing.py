"""When output that is being held must be shown before the command ends."""

import os

from threescore.shell.run.liveness import asks_question, may_ask_question, says_ready, starts_program
from threescore.shell.run.relay import STDERR, STDOUT, Relay
from threescore.shell.storage.records import CHECK_FAMILIES
from threescore.summaries import as_bytes

# In seconds.
QUESTION_PAUSE = 0.3
QUIET_PAUSE = 1.0
BATCH_PAUSE = 2.0
FIRST_LOOK = 1.0
FIRST_REPORT = 4.0
STOP_GRACE = 0.5
NOTICE_AFTER = 8.0

_UNKNOWN_FAMILIES = ("other", "logs")
_LAST_LINES_BYTES = 600
_FLOOD_BYTES = 1_000_000


class Pacer:
    """A test run or a build is left to finish. Anything else may be a server, and is looked at."""

    def __init__(self, relay: Relay, line: str, family: str) -> None:
        self._relay, self._line, self._family = relay, line, family
        self._is_batch = family not in _UNKNOWN_FAMILIES
        self._next_look, self._next_report = FIRST_LOOK, FIRST_REPORT
        self._ready_at: float | None = None
        self._told_to_stop_at: float | None = None
        self._has_looked = self._has_given_notice = self._has_looked_for_reader = False

    def tick(self, now: float, quiet: float, is_told_to_stop: bool) -> None:
        """Called several times a second, with the time since the command started and since it printed."""
        relay = self._relay
        if is_told_to_stop:
            self._told_to_stop_at = self._told_to_stop_at or now
        if self._told_to_stop_at and now - self._told_to_stop_at >= STOP_GRACE:
            self._stream()
        if relay.held > _FLOOD_BYTES and not self._has_looked_for_reader:
            self._has_looked_for_reader = True
            if _feeds_program():  # Such as `head`, which cannot stop the command before it has read.
                relay.go_live()
        if relay.is_live or not relay.held:
            return
        relay.start_watchdog()
        tail = relay.output.tail[-min(relay.held, _LAST_LINES_BYTES) :]
        is_asking = asks_question(tail) or (quiet >= BATCH_PAUSE and may_ask_question(tail))
        if quiet >= QUESTION_PAUSE and is_asking:
            self._show_so_far()
        elif self._is_batch:
            self._wait_for_batch(now, quiet, says_ready(tail))
        elif quiet >= QUIET_PAUSE or now >= self._next_look or (self._has_looked and says_ready(tail)):
            self._look_at_unknown(now, quiet)

    def _wait_for_batch(self, now: float, quiet: float, is_ready: bool) -> None:
        # A test may start a server of its own, but a build that says it is listening is `make run`.
        if self._family == "build" and (is_ready or starts_program(self._line)):
            self._ready_at = self._ready_at or now
        has_stayed_up = self._ready_at is not None and now - self._ready_at >= BATCH_PAUSE
        if has_stayed_up or (quiet >= BATCH_PAUSE and (is_ready or self._relay.held <= _LAST_LINES_BYTES)):
            self._ready_at = None
            self._show_so_far()
        elif now >= NOTICE_AFTER and not self._has_given_notice:
            self._has_given_notice = True
            if hint := self._relay.output.keep():
                self._relay.names_raw = True
                self._relay.say(STDERR, as_bytes(f"[still running; output so far: {hint}]\n"))
            else:
                self._relay.go_live()

    def _look_at_unknown(self, now: float, quiet: float) -> None:
        self._has_looked = True
        self._next_look = 2 * now
        output = self._relay.output
        summary = output.summary(self._line, None, read_small=True)
        if summary and summary.family in (*CHECK_FAMILIES, "install"):
            self._is_batch = True
        elif says_ready(bytes(output.head[:100_000]) + output.tail):
            self._stream()
        elif quiet >= QUIET_PAUSE or now >= self._next_report:
            self._next_report = 4 * now
            self._show_so_far()

    def _stream(self) -> None:
        self._show_so_far()
        self._relay.go_live()

    def _show_so_far(self) -> None:
        """As it came if it is short; else a summary, then the last lines, which may hold the question."""
        relay, output = self._relay, self._relay.output
        summary = output.summary(self._line, None, read_small=False)
        if summary and summary.text and not summary.is_for_readers_only:
            last_lines = b"".join(output.tail[-_LAST_LINES_BYTES:].splitlines(keepends=True)[-5:])
            text = as_bytes(summary.text + "[still running; its last lines:]\n") + last_lines
            if 2 * len(text) < relay.held and output.store():
                relay.replace(text)
        relay.release()


def _feeds_program() -> bool:
    """Whether our stdout is a pipe to another process's stdin. Only Linux can tell."""
    if not os.path.isdir("/proc/self/fd"):
        return False
    ours = os.readlink(f"/proc/self/fd/{STDOUT}")
    for process in filter(str.isdigit, os.listdir("/proc")) if ours.startswith("pipe:") else ():
        try:
            if os.readlink(f"/proc/{process}/fd/0") == ours:
                return True
        except OSError:  # It has ended, or is another user's.
            continue
    return False
