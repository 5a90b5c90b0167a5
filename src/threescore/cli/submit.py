"""`threescore submit`: send figures to a team server."""

import sys

import click

from threescore.base.errors import ThreescoreError, UsageError
from threescore.base.text import counted
from threescore.cli.filters import TerminalProgress, filter_options, no_sync_option, synced_store
from threescore.cli.output import confirm, warn
from threescore.history.reports.filters import Filters
from threescore.history.reports.sessions import submittable
from threescore.team.client import sending
from threescore.team.client.destination import Destination, choose_destination, save_destination


@click.command()
@click.option("--server", metavar="URL", help="The team server. It is remembered.")
@click.option("--token", metavar="TOKEN", help="Your token, or - to type or pipe it. It is remembered.")
@click.option(
    "--share-names/--no-share-names",
    default=None,
    help="Also send repository and branch names. Off until chosen, then remembered.",
)
@click.option("--dry-run", is_flag=True, help="Print each request's body, and send and remember nothing.")
@click.option("--resend", is_flag=True, help="Also send what the server has acknowledged before.")
@click.option("--delete", is_flag=True, help="Delete all your data on the server instead.")
@click.option("--yes", is_flag=True, help="Do not ask before deleting.")
@filter_options(since="all")
@no_sync_option
def submit(
    server: str | None,
    token: str | None,
    share_names: bool | None,
    dry_run: bool,
    resend: bool,
    delete: bool,
    yes: bool,
    filters: Filters,
    no_sync: bool,
) -> None:
    """Send new and changed sessions to your team's server.

    Only numbers and labels go: never a prompt, a command, its output or a path.

    \b
    Examples:
      threescore submit --dry-run
      threescore submit --server https://HOST --token -
      threescore submit
    """
    if delete and (dry_run or resend or filters != Filters(scripted=True)):
        raise UsageError(
            "--delete removes all your sessions.", fix="Leave out --dry-run, --resend and filters."
        )
    destination = choose_destination(server, _read_token() if token == "-" else token, share_names)
    if not dry_run:
        _settle(destination, remember=(server, token, share_names) != (None, None, None))
    if delete:
        confirm(f"Delete all your sessions on {destination.server}?", assume_yes=yes)
        click.echo(f"Deleted {counted(sending.delete_own_data(destination, warn), 'session')}.")
        return
    with synced_store(no_sync) as opened:
        plan = sending.plan(destination, submittable(opened.store, filters), resend=resend)
    if dry_run:
        for outgoing in plan.pending:
            click.echo(outgoing.body)
        warn(f"Would send {_outcome(len(plan.pending), plan)} Nothing was sent.")
    else:
        _send(destination, plan)
    if not plan.pending and not plan.unchanged:
        warn("Only sessions in which threescore ran can be submitted. See: threescore install")


def _read_token() -> str:
    if sys.stdin.isatty():
        return str(click.prompt("Token", hide_input=True, err=True))
    return sys.stdin.buffer.readline(1000).decode(errors="replace")


def _settle(destination: Destination, *, remember: bool) -> None:
    if remember:
        save_destination(destination)
    destination.require_complete()
    if destination.exposes_token:
        warn(f"{destination.server} is not encrypted, so others on the network can read your token.")


def _send(destination: Destination, plan: sending.Plan) -> None:
    with TerminalProgress().step("Sending", len(plan.pending)) as advance:
        accepted = sending.send(destination, plan.pending, warn, advance)
    click.echo(f"Sent {_outcome(accepted, plan)}")
    if refused := len(plan.pending) - accepted:
        raise ThreescoreError(
            f"The server refused {counted(refused, 'session')}.",
            fix="Check that it runs the same version of threescore. They will be offered again.",
        )


def _outcome(count: int, plan: sending.Plan) -> str:
    return counted(count, "session") + (f"; {plan.unchanged:,} unchanged." if plan.unchanged else ".")
