"""Figures that are too slow for a hook to work out. `history.live` does, and leaves them as notes."""

from __future__ import annotations

import os
import sys
import time

from threescore.agents.live.notes import read_note, write_note
from threescore.base import quick_json
from threescore.shell.storage.records import JsonRecord

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    from threescore.shell.caller import Caller

    Gauge = TypeVar("Gauge", bound=JsonRecord)

BUDGET_NOTE = "budget"
_MEASURER = "threescore.history.live"
_BUDGET_EVERY_SECONDS = 300
_POLL_SECONDS = 0.02


class SessionGauge(JsonRecord):
    """A session after its latest call of the model. None is unknown."""

    log_size: int  # when it was read
    cost: str = ""  # in words, since it may be a floor
    context_tokens: int | None = None
    head_tokens: int = 0  # those that a new session starts with too
    terms: str = ""  # the model, and all else that its price depends on
    called_at: float = 0.0
    cold_at: float | None = None  # None also where no cache is in use
    is_large: bool = False
    cold_usd: float | None = None  # to send the context again
    fresh_usd: float | None = None  # to send only its head

    @property
    def is_cold(self) -> bool:
        return self.cold_at is not None and time.time() > self.cold_at


class BudgetGauge(JsonRecord):
    """What has been spent in each of `periods`, each a name and a first day."""

    periods: list[str]
    usd: list[float]
    floors: list[bool]


def session_gauge(caller: Caller, log: str, *, patience: float, every: float = 0) -> SessionGauge | None:
    """Measured anew if the log has changed, at most once in `every` seconds. It may still be behind."""
    name = session_note(caller.agent, caller.session)
    gauge = _load(SessionGauge, name)
    if not (gauge and gauge.log_size == size_of(log)) and _is_due(name, every):
        _measure(["session", caller.agent, caller.session, log], patience)
        gauge = _load(SessionGauge, name)
    return gauge and _with_quoted_rate(gauge)


def note_quoted_rate(gauge: SessionGauge, usd_a_token: float) -> SessionGauge:
    """What the model's maker says that filling its cache costs. It stands in where the list has no price."""
    write_note(f"rate {gauge.terms}", repr(usd_a_token))
    return _with_quoted_rate(gauge)


def _with_quoted_rate(gauge: SessionGauge) -> SessionGauge:
    if gauge.cold_usd is not None or not gauge.context_tokens:
        return gauge
    try:
        rate = float(read_note(f"rate {gauge.terms}"))
    except ValueError:
        return gauge
    return gauge.replace(cold_usd=rate * gauge.context_tokens, fresh_usd=rate * gauge.head_tokens or None)


def budget_gauge() -> BudgetGauge | None:
    """The last one. A new one takes a sync, so nothing waits for it."""
    if _is_due(BUDGET_NOTE, _BUDGET_EVERY_SECONDS):
        _measure(["budget"], patience=0)
    return _load(BudgetGauge, BUDGET_NOTE)


def session_note(agent: str, session: str) -> str:
    return f"gauge {agent} {session}"


def save_gauge(name: str, gauge: JsonRecord) -> None:
    write_note(name, quick_json.dumps(gauge.to_json()))


def size_of(log: str) -> int:
    """A database's latest rows are in the file beside it."""
    return sum(os.path.getsize(path) for path in (log, f"{log}-wal") if os.path.isfile(path))


def _load(kind: type[Gauge], name: str) -> Gauge | None:
    try:
        return kind.from_json(dict(quick_json.loads(read_note(name))))
    except (ValueError, TypeError):
        return None


def _is_due(name: str, every: float) -> bool:
    """Starts are counted, not results, so a measurement that fails is not tried at every redraw."""
    note, now = f"started {name}", int(time.time())
    started = read_note(note)
    if started.isdecimal() and 0 <= now - int(started) < every:
        return False
    write_note(note, str(now))
    return read_note(note) == str(now)  # If no note can be written, no gauge can.


def _measure(arguments: list[str], patience: float) -> None:
    """In its own process group and without our pipes, so the agent neither waits for it nor ends it."""
    streams = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in range(3)]
    # -P keeps the project's own files from being imported.
    command = [sys.executable, "-P", "-m", _MEASURER, *arguments]
    pid = os.posix_spawn(sys.executable, command, os.environ, file_actions=streams, setpgroup=0)
    deadline = time.monotonic() + patience
    while time.monotonic() < deadline and os.waitpid(pid, os.WNOHANG)[0] == 0:
        time.sleep(_POLL_SECONDS)
