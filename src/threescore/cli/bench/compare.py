"""`threescore bench compare`."""

import os
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from threescore.base.errors import ThreescoreError, UsageError
from threescore.base.files import write_atomically
from threescore.base.text import counted
from threescore.bench.compare.arms import Arm, interleave, require_same_setups, subjects_for
from threescore.bench.compare.comparison import Comparison, pair_up
from threescore.bench.compare.differences import differences_between
from threescore.bench.compare.wording import ALIKE, as_json
from threescore.catalog.editing import refresh_status
from threescore.catalog.files import SHARED_FILE
from threescore.cli.bench.arm_options import ArmOptions, arm_options
from threescore.cli.bench.compare_view import draw_comparison
from threescore.cli.bench.options import (
    BenchOptions,
    NoRepeats,
    allow_host_option,
    max_cost_option,
    sandbox_options,
    suite_options,
)
from threescore.cli.bench.progress import open_store, require_complete, run_plan
from threescore.cli.output import print_json, print_view, warn
from threescore.cli.verdict.options import catalog_option
from threescore.scoring.comparison import FEWEST_TASKS


@click.command(cls=NoRepeats)
@arm_options
@click.option("--html", "page", type=click.Path(dir_okay=False, path_type=Path), help="Also write a page.")
@click.option("--json", "wants_json", is_flag=True, help="Print JSON.")
@catalog_option
@suite_options
@max_cost_option
@allow_host_option
@sandbox_options
def compare(page: Path | None, wants_json: bool, root: Path, max_cost: float | None, **given: Any) -> None:
    """Run two arms, A and B, on SUITE, and say whether they differ.

    Give an agent, --model, --home, --instructions, --agent-args, --prices or one --env NAME once for both
    arms, or twice for A and then B, with '' for none. An --agent comes before an --agent-command. Run the
    same command again to resume.

    \b
    Examples:
      threescore bench compare coding --repeats 3 \\
        --agent claude-code --agent codex
      threescore bench compare coding --agent claude-code \\
        --model sonnet --model opus
      threescore bench compare coding --agent claude-code \\
        --hooks --html hooks.html
      threescore bench compare coding --agent codex \\
        --instructions long.md --instructions short.md
      threescore bench compare coding --try compact-earlier-codex
    """
    chosen = ArmOptions(**{field.name: given.pop(field.name) for field in fields(ArmOptions)})
    options = BenchOptions(variables=chosen.shared_variables, **given)
    setups = chosen.setups(options.grants)
    if page and not os.access(page.parent, os.W_OK):
        raise UsageError(f"Cannot write a page in {page.parent}.", fix="Give --html a folder that exists.")
    repeats, jobs = options.repeats, options.jobs
    with options.opened(root) as (suite, tasks, harness):
        arms = [
            Arm(setup, subject, open_store(root, suite, subject, harness.sandbox, setup.pricing))
            for setup, subject in zip(setups, subjects_for(setups, harness), strict=True)
        ]
        _announce(arms, len(tasks), repeats)
        plan = interleave(harness, arms, tasks, repeats)
        tally = run_plan(
            plan, harness.sandbox, max_cost, jobs, lambda: require_same_setups(arms, tasks, repeats)
        )
    for arm in arms:
        refresh_status(root, arm.subject.id)
    if comparison := pair_up(suite.record, arms, tasks, repeats):
        _report(comparison, wants_json, page)
        warn(f"The attempts are kept in the catalogue {root}.")
    require_complete(tally)


def _announce(arms: Sequence[Arm], tasks: int, repeats: int) -> None:
    a, b = (arm.subject.id for arm in arms)
    warn(f"A is {a} and B is {b}: {counted(tasks, 'task')}, {counted(repeats, 'attempt')} each.")
    differences = differences_between(*arms)
    for what, in_a, in_b in differences:
        warn(f"  {what}: A has {in_a}; B has {in_b}")
    for change in arms[1].setup.changes:
        for limit in change.limits():
            warn(limit)
    if not differences:
        warn(ALIKE)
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
