"""From a finished command to its answer and its record. `run`, the hooks and projections share this."""

from __future__ import annotations

from threescore.base.redaction import mask_secrets
from threescore.base.text import well_formed
from threescore.shell.storage.records import CHECK_FAMILIES, CommandRecord, PlainRecord, digest_of, new_id
from threescore.summaries import as_bytes, estimate_tokens, family_of, fingerprint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from threescore.shell.cache.entries import CacheEntry
    from threescore.shell.caller import Caller
    from threescore.shell.report.output import Output
    from threescore.summaries import Failure, Summary

MAX_COMMAND_CHARACTERS = 8_000


class FinishedCommand(PlainRecord):
    line: str
    caller: Caller
    cwd: str
    source: str  # "run", "hook", or "log" for a projection.
    started: float
    seconds: float | None
    exit_code: int | None
    output: Output
    shown_bytes: int | None = None  # How much of it the agent would show, if its limits need not tell.
    is_opted_in: bool = False  # To replay, which makes it a check whatever its family.
    replayed: bool = False


class Printed(PlainRecord):
    """What `run` passed on while the command was still going."""

    covered_bytes: int = 0  # Of the output, verbatim or by a summary.
    verbatim_bytes: int = 0
    own_text: bytes = b""
    is_streamed: bool = False
    names_raw: bool = False


class CommandReport(PlainRecord):
    answer: str | None  # What takes the place of the output that is not yet printed, if anything does.
    record: CommandRecord
    failures: tuple[Failure, ...]


def report_command(
    command: FinishedCommand,
    *,
    keep_raw: Callable[[], str | None],
    last_run: Callable[[], CacheEntry | None] = lambda: None,
    printed: Printed | None = None,
) -> CommandReport:
    """It changes none of its arguments, and reaches the disk only through the two functions.

    `keep_raw` stores the output and returns the words that lead to it, or None if it cannot be stored.
    """
    output, printed = command.output, printed or Printed()
    family = family_of(command.line)
    summary = output.summary(
        command.line, command.exit_code, read_small=command.is_opted_in or family in CHECK_FAMILIES
    )
    record = _measured(command, summary, summary.family if summary else family)
    earlier = last_run() if record.lookup and not command.replayed else None
    is_same = bool(
        earlier
        and earlier.fingerprint
        and (earlier.fingerprint, earlier.exit_code) == (record.output_fingerprint, command.exit_code)
    )
    held = output.size - printed.covered_bytes
    answer = _fitting(_answers(command, summary, earlier, is_same), held, output.hint, keep_raw)
    verbatim = printed.verbatim_bytes + (0 if answer else held)
    own_tokens = estimate_tokens(printed.own_text + as_bytes(answer or ""))
    record = record.replace(
        hit=is_same or command.replayed,
        summarized=verbatim < output.size,
        verbatim=printed.is_streamed,
        returned_tokens=own_tokens + record.raw_tokens * verbatim // max(1, output.size),
        raw_id=output.raw_id if output.file and (answer or printed.names_raw) else "",
    )
    return CommandReport(answer=answer, record=record, failures=summary.failures if summary else ())


def _measured(command: FinishedCommand, summary: Summary | None, family: str) -> CommandRecord:
    """The record of the command as it is without us."""
    caller, output, line = command.caller, command.output, command.line
    is_check, tokens, shown = (
        command.is_opted_in or family in CHECK_FAMILIES,
        output.tokens,
        command.shown_bytes,
    )
    if shown is None:
        shown = (
            caller.limits.shown_of(output.size, failed=bool(command.exit_code))
            if caller.limits
            else output.size
        )
    whole = output.whole
    output_fingerprint = "" if whole is None else fingerprint(whole) if is_check else digest_of(whole)
    is_keyed = caller.call_id and command.source != "run"
    return CommandRecord(
        # A hook that hears of one tool call twice gives it one id, so it is counted once.
        id=digest_of(caller.session, caller.call_id, line)[:16] if is_keyed else new_id(),
        session=well_formed(caller.session),
        agent=well_formed(caller.agent),
        call_id=well_formed(caller.call_id),
        source=command.source,
        time=command.started,
        seconds=command.seconds,
        cwd=well_formed(command.cwd),
        command=well_formed(mask_secrets(line[: 2 * MAX_COMMAND_CHARACTERS])[:MAX_COMMAND_CHARACTERS]),
        exit_code=command.exit_code,
        family=family,
        raw_tokens=tokens,
        shown_tokens=tokens * min(shown, output.size) // max(1, output.size),
        returned_tokens=tokens,
        lookup=is_check,
        replayed=command.replayed,
        output_fingerprint=output_fingerprint,
        failure_fingerprint=_failure_fingerprint(summary, command.exit_code, output_fingerprint),
    )


def _failure_fingerprint(summary: Summary | None, exit_code: int | None, of_output: str) -> str:
    if summary and summary.failures:
        return digest_of(*sorted(f"{failure.identity} {failure.message}" for failure in summary.failures))
    return of_output if exit_code or (summary and summary.shows_failure) else ""


def _answers(
    command: FinishedCommand, summary: Summary | None, earlier: CacheEntry | None, is_same: bool
) -> list[str]:
    """The best first."""
    if summary is None or (text := summary.text) is None:
        return []
    if earlier is None:
        return [text]
    from threescore.shell.report import answers

    output = command.output
    if not is_same:
        return [answers.changes(earlier, summary, command.exit_code) + text, text]
    if output.has_keep_rules or any(joint in command.line for joint in ("&&", ";", "||")):
        return [answers.SAME + text, text]  # There is more to it than the failures.
    lines = len(output.head.splitlines())
    return [answers.repeated(summary, text, command.exit_code, output.hint, lines), text]


def _fitting(answers: list[str], room: int, hint: str, keep_raw: Callable[[], str | None]) -> str | None:
    """The first that is shorter than what it replaces, once the raw output is safe."""
    answer = next((answer for answer in answers if len(as_bytes(answer)) < room), None)
    if answer is None or (way_to_raw := keep_raw()) is None:
        return None
    answer = answer.replace(hint, way_to_raw)
    return answer if len(as_bytes(answer)) < room else None
