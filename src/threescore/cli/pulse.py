"""`pulse`, the default command."""

import os

import click

from threescore.base.errors import UsageError
from threescore.base.files import PRIVATE_FILE
from threescore.cli.filters import filter_options, no_sync_option, synced_store
from threescore.cli.output import json_option, print_json, print_view, warn
from threescore.cli.wording import where_we_looked
from threescore.history.reports.filters import Filters
from threescore.history.reports.pulse import local_pulse
from threescore.history.reports.pulse_json import pulse_json
from threescore.history.store.database import Store

_LATEST_SESSIONS = 3


@click.command()
@filter_options(since="30d", scripted=False)
@json_option
@click.option(
    "--html",
    "html_file",
    type=click.Path(dir_okay=False, readable=False, allow_dash=True),
    help="Write one self-contained page. It holds no prompt text.",
)
@click.option("--with-prompts", is_flag=True, help="Quote two of your prompts in that page.")
@no_sync_option
def pulse(filters: Filters, as_json: bool, html_file: str | None, with_prompts: bool, no_sync: bool) -> None:
    """How well you have been asking: first-try wins, and the habit worth most to change.

    \b
    Examples:
      threescore
      threescore pulse --since 7d --repo shop
      threescore pulse --json | jq .firstTryWins
      threescore pulse --html pulse.html
    """
    if with_prompts and html_file is None:
        raise UsageError("--with-prompts is for the page.", fix="Add --html FILE.")
    if as_json and html_file is not None:
        raise UsageError("--json and --html cannot be combined.", fix="Choose one.")
    with synced_store(no_sync) as opened:
        store, synced = opened.store, opened.synced
        nothing_anywhere = synced and not synced.found and not store.value("SELECT 1 FROM sessions")
        if synced and nothing_anywhere:
            warn(where_we_looked(synced.folders) + "\n")
        if html_file is not None:
            _write_page(store, filters, html_file, with_prompts=with_prompts)
            return
        if as_json or not nothing_anywhere:
            show_pulse(store, filters, as_json=as_json)
            return
    from threescore.history.demo import demo_store

    with demo_store() as sample:
        show_pulse(sample, filters, is_sample=True)


def show_pulse(store: Store, filters: Filters, *, as_json: bool = False, is_sample: bool = False) -> None:
    local = local_pulse(store, filters)
    if as_json:
        print_json(pulse_json(local, filters) | {"sample": is_sample})
        return
    from threescore.cli.pulse_view import draw_pulse
    from threescore.cli.session_view import draw_recent
    from threescore.history.reports.sessions import list_sessions, summaries

    title = "Pulse on sample history (not your data)" if is_sample else "Pulse"
    print_view(lambda width: draw_pulse(local, filters, width, title))
    sessions = list_sessions(store, filters, limit=_LATEST_SESSIONS)
    print_view(lambda width: draw_recent(sessions, summaries(store, sessions), width))


def _write_page(store: Store, filters: Filters, path: str, *, with_prompts: bool) -> None:
    from threescore.web.local.pulse_page import pulse_file

    page = pulse_file(store, filters, with_prompts=with_prompts).encode()
    if path == "-":
        click.echo(page)
        return
    mode = PRIVATE_FILE if with_prompts else 0o666
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(page)
    warn(f"Wrote {path}, {'with' if with_prompts else 'without'} prompt text.")
