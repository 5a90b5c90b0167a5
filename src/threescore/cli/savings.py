"""`savings`."""

from collections.abc import Iterator

import click
from rich.console import RenderableType
from rich.text import Text

from threescore.cli.filters import TerminalProgress, filter_options, no_sync_option, synced_store
from threescore.cli.output import csv_option, json_option, one_format, print_csv, print_json, print_view, warn
from threescore.cli.session_view import draw_recent, draw_savings
from threescore.history.reports.filters import Filters
from threescore.history.reports.savings import add_up_savings
from threescore.history.reports.sessions import list_sessions, summaries

_LATEST_SESSIONS = 10


@click.command()
@filter_options(since="30d")
@json_option
@csv_option
@no_sync_option
def savings(filters: Filters, as_json: bool, as_csv: bool, no_sync: bool) -> None:
    """What summaries saved, by family, and what they would have saved before threescore was installed.

    It also lists waste, and the commands that print most and are summarised least. Fewer tokens need not
    mean a lower bill: `threescore bench compare` measures that.

    \b
    Examples:
      threescore savings
      threescore savings --since all --agent codex --json
    """
    one_format(as_json, as_csv)
    with synced_store(no_sync) as opened:
        sessions = list_sessions(opened.store, filters)
        found = summaries(opened.store, sessions, TerminalProgress())
    live = add_up_savings(summary for summary in found if not summary.projected)
    projected = add_up_savings(summary for summary in found if summary.projected)

    def view(width: int) -> Iterator[RenderableType]:
        yield Text.assemble(("Savings", "bold cyan"), (f"  {filters.describe_period()}", "dim"))
        for totals in (live, projected):
            if totals.sessions:
                yield from draw_savings(totals, projected=totals is projected)
        yield from draw_recent(sessions[:_LATEST_SESSIONS], found[:_LATEST_SESSIONS], width)

    if as_json:
        print_json({"live": live, "projected": projected})
    elif as_csv:
        print_csv(
            ["basis", "family", "commands", "summarized", "rawTokens", "savedTokens"],
            (
                [basis, row.name, row.commands, row.summarized, row.raw_tokens, row.saved_tokens]
                for basis, totals in (("live", live), ("projected", projected))
                for row in totals.families
            ),
        )
    elif sessions:
        print_view(view)
    else:
        warn(f"No session ran a command in this period ({filters.describe_period()}). Try --since all.")
