"""`cost`."""

from dataclasses import asdict, replace

import click

from threescore.cli.cost_view import draw_cost
from threescore.cli.filters import filter_options, no_sync_option, synced_store
from threescore.cli.output import (
    console,
    csv_option,
    json_option,
    one_format,
    print_csv,
    print_json,
    print_view,
    warn,
)
from threescore.cli.post_mortem_view import draw_post_mortem
from threescore.cli.wording import where_we_looked
from threescore.history.reports.cost import total_cost
from threescore.history.reports.cost_filters import CostFilters, accounts_named, models_named
from threescore.history.reports.cost_groups import GROUPINGS
from threescore.history.reports.cost_report import CostReport, cost_json, cost_report, post_mortem_json
from threescore.history.reports.filters import Filters
from threescore.history.reports.post_mortem import post_mortem, whole_session
from threescore.history.reports.sessions import find_session
from threescore.history.store.database import Store
from threescore.history.sync.update import SyncReport


@click.command()
@click.option(
    "--by",
    type=click.Choice(GROUPINGS),
    metavar="WHAT",
    help=f"What a row is: {', '.join(GROUPINGS)}.  [default: day]",
)
@click.option(
    "--session", "session_id", metavar="ID", help="Why this session cost what it did, whatever the filters."
)
@click.option("--model", metavar="NAME", help="One model, or all with this in their names.")
@click.option("--account", metavar="FOLDER", help="One log folder, such as ~/.claude.")
@filter_options(since="30d")
@json_option
@csv_option
@no_sync_option
def cost(
    by: str | None,
    session_id: str | None,
    model: str | None,
    account: str | None,
    filters: Filters,
    as_json: bool,
    as_csv: bool,
    no_sync: bool,
) -> None:
    """Where the money goes: tokens, and their cost at list price.

    On a subscription, read the dollars as shares of your allowance. A figure that may be low is shown as
    a floor, with ≥.

    \b
    Examples:
      threescore cost --by cause
      threescore cost --by session --since 7d
      threescore cost --session 3e11898d
      threescore cost --by repo --since all --csv > cost.csv
    """
    one_format(as_json, as_csv)
    with synced_store(no_sync) as opened:
        store = opened.store
        if session_id is not None:
            _show_session(store, session_id, by, as_json, as_csv)
            return
        chosen = CostFilters(
            **asdict(filters), models=models_named(store, model), accounts=accounts_named(store, account)
        )
        report = cost_report(store, chosen, by or "day")
        if as_json:
            print_json(cost_json(report))
        elif as_csv:
            _print_csv(report)
        elif report.rows:
            title = f"Tokens and list-price cost, {filters.describe_period()}"
            _print_table(report, title)
        else:
            warn(_why_empty(store, chosen, opened.synced))


def _show_session(store: Store, session_id: str, by: str | None, as_json: bool, as_csv: bool) -> None:
    session = find_session(store, session_id, listed_by="cost --by session")
    report = cost_report(store, whole_session(session.key), by or "cause")
    if as_json:
        print_json(cost_json(report) | post_mortem_json(session, post_mortem(store, session.key)))
    elif as_csv:
        _print_csv(report)
    elif not report.rows:
        warn(f"Session {session.id} has no calls of a model in its log, so its cost is unknown.")
    elif report.by == "cause":
        found = post_mortem(store, session.key)
        print_view(lambda width: draw_post_mortem(session, report, found, width))
    else:
        _print_table(report, "Tokens and list-price cost of the session")


def _why_empty(store: Store, filters: CostFilters, synced: SyncReport | None) -> str:
    if not store.value("SELECT 1 FROM usage"):
        return where_we_looked(synced.folders) if synced and not synced.found else "No tokens are stored yet."
    if total_cost(store, replace(filters, since=None, until=None)).tokens.total is None:
        return "No stored tokens match these filters, in any period."
    advice = "Try a later --until." if filters.since is None else "Try --since all."
    return f"No tokens are stored for this period ({filters.describe_period()}). {advice}"


def _print_table(report: CostReport, title: str) -> None:
    """At the terminal's full width, since titles and paths are long."""
    terminal = console()
    for part in draw_cost(report, title, terminal.width):
        terminal.print(part)


def _print_csv(report: CostReport) -> None:
    print_csv(
        [report.by, "detail", "input", "cacheRead", "cacheWrite", "output", "costUsd", "knownCostUsd"],
        ([row.name, row.detail, *row.tokens.counts, row.cost_usd, row.known_cost_usd] for row in report.rows),
    )
