"""`threescore bench`. Each subcommand is a module of this package, with a click command of its own name."""

import importlib
import sys

import click

from threescore.base.errors import ThreescoreError

# command: (module, summary). A module is imported only when its command runs.
COMMANDS = {
    "run": ("run", "Run an agent on a suite, and store the evidence."),
    "compare": ("compare", "Compare two agents, models or set-ups."),
    "import": ("import_results", "Import Harbor jobs and Inspect logs."),
    "check": ("check", "Prove that a suite is sound."),
    "mine": ("mine", "Make a suite from a repository's history."),
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        if sys.platform == "win32":
            raise ThreescoreError(
                "Benchmarks do not run on Windows itself.", fix="Use WSL 2, with bubblewrap."
            )
        module = COMMANDS[cmd_name][0]
        command: click.Command = getattr(importlib.import_module(f"{__name__}.{module}"), module)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])


@click.group(cls=_LazyGroup)
def bench() -> None:
    """Run agents on suites, compare them, and make suites.

    \b
    Examples:
      threescore bench check coding
      threescore bench run coding --agent oracle
      threescore bench run coding --agent codex --repeats 3
    """
