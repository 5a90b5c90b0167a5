"""The `threescore` command: finds a subcommand, and turns every failure into a plain message."""

import io
import os
import sys
from collections.abc import Sequence

import click

from threescore import __version__
from threescore.base.errors import ThreescoreError
from threescore.base.text import printable
from threescore.cli.lazy import LazyGroup

# In the order of the manual.
SECTIONS = {
    "Why is my bill so high?": {
        "cost": ("cost", "Where the money goes, and why a session cost what it did."),
    },
    "Why did this task go badly?": {
        "pulse": ("pulse", "First-try wins, corrections and their cost (the default)."),
        "tasks": ("tasks", "List tasks."),
        "web": ("web", "Every report, task and session in the browser."),
        "demo": ("demo", "Pulse on sample history."),
    },
    "What should I change?": {
        "improve": ("improve", "The changes worth most to you: price, apply and undo them."),
        "install": ("install", "Add threescore's hooks to your agents."),
        "uninstall": ("install", "Take the hooks out again."),
        "hook": ("install", "What the installed hooks call."),
        "run": ("run", "Run a command and print a faithful summary."),
        "show": ("run", "Print the raw output behind a summary."),
        "summarize": ("run", "Summarise output that is on stdin."),
        "savings": ("savings", "What summaries saved, or would have saved."),
    },
    "Which set-up is better?": {
        "bench": ("bench", "Run agents on suites, compare them, and make suites."),
    },
    "How does my team see it?": {
        "submit": ("submit", "Send your figures to a team server."),
        "server": ("server", "Run the team server and manage its tokens."),
    },
    "The three scores": {
        "prompt": ("prompt", "Score and explain one prompt."),
        "score": ("score", "A session's score, with its breakdown."),
        "verdict": ("verdict", "Keep and publish a catalogue of Verdict Scores."),
    },
    "Your data": {
        "sync": ("data", "Read what is new in the agents' logs."),
        "export": ("data", "Everything stored, as JSON Lines."),
        "forget": ("data", "Delete stored data for good."),
        "doctor": ("doctor", "Check logs, hooks and settings, and name each fix."),
    },
}
_INTERRUPTED = 130
_PIPE_CLOSED = 141


class _PulseByDefault(LazyGroup):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        own_options = ("-h", "--help", "--version")
        means_pulse = not args or (args[0].startswith("-") and args[0] not in own_options)
        return super().parse_args(
            ctx, ["pulse", *args] if means_pulse and not ctx.resilient_parsing else args
        )


@click.group(cls=_PulseByDefault, sections=SECTIONS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="threescore %(version)s")
def threescore() -> None:
    """Find out what your coding agent costs, where its work goes wrong, and what to change.

    \b
    Examples:
      threescore cost --by cause
      threescore --since 7d
      threescore improve
    """


def main(arguments: Sequence[str]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows would write redirected output in its legacy code page.
        # Elsewhere, a terminal that is not UTF-8 loses a symbol, not the report.
        sys.stdout.reconfigure(encoding="utf-8" if os.name == "nt" else None, errors="replace")
    try:
        exit_code = threescore.main(arguments, prog_name="threescore", standalone_mode=False)
        sys.stdout.flush()
    except ThreescoreError as error:
        _fail(error.cause, error.fix, error.exit_code)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except (click.Abort, KeyboardInterrupt):
        sys.exit(_INTERRUPTED)
    except BrokenPipeError:
        # Python flushes stdout again on the way out, and would complain a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(_PIPE_CLOSED)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        _fail(f"{place}{error.strerror or error}.", "Check the path, its permissions and the free space.", 1)
    sys.exit(exit_code if isinstance(exit_code, int) else 0)


def _fail(cause: str, fix: str, exit_code: int) -> None:
    click.echo(printable(f"Error: {cause}\n{fix}".rstrip()), err=True)
    sys.exit(exit_code)
