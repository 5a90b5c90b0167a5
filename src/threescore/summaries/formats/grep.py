"""Matches of grep and ripgrep: each file is named once, and the matching text is never changed."""

import re

from threescore.summaries.looks import is_log
from threescore.summaries.page import FIXED, Page
from threescore.summaries.toolkit.lists import shared_folder

_MATCH = r"([^\s:]*[./][^\s:]*):(?:(\d+):)?.*"
_FEWEST = 4
_SHORTEST_ROOT = 30
_MOST_WITH_CONTEXT = 200


def read(page: Page) -> None:
    matches = dict(page.find(_MATCH, up_to=FIXED))
    if page.find(r"@@ -\d+.*", up_to=FIXED, clue="@@ -") or is_log(page.lines):
        return
    paths = {match[1] for match in matches.values()}
    is_numbered = any(match[2] for match in matches.values())
    # Without line numbers, what looks like a path may be the start of a line from one file.
    if len(page) < _FEWEST or not (is_numbered or _are_all_placed(page, matches, paths)):
        return
    # `a.go-old:x` may be a match in a file of that name, so it is no context of `a.go`.
    context = r"-\d+-" if is_numbered else r"-(?!\S*:)"
    root = shared_folder(list(paths)) if len(paths) > 2 else ""
    root = root if len(root) >= _SHORTEST_ROOT else ""
    heading = f"Under {root}\n" if root else ""
    end = 0
    for index, match in matches.items():
        if index >= end and page.marks[index] < FIXED:
            lines = _lines_of_file(page, match[1], index, end, context)
            end = lines.stop
            if len(lines) > 1:
                _name_once(page, match[1], lines, heading + match[1].removeprefix(root))
            elif root:
                page.rewrite(index, heading + page.shown[index].removeprefix(root))
            heading = ""


def _are_all_placed(page: Page, matches: dict[int, re.Match[str]], paths: set[str]) -> bool:
    """Each line but one, which may be cut, is a match or the context of one."""
    openings = tuple(f"{path}-" for path in sorted(paths)[:_MOST_WITH_CONTEXT])
    others = (line for index, line in enumerate(page.lines) if index not in matches)
    return sum(line != "--" and not line.startswith(openings) for line in others) <= 1


def _lines_of_file(page: Page, path: str, index: int, earliest: int, context: str) -> range:
    def belongs(at: int) -> bool:
        if not earliest <= at < len(page) or page.marks[at] >= FIXED:
            return False
        rest = page.lines[at].removeprefix(path)
        return rest != page.lines[at] and bool(re.match(f":|{context}", rest))

    start, end = index, index + 1
    while belongs(start - 1):
        start -= 1
    while belongs(end) or (page.line(end) == "--" and belongs(end + 1)):
        end += 1
    return range(start, end)


def _name_once(page: Page, path: str, lines: range, title: str) -> None:
    rows = {i: page.shown[i][len(path) + 1 :] if page.lines[i] != "--" else "--" for i in lines}
    if all(re.match(r"\d+:", row) for row in rows.values()):
        rows = _joined_by_text(rows)
    for index in lines:
        if index in rows:
            page.rewrite(index, f"{title}:\n{rows[index]}" if index == lines.start else rows[index])
        else:
            page.drop(index)
    page.note(lines[-1], "")


def _joined_by_text(rows: dict[int, str]) -> dict[int, str]:
    """`8,16:text` for two lines that read the same, unless they are part of a stretch of source."""
    numbers = {index: int(row.partition(":")[0][:18]) for index, row in rows.items()}
    beside = {number + step for number in numbers.values() for step in (-1, 1)}
    by_text: dict[tuple[str, int | None], list[int]] = {}
    for index, row in rows.items():
        stretch = index if numbers[index] in beside else None
        by_text.setdefault((row.partition(":")[2], stretch), []).append(index)
    return {
        indexes[0]: ",".join(rows[index].partition(":")[0] for index in indexes) + f":{text}"
        for (text, _), indexes in by_text.items()
    }
