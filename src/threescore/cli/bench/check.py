"""`threescore bench check`."""

from typing import Any

import click
from rich.padding import Padding
from rich.text import Text

from threescore.base.errors import ThreescoreError
from threescore.base.text import counted, printable
from threescore.bench.sandbox import Cancelled
from threescore.bench.soundness import Soundness, check_tasks
from threescore.cli.bench.options import BenchOptions, NoRepeats, sandbox_options, suite_options
from threescore.cli.output import console, json_option, print_json


@click.command(cls=NoRepeats)
@suite_options
@sandbox_options
@json_option
def check(as_json: bool, **shared: Any) -> None:
    """Prove that SUITE is sound: each solution passes, and doing nothing does not.

    \b
    Examples:
      threescore bench check coding
      threescore bench check ./my-suite --repeats 5
    """
    options, findings = BenchOptions(**shared), []
    with options.opened() as (suite, tasks, harness):
        try:
            for finding in check_tasks(harness, tasks, options.repeats, options.jobs):
                findings.append(finding)
                _print_finding(finding, stderr=as_json)
        except Cancelled:
            raise click.Abort from None
    name, unsound = suite.record.name, [finding for finding in findings if not finding.sound]
    if as_json:
        print_json(
            {"suite": name, "revision": suite.record.revision, "sound": not unsound, "tasks": findings}
        )
    if unsound:
        cause = f"{name} is not sound: {len(unsound)} of {counted(len(findings), 'task')} failed the check."
        raise ThreescoreError(cause, fix=f"Mend them, and try one alone with --task {unsound[0].task}.")
    if not as_json:
        click.echo(
            f"\nSound: oracle passes {len(findings)} of {counted(len(findings), 'task')}, and nop none."
        )


def _print_finding(finding: Soundness, *, stderr: bool) -> None:
    out = console(stderr=stderr)
    word = Text("sound  ", "green") if finding.sound else Text("unsound", "red")
    out.print(Text.assemble(word, f" {finding.task}"))
    for problem in finding.problems:
        out.print(Padding(Text(printable(problem)), (0, 0, 0, 8), expand=False))
