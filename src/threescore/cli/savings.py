"""`savings`."""

from collections.abc import Iterator

import click
import msgspec
from rich.console import RenderableType

from threescore.cli.drawing import heading
from threescore.cli.filters import TerminalProgress, filter_options, no_sync_option, synced_store
from threescore.cli.output import csv_option, json_option, one_format, print_csv, print_json, print_view, warn
from threescore.cli.savings_view import draw_savings
from threescore.cli.session_view import draw_recent
from threescore.cli.wording import without_history
from threescore.history.reports.cost import session_costs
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

    Savings are against what the agent would have shown its model, with an estimate of their share of the
    bill. It also lists waste, and the commands that print most and are summarised least.

    \b
    Examples:
      threescore savings
      threescore savings --since all --agent codex --json
    """
    one_format(as_json, as_csv)
    with synced_store(no_sync) as opened:
        store, no_history = opened.store, without_history(opened)
        sessions = list_sessions(store, filters)
        scored = summaries(store, sessions, TerminalProgress())
        found = {session.key: summary for session, summary in zip(sessions, scored, strict=True)}
        live = add_up_savings(store, found, projected=False)
        projected = add_up_savings(store, found, projected=True)
        latest = sessions[:_LATEST_SESSIONS]
        costs = session_costs(store, (session.key for session in latest))

    def view(width: int) -> Iterator[RenderableType]:
        yield heading("Savings", filters)
        for totals in (live, projected):
            if totals.sessions:
                yield from draw_savings(totals, projected=totals is projected)
        yield from draw_recent(latest, costs, found, width)

    if as_json:
        print_json({"live": live, "projected": projected})
    elif as_csv:
        print_csv(
            [
                "basis",
                "family",
                "commands",
                "summarized",
                "rawTokens",
                "savedTokens",
                "shownTokens",
                "savedAgainstShown",
            ],
            (
                [basis, *msgspec.structs.astuple(row)]
                for basis, totals in (("live", live), ("projected", projected))
                for row in totals.families
            ),
        )
    elif sessions:
        print_view(view)
    else:
        advice = "Try --since all." if filters.since else "Try fewer filters."
        warn(no_history or f"No session ran a command in this period ({filters.describe_period()}). {advice}")
