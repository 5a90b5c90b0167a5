"""Diagnostics with an arrow to their place and a drawn excerpt: rustc, Clippy and Ruff."""

import re

from threescore.summaries.page import Page
from threescore.summaries.toolkit.diagnostics import (
    Diagnostic,
    group_diagnostics,
    is_bare_pointer,
    is_source_line,
)

_ARROW = r"\s*--> (.+?)(:\d+:\d+)"
_BODY_END = r"(?![\s\d]|(?:help|note|info): |\.\.\.)"
_LINT = r"\s*= help: for further information visit \S+#(\w+)"
_NOISE = (
    r"\s*= (?:note: `#\[warn\(clippy::\w+\)\]` on by default|help: to override `-D warnings` add .*)|\.\.\."
)


def read(page: Page) -> None:
    diagnostics = []
    end = 0
    for arrow, place in page.find(_ARROW):
        heading = page.line(arrow - 1)
        if arrow <= end or not heading[:1].isalpha():
            continue
        end = page.next_match(_BODY_END, arrow + 1)
        body = range(arrow + 1, end)
        lints = page.find(_LINT, body)
        message = heading + "".join(f" [{lint[1]}]" for _, lint in lints)
        page.drop(arrow, *(index for index, _ in lints))
        _trim_excerpt(page, body, keeps_fix=place[1].endswith(".rs"))
        page.rewrite(arrow - 1, f"{place[1]}{place[2]}: {message}")
        is_error = not heading.startswith("warning")
        diagnostics.append(Diagnostic(place[1], place[2], message, range(arrow - 1, end), is_error=is_error))
    group_diagnostics(page, diagnostics)
    page.drop_matching(
        r"For more information about (?:this|an) error, try .*|Some errors have detailed expl.*"
    )


def _trim_excerpt(page: Page, body: range, *, keeps_fix: bool) -> None:
    """Labels, notes and help stay. So does the source that is pointed at, and what Rust suggests."""
    page.drop_matching(_NOISE, body)
    for index in body:
        line = page.lines[index]
        if is_bare_pointer(line):
            page.drop(index)
        elif is_source_line(line):
            is_pointed_at = re.match(r"\s*\|[\s|_/]*[\^+-]", page.line(index + 1)) or re.match(
                r"\s*\d+ \| +/ ", line
            )
            if not is_pointed_at:
                page.drop(index)
        elif not keeps_fix and re.match(r"\s*\d* +[-+~](?: |$)", line):
            page.drop(index)
