"""`threescore server`: run the team server, and manage its people."""

from datetime import UTC, datetime

import click

from threescore.base.errors import UsageError
from threescore.base.text import counted
from threescore.cli.output import confirm, console, json_option, print_json, table, warn
from threescore.team.server.options import REQUESTS_PER_MINUTE, ServerOptions

_database_option = click.option(
    "--database",
    "location",
    metavar="URL",
    envvar="THREESCORE_DATABASE",
    show_envvar=True,
    help="postgresql://… or a SQLite file. By default, a file in the data folder.",
)


@click.group()
def server() -> None:
    """Run the team server and manage its tokens.

    \b
    Examples:
      threescore server token add ada
      threescore server run
    """


@server.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8330, show_default=True, help="0 picks a free one."
)
@_database_option
@click.option("--workers", type=click.IntRange(1, 64), default=1, show_default=True, help="Processes to run.")
@click.option("--public", is_flag=True, help="Show the leaderboard, and nothing else, without a token.")
@click.option(
    "--rate-limit",
    type=click.IntRange(0, 10**9),
    default=REQUESTS_PER_MINUTE,
    show_default=True,
    help="Requests a minute for each person, in each worker. 0 is no limit.",
)
@click.option(
    "--trust-proxy",
    metavar="ADDRESSES",
    default="127.0.0.1,::1",
    show_default=True,
    help="Proxies whose X-Forwarded headers are believed.",
)
def run(
    host: str, port: int, location: str | None, workers: int, public: bool, rate_limit: int, trust_proxy: str
) -> None:
    """Serve the API and the pages, until stopped.

    \b
    Examples:
      threescore server run
      threescore server run --workers 2 \\
        --database postgresql://threescore@db/team
    """
    from threescore.team.server.serving import Listener, serve
    from threescore.team.store.database import open_database
    from threescore.team.store.tokens import list_tokens

    listener = Listener.checked(host, port)
    with open_database(location) as database:
        click.echo(f"Serving {listener.url} from {database.name}")
        if not list_tokens(database):
            click.echo("Nobody has a token yet. Make one: threescore server token add NAME")
    options = ServerOptions(location, public, rate_limit)
    serve("threescore.web.team.app:worker_app", options, listener, workers, trust_proxy)


@server.group()
def token() -> None:
    """Add, list and revoke tokens.

    \b
    Examples:
      threescore server token add ada
      threescore server token revoke 3
    """


@token.command()
@click.argument("name")
@_database_option
def add(name: str, location: str | None) -> None:
    """Make a token for a person, and print it.

    One person may have several, such as one for each machine.

    \b
    Examples:
      threescore server token add ada
    """
    from threescore.team.store.database import open_database
    from threescore.team.store.tokens import add_token

    with open_database(location) as database:
        secret = add_token(database, name)
    warn(f"A token for {name}. It cannot be shown again. They use it with:")
    warn("  threescore submit --server URL --token -")
    click.echo(secret)


@token.command("list")
@_database_option
@json_option
def list_(location: str | None, as_json: bool) -> None:
    """List tokens by id, without their secrets.

    \b
    Examples:
      threescore server token list
    """
    from threescore.team.store.database import open_database
    from threescore.team.store.tokens import list_tokens

    with open_database(location) as database:
        rows = [
            (each.id, each.name, _day(each.created_at), _day(each.revoked_at))
            for each in list_tokens(database)
        ]
    if as_json:
        print_json([dict(zip(("id", "name", "createdOn", "revokedOn"), row, strict=True)) for row in rows])
    elif not rows:
        warn("There are no tokens. Make one: threescore server token add NAME")
    else:
        listing = table(">Id", "Person", "Made", "State")
        for number, name, made, revoked in rows:
            listing.add_row(str(number), name, made, f"revoked {revoked}" if revoked else "in use")
        console().print(listing)


@token.command()
@click.argument("id_or_name")
@click.option("--id", "is_id", is_flag=True, help="It is a token's id, though a person has that name.")
@click.option("--name", "is_name", is_flag=True, help="It is a person's name, though a token has that id.")
@_database_option
def revoke(id_or_name: str, is_id: bool, is_name: bool, location: str | None) -> None:
    """Revoke one token by id, or all of a person's.

    It takes effect at once, in browsers too. What they submitted stays.

    \b
    Examples:
      threescore server token revoke 3
      threescore server token revoke ada
    """
    from threescore.team.store.database import open_database
    from threescore.team.store.tokens import revoke_tokens

    if is_id and is_name:
        raise UsageError("--id and --name cannot be combined.", fix="Choose one.")
    with open_database(location) as database:
        revoked = revoke_tokens(database, id_or_name, "id" if is_id else "name" if is_name else None)
    click.echo(
        "\n".join(f"Revoked token {each.id} of {each.name}." for each in revoked) or "Revoked already."
    )


@server.command()
@click.argument("name")
@_database_option
@click.option("--yes", is_flag=True, help="Do not ask.")
def forget(name: str, location: str | None, yes: bool) -> None:
    """Delete a person, with their tokens and sessions.

    \b
    Examples:
      threescore server forget ada
    """
    from threescore.team.store.database import open_database
    from threescore.team.store.sessions import forget_person

    confirm("Delete this person's tokens and sessions for good?", assume_yes=yes)
    with open_database(location) as database:
        click.echo(f"Deleted {name} and {counted(forget_person(database, name), 'session')}.")


def _day(seconds: int | None) -> str | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC).date().isoformat()
