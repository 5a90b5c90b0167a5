"""`pulse`, the default command."""

import os
import stat

import click

from threescore.base.errors import UsageError
from threescore.base.files import PRIVATE_FILE
from threescore.cli.filters import filter_options, no_sync_option, synced_store
from threescore.cli.output import console, json_option, print_json, print_view, warn
from threescore.cli.wording import without_history
from threescore.history.reports.filters import Filters
from threescore.history.reports.pulse_groups import GROUPINGS
from threescore.history.reports.pulse_json import groups_json, pulse_json
from threescore.history.reports.pulse_view import pulse_view
from threescore.history.store.database import Store
from threescore.improve.top import with_top_finding

_LATEST_SESSIONS = 3

by_option = click.option(
    "--by", type=click.Choice(list(GROUPINGS)), help="Compare both rates and the cost of a task."
)


@click.command()
@filter_options(since="30d", scripted=False)
@by_option
@json_option
@click.option(
    "--html",
    "html_file",
    type=click.Path(dir_okay=False, readable=False, allow_dash=True),
    help="Write one self-contained page. It holds no prompt text.",
)
@click.option("--with-prompts", is_flag=True, help="Quote a few of your prompts in that page.")
@no_sync_option
def pulse(
    filters: Filters, by: str | None, as_json: bool, html_file: str | None, with_prompts: bool, no_sync: bool
) -> None:
    """How your tasks went: first-try wins, corrections and what they cost.

    \b
    Examples:
      threescore
      threescore pulse --since 7d --repo shop
      threescore pulse --by model
      threescore pulse --json | jq .firstTryWins
      threescore pulse --html pulse.html
    """
    if with_prompts and html_file is None:
        raise UsageError("--with-prompts is for the page.", fix="Add --html FILE.")
    if as_json and html_file is not None:
        raise UsageError("--json and --html cannot be combined.", fix="Choose one.")
    with synced_store(no_sync) as opened:
        store, no_history = opened.store, without_history(opened)
        if no_history:
            warn(no_history + "\n")
        if html_file is not None:
            _write_page(store, filters, by, html_file, with_prompts=with_prompts)
            return
        if as_json or not no_history:
            show_pulse(store, filters, by, as_json=as_json)
            return
    from threescore.history.demo import demo_store

    with demo_store() as sample:
        show_pulse(sample, filters, by, is_sample=True)


def show_pulse(
    store: Store, filters: Filters, by: str | None, *, as_json: bool = False, is_sample: bool = False
) -> None:
    if as_json:
        document = groups_json(store, filters, by) if by else pulse_json(store, filters)
        print_json(document | {"sample": is_sample})
        return
    from threescore.cli.drawing import draw_sections, heading
    from threescore.cli.session_view import draw_recent
    from threescore.history.reports.cost import session_costs
    from threescore.history.reports.sessions import list_sessions, summaries

    view, terminal = pulse_view(store, filters, by), console()
    sections = view.sections if by or is_sample else with_top_finding(view.sections, store, filters)
    title = "Pulse on sample history (not your data)" if is_sample else "Pulse"
    terminal.print(heading(title, filters))
    print_view(lambda width: draw_sections(sections, width))
    if not view.sections:
        terminal.print("\nNo tasks match.", view.elsewhere and f"{view.elsewhere} Try --since all.")
    if view.left_out:
        terminal.print(f"\n{view.left_out} Add --scripted to count them.", style="dim")
    if by:
        return
    sessions = list_sessions(store, filters, limit=_LATEST_SESSIONS)
    costs = session_costs(store, (session.key for session in sessions))
    # A projection would have to read the logs again, and says little to somebody who has no hooks yet.
    live = {one.key: summaries(store, [one])[0] for one in sessions if one.live_commands}
    print_view(lambda width: draw_recent(sessions, costs, live, width))
    if view.sections and not is_sample:
        terminal.print(
            "\n`threescore web` shows each task; `threescore pulse --html FILE` saves a page.", style="dim"
        )


def _write_page(store: Store, filters: Filters, by: str | None, path: str, *, with_prompts: bool) -> None:
    from threescore.web.local import words
    from threescore.web.rendering import Frame, render

    shown = pulse_view(store, filters, by, with_prompts=with_prompts)
    if not by:
        sections = with_top_finding(shown.sections, store, filters, with_prompts=with_prompts)
        shown = shown._replace(sections=sections)
    page = render(
        "local/pulse_file.html", Frame("threescore"), words=words, filters=filters, shown=shown
    ).encode()
    if path == "-":
        click.echo(page)
        return
    mode = PRIVATE_FILE if with_prompts else 0o666
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        # A file that was there already keeps its mode when it is opened.
        if with_prompts and stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            os.chmod(path, PRIVATE_FILE)
        file.write(page)
    warn(f"Wrote {path}, {'with' if with_prompts else 'without'} prompt text.")
