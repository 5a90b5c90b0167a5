"""`tasks`."""

from datetime import datetime

import click
from rich.table import Table
from rich.text import Text

from threescore.base.text import counted, one_line
from threescore.cli.drawing import banded
from threescore.cli.filters import filter_options, no_sync_option, synced_store
from threescore.cli.output import console, json_option, print_json, table, warn
from threescore.cli.wording import without_history
from threescore.history.reports.filters import Filters
from threescore.history.reports.tasks import PricedTask, count_tasks, list_tasks
from threescore.scoring.notation import dollars

_OUTCOME_STYLES = {"first-try win": "green", "rework loop": "red"}
_WIDE = 100


@click.command()
@filter_options(since="all")
@click.option(
    "--limit", type=click.IntRange(1), help="Only the latest N. The table's default is 40.", metavar="N"
)
@json_option
@no_sync_option
def tasks(filters: Filters, limit: int | None, as_json: bool, no_sync: bool) -> None:
    """List tasks, oldest first.

    A task is a run of prompts in one session, repository and branch, with no gap of over 30 minutes.

    \b
    Examples:
      threescore tasks --since 7d --repo shop
      threescore tasks --json | jq 'map(select(.reworkLoop))'
    """
    with synced_store(no_sync) as opened:
        shown = list_tasks(opened.store, filters, latest=limit or (None if as_json else 40))
        total = count_tasks(opened.store, filters)
        no_history = without_history(opened)
    if as_json:
        print_json(shown)
    elif not shown:
        warn(
            no_history
            or "No tasks match. Try fewer filters, or `threescore doctor` to see which logs are read."
        )
    else:
        terminal = console()
        terminal.print(_table(shown, terminal.width))
        if len(shown) < total:
            warn(f"The latest {len(shown)} of {counted(total, 'task')}. Use --limit for more.")


def _table(shown: list[PricedTask], width: int) -> Table:
    wide = width >= _WIDE
    made = table(
        "Started", *(["Repository"] if wide else []), ">Asks", ">Cost", "Score", "Outcome", "First ask"
    )
    for column in made.columns:
        column.no_wrap, column.overflow = True, "ellipsis"
    made.expand, made.columns[-1].ratio = True, 1
    for task in shown:
        started = datetime.fromisoformat(task.started_at).astimezone()
        made.add_row(
            f"{started:%Y-%m-%d %H:%M}" if wide else f"{started:%Y-%m-%d}",
            *([one_line(task.repo or "", 18)] if wide else []),
            str(task.asks),
            _cost(task),
            banded(task.score),
            Text(task.outcome, _OUTCOME_STYLES.get(task.outcome, "dim")),
            Text.assemble(("scripted: ", "dim") if task.scripted else "", task.title),
        )
    return made


def _cost(task: PricedTask) -> str:
    is_floor = task.cost_is_floor and task.known_cost_usd
    return f"≥ {dollars(task.known_cost_usd)}" if is_floor else dollars(task.cost_usd)
