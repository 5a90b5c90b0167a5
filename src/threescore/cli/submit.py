"""`threescore submit`: send figures to a team server."""

import sys
from typing import NamedTuple

import click

from threescore.base.errors import ThreescoreError, UsageError
from threescore.base.text import counted
from threescore.cli.filters import TerminalProgress, filter_options, no_sync_option, synced_store
from threescore.cli.output import confirm, warn
from threescore.history.reports.filters import Filters
from threescore.history.reports.submittable import count_known_only_from_logs, submittable
from threescore.improve.report import kinds_found
from threescore.team.client import sending
from threescore.team.client.destination import Destination, choose_destination, is_saved, save_destination
from threescore.team.client.outgoing import prepare
from threescore.team.client.transport import Transport, connect
from threescore.team.wire import FROM_LOGS_PATH, ME_PATH, NAMES_PATH, Holdings


class _Offer(NamedTuple):
    """`kinds` are those of the person's findings, if they are due. `left_out` would go with --from-logs."""

    plan: sending.SendingPlan
    kinds: list[str] | None
    left_out: int


@click.command()
@click.option("--server", metavar="URL", help="The team server. It is remembered.")
@click.option("--token", metavar="TOKEN", help="Your token, or - to type or pipe it. It is remembered.")
@click.option(
    "--share-names/--no-share-names",
    default=None,
    help="Also send repository and branch names. Off until chosen, then remembered.",
)
@click.option(
    "--from-logs/--no-from-logs",
    default=None,
    help="Also send cost, kinds of finding and sessions known from logs. Off until chosen, then remembered.",
)
@click.option("--dry-run", is_flag=True, help="Print each request's body, and send and remember nothing.")
@click.option("--resend", is_flag=True, help="Also send what you deleted, and what the server holds already.")
@click.option("--delete", is_flag=True, help="Delete all your data on the server instead.")
@click.option("--yes", is_flag=True, help="Do not ask before deleting.")
@filter_options(since="all")
@no_sync_option
def submit(
    server: str | None,
    token: str | None,
    share_names: bool | None,
    from_logs: bool | None,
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
      threescore submit --from-logs
      threescore submit
    """
    if delete and (dry_run or resend or filters != Filters(scripted=True)):
        raise UsageError(
            "--delete removes all your sessions.", fix="Leave out --dry-run, --resend and filters."
        )
    destination = choose_destination(server, _read_token() if token == "-" else token, share_names, from_logs)
    if dry_run:
        _preview(destination, filters, no_sync, resend)
        return
    destination.require_complete()
    if destination.exposes_token:
        warn(f"{destination.server} is not encrypted, so others on the network can read your token.")
    with connect(destination, warn) as transport:
        if (server, token, share_names, from_logs) != (None, None, None, None):
            _remember(destination, transport)
        if delete:
            _delete(transport, yes)
            return
        if share_names is False or from_logs is False:
            _take_back(transport, names=share_names is False, from_logs=from_logs is False)
        held = sending.holdings(transport)
        transport.ledger.leave_to_server(held.sessions)
        _send(transport, _offer(destination, held, filters, no_sync, resend))


def _read_token() -> str:
    if sys.stdin.isatty():
        return str(click.prompt("Token", hide_input=True, err=True))
    return sys.stdin.buffer.readline(1000).decode(errors="replace")


def _remember(destination: Destination, transport: Transport) -> None:
    """A new server or token must work first. A choice alone is kept even if the server is away."""
    if not is_saved(destination):
        try:
            name = sending.whose_token(transport)
        except ThreescoreError as error:
            fix = "Check the address and the token, then run: threescore submit --server URL --token -"
            raise ThreescoreError(f"{error.cause} Your settings were not changed.", fix) from error
        warn(f"You are {name} on {destination.server}.")
    save_destination(destination)


def _delete(transport: Transport, yes: bool) -> None:
    confirm(f"Delete all sessions of {sending.whose_token(transport)} on {transport.server}?", assume_yes=yes)
    click.echo(f"Deleted {counted(sending.delete(transport, ME_PATH), 'session')}.")


def _take_back(transport: Transport, *, names: bool, from_logs: bool) -> None:
    try:
        sending.holdings(transport)  # To tell an older server from a wrong address.
        if names:
            click.echo(f"Removed the names from {counted(sending.delete(transport, NAMES_PATH), 'session')}.")
        if from_logs:
            gone = counted(sending.delete(transport, FROM_LOGS_PATH), "session")
            click.echo(f"Removed your cost, your kinds of finding and {gone} known only from logs.")
    except ThreescoreError as error:
        raise ThreescoreError(
            f"{error.cause} What you sent before stays there until this same command succeeds.", error.fix
        ) from error


def _offer(
    destination: Destination, held: Holdings | None, filters: Filters, no_sync: bool, resend: bool
) -> _Offer:
    with synced_store(no_sync) as opened:
        sessions = submittable(opened.store, filters, from_logs=destination.from_logs)
        every = list(prepare(sessions, share_names=destination.share_names))
        plan = (
            sending.plan(every, held, destination.server, resend=resend)
            if held
            else sending.SendingPlan(every)
        )
        if not destination.from_logs:
            return _Offer(plan, None, count_known_only_from_logs(opened.store, filters))
        # Findings replay the whole period, so they wait for new work. Nothing follows a deletion.
        is_due = plan.pending or (plan.unchanged and held and held.finding_kinds is None)
        return _Offer(plan, kinds_found(opened.store, filters) if is_due else None, 0)


def _preview(destination: Destination, filters: Filters, no_sync: bool, resend: bool) -> None:
    """A server that has not been chosen for good is not contacted."""
    held = None
    if is_saved(destination):
        try:
            with connect(destination, warn) as transport:
                held = sending.holdings(transport)
        except ThreescoreError as error:
            warn(f"{error.cause} So this shows every session, also those that it holds or you deleted.")
    offer = _offer(destination, held, filters, no_sync, resend)
    for outgoing in offer.plan.pending:
        click.echo(outgoing.body)
    if offer.kinds is not None:
        click.echo(sending.findings_body(offer.kinds))
    warn(f"Would send {_outcome(len(offer.plan.pending), offer.plan)} Nothing was sent.")
    _suggest(offer)


def _send(transport: Transport, offer: _Offer) -> None:
    pending = offer.plan.pending
    with TerminalProgress().step("Sending", len(pending)) as advance:
        accepted = sending.send(transport, pending, advance)
    click.echo(f"Sent {_outcome(accepted, offer.plan)}")
    if offer.kinds is not None:
        sending.send_findings(transport, offer.kinds)
    if refused := len(pending) - accepted:
        raise ThreescoreError(
            f"The server refused {counted(refused, 'session')}.",
            fix="Check that it runs the same version of threescore. They will be offered again.",
        )
    _suggest(offer)


def _outcome(count: int, plan: sending.SendingPlan) -> str:
    parts = [counted(count, "session")]
    if plan.unchanged:
        parts.append(f"{plan.unchanged:,} unchanged")
    if plan.deleted:
        parts.append(f"{plan.deleted:,} deleted from the server, which only --resend brings back")
    return "; ".join(parts) + "."


def _suggest(offer: _Offer) -> None:
    # An idle run from cron says nothing more.
    if offer.left_out and (offer.plan.pending or not any(offer.plan) or sys.stderr.isatty()):
        warn(
            f"Left out: {counted(offer.left_out, 'session')} known only from logs. "
            "To add their tasks, and your cost, to the team's Pulse: threescore submit --from-logs"
        )
    elif not any(offer.plan):
        warn("There is no session to send. See: threescore install")
