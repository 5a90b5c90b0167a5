"""Findings that start with their place: gcc, clang, javac, go, tsc, mypy, Pyright, flake8 and the like."""

import re

from threescore.summaries.page import OPEN, Page, indent_of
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


def read(page: Page) -> None:
    diagnostics: list[Diagnostic] = []
    for index, finding in page.find(_FINDING):
        if not _is_finding(finding) or (diagnostics and index in diagnostics[-1].lines):
            continue
        lines = range(index, _end_of_details(page, index))
        message = finding["message"]
        if message.startswith("note:") and diagnostics and diagnostics[-1].lines.stop == index:
            diagnostics[-1].lines = range(diagnostics[-1].lines.start, lines.stop)
        else:
            is_mild = finding["level"] in ("[WARNING] ", "w: ") or message.startswith(
                ("warn", "note", "info")
            )
            diagnostics.append(
                Diagnostic(finding["path"], finding["position"], message, lines, is_error=not is_mild)
            )
        page.drop(*(line for line in lines[1:] if is_bare_pointer(page.lines[line])))
        if page.line(index - 1) == finding["path"]:
            page.drop(index - 1)
    group_diagnostics(page, diagnostics)
    starts = {diagnostic.lines.start for diagnostic in diagnostics}
    for index, _ in page.find(_SETTING) if diagnostics else ():
        if index + 1 in starts and not page.remaining(
            range(index + 1, page.next_match(r"\S+: [A-Z]|\S+ ", index + 2))
        ):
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
        if line and (indent_of(line) > depth or is_source_line(line)) and not re.fullmatch(_FINDING, line):
            end += 1
        elif not line and re.match(r"\d+ ", page.line(end + 1)) and page.line(end + 2).endswith("~"):
            end += 3  # tsc --pretty sets its excerpt apart.
        else:
            break
    return end
