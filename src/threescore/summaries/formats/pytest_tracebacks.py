"""pytest's own style of traceback, which prints each function down to the line that failed."""

import re

from threescore.summaries.page import HELD, Page
from threescore.summaries.toolkit.failures import is_library

_LOCATION = r"\S+:\d+:(?: (in \S+|\w+))?"
_NOISE = (
    r"(?:_ )+_?",
    r" +[\^~]+",
    r"\[gw\d+\] \w+ -- Python .*",
    r" *(?:self|cls) += <[\w.<> =]+>",
    r"\w+ += <[\w.]+ object at 0x[0-9a-f]+>",
    r"E +Use -v to get more diff",
)
_LEAD_UP = 2


def trim_traceback(page: Page, lines: range) -> None:
    start = lines.start
    for index, location in page.find(_LOCATION, lines):
        if location[1] and location[1].startswith("in "):
            start = _trim_short_frame(page, index, lines)
        else:
            _trim_long_frame(page, range(start, index + 1))
            start = index + 1
    page.drop_noise(_NOISE, lines)
    _drop_common_items(page, lines)
    if any(page.lines[index].startswith("E ") for index in lines):
        page.drop_matching("", lines)
    page.mark(lines, HELD)


def _drop_common_items(page: Page, lines: range) -> None:
    """With -vv, what two dictionaries share is listed, and then shown again in the full diff."""
    for index, _ in page.find(r"E +Common items:", lines, clue="Common items:"):
        end = page.next_match(r"E +(?:Differing items:|(?:Left|Right) contains )|(?!E )", index, lines.stop)
        if page.next_match(r"E +Full diff:", end, lines.stop) < lines.stop:
            page.drop(*range(index, end))


def _trim_short_frame(page: Page, location: int, lines: range) -> int:
    """`path:line: in name`, then the statement. Returns where the next frame starts."""
    end = page.next_match(r"\S+:\d+:|E |_ _ |$", location + 1, lines.stop)
    is_followed = re.match(r"\S+:\d+:|_ _ ", page.line(end))
    is_plain = all(page.lines[index].startswith("    ") for index in range(location + 1, end))
    if is_library(page.lines[location]) and is_followed and is_plain:
        page.drop(*range(location, end))
    return end


def _trim_long_frame(page: Page, frame: range) -> None:
    """Arguments, source, the statement marked with `>`, any error, and last the location."""
    marked = page.next_match(r">   ", frame.start, frame.stop)
    if marked == frame.stop:
        return
    start = marked
    while start > frame.start and page.lines[start - 1][:4] in ("", "    "):
        start -= 1
    source = [index for index in range(start, marked) if page.lines[index]]
    if is_library(page.lines[frame[-1]]):
        page.drop(*source)
    else:
        page.drop(*source[:-_LEAD_UP])
        page.drop_matching(r"\s+(?:(?:async )?def test|@).*", source)
