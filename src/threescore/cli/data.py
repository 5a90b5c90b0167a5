"""`sync`, `export` and `forget`."""

import click

from threescore.agents import title_of
from threescore.base.errors import UsageError
from threescore.base.text import counted
from threescore.base.times import start_of
from threescore.cli.filters import TerminalProgress, filter_options, no_sync_option, synced_store
from threescore.cli.output import confirm, print_json, warn
from threescore.cli.wording import where_we_looked
from threescore.history.reports.export import export_sessions
from threescore.history.reports.filters import Filters, parse_day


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
    with synced_store(no_sync, check=True) as opened:
        for session in export_sessions(opened.store, filters):
            print_json(session, indent=0)


@click.command()
@click.option("--older-than", metavar="WHEN", help="What happened before a date, or over 90d or 4w ago.")
@click.option("--repo", metavar="NAME", help="What happened in one repository, by name or path.")
@click.option("--all", "everything", is_flag=True, help="Everything.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
def forget(older_than: str | None, repo: str | None, everything: bool, yes: bool) -> None:
    """Delete stored prompts, commands and output for good. A later sync does not bring them back.

    The agents' own logs are left alone, and so is whatever you sent to a team server.

    \b
    Examples:
      threescore forget --older-than 90d
      threescore forget --repo client-portal
      threescore forget --all --yes
    """
    from threescore.history import forget as forgetting
    from threescore.improve.applied import forget_applied

    day = parse_day(older_than, "--older-than")
    if everything == bool(day or repo):
        raise UsageError("Say what to forget.", fix="Give --older-than, --repo or both, or else --all.")
    unwanted = forgetting.Unwanted(start_of(day.isoformat()) if day else None, repo or None)
    with synced_store(no_sync=False) as opened:
        counts = forgetting.count_unwanted(opened.store, unwanted)
        what = (
            f"{counted(counts.prompts, 'prompt')} and {counted(counts.commands, 'command')}"
            f" from {counted(counts.sessions, 'session')}"
        )
        confirm(f"Forget {what}, with their raw output?", assume_yes=yes)
        forgetting.forget(opened.store, unwanted, TerminalProgress())
        forget_applied(unwanted)
    click.echo(f"Forgot {what}.")
