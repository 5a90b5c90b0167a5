"""Options and notices that the bench commands share."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import click

from threescore.base.errors import UsageError
from threescore.base.text import counted
from threescore.bench.access import Grants, review
from threescore.bench.attempt import Harness
from threescore.bench.schedule import default_workers
from threescore.bench.subjects import REFERENCES
from threescore.bench.tasks import SuiteFolder, TaskFolder, open_suite
from threescore.catalog.files import require_name
from threescore.cli.output import warn
from threescore.cli.verdict.options import Amount, Decorator, together


class NoRepeats(click.Command):
    """Refuses an option that is given twice and takes one value. click would keep the last in silence."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            if times > 1 and not option.multiple and not ctx.resilient_parsing:
                raise UsageError(f"{option.opts[-1]} is given {times} times.", fix="Give it once.")
        return super().parse_args(ctx, args)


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
allow_host_option = click.option(
    "--allow-host",
    "hosts",
    metavar="HOST[:PORT]",
    multiple=True,
    help="Let the agent reach this host. Repeatable.",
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


@dataclass(frozen=True)
class BenchOptions:
    """The values of `suite_options`, `sandbox_options`, --allow-host and --home."""

    suite_name: str
    task_ids: Sequence[str]
    repeats: int
    jobs: int
    mounts: Sequence[Path]
    variables: Sequence[str]
    no_sandbox: bool
    hosts: Sequence[str] = ()
    home: Path | None = None

    @property
    def grants(self) -> Grants:
        return Grants.parse(self.mounts, self.variables, self.hosts, self.home)

    @contextmanager
    def opened(
        self, catalog: Path | None = None
    ) -> Iterator[tuple[SuiteFolder, Sequence[TaskFolder], Harness]]:
        """Tells the operator what the suite gets from this machine, and what it will lack."""
        grants = self.grants
        with open_suite(self.suite_name) as suite:
            tasks = suite.chosen(self.task_ids)
            readable = review(tasks, grants)
            harness = Harness.for_suite(suite, grants, confined=not self.no_sandbox, catalog=catalog)
            if self.no_sandbox:
                warn("No sandbox: the agent and the suite can read, change and reach all that you can.")
            for path in readable:
                warn(f"The suite mounts {path}, read-only.")
            if unbuilt := [task for task in tasks if task.start.not_built]:
                warn(
                    f"Dockerfiles are not built here, and {counted(len(unbuilt), 'task')} may lack "
                    f"something, such as {unbuilt[0].id}: {unbuilt[0].start.not_built[0][:80]}"
                )
            yield suite, tasks, harness


def require_agent_name(name: str | None, agent: str | None) -> None:
    if name is not None:
        require_name(name, "an agent")
    if name in REFERENCES and name != agent:
        raise UsageError(f"{name} is the name of a reference agent.", fix="Choose another --name.")
