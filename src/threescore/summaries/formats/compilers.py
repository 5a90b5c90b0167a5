"""Findings that start with their place: gcc, clang, javac, go, tsc, mypy, Pyright, flake8 and the like."""

import re

from threescore.summaries.page import HELD, OPEN, Page, indent_of
from threescore.summaries.toolkit.diagnostics import (
    Diagnostic,
    group_diagnostics,
    is_bare_pointer,
    is_source_line,
)

_FINDING = (
    r"(?P<level>\[(?:ERROR|WARNING)\] |[ew]: |  |)(?P<path>(?:[A-Z]:|file:)?[^\s:()\[\]]+\.[A-Za-z+]\w{0,8})"
    r"(?P<position>:\d+(?::\d+)?|\(\d+,\d+\)|:\[\d+,\d+\])(?::| -|(?<=[\]\d])) (?P<message>\S.*)"
)
_SEVERITY = r"(?:fatal )?error\b|warning\b|note:|information:|[A-Z]{1,4}\d{3,4}\b|[CWEF]: "
_SETTING = r"\S+: (?:In (?:\w+ )*(?:function|constructor|destructor)|At top level|At global scope).*:"
_SYSTEM = ("/usr/include/", "/usr/lib/", "/Library/Developer/")
_THROUGH_HEADERS = (r"(?:In file included| +) from /usr/\S+", r"/usr/\S+: +required from .*")
_PYLINT_HEADING = "************* Module "
_MOST_LIBRARY_NOTES = 4


def read(page: Page) -> None:
    diagnostics: list[Diagnostic] = []
    library_notes = 0
    for index, finding in page.find(_FINDING):
        if not _is_finding(finding) or (diagnostics and index in diagnostics[-1].lines):
            continue
        lines = range(index, _end_of_details(page, index))
        _trim_details(page, lines, finding["path"])
        is_note = finding["message"].startswith("note:")
        library_notes = library_notes + finding["path"].startswith(_SYSTEM) if is_note else 0
        if library_notes > _MOST_LIBRARY_NOTES and finding["path"].startswith(_SYSTEM):
            page.drop(*lines)
        elif is_note and diagnostics and diagnostics[-1].lines.stop == index:
            diagnostics[-1].lines = range(diagnostics[-1].lines.start, lines.stop)
        elif is_note:
            page.mark(lines, HELD)
        else:
            diagnostics.append(_diagnostic(finding, lines))
    group_diagnostics(page, diagnostics)
    if diagnostics:
        _drop_settings(page)


def _diagnostic(finding: re.Match[str], lines: range) -> Diagnostic:
    path, position, message = finding.group("path", "position", "message")
    is_mild = finding["level"] in ("[WARNING] ", "w: ") or message.startswith(("warn", "info"))
    return Diagnostic(path, position, message, lines, is_error=not is_mild)


def _trim_details(page: Page, lines: range, path: str) -> None:
    for index in lines[1:]:
        has_label = re.match(r" +\| +[^\s^~]", page.line(index + 1))
        if is_bare_pointer(page.lines[index]) and not has_label:
            page.drop(index)
    if page.line(lines.start - 1) == path:  # Pyright names the file first.
        page.drop(lines.start - 1)


def _drop_settings(page: Page) -> None:
    """gcc's way through system headers, Pylint's headings, and a function with nothing left under it."""
    page.drop_noise(_THROUGH_HEADERS)
    page.drop_starting((_PYLINT_HEADING,))
    for index, _ in page.find(_SETTING):
        end = page.next_match(r"(?! |\S+:\d+:)", index + 1)
        if end > index + 1 and not page.remaining(range(index + 1, end)):
            page.drop(index)


def _is_finding(finding: re.Match[str]) -> bool:
    """Go names no severity, but nothing else gives a column and then a colon."""
    has_column = finding["position"].count(":") == 2 and finding[0][finding.end("position")] == ":"
    return bool(finding["level"].strip() or re.match(_SEVERITY, finding["message"]) or has_column)


def _end_of_details(page: Page, index: int) -> int:
    depth = indent_of(page.lines[index])
    end = index + 1
    while end < len(page) and page.marks[end] == OPEN:
        line = page.lines[end]
        is_detail = indent_of(line) > depth or is_source_line(line) or line.startswith("[ERROR]  ")
        if line and is_detail and not re.fullmatch(_FINDING, line):
            end += 1
        elif not line and re.match(r"\d+ ", page.line(end + 1)) and page.line(end + 2).endswith("~"):
            end += 3  # tsc --pretty sets its excerpt apart.
        else:
            break
    return end
