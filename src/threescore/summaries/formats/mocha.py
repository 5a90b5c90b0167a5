"""Mocha's list of failures. Its passing tests are left to the general reader of ticks."""

from threescore.summaries.page import Page
from threescore.summaries.toolkit.failures import FailureReport, hold_reports

_TITLE = r"  \d+\) (.+)"
_DEEPEST_SUITE = 12


def read(page: Page) -> None:
    for tally, _ in page.find(r"  \d+ failing"):
        end = page.next_match(r"  \d+ passing", tally + 1)
        starts = [index for index, _ in page.find(_TITLE, range(tally, end))]
        stops = [*starts[1:], end]
        hold_reports(page, [_report(page, range(*span)) for span in zip(starts, stops, strict=False)])


def _report(page: Page, lines: range) -> FailureReport:
    """The name runs over a line for each suite, and ends with a colon."""
    named = page.next_match(r".*:$", lines.start, min(lines.stop, lines.start + _DEEPEST_SUITE))
    heading = named - lines.start + 1 if page.line(named).endswith(":") else 1
    name = " ".join(page.lines[index].strip() for index in lines[:heading]).partition(") ")[2]
    frames = page.next_match(r"\s+at ", lines.start, lines.stop)
    end = page.next_match(r"(?!\s|$)", frames, lines.stop)
    return FailureReport(name.removesuffix(":"), range(lines.start, end), heading=heading)
