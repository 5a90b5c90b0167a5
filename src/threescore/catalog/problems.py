"""Something wrong in a catalogue's files, with where it is and how to put it right."""

import difflib
from collections.abc import Iterable, Sequence
from typing import Literal

import msgspec

from threescore.base.errors import ThreescoreError

_MOST_LISTED = 20

Severity = Literal["error", "warning"]


class Problem(msgspec.Struct, frozen=True):
    """An error stops the site from being built. A warning does not, and the site shows the truth."""

    file: str
    field: str
    message: str
    fix: str
    severity: Severity = "error"

    def __str__(self) -> str:
        place = f"{self.file}: {self.field}" if self.field else self.file
        return f"{place}: {self.message} {self.fix}"


def refusal(problems: Sequence[Problem], outcome: str) -> ThreescoreError:
    """One error that lists `problems`, and ends by saying what was therefore not done."""
    lines = [str(problem) for problem in problems[:_MOST_LISTED]]
    if len(problems) > _MOST_LISTED:
        lines.append(f"... and {len(problems) - _MOST_LISTED:,} more.")
    return ThreescoreError("\n".join(lines), fix=outcome)


def suggest(wrong: str, known: Iterable[str], plural: str) -> str:
    """Offer the closest of `known`, or else list them."""
    names = sorted(known)
    if close := difflib.get_close_matches(wrong[:100], names, n=1):
        return f"Did you mean {close[0]}?"
    if not names:
        return f"There are no {plural} yet."
    more = ", ..." if len(names) > _MOST_LISTED else "."
    return f"The {plural} are: {', '.join(names[:_MOST_LISTED])}{more}"
