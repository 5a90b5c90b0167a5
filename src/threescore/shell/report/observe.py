"""Output that a hook received after the command had run."""

from __future__ import annotations

import os
import time

from threescore.base.command_line import read_line
from threescore.base.text import well_formed
from threescore.shell.caller import is_off
from threescore.shell.report.output import Output
from threescore.shell.report.reporting import FinishedCommand, report_command
from threescore.shell.report.saving import last_run, may_be_waste, save_report
from threescore.shell.rules import load_rules
from threescore.shell.storage.places import files_in, raw_id_in
from threescore.summaries import as_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from threescore.shell.caller import Caller
    from threescore.shell.report.repeats import ShownOutput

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
    recent: Callable[[], list[ShownOutput]] | None = None,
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

    def keep_raw() -> str | None:
        hint = held.keep()
        return place_raw(held.raw_id, held.file.path) if hint and place_raw and held.file else hint

    answer = None
    try:
        for chunk in [as_bytes(output)] if isinstance(output, str | bytes) else output:
            held.add(chunk)
        if _is_dealt_with(command, caller, held):
            return None
        finished = FinishedCommand(
            line=command,
            caller=caller,
            cwd=cwd,
            source="hook",
            started=time.time() - (seconds or 0),
            seconds=seconds,
            exit_code=exit_code,
            output=held,
            shown_bytes=limit,
        )
        report = report_command(
            finished,
            keep_raw=keep_raw,
            last_run=lambda: last_run(caller.session, cwd, command),
            recent=recent if can_replace and rules.settings.run_references else None,
        )
        answer, workspace = report.answer, ""
        if may_be_waste(command, report.record.family, report.record.lookup, seconds):
            from threescore.shell.cache.workspace import workspace_state

            workspace = workspace_state(cwd)
        save_report(finished, report, workspace, workspace)
    finally:
        held.close(keep=answer is not None)
    if held.file:
        from threescore.shell.storage.tidy import tidy_when_due

        tidy_when_due(rules.settings, held.size)
    return answer and well_formed(answer)


def _is_dealt_with(command: str, caller: Caller, held: Output) -> bool:
    """It went through `run`, or it fetches raw output back, which must not be summarised again."""
    if any(files_in("claims")):
        from threescore.shell.storage.claims import take_claims

        if take_claims(caller, command, held.whole or bytes(held.head) + held.tail):
            return True
    words = [word.rpartition("/")[2] for word in read_line(command).words]
    if any(word == "threescore" and words[at] in _OWN_COMMANDS for at, word in enumerate(words[:-1], 1)):
        return True
    if raw_id := raw_id_in(command):
        from threescore.shell.storage.show import record_fetch

        record_fetch(raw_id, held.tokens)
    return raw_id is not None
