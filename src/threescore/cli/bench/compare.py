"""`threescore bench compare`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from threescore.base.errors import ThreescoreError, UsageError
from threescore.base.files import write_atomically
from threescore.base.text import counted
from threescore.bench.compare.arms import Arm, Setup, interleave, subjects_for
from threescore.bench.compare.comparison import Comparison, pair_up
from threescore.bench.compare.wording import as_json
from threescore.bench.costs import Pricing
from threescore.catalog.editing import refresh_status
from threescore.catalog.files import SHARED_FILE
from threescore.cli.bench.compare_view import draw_comparison
from threescore.cli.bench.options import (
    BenchOptions,
    agent_access_options,
    max_cost_option,
    require_agent_name,
    sandbox_options,
    suite_options,
)
from threescore.cli.bench.progress import open_store, require_complete, run_plan
from threescore.cli.output import print_json, print_view, warn
from threescore.cli.verdict.options import catalog_option
from threescore.scoring.comparison import FEWEST_TASKS

_Value = TypeVar("_Value")


@click.command()
@click.option("--agent", "agents", metavar="NAME", multiple=True, help="An agent, as in `bench run`.")
@click.option("--agent-command", "commands", metavar="LINE", multiple=True, help="Your own agent.")
@click.option("--model", "models", metavar="MODEL", multiple=True, help="The model, as the agent names it.")
@click.option("--hooks", is_flag=True, help="Give B threescore's hooks.")
@click.option("--name", "names", multiple=True, help="The arms' names in the catalogue: A's, then B's.")
@click.option("--html", "page", type=click.Path(dir_okay=False, path_type=Path), help="Also write a page.")
@click.option("--json", "wants_json", is_flag=True, help="Print JSON.")
@catalog_option
@suite_options
@max_cost_option
@click.option(
    "--prices",
    metavar="IN,OUT[,READ[,WRITE]]",
    multiple=True,
    help="Dollars a million tokens, if the agent reports no cost.",
)
@agent_access_options
@sandbox_options
def compare(
    agents: Sequence[str],
    commands: Sequence[str],
    models: Sequence[str],
    hooks: bool,
    names: Sequence[str],
    page: Path | None,
    wants_json: bool,
    root: Path,
    max_cost: float | None,
    prices: Sequence[str],
    **shared: Any,
) -> None:
    """Run two arms, A and B, on SUITE, and say whether they differ.

    Give an agent, --model or --prices once for both arms, or twice for A and then B. An --agent comes
    before an --agent-command. Run the same command again to resume.

    \b
    Examples:
      threescore bench compare coding --repeats 3 \\
        --agent claude-code --agent codex
      threescore bench compare coding --agent claude-code \\
        --model sonnet --model opus
      threescore bench compare coding --agent claude-code \\
        --hooks --html hooks.html
    """
    setups = _setups(agents, commands, models, hooks, names, prices)
    if page and not os.access(page.parent, os.W_OK):
        raise UsageError(f"Cannot write a page in {page.parent}.", fix="Give --html a folder that exists.")
    options = BenchOptions(**shared)
    repeats, jobs = options.repeats, options.jobs
    with options.opened(root) as (suite, tasks, harness):
        arms = [
            Arm(setup, subject, open_store(root, suite, subject, harness.sandbox, setup.pricing))
            for setup, subject in zip(setups, subjects_for(setups, harness), strict=True)
        ]
        _announce(arms, len(tasks), repeats)
        tally = run_plan(interleave(harness, arms, tasks, repeats), harness.sandbox, max_cost, jobs)
    for arm in arms:
        refresh_status(root, arm.subject.id)
    if comparison := pair_up(suite.record, arms, tasks, repeats):
        _report(comparison, wants_json, page)
        warn(f"The attempts are kept in the catalogue {root}.")
    require_complete(tally)


def _setups(
    agents: Sequence[str],
    commands: Sequence[str],
    models: Sequence[str],
    hooks: bool,
    names: Sequence[str],
    prices: Sequence[str],
) -> list[Setup]:
    who = [*((agent, None) for agent in agents), *((None, command) for command in commands)]
    if not who or not (len(who) > 1 or len(models) > 1 or hooks):
        raise UsageError("A comparison needs two arms.", fix="Give two agents, two models, or --hooks.")
    if len(names) == 1:
        raise UsageError("--name is for both arms or neither.", fix="Give it twice: A's, then B's.")
    setups = [
        Setup(agent, command, name, model, has_hooks, Pricing.parse(price))
        for (agent, command), name, model, has_hooks, price in zip(
            _for_both(who, "An agent"),
            _for_both(names or [None], "--name"),
            _for_both(models or [None], "--model"),
            (False, hooks),
            _for_both(prices or [None], "--prices"),
            strict=True,
        )
    ]
    for setup in setups:
        require_agent_name(setup.name, setup.agent)
    return setups


def _for_both(given: Sequence[_Value], what: str) -> tuple[_Value, _Value]:
    if len(given) > 2:
        raise UsageError(f"{what} is given {len(given)} times, for two arms.", fix="Give it once or twice.")
    return given[0], given[-1]


def _announce(arms: Sequence[Arm], tasks: int, repeats: int) -> None:
    a, b = (arm.subject.id for arm in arms)
    warn(f"A is {a} and B is {b}: {counted(tasks, 'task')}, {counted(repeats, 'attempt')} each.")
    if tasks < FEWEST_TASKS:
        warn(f"With fewer than {FEWEST_TASKS} tasks there will be figures, but no intervals and no finding.")


def _report(comparison: Comparison, wants_json: bool, page: Path | None) -> None:
    if wants_json:
        print_json(as_json(comparison))
    else:
        print_view(lambda width: draw_comparison(comparison, width))
    if page:
        from threescore.web.compare import comparison_page

        try:
            write_atomically(page, comparison_page(comparison).encode(), SHARED_FILE)
        except OSError as error:
            fix = "The attempts are stored: run the same command with another --html."
            raise ThreescoreError(f"Cannot write {page}: {error.strerror}.", fix=fix) from error
        warn(f"Wrote {page}")
