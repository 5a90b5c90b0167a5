"""go test, with or without -v."""

import re

from threescore.summaries.page import HELD, PRINTED, Page
from threescore.summaries.toolkit.failures import places_in
from threescore.summaries.toolkit.lists import listed
from threescore.summaries.toolkit.progress import drop_passes

_ANNOUNCEMENT = r"=== (?:RUN|PAUSE|CONT|NAME) +(\S*)"
_RESULT = r"\s*--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)"
_BOUNDARY = r"=== [A-Z]|\s*--- [A-Z]{4}: |(?:PASS|FAIL)$|(?:ok  |FAIL|\?   )\t|panic: "


def read(page: Page) -> None:
    results = page.find(_RESULT)
    outcomes = {result[2]: result[1] for _, result in results}
    said: dict[str, range] = {}
    for index, announcement in page.find(_ANNOUNCEMENT):
        if output := _output_after(page, index, failed=outcomes.get(announcement[1]) == "FAIL"):
            said.setdefault(announcement[1], output)
        elif announcement[1] in outcomes or _is_pause_of_line_above(page, index):
            page.drop(index)
    parents = {name.rpartition("/")[0] for name, outcome in outcomes.items() if outcome == "FAIL"}
    for index, result in results:
        output = _output_after(page, index, failed=result[1] == "FAIL") or said.get(result[2], range(0))
        if result[1] == "FAIL":
            page.mark([index], HELD)
            if output or result[2] not in parents:
                _record(page, result[2], output or _panic_after(page, index))
    passes = [index for index, result in results if result[1] == "PASS"]
    drop_passes(page, passes, tallied=False)  # Go counts no tests.
    _join_alike(page, results)


def _is_pause_of_line_above(page: Page, index: int) -> bool:
    """Any other line on a test with no result may be the only sign of which one hung."""
    test = page.lines[index].removeprefix("=== PAUSE ")
    return page.line(index - 1) == f"=== RUN   {test}"


def _record(page: Page, test: str, output: range) -> None:
    page.fail(test, "".join(places_in(page, output)[:1]), page.line(output.start) if output else "")


def _panic_after(page: Page, result: int) -> range:
    has_panicked = page.line(result + 1).startswith("panic: ")
    return range(result + 1, page.next_match(_BOUNDARY, result + 2)) if has_panicked else range(0)


def _output_after(page: Page, index: int, *, failed: bool) -> range:
    lines = range(index + 1, page.next_match(_BOUNDARY, index + 1))
    if not any(page.lines[line] for line in lines):
        return range(0)
    if failed:
        page.mark((line for line in lines if page.lines[line].startswith("    ")), HELD)
    page.mark(lines, PRINTED)
    return lines


def _join_alike(page: Page, results: list[tuple[int, re.Match[str]]]) -> None:
    """Tests in a row that fail with the very same words, as when a helper of theirs does."""
    first, said = 0, [""]
    names: dict[int, list[str]] = {}
    end = -1
    for index, result in results:
        if result[1] != "FAIL" or result[0].startswith(" "):
            continue
        follows, end = index == end, page.end_of_indented(index)
        if follows and said and page.shown[index + 1 : end] == said:
            names.setdefault(first, []).append(result[2])
            page.drop(*range(index, end))
        else:
            first, said = end - 1, page.shown[index + 1 : end]
    for last_line, tests in names.items():
        page.note(last_line, f"The same in {len(tests):,} more: {listed(tests)}")
