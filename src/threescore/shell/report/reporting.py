"""From a finished command to its answer and its record. `run`, the hooks and projections share this."""

from __future__ import annotations

from threescore.base.redaction import mask_secrets
from threescore.base.text import well_formed
from threescore.shell.storage.records import CHECK_FAMILIES, CommandRecord, PlainRecord, digest_of, new_id
from threescore.summaries import as_bytes, estimate_tokens, family_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from threescore.shell.cache.entries import CacheEntry
    from threescore.shell.caller import Caller
    from threescore.shell.report.output import Output
    from threescore.shell.report.repeats import ShownOutput
    from threescore.summaries import Failure, Summary

MAX_COMMAND_CHARACTERS = 8_000
_FEWEST_BYTES = 400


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

    def would_show(self) -> int:
        """How many bytes of the output the agent shows its model when left to itself."""
        size, limits = self.output.size, self.caller.limits
        if self.shown_bytes is not None:
            return min(size, self.shown_bytes)
        return limits.shown_of(size, failed=bool(self.exit_code)) if limits else size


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
    recent: Callable[[], list[ShownOutput]] | None = None,
    printed: Printed | None = None,
) -> CommandReport:
    """It changes none of its arguments, and reaches the disk only through the functions that it is given.

    `keep_raw` stores the output and returns the words that lead to it, or None if it cannot be stored.
    `recent` gives the output that the agent is known to have still.
    """
    output, printed = command.output, printed or Printed()
    family = family_of(command.line)
    summary = output.summary(
        command.line, command.exit_code, read_small=command.is_opted_in or family in CHECK_FAMILIES
    )
    if summary and summary.is_for_readers_only and command.source == "run":
        summary.text = None  # Our output may be going to `jq` or `git apply`.
    record = _measured(command, summary, summary.family if summary else family)
    earlier = last_run() if record.lookup and not command.replayed else None
    is_same = bool(
        earlier
        and earlier.fingerprint
        and (earlier.fingerprint, earlier.exit_code) == (record.output_fingerprint, command.exit_code)
    )
    held = output.size - printed.covered_bytes
    answers = _answers(command, summary, earlier, is_same)
    # A check or a failure is always told in full, and so is output that has begun to be printed.
    if recent and not (record.lookup or record.failure_fingerprint or printed.covered_bytes):
        answers = [*_less_repeats(command, summary, recent), *answers]
    answer = _fitting(answers, held, output.hint, keep_raw)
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
    is_check, tokens = command.is_opted_in or family in CHECK_FAMILIES, output.tokens
    whole = output.whole
    output_fingerprint = "" if whole is None else _fingerprint(whole, is_check)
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
        shown_tokens=tokens * command.would_show() // max(1, output.size),
        returned_tokens=tokens,
        lookup=is_check,
        replayed=command.replayed,
        output_fingerprint=output_fingerprint,
        failure_fingerprint=_failure_fingerprint(summary, command.exit_code, output_fingerprint),
    )


def _fingerprint(whole: bytes, is_check: bool) -> str:
    if not is_check:
        return digest_of(whole)
    from threescore.summaries.fingerprints import fingerprint

    return fingerprint(whole)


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


def _less_repeats(
    command: FinishedCommand, summary: Summary | None, recent: Callable[[], list[ShownOutput]]
) -> list[str]:
    output, text = command.output, summary.text if summary else None
    whole = output.whole or b""
    if output.has_keep_rules or (text is None and not _FEWEST_BYTES <= len(whole) <= command.would_show()):
        return []
    from threescore.shell.report.repeats import FEWEST_LINES, with_references

    is_raw, text = text is None, text or whole.decode(errors="replace")
    if text.count("\n") + 1 < FEWEST_LINES or "\ufffd" in text or not (shown := recent()):
        return []
    shorter = with_references(text, command.line, shown, output.hint, is_raw=is_raw)
    return [shorter] if shorter else []


def _fitting(answers: list[str], room: int, hint: str, keep_raw: Callable[[], str | None]) -> str | None:
    """The first that is shorter than what it replaces, once the raw output is safe."""
    answer = next((answer for answer in answers if len(as_bytes(answer)) < room), None)
    if answer is None or (way_to_raw := keep_raw()) is None:
        return None
    answer = answer.replace(hint, way_to_raw)
    return answer if len(as_bytes(answer)) < room else None
