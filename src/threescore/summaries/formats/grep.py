"""Matches of grep and ripgrep: each file is named once, and the matching text is never changed."""

import re

from threescore.summaries.looks import is_log
from threescore.summaries.page import FIXED, GONE, LONGEST_LINE, Page

_MATCH = r"([^\s:]*[./][^\s:]*):(?:(\d+):)?.*"
_FEWEST = 16


def read(page: Page) -> None:
    matches = dict(page.find(_MATCH, up_to=FIXED))
    if page.has_diff or is_log(page.lines):
        return
    for index, match in matches.items():
        if (size := len(page.shown[index])) > 2 * LONGEST_LINE and match[2]:
            page.marks[index] = GONE
            page.note(index, f"{match[1]}:{match[2]}: … a line of {size:,} characters")
    # Without line numbers, what looks like a path may be the start of a line from one file.
    if len(page) < _FEWEST or (len(matches) < len(page) - 1 and not any(m[2] for m in matches.values())):
        return
    end = 0
    for index, match in matches.items():
        if index >= end and page.marks[index] < FIXED:
            lines = _lines_of_file(page, match[1], index, end)
            end = lines.stop
            _name_once(page, match[1], lines)


def _lines_of_file(page: Page, path: str, index: int, earliest: int) -> range:
    def belongs(at: int) -> bool:
        if not earliest <= at < len(page) or page.marks[at] >= FIXED:
            return False
        rest = page.lines[at].removeprefix(path)
        return rest != page.lines[at] and bool(re.match(r":|-\d+-", rest))

    start, end = index, index + 1
    while belongs(start - 1):
        start -= 1
    while belongs(end) or (page.line(end) == "--" and belongs(end + 1)):
        end += 1
    return range(start, end)


def _name_once(page: Page, path: str, lines: range) -> None:
    if len(lines) < 2:
        return
    rows = {i: page.shown[i][len(path) + 1 :] if page.lines[i] != "--" else "--" for i in lines}
    if all(re.match(r"\d+:", row) for row in rows.values()):
        rows = _joined_by_text(rows)
    for index in lines:
        if index in rows:
            page.rewrite(index, f"{path}:\n{rows[index]}" if index == lines.start else rows[index])
        else:
            page.drop(index)
    page.note(lines[-1], "")


def _joined_by_text(rows: dict[int, str]) -> dict[int, str]:
    """`8,16:text` for two lines that read the same, unless they are part of a stretch of source."""
    numbers = [int(row.partition(":")[0][:18]) for row in rows.values()]
    if set(numbers) & {number + 1 for number in numbers}:
        return rows
    by_text: dict[str, list[int]] = {}
    for index, row in rows.items():
        by_text.setdefault(row.partition(":")[2], []).append(index)
    return {
        indexes[0]: ",".join(rows[index].partition(":")[0] for index in indexes) + f":{text}"
        for text, indexes in by_text.items()
    }
