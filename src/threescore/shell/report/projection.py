"""Commands as the formulas see them, whether they were recorded live or are known only from a log."""

from collections import Counter
from collections.abc import Iterable, Sequence

from threescore.base.command_line import unsliced
from threescore.scoring.session import CommandFigures
from threescore.scoring.waste import Invocation, Waste
from threescore.shell.caller import Caller
from threescore.shell.report.output import Output
from threescore.shell.report.repeats import ShownOutput
from threescore.shell.report.reporting import CommandReport, FinishedCommand, report_command
from threescore.shell.storage.records import CommandRecord, FetchRecord
from threescore.summaries import as_bytes


def project(
    command: str,
    output: str | bytes,
    exit_code: int | None,
    *,
    caller: Caller,
    cwd: str,
    time: float,
    seconds: float | None = None,
    shown_bytes: int | None = None,
    recent: Sequence[ShownOutput] = (),
) -> CommandReport:
    """What a logged command would have given. It touches no disk, so it knows of no hits.

    The log holds what the agent showed, unless `shown_bytes` says that it was less.
    """
    held = Output(cwd, None, may_store=False)
    held.add(as_bytes(output))
    finished = FinishedCommand(
        line=command,
        caller=caller,
        cwd=cwd,
        source="log",
        started=time,
        seconds=seconds,
        exit_code=exit_code,
        output=held,
        shown_bytes=held.size if shown_bytes is None else shown_bytes,
    )
    return report_command(
        finished, keep_raw=lambda: held.hint, recent=(lambda: list(recent)) if recent else None
    )


def as_run(record: CommandRecord) -> Invocation:
    return Invocation(
        id=record.id,
        command=record.command,
        source=unsliced(record.command),
        cwd=record.cwd,
        family=record.family,
        tokens=record.returned_tokens if record.summarized else record.shown_tokens,
        seconds=record.seconds,
        exit_code=record.exit_code,
        is_check=record.lookup,
        summarized=record.summarized,
        streamed=record.verbatim,
        replayed=record.replayed,
        output=record.output_fingerprint,
        failure=record.failure_fingerprint,
        workspace_before=record.workspace_before,
        workspace_after=record.workspace_after,
    )


def figures_of(
    records: Sequence[CommandRecord | FetchRecord], waste: Iterable[Waste] = ()
) -> list[CommandFigures]:
    """One session's records as the score takes them."""
    patterns = Counter(found.ids[-1] for found in waste if found.scored)
    fetched: Counter[str] = Counter()
    for record in records:
        if isinstance(record, FetchRecord):
            fetched[record.raw_id] += record.tokens
    return [
        CommandFigures(
            family=record.family,
            raw_tokens=record.raw_tokens,
            returned_tokens=record.returned_tokens,
            fetched_back_tokens=fetched[record.raw_id],
            summarized=record.summarized,
            cache_lookup=record.lookup,
            cache_hit=record.hit,
            waste_patterns=patterns[record.id],
        )
        for record in records
        if isinstance(record, CommandRecord)
    ]
