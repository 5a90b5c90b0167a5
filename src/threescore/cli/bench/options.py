"""Options and notices that the bench commands share."""

from collections.abc import Sequence
from pathlib import Path

import click

from threescore.base.text import counted
from threescore.bench.access import Grants, review
from threescore.bench.attempt import Harness
from threescore.bench.schedule import default_workers
from threescore.bench.tasks import SuiteFolder, TaskFolder
from threescore.cli.output import warn
from threescore.cli.verdict.options import Amount, Decorator, together


def jobs_option(what: str) -> Decorator:
    limits, meaning = click.IntRange(1, 256), f"{what} at once (up to 4)."
    return click.option("-j", "--jobs", type=limits, metavar="N", default=default_workers, help=meaning)


suite_options = together(
    click.argument("suite_name", metavar="SUITE"),
    click.option("--task", "task_ids", metavar="ID", multiple=True, help="Only this task. Repeatable."),
    click.option(
        "--repeats", type=click.IntRange(1, 1000), metavar="N", default=1, help="Attempts at each task (1)."
    ),
    jobs_option("Attempts"),
)
sandbox_options = together(
    click.option(
        "--mount",
        "mounts",
        type=click.Path(exists=True, path_type=Path),
        multiple=True,
        help="Show this file or folder in the sandbox, read-only. Repeatable.",
    ),
    click.option(
        "--env", "variables", metavar="NAME[=VALUE]", multiple=True, help="Pass this variable in. Repeatable."
    ),
    click.option(
        "--no-sandbox", is_flag=True, help="Run with your own rights and network. Each result records it."
    ),
)
agent_access_options = together(
    click.option(
        "--allow-host",
        "hosts",
        metavar="HOST[:PORT]",
        multiple=True,
        help="Let the agent reach this host. Repeatable.",
    ),
    click.option(
        "--home",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="Start each fresh home as a copy of this folder.",
    ),
)
max_cost_option = click.option(
    "--max-cost", type=Amount(), metavar="USD", help="Start no attempt once the run has cost this."
)
price_options = together(
    click.option(
        "--prices",
        metavar="IN,OUT[,READ[,WRITE]]",
        help="Dollars a million tokens, if the agent reports no cost.",
    ),
    click.option(
        "--cost-each", type=Amount(), metavar="USD", help="Cost of an attempt, if the agent reports none."
    ),
)


def open_harness(
    suite: SuiteFolder,
    tasks: Sequence[TaskFolder],
    grants: Grants,
    no_sandbox: bool,
    catalog: Path | None = None,
) -> Harness:
    """Tells the operator what the suite gets from this machine, and what it will lack."""
    readable = review(tasks, grants)
    harness = Harness.for_suite(suite, grants, confined=not no_sandbox, catalog=catalog)
    if no_sandbox:
        warn("No sandbox: the agent and the suite can read, change and reach all that you can.")
    for path in readable:
        warn(f"The suite mounts {path}, read-only.")
    if unbuilt := [task for task in tasks if task.start.not_built]:
        warn(
            f"Dockerfiles are not built here, and {counted(len(unbuilt), 'task')} may lack something, "
            f"such as {unbuilt[0].id}: {unbuilt[0].start.not_built[0][:80]}"
        )
    return harness
