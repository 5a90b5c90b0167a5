"""`threescore bench check`."""

from collections.abc import Sequence
from pathlib import Path

import click
from rich.padding import Padding
from rich.text import Text

from threescore.base.errors import ThreescoreError
from threescore.base.text import counted, printable
from threescore.bench.access import Grants
from threescore.bench.sandbox import Cancelled
from threescore.bench.soundness import Soundness, check_tasks
from threescore.bench.tasks import open_suite
from threescore.cli.bench.options import open_harness, sandbox_options, suite_options
from threescore.cli.output import console, json_option, print_json


@click.command()
@suite_options
@sandbox_options
@json_option
def check(
    suite_name: str,
    task_ids: Sequence[str],
    repeats: int,
    jobs: int,
    mounts: Sequence[Path],
    variables: Sequence[str],
    no_sandbox: bool,
    as_json: bool,
) -> None:
    """Prove that SUITE is sound: each solution passes, and doing nothing does not.

    \b
    Examples:
      threescore bench check coding
      threescore bench check ./my-suite --repeats 5
    """
    findings = []
    with open_suite(suite_name) as suite:
        tasks = suite.chosen(task_ids)
        harness = open_harness(suite, tasks, Grants.parse(mounts, variables, [], None), no_sandbox)
        try:
            for finding in check_tasks(harness, tasks, repeats, jobs):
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
