"""`demo`."""

import click

from threescore.base.errors import UsageError
from threescore.cli.filters import filter_options
from threescore.cli.output import json_option
from threescore.cli.pulse import by_option, show_pulse
from threescore.cli.web import no_open_option, port_option, serve_pages
from threescore.history.demo import demo_store
from threescore.history.reports.filters import Filters


@click.command()
@click.option("--web", "in_browser", is_flag=True, help="Show every page of it in the browser.")
@port_option
@no_open_option
@filter_options(since="30d", scripted=False)
@by_option
@json_option
def demo(filters: Filters, by: str | None, in_browser: bool, port: int, no_open: bool, as_json: bool) -> None:
    """Pulse on invented sample history, in a store of its own. Your logs are not read.

    \b
    Examples:
      threescore demo
      threescore demo --web
      threescore demo --since all --repo shop
    """
    if in_browser and (as_json or by):
        raise UsageError(
            f"--web and {'--json' if as_json else '--by'} cannot be combined.", fix="Choose one."
        )
    if (port or no_open) and not in_browser:
        raise UsageError("--port and --no-open are for the browser.", fix="Add --web.")
    if in_browser:
        from threescore.web.local.server import listen

        with listen(port) as listener, demo_store() as store:
            serve_pages(store, listener, filters, no_open=no_open, reads_logs=False, is_sample=True)
        return
    with demo_store() as store:
        show_pulse(store, filters, by, as_json=as_json, is_sample=True)
