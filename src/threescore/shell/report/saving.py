"""Writing a report down: in the journal, beside the raw output, and in the cache."""

from __future__ import annotations

from threescore.base.redaction import mask_secrets
from threescore.shell.storage.records import digest_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from threescore.shell.cache.entries import CacheEntry
    from threescore.shell.report.reporting import CommandReport, FinishedCommand

_MOST_FAILURES = 5_000
_SLOW_SECONDS = 2


def may_be_waste(line: str, family: str, is_check: bool, seconds: float | None = None) -> bool:
    """Whether running it again could be waste, which makes a walk of the project worth its time."""
    return is_check or (family == "other" and ("|" in line or (seconds or 0) >= _SLOW_SECONDS))


def last_run(session: str, cwd: str, line: str) -> CacheEntry | None:
    from threescore.shell.cache.entries import load_entry  # Only checks pay for loading the cache.

    return load_entry(session, cwd, line)


def save_report(
    command: FinishedCommand, report: CommandReport, before: str, after: str
) -> CacheEntry | None:
    """`before` and `after` are the states of the workspace. Returns the cache entry of a check that ran."""
    from threescore.shell.storage import journal

    record = report.record
    journal.append(record.replace(workspace_before=before, workspace_after=after))
    if report.answer and command.output.file:
        command.output.file.note(mask_secrets(report.answer))
    if not record.lookup or record.replayed:
        return None
    from threescore.shell.cache.entries import CacheEntry, save_entry

    key = (command.caller.session, command.cwd, command.line)
    earlier = last_run(*key)
    entry = CacheEntry(
        cwd=record.cwd,
        time=record.time,
        seconds=record.seconds,
        exit_code=record.exit_code,
        fingerprint=record.output_fingerprint,
        failures=[
            [digest_of(one.identity), mask_secrets(one.name)] for one in report.failures[:_MOST_FAILURES]
        ],
        turns=[],
        references=[],
        recent=[],
        proof_seconds=earlier.proof_seconds if earlier else 0.0,
    )
    save_entry(*key, entry)
    return entry
