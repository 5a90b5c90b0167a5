"""The report on a command that is known only from a log."""

from collections.abc import Sequence

from threescore.shell.caller import Caller
from threescore.shell.report.output import Output
from threescore.shell.report.repeats import ShownOutput
from threescore.shell.report.reporting import CommandReport, FinishedCommand, report_command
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
