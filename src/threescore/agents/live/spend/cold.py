"""What to say about a large session whose prompt cache has expired, and whether to hold its prompt."""

from __future__ import annotations

import time

from threescore.agents.live import task_state
from threescore.agents.live.notes import read_note, write_note
from threescore.agents.live.spend.gauges import note_quoted_rate, session_gauge, size_of
from threescore.base.settings import load_settings
from threescore.base.text import counted
from threescore.scoring.notation import compact, dollars

TYPE_CHECKING = False
if TYPE_CHECKING:
    from threescore.agents.live.spend.gauges import SessionGauge
    from threescore.agents.live.turns import LiveSession
    from threescore.shell.caller import Caller

_PATIENCE_SECONDS = 10  # A hook is given 30.
# A price that comes with the prompt saves nothing this time, so it is kept for a real return.
_LONG_PAUSE_SECONDS = 3_600


def resume_message(caller: Caller, log: str, quoted_rate: float, own_models: str) -> str | None:
    """For an agent that tells of a resume before anything is typed.

    Its `quoted_rate` for a token is believed for its maker's models, whose names start with `own_models`.
    """
    gauge = _cold_and_large(caller, log) if load_settings().advice_when != "off" else None
    if gauge and quoted_rate and gauge.terms.startswith(own_models):
        gauge = note_quoted_rate(gauge, quoted_rate)
    return f"threescore: {_situation(gauge)} {_prices(gauge)}For new work, /clear first." if gauge else None


def hold_message(caller: Caller, session: LiveSession, prompt: str) -> str | None:
    """Why this prompt is held, if it is. The session's next prompt goes through, whatever it says."""
    if not (session.headless_words and load_settings().advice_hold_cold_prompts):
        return None
    from threescore.agents.live.spend.attended import is_attended

    if not is_attended(session.program, session.headless_words):
        return None
    gauge = _cold_and_large(caller, session.log)
    if not gauge or _was_held(caller, gauge):
        return None
    copy = task_state.keep_held_prompt(caller, prompt)
    write_note(_held_note(caller), str(gauge.called_at))
    if not _was_held(caller, gauge):  # With no record of it, we would hold every prompt.
        return None
    return (
        f"threescore held this prompt. {_situation(gauge)} {_prices(gauge)}"
        f"To go on, send it again; for new work, /clear first. Up brings it back, and a copy is in {copy}"
    )


def late_message(caller: Caller, session: LiveSession, idle_seconds: float) -> str | None:
    """For a prompt that goes through, in an agent that had no earlier chance to speak."""
    if session.warns_on_resume or idle_seconds < _LONG_PAUSE_SECONDS or load_settings().advice_when == "off":
        return None
    gauge = _cold_and_large(caller, session.log)
    if not gauge or _was_held(caller, gauge) or time.time() - gauge.called_at < _LONG_PAUSE_SECONDS:
        return None
    return f"threescore: {_situation(gauge)} {_prices(gauge)}Next time, start new work in a new session."


def _cold_and_large(caller: Caller, log: str) -> SessionGauge | None:
    """Only from a reading of the log as it is now, since a compaction may have come after an older one."""
    size = size_of(log)
    gauge = session_gauge(caller, log, patience=_PATIENCE_SECONDS) if size else None
    is_current = gauge and gauge.log_size in range(size, size_of(log) + 1)
    return gauge if gauge and is_current and gauge.is_cold and gauge.is_large else None


def _situation(gauge: SessionGauge) -> str:
    return (
        f"After {_roughly(time.time() - gauge.called_at)} the prompt cache is likely cold,"
        f" and this session holds {compact(gauge.context_tokens)} tokens."
    )


def _prices(gauge: SessionGauge) -> str:
    if gauge.cold_usd is None:
        return ""
    afresh = "" if gauge.fresh_usd is None else f", and starting afresh about {dollars(gauge.fresh_usd)}"
    return f"Going on costs about {dollars(gauge.cold_usd)}{afresh}. "


def _roughly(seconds: float) -> str:
    for size, unit in ((86_400, "day"), (3_600, "hour")):
        if seconds >= 2 * size:
            return counted(int(seconds // size), unit)
    return counted(int(seconds // 60), "minute")


def _was_held(caller: Caller, gauge: SessionGauge) -> bool:
    """In this pause, which goes by the time of the call before it."""
    return read_note(_held_note(caller)) == str(gauge.called_at)


def _held_note(caller: Caller) -> str:
    return f"held {caller.agent} {caller.session}"
