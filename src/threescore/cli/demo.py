"""`demo`."""

import click

from threescore.cli.filters import filter_options
from threescore.cli.output import json_option
from threescore.cli.pulse import show_pulse
from threescore.history.demo import demo_store
from threescore.history.filters import Filters


@click.command()
@filter_options(since="30d", scripted=False)
@json_option
def demo(filters: Filters, as_json: bool) -> None:
    """Pulse on invented sample history, in a store of its own. Your logs are not read.

    \b
    Examples:
      threescore demo
      threescore demo --since all --repo shop
    """
    with demo_store() as store:
        show_pulse(store, filters, as_json=as_json, is_sample=True)
