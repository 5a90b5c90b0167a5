"""The findings of compilers and linters: each message once, with every place where it applies."""

import re

from threescore.summaries.page import GONE, HELD, Page
from threescore.summaries.toolkit.lists import listed

_MOST_ERRORS_IN_FULL = 40
_MOST_WARNINGS_IN_FULL = 12
_SOURCE_LINE = r"\s*\d+ +[|│].*"
_POINTER = r"\s*[|│]?[\s|/\\_^~+-]*"


class Diagnostic:
    """`position` is as the tool wrote it, such as `:4:23` or `(4,23)`. `folder` is left off `path`."""

    def __init__(
        self, path: str, position: str, message: str, lines: range, *, is_error: bool, folder: str = ""
    ) -> None:
        self.folder = folder
        self.path = path
        self.position = position
        self.message = message
        self.lines = lines
        self.is_error = is_error

    @property
    def place(self) -> str:
        return ":".join([self.folder + self.path, *re.findall(r"\d+", self.position)[:2]])


def is_source_line(line: str) -> bool:
    return bool(re.fullmatch(_SOURCE_LINE, line))


def is_bare_pointer(line: str) -> bool:
    return bool(re.fullmatch(_POINTER, line))


def group_diagnostics(page: Page, diagnostics: list[Diagnostic], *, by_message: bool = False) -> None:
    """Two are alike if they say the same of whatever source. Their notes count, unless `by_message`."""
    alike: dict[tuple[str, ...], list[Diagnostic]] = {}
    for diagnostic in diagnostics:
        page.mark(diagnostic.lines, HELD)
        if diagnostic.is_error:
            page.fail(diagnostic.message, diagnostic.place)
        details = (page.shown[index] for index in page.remaining(() if by_message else diagnostic.lines[1:]))
        notes = (line.removeprefix("[ERROR]").strip(" |^~-") for line in details if not is_source_line(line))
        alike.setdefault((diagnostic.message, *notes), []).append(diagnostic)
    for first, *repeats in alike.values():
        for repeat in repeats:
            page.mark(repeat.lines, GONE)
        if elsewhere := [repeat for repeat in repeats if repeat.place != first.place]:
            page.note(page.remaining(first.lines)[-1], f"  also at {_places(elsewhere)}")


def _places(diagnostics: list[Diagnostic]) -> str:
    if len(diagnostics) <= (_MOST_ERRORS_IN_FULL if diagnostics[0].is_error else _MOST_WARNINGS_IN_FULL):
        return listed([diagnostic.path + diagnostic.position for diagnostic in diagnostics])
    by_file: dict[str, list[str]] = {}
    for diagnostic in diagnostics:
        by_file.setdefault(diagnostic.path, []).append(diagnostic.position)
    return listed([path + " ".join(positions) for path, positions in by_file.items()])
