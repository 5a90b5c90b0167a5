"""Unified diffs, wherever they appear: every line stays, byte for byte but for colour."""

import re

from threescore.summaries.page import FIXED, Page
from threescore.summaries.screen import without_colour

_HUNK = r"(\s*)@@+ -\d+.*"
_HEADERS = (
    "diff ",
    "index ",
    "--- ",
    "+++ ",
    "new file",
    "deleted file",
    "similarity",
    "rename ",
    "old mode",
    "new mode",
)


def read(page: Page) -> None:
    written = page.output.removesuffix("\n").split("\n")
    end = 0
    for hunk, match in page.find(_HUNK, up_to=FIXED):
        if hunk < end:
            continue
        start, end = hunk, _end_of_hunks(page, hunk, len(match[1]))
        while page.line(start - 1).lstrip().startswith(_HEADERS):
            start -= 1
        is_coloured = "\x1b" in written[hunk]
        for index in range(start, end):
            page.shown[index] = without_colour(written[index]) if is_coloured else written[index]
        page.mark(range(start, end), FIXED)


def _end_of_hunks(page: Page, hunk: int, indent: int) -> int:
    """By the look of the lines, since test runners print hunks whose counts are not true."""
    end = hunk + 1
    while end < len(page) and re.match(r"[-+ \\@]|$", page.lines[end][indent:]):
        if page.lines[end][:indent].strip():
            break
        end += 1
    return end
