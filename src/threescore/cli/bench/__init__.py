"""`threescore bench`."""

import sys

import click

from threescore.base.errors import ThreescoreError
from threescore.cli.lazy import LazyGroup

COMMANDS = {
    "run": ("bench.run", "Run an agent on a suite, and store the evidence."),
    "compare": ("bench.compare", "Compare two agents, models or set-ups."),
    "import": ("bench.import_results:import_results", "Import Harbor jobs and Inspect logs."),
    "check": ("bench.check", "Prove that a suite is sound."),
    "mine": ("bench.mine", "Make a suite from a repository's history."),
}


@click.group(cls=LazyGroup, sections={"Commands": COMMANDS})
def bench() -> None:
    """Run agents on suites, compare them, and make suites.

    \b
    Examples:
      threescore bench check coding
      threescore bench run coding --agent oracle
      threescore bench run coding --agent codex --repeats 3
    """
    if sys.platform == "win32":
        raise ThreescoreError("Benchmarks do not run on Windows itself.", fix="Use WSL 2, with bubblewrap.")
