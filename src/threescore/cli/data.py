"""`sync`, `export` and `forget`."""

import click

from threescore.agents import title_of
from threescore.base.text import counted
from threescore.cli.filters import filter_options, no_sync_option, synced_store
from threescore.cli.output import print_json, warn
from threescore.cli.wording import where_we_looked
from threescore.history.export import export_sessions
from threescore.history.filters import Filters


@click.command()
def sync() -> None:
    """Read what is new in the agents' logs.

    Reports do this by themselves. What was read stays, even after an agent deletes its log, so a daily
    sync keeps a history longer than the agents' own 30 days.

    \b
    Example:
      threescore sync
    """
    with synced_store(no_sync=False) as opened:
        report = opened.synced
        assert report is not None
        if not report.found:
            warn(where_we_looked(report.folders))
        sessions, prompts = (
            opened.store.value(f"SELECT count(*) FROM {name}") for name in ("overviews", "prompts")
        )
    agents = ", ".join(map(title_of, report.found))
    news = (
        f"Read {report.read:,} of {counted(report.found.total(), 'log')} ({agents})"
        if report.read
        else "Nothing new"
    )
    click.echo(f"{news}. Stored: {counted(sessions, 'session')}, {counted(prompts, 'prompt')}.")


@click.command()
@filter_options(since="all")
@no_sync_option
def export(filters: Filters, no_sync: bool) -> None:
    """Print everything stored, a session a line, as JSON.

    \b
    Examples:
      threescore export > history.jsonl
      threescore export --since 7d | jq -r '.prompts[].text'
    """
    with synced_store(no_sync) as opened:
        for session in export_sessions(opened.store, filters):
            print_json(session, indent=0)
