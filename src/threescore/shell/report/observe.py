"""Output that a hook received after the command had run."""

from __future__ import annotations

import os
import time

from threescore.base.text import well_formed
from threescore.shell.caller import is_off
from threescore.shell.report.outcome import Outcome
from threescore.shell.report.output import Output
from threescore.shell.rules import load_rules
from threescore.shell.storage.claims import take_claims
from threescore.shell.storage.raw import raw_id_in
from threescore.shell.storage.tidy import tidy_when_due
from threescore.summaries import as_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from threescore.shell.caller import Caller

_OWN_COMMANDS = ("run", "show", "summarize")


def observe(
    command: str,
    output: str | bytes | Iterable[bytes],
    exit_code: int | None,
    *,
    caller: Caller,
    cwd: str,
    seconds: float | None = None,
    limit: int | None = None,
    can_replace: bool = True,
    place_raw: Callable[[str, str], str] | None = None,
) -> str | None:
    """Record a command, and return the text that should replace its output, if any.

    `limit` is how many characters the agent would have shown. `place_raw` takes the raw output's id
    and path, and returns the words that tell the reader where to find it.
    """
    if is_off():
        return None
    cwd = os.path.realpath(cwd)
    rules = load_rules(cwd)
    if rules.excludes(command):
        return None
    held = Output(cwd, rules.for_lines_of(command), may_store=can_replace)
    outcome = Outcome(command, caller, cwd, time.time() - (seconds or 0), "hook")
    outcome.record.seconds = seconds
    try:
        for chunk in [as_bytes(output)] if isinstance(output, str | bytes) else output:
            held.add(chunk)
        if _is_dealt_with(command, caller, held):
            return None
        answer = _answer(outcome, held, exit_code, limit, place_raw)
        outcome.save()
    finally:
        held.close(keep=outcome.record.summarized)
    tidy_when_due(rules.settings, held.size)
    return answer and well_formed(answer)


def _answer(
    outcome: Outcome,
    held: Output,
    exit_code: int | None,
    limit: int | None,
    place_raw: Callable[[str, str], str] | None,
) -> str | None:
    hint = f"threescore show {held.raw_id}"
    outcome.read(held, exit_code, hint, limit)
    outcome.compare()
    if outcome.needs_workspace:
        from threescore.shell.cache.workspace import workspace_state

        record = outcome.record
        record.workspace_before = record.workspace_after = workspace_state(record.cwd)
    answer = outcome.answer(held, hint, held.size)
    if answer is None or not held.store() or held.file is None:
        return None
    if place_raw:
        answer = answer.replace(hint, place_raw(held.raw_id, held.file.path))
        if len(as_bytes(answer)) >= held.size:
            return None
    outcome.answered(held, answer)
    return answer


def _is_dealt_with(command: str, caller: Caller, held: Output) -> bool:
    """It went through `run`, or it fetches raw output back, which must not be summarised again."""
    if take_claims(caller, command, held.whole or bytes(held.head) + held.tail):
        return True
    words = [word.strip("'\"").rpartition("/")[2] for word in command.split()]
    if any(word == "threescore" and words[at] in _OWN_COMMANDS for at, word in enumerate(words[:-1], 1)):
        return True
    if raw_id := raw_id_in(command):
        from threescore.shell.storage.show import record_fetch

        record_fetch(raw_id, held.tokens)
    return raw_id is not None
