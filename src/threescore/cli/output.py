"""Printing: data to stdout, progress and warnings to stderr."""

import re
import sys
from typing import TYPE_CHECKING

import click
import msgspec

from threescore.base.text import printable

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")

# JSON allows these raw, but a terminal would obey them.
_UNESCAPED_CONTROLS = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def console(*, stderr: bool = False) -> "Console":
    """A console that reads no markup, so that users' text stays text. Style with `rich.text.Text`."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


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


def print_json(value: object, *, indent: int = 2) -> None:
    """Print `value` as JSON; with `indent=0`, on one line."""
    text = msgspec.json.format(msgspec.json.encode(value), indent=indent).decode()
    escaped = _UNESCAPED_CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    sys.stdout.flush()
    sys.stdout.buffer.write(escaped.encode() + b"\n")


def warn(message: str) -> None:
    click.echo(printable(message), err=True)
