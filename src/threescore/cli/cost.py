"""`cost`."""

import click
from rich.table import Table

from threescore.base.text import counted, one_line
from threescore.cli.filters import filter_options, no_sync_option, synced_store
from threescore.cli.output import (
    console,
    csv_option,
    json_option,
    one_format,
    print_csv,
    print_json,
    table,
    warn,
)
from threescore.history.reports.cost import Cost, CostGroup, loops_cost, total_cost
from threescore.history.reports.cost_groups import GROUPINGS, cost_by, price_gaps
from threescore.history.reports.filters import Filters
from threescore.scoring.notation import compact

_MOST_TABLE_ROWS = 40
_WIDE = 78


@click.command()
@click.option(
    "--by", type=click.Choice(list(GROUPINGS)), default="day", show_default=True, help="What a row is."
)
@filter_options(since="30d")
@json_option
@csv_option
@no_sync_option
def cost(by: str, filters: Filters, as_json: bool, as_csv: bool, no_sync: bool) -> None:
    """Tokens, and what they would cost at list price.

    A subscription bills differently. Where a count or a price is unknown, the cost is too.

    \b
    Examples:
      threescore cost --by model
      threescore cost --by task --since 7d
      threescore cost --by repo --since all --csv > cost.csv
    """
    one_format(as_json, as_csv)
    with synced_store(no_sync) as opened:
        store = opened.store
        groups, total, loops = (
            cost_by(store, filters, by),
            total_cost(store, filters),
            loops_cost(store, filters),
        )
        unpriced = price_gaps(store, filters).models
    if as_json:
        print_json(
            {"by": by, "rows": groups, "total": total, "reworkLoops": loops, "unpricedModels": unpriced}
        )
    elif as_csv:
        _print_csv(by, groups)
    elif not groups:
        warn(f"No tokens are stored for this period ({filters.describe_period()}). Try --since all.")
    else:
        terminal = console()
        terminal.print(f"Tokens and list-price cost, {filters.describe_period()}\n", style="bold")
        terminal.print(_table(by, groups, total, terminal.width))
        if loops.tokens.total:
            spent = f"{compact(loops.tokens.total)} tokens, {loops.price}"
            terminal.print(f"\nRework loops took {spent}.")
        if not total.tokens.complete:
            terminal.print("Some logs do not count every call, so their tokens are a floor.", style="dim")
        if total.tokens.estimated:
            terminal.print("Aider rounds its counts, so its figures are estimates.", style="dim")
        if unpriced:
            terminal.print(f"No list price is known for {one_line(', '.join(unpriced), 300)}.", style="dim")


def _table(by: str, groups: list[CostGroup], total: Cost, width: int) -> Table:
    wide = width >= _WIDE
    counts = (">Input", ">Cache read", ">Cache write", ">Output") if wide else (">Tokens",)
    made = table(by.capitalize(), *counts, ">Cost")

    def figures(row: Cost) -> list[str]:
        tokens = row.tokens
        shown = (
            (tokens.input, tokens.cache_read, tokens.cache_write, tokens.output) if wide else (tokens.total,)
        )
        return [*map(compact, shown), row.price]

    for group in groups[-_MOST_TABLE_ROWS:] if by == "day" else groups[:_MOST_TABLE_ROWS]:
        made.add_row(one_line(_label(by, group), width - (54 if wide else 24)), *figures(group))
    if len(groups) > _MOST_TABLE_ROWS:
        made.add_row(f"{counted(len(groups) - _MOST_TABLE_ROWS, 'more row')} in --csv", style="dim")
    made.add_row("Total", *figures(total), style="bold")
    return made


def _label(by: str, group: CostGroup) -> str:
    name = group.name or "unknown"
    if by == "task":
        return group.detail or f"(no task) {name[:8]}"
    if by == "session":
        return f"{name[:13]} {group.detail}"
    return f"{group.detail}: {name}" if by == "branch" and group.detail else name


def _print_csv(by: str, groups: list[CostGroup]) -> None:
    print_csv(
        [by, "detail", "input", "cacheRead", "cacheWrite", "output", "costUsd", "knownCostUsd"],
        (
            [group.name, group.detail, *group.tokens.counts, group.cost_usd, group.known_cost_usd]
            for group in groups
        ),
    )
