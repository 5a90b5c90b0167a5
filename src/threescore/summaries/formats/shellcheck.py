"""ShellCheck, which gives a place, the line of the script, and under it each finding."""

from threescore.summaries.page import Page
from threescore.summaries.toolkit.diagnostics import Diagnostic, group_diagnostics

_PLACE = r"In (.+) line (\d+):"
_FINDING = r"\s*\^[-^]* (SC\d+ \((\w+)\): .*)"


def read(page: Page) -> None:
    diagnostics = []
    for start, place in page.find(_PLACE):
        below = range(min(start + 2, len(page)), page.next_match(r"(?!\s*\^)", start + 2))
        findings = [finding for _, finding in page.find(_FINDING, below)]
        if not findings:
            continue
        has_fix = page.line(below.stop + 1) == "Did you mean:"
        end = page.next_match("$", below.stop + 1) if has_fix else below.stop
        diagnostics.append(
            Diagnostic(
                place[1],
                f" line {place[2]}",
                " ".join(finding[1] for finding in findings),
                range(start, end),
                is_error=any(finding[2] == "error" for finding in findings),
            )
        )
    group_diagnostics(page, diagnostics, by_message=True)
