"""`run`, `summarize` and `show`. `run -- CMD` itself goes past click: see `__main__`."""

import sys

import click

from threescore.base.errors import UsageError
from threescore.cli.output import warn


@click.command(context_settings={"allow_interspersed_args": False})
@click.option("--fresh", is_flag=True, help="Run it even if the last result could be replayed.")
@click.argument("command", nargs=-1, required=True, type=click.UNPROCESSED)
def run(fresh: bool, command: tuple[str, ...]) -> int:
    """Run a command and print a faithful summary.

    The exit code is the command's own. Servers, watchers and questions are streamed.
    THREESCORE_SESSION names the session, and THREESCORE_OFF=1 turns threescore off.

    \b
    Examples:
      threescore run -- pytest -x
      threescore run --fresh -- mypy src
      threescore run -- sh -c 'make && make test'
    """
    from threescore.agents.callers import current_caller
    from threescore.shell.run.entry import run as run_command

    return run_command(list(command), current_caller(), fresh=fresh)


@click.command()
@click.option("--command", default="", metavar="LINE", help="The command that printed it.")
@click.option("--exit-code", type=int, metavar="N", help="Its exit code, if known.")
def summarize(command: str, exit_code: int | None) -> int:
    """Summarise the output on stdin, as `run` would.

    \b
    Examples:
      threescore summarize --command pytest --exit-code 1 < out
      gh run view --log | threescore summarize
    """
    from threescore.shell.run.piped import summarize_stdin

    if sys.stdin is None or sys.stdin.isatty():
        raise UsageError("There is nothing on stdin.", fix="Pipe a command's output in, or use < FILE.")
    return summarize_stdin(command, exit_code, warn)


@click.command()
@click.argument("raw_id", metavar="ID")
@click.option("--grep", metavar="RE", help="Only lines that match this regular expression.")
@click.option("--lines", metavar="A:B", help="Only lines A to B, counted from 1.")
def show(raw_id: str, grep: str | None, lines: str | None) -> None:
    """Print the raw output behind a summary, byte for byte.

    \b
    Examples:
      threescore show 481516234
      threescore show 481516234 --grep 'FAILED|Error'
      threescore show 481516234 --lines 120:180
    """
    from threescore.shell.storage.show import show as show_raw

    size = show_raw(raw_id, sys.stdout.buffer.write, grep=grep, lines=lines)
    if not size and (grep or lines):
        warn("No lines match.")
