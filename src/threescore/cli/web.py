"""`web`."""

import os
import socket
import sys
import threading

import click

from threescore.cli.filters import TerminalProgress, filter_options, no_sync_option, synced_store
from threescore.cli.output import warn
from threescore.history.reports.filters import Filters
from threescore.history.store.database import Store

port_option = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="Listen on this port, not on any free one.",
)
no_open_option = click.option("--no-open", is_flag=True, help="Print the address, but do not open a browser.")


@click.command()
@port_option
@no_open_option
@filter_options(since="30d", scripted=False)
@no_sync_option
def web(filters: Filters, port: int, no_open: bool, no_sync: bool) -> None:
    """Pulse in the browser, with your tasks, your sessions and a workbench for prompts.

    It listens on this machine only. The address that it prints holds a token, which is new at each start.

    \b
    Examples:
      threescore web
      threescore web --since 7d --repo shop
      threescore web --port 7360 --no-open
    """
    from threescore.web.local.server import listen

    with listen(port) as listener, synced_store(no_sync) as opened:
        serve_pages(opened.store, listener, filters, no_open=no_open, reads_logs=not no_sync)


def serve_pages(
    store: Store,
    listener: socket.socket,
    filters: Filters,
    *,
    no_open: bool,
    reads_logs: bool,
    is_sample: bool = False,
) -> None:
    import webbrowser

    from threescore.web.local.frame import LocalSite
    from threescore.web.local.guard import Keys
    from threescore.web.local.pages import prepare
    from threescore.web.local.refresher import Refresher
    from threescore.web.local.server import Entrances, serve

    def announce(entrances: Entrances) -> None:
        click.echo(entrances.lasting)
        warn("Pulse is at that address, for you alone. Ctrl-C stops it.")
        if not no_open and sys.stdout.isatty() and _has_desktop():
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[entrances.for_browser], daemon=True).start()

    prepare(store, filters, TerminalProgress())
    site = LocalSite(store.folder, Keys(), Refresher(store, reads_logs=reads_logs), is_sample, filters)
    serve(site, listener, announce)


def _has_desktop() -> bool:
    """Without one, a text browser would take over the terminal."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
