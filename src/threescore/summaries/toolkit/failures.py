"""The reports of failed tests: hold them, name them, and show a repeated one once."""

import re

from threescore.summaries.page import GONE, HELD, Page
from threescore.summaries.toolkit.lists import listed

LIBRARY_PATHS = (
    *("site-packages/", "dist-packages/", "/lib/python3", "<frozen ", "node_modules/", "node:"),
    *("/gems/", "/rustc/", "/.cargo/registry/", "/src/runtime/", "/src/testing/", ".pyx", ".pxi"),
)
_PLACE = r'File "([^"]+)", line (\d+)|(?<![\w./@-])([\w./@-]+\.[A-Za-z]\w{0,5}):(\d+)'
_CONTEXT_LINE = r"\s*\d+ ?[|│](?: .*)?"
_POINTER_LINE = r"\s*[|│:]?\s+\^+"


class FailureReport:
    """The lines on one failed test. The first `heading` lines only name it."""

    def __init__(
        self, name: str, lines: range, *, heading: int = 1, place: str = "", message: str = ""
    ) -> None:
        self.name = name
        self.lines = lines
        self.heading = heading
        self.place = place
        self.message = message

    @property
    def body(self) -> range:
        return self.lines[self.heading :]


def is_library(line: str) -> bool:
    return any(path in line for path in LIBRARY_PATHS)


def places_in(page: Page, lines: range) -> list[str]:
    """Each `path:line` in the user's own code."""
    own = (page.lines[index] for index in lines if not is_library(page.lines[index]))
    found = (match for line in own if ":" in line or "File" in line if (match := re.search(_PLACE, line)))
    return [f"{match[1] or match[3]}:{match[2] or match[4]}" for match in found]


def hold_reports(page: Page, reports: list[FailureReport]) -> None:
    for report in reports:
        page.mark(report.lines, HELD)
    record_reports(page, reports)


def record_reports(page: Page, reports: list[FailureReport]) -> None:
    alike: dict[tuple[str, ...], list[FailureReport]] = {}
    for report in reports:
        body = tuple(page.shown[index] for index in page.remaining(report.body))
        place = report.place or next(iter(places_in(page, report.body)), "")
        page.fail(report.name, place, report.message or next(iter(body), ""))
        if body:
            alike.setdefault(body, []).append(report)
    for first, *repeats in alike.values():
        if repeats:
            for repeat in repeats:
                page.mark(repeat.lines, GONE)
            names = listed([repeat.name for repeat in repeats])
            page.note(page.remaining(first.lines)[-1], f"The same in {len(repeats):,} more: {names}")


def trim_code_frames(page: Page, lines: range) -> None:
    """Of an excerpt with line numbers, keep the lines that are pointed at."""
    for pointer, _ in page.find(_POINTER_LINE, lines):
        if not re.match(r"\s*(?:> *)?\d+ ?[|│]", page.line(pointer - 1)):
            continue
        page.drop(pointer)
        for start, step in ((pointer - 2, -1), (pointer + 1, 1)):
            at = start
            while at in lines and _is_context(page, at):
                page.drop(at)
                at += step


def _is_context(page: Page, index: int) -> bool:
    is_pointed_at = re.match(r"\s*[|│:]?\s+[\^~-]", page.line(index + 1))
    return bool(re.fullmatch(_CONTEXT_LINE, page.lines[index])) and not is_pointed_at
