"""Shows what is about to change in a file."""

import difflib
import os
from collections.abc import Sequence

import click

from threescore.base.redaction import mask_secrets
from threescore.base.text import printable


def diff_lines(old: str | None, new: str | None) -> list[str]:
    before, after = ((text or "").splitlines() for text in (old, new))
    return [mask_secrets(line) for line in difflib.unified_diff(before, after, lineterm="", n=2)][2:]


def print_changed_lines(lines: Sequence[str]) -> None:
    for line in lines:
        click.secho(printable(f"  {line}"), fg={"+": "green", "-": "red"}.get(line[:1]), color=colour())


def colour() -> bool | None:
    return False if os.environ.get("NO_COLOR") else None
