"""`threescore bench mine`."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from threescore.base.errors import ThreescoreError, UsageError
from threescore.base.text import counted, one_line
from threescore.bench.access import Grants
from threescore.bench.mining.findings import Dropped, Kept, MiningReport, Reason
from threescore.bench.mining.miner import INTERRUPTED, REPORT_FILE, MiningRequest
from threescore.bench.mining.miner import mine as mine_history
from threescore.bench.sandbox import open_sandbox
from threescore.cli.bench.options import NoRepeats, jobs_option, sandbox_options
from threescore.cli.output import console, json_option, print_json, table, warn
from threescore.cli.verdict.options import Decorator

_SHOWN_PER_REASON = 5


def _number(name: str, default: int, least: int, meaning: str) -> Decorator:
    limits = click.IntRange(least, 1_000_000)
    return click.option(name, type=limits, metavar="N", default=default, help=f"{meaning} ({default}).")


@click.command(cls=NoRepeats)
@click.argument("repository", metavar="REPO", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--test-command", metavar="LINE", required=True, help="Runs the tests, from the top folder.")
@click.option("--out", metavar="DIR", type=Path, required=True, help="A new or empty folder for the suite.")
@click.option(
    "--setup-command", metavar="LINE", default="", help="Makes .venv or node_modules. Run once, in a copy."
)
@click.option("--revision", metavar="REV", default="HEAD", help="A branch, commit or range (HEAD).")
@_number("--limit", 20, 1, "Tasks to make, newest first")
@_number("--max-commits", 1000, 1, "Commits to look at")
@_number("--max-lines", 500, 1, "Most changed lines of source in a task")
@_number("--repeats", 3, 2, "Test runs before, and after, each commit")
@_number("--timeout", 600, 1, "Seconds for one test run")
@jobs_option("Commits")
@click.option(
    "--tests", "test_globs", metavar="GLOB", multiple=True, help="More files that count as tests. Repeatable."
)
@click.option(
    "--copy",
    "copies",
    metavar="FILE",
    multiple=True,
    help="An untracked file that the tests need. Repeatable.",
)
@sandbox_options
@json_option
def mine(
    mounts: Sequence[Path], variables: Sequence[str], no_sandbox: bool, as_json: bool, **options: Any
) -> None:
    """Make a suite from the history of REPO, which is never changed.

    Each task is a commit whose tests fail before it and pass after it.

    \b
    Examples:
      threescore bench mine . --test-command pytest \\
        --out ../suite
      threescore bench mine . --test-command "npm test" \\
        --setup-command "npm ci" --out ../suite
    """
    request = MiningRequest(**options)
    if not request.test_command.strip():
        raise UsageError("The test command is empty.", fix="Give one, such as --test-command pytest.")
    grants = Grants.parse(mounts, variables, [], None)
    report = mine_history(request, open_sandbox(confined=not no_sandbox), grants, warn)
    if as_json:
        print_json(report)
    else:
        _print_report(report, request.out)
    if report.ending == INTERRUPTED:
        raise click.Abort
    if not report.tasks:
        raise ThreescoreError(
            "No commit made a task.", fix="See the reasons above, and check the test command."
        )


def _print_report(report: MiningReport, folder: Path) -> None:
    out = console()
    for reason in Reason:
        if dropped := [each for each in report.dropped if each.reason == reason]:
            _print_dropped(out, reason, dropped)
    if report.tasks:
        out.print(_task_table(report.tasks), "")
    examined = counted(len(report.tasks) + len(report.dropped), "commit")
    out.print(f"{counted(len(report.tasks), 'task')} from {examined}. {report.ending}")
    if not report.tasks:
        return
    if vague := sum(task.vague for task in report.tasks):
        out.print(f"{counted(vague, 'instruction')} may be too vague to be fair. Edit each instruction.md.")
    if whole := sum(not task.per_test for task in report.tasks):
        out.print(f"{counted(whole, 'task')} can go only by the exit status, for want of a JUnit XML report.")
    out.print(f"Every commit's reason is in {one_line(str(folder / REPORT_FILE), 500)}.", soft_wrap=True)
    out.print(f"Next: threescore bench check {one_line(shlex.quote(str(folder)), 500)}", soft_wrap=True)


def _print_dropped(out: Console, reason: Reason, dropped: Sequence[Dropped]) -> None:
    out.print(Text.assemble((f"Dropped {len(dropped):,}: ", "dim"), (reason.explanation, "bold")))
    for each in dropped[:_SHOWN_PER_REASON]:
        out.print(f"  {each.commit[:8]} {each.subject}", no_wrap=True, overflow="ellipsis")
        if each.detail:
            out.print(Padding(Text(each.detail, "dim"), (0, 0, 0, 4), expand=False))
    if len(dropped) > _SHOWN_PER_REASON:
        out.print(Text(f"  and {len(dropped) - _SHOWN_PER_REASON:,} more", "dim"))
    out.print()


def _task_table(tasks: Sequence[Kept]) -> object:
    rows = table("Task", ">To fix", ">To keep", ">Prompt", "")
    for task in tasks:
        score = "-" if task.prompt_score is None else str(task.prompt_score)
        flag = Text("vague" if task.vague else "", "yellow")
        rows.add_row(task.task, f"{task.must_pass:,}", f"{task.must_stay_passing:,}", score, flag)
    return rows
