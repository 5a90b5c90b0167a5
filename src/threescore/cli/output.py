"""Printing: data to stdout, progress and warnings to stderr."""

import re
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

import click
import msgspec

from threescore.base.errors import ThreescoreError, UsageError
from threescore.base.text import printable, spreadsheet_cell

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.table import Table

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
csv_option = click.option(
    "--csv", "as_csv", is_flag=True, help="Print CSV. An unknown figure is an empty cell."
)

_MOST_COLUMNS = 96

# JSON allows these raw, but a terminal would obey them.
_UNESCAPED_CONTROLS = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def console(*, stderr: bool = False) -> "Console":
    """A console that reads no markup, so that users' text stays text. Style with `rich.text.Text`."""
    from rich.console import Console

    from threescore.cli.trimming import TrimLines

    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    made.push_render_hook(TrimLines())
    return made


def table(*headings: str) -> "Table":
    """A table in the house style. A heading that starts with `>` is aligned right."""
    from rich.table import Table

    made = Table(box=None, pad_edge=False, header_style="dim")
    for heading in headings:
        is_number = heading.startswith(">")
        made.add_column(
            heading.lstrip(">"), justify="right" if is_number else "left", no_wrap=is_number, overflow="fold"
        )
    return made


def print_view(draw: Callable[[int], Iterable["RenderableType"]]) -> None:
    """Print what `draw` makes for a given width, which is capped so that lines stay easy to read."""
    terminal = console()
    terminal.width = min(terminal.width, _MOST_COLUMNS)
    for part in draw(terminal.width):
        terminal.print(part)


def one_format(as_json: bool, as_csv: bool) -> None:
    if as_json and as_csv:
        raise UsageError("--json and --csv cannot be combined.", fix="Choose one.")


def print_csv(headings: Sequence[str], rows: Iterable[Sequence[str | float | None]]) -> None:
    import csv

    def cell(value: str | float | None) -> object:
        if isinstance(value, str):
            return spreadsheet_cell(value)
        return f"{value:.6f}" if isinstance(value, float) else value

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(headings)
    writer.writerows(map(cell, row) for row in rows)


def print_json(value: object, *, indent: int = 2) -> None:
    """Print `value` as JSON; with `indent=0`, on one line."""
    text = msgspec.json.format(msgspec.json.encode(value), indent=indent).decode()
    escaped = _UNESCAPED_CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    sys.stdout.flush()
    sys.stdout.buffer.write(escaped.encode() + b"\n")


def confirm(question: str, *, assume_yes: bool) -> None:
    """Return only if the user agrees."""
    if assume_yes:
        return
    try:
        agreed = click.confirm(question, err=True)
    except click.Abort:
        click.echo(err=True)
        agreed = False
    if not agreed:
        raise ThreescoreError("Nothing was changed.", fix="Add --yes to go ahead without being asked.")


def warn(message: str) -> None:
    click.echo(printable(message), err=True)
