"""`threescore bench run`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from threescore.base.errors import UsageError
from threescore.base.text import counted
from threescore.bench.attempt_store import AttemptStore
from threescore.bench.costs import Pricing
from threescore.bench.harbor.engine import Order
from threescore.bench.runs import plan_attempts
from threescore.bench.schedule import Planned
from threescore.bench.subjects import named_subject, subject_names
from threescore.bench.subjects.command import CommandSubject
from threescore.cli.bench.harbor import run_with_harbor
from threescore.cli.bench.options import (
    BenchOptions,
    NoRepeats,
    allow_host_option,
    max_cost_option,
    price_options,
    require_agent_name,
    sandbox_options,
    suite_options,
)
from threescore.cli.bench.progress import open_store, require_complete, run_plan
from threescore.cli.output import warn
from threescore.cli.verdict.display import print_outcome
from threescore.cli.verdict.options import catalog_option
from threescore.scoring.verdict.rules import RETEST_DAYS


@click.command(cls=NoRepeats)
@click.option("--agent", metavar="NAME", help=f"One of: {', '.join(subject_names())}.")
@click.option(
    "--agent-command", metavar="LINE", help="Your own agent: a shell line, with the instruction on stdin."
)
@click.option("--name", help="The agent's name in the catalogue.")
@click.option("--agent-version", metavar="TEXT", default="", help="Your own agent's version.")
@click.option("--model", help="The model, as the agent names it.")
@catalog_option
@suite_options
@click.option("--retest", is_flag=True, help="Test afresh, though the stored score is not yet overdue.")
@max_cost_option
@price_options
@allow_host_option
@click.option(
    "--home",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Start each fresh home as a copy of this folder.",
)
@sandbox_options
@click.option(
    "--engine", type=click.Choice(["local", "harbor"]), default="local", help="Who runs the attempts (local)."
)
@click.option("--harbor-env", metavar="TYPE", help="Harbor's back end (docker), or bubblewrap.")
@click.option("--harbor-arg", "harbor_args", metavar="ARG", multiple=True, help="For Harbor. Repeatable.")
def run(
    agent: str | None,
    agent_command: str | None,
    name: str | None,
    agent_version: str,
    model: str | None,
    root: Path,
    retest: bool,
    max_cost: float | None,
    prices: str | None,
    cost_each: float | None,
    engine: str,
    harbor_env: str | None,
    harbor_args: Sequence[str],
    **shared: Any,
) -> None:
    """Run an agent on SUITE, and store the evidence in a catalogue.

    SUITE is coding, safety, or a folder of Harbor tasks. Run the same command again to resume, or to
    retest a score that is overdue.

    \b
    Examples:
      threescore bench run coding --agent oracle
      threescore bench run coding --agent claude-code \\
        --repeats 3 --max-cost 20 --catalog verdicts
      threescore bench run ./my-suite --name mine \\
        --agent-command ./agent.py --env OPENAI_API_KEY \\
        --allow-host api.openai.com
      threescore bench run coding --agent codex \\
        --model openai/gpt-5 --engine harbor
    """
    _require_one_agent(agent, agent_command, name, agent_version)
    options = BenchOptions(**shared)
    grants, repeats, jobs = options.grants, options.repeats, options.jobs
    pricing = Pricing.parse(prices, cost_each)
    if engine == "harbor":
        _refuse_options("harbor", "agent_command", "max_cost", "hosts", "home", "mounts", "no_sandbox")
        order = Order(
            str(agent), model, options.task_ids, repeats, jobs, harbor_env, harbor_args, grants.variables
        )
        run_with_harbor(root, options.suite_name, order, name, pricing, retest)
        return
    _refuse_options("local", "harbor_env", "harbor_args")
    with options.opened(root) as (suite, tasks, harness):
        if agent_command is None:
            subject = named_subject(str(agent), harness.sandbox, grants, model).renamed(name)
        else:
            subject = CommandSubject(agent_command, str(name), grants, model, agent_version)
        store, record = open_store(root, suite, subject, harness.sandbox, pricing), suite.record
        warn(
            f"{subject} on {record.name}: {counted(len(tasks), 'task')}, {counted(repeats, 'attempt')} each."
        )
        plan = plan_attempts(harness, subject, store, tasks, repeats)
        tally = run_plan(plan, harness.sandbox, max_cost, jobs, lambda: _begin(store, plan, retest))
    print_outcome(root, subject.id, record.name)
    require_complete(tally)


def _begin(store: AttemptStore, plan: Sequence[Planned], retest: bool) -> None:
    """--retest waits for a finished round, so that the same command still resumes one that was cut short."""
    if store.is_overdue or (retest and all(planned.stored for planned in plan)):
        why = f"The stored attempts are over {RETEST_DAYS} days old, so this" if store.is_overdue else "This"
        warn(f"{why} is a retest. It gets a score of its own, and the earlier one stays as history.")
        store.start_retest()


def _refuse_options(engine: str, *names: str) -> None:
    """An option that the engine would ignore, such as a spending cap, must not pass in silence."""
    context = click.get_current_context()
    for option in context.command.params:
        if option.name in names and context.get_parameter_source(option.name) is ParameterSource.COMMANDLINE:
            raise UsageError(f"{option.opts[0]} does not work with --engine {engine}.", fix="Leave one out.")


def _require_one_agent(agent: str | None, command: str | None, name: str | None, version: str) -> None:
    if (agent is None) == (command is None):
        raise UsageError(
            "Name one agent.", fix="Pass --agent NAME, or --agent-command LINE with --name NAME."
        )
    if command is not None and name is None:
        raise UsageError("--agent-command needs a name for the catalogue.", fix="Add --name NAME.")
    if agent and version:
        raise UsageError(f"{agent} reports its own version.", fix="Leave out --agent-version.")
    require_agent_name(name, agent)
