"""JSON that a tool printed. JSON lines are rows of data, and stay as they are."""

import re

from threescore.summaries.formats import github_replies
from threescore.summaries.page import GONE, HELD, PRINTED, Page
from threescore.summaries.toolkit.compact_json import compact, decode_at

_START = r'(?m)^(?:\{\s*"|\[\s*[{"\[])'
_MOST_MISREADINGS = 20  # Each takes time in the size of the output.


def read(page: Page) -> None:
    text = "\n".join(page.shown)
    is_github = github_replies.has_whole_replies(page)
    at = line = misreadings = 0
    slimmed_lines = []
    for start in (found.start() for found in re.finditer(_START, text)):
        if start < at or misreadings > _MOST_MISREADINGS:
            continue
        try:
            values, end = _values_from(text, start)
            shown = [github_replies.slimmed(value) for value in values] if is_github else values
            shorter = "\n".join(map(compact, shown))
        except (ValueError, RecursionError):
            misreadings += 1
            continue
        first = line + text.count("\n", at, start)
        at, line = end, first + text.count("\n", start, end)
        lines = range(first, line + 1)
        is_row = len(lines) == 1 and shown == values and _is_among_rows(page, first)
        if not is_row and not any(page.marks[index] in (PRINTED, HELD, GONE) for index in lines):
            page.join(lines, shorter)
            slimmed_lines += [line] if shown != values else []
    if slimmed_lines:
        page.note(slimmed_lines[-1], github_replies.LEFT_OUT)


def _values_from(text: str, start: int) -> tuple[list[object], int]:
    """Up to the end of a line. `gh api` puts nothing between two replies."""
    values, end = [], start
    while end < len(text) and text[end] != "\n":
        value, end = decode_at(text, end)
        values.append(value)
    return values, end


def _is_among_rows(page: Page, index: int) -> bool:
    return page.lines[index][0] in (page.line(index - 1)[:1], page.line(index + 1)[:1])
