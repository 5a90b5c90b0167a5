"""The spec reporter of node:test. Its passing tests are left to the general reader of ticks."""

from threescore.summaries.page import GONE, Page
from threescore.summaries.toolkit.failures import FailureReport, hold_reports

_FAILED = r"\s*✖ (.+) \([\d.]+ms\)"
_NOISE = r"ℹ (?:(?:suites|cancelled|skipped|todo) 0|duration_ms [\d.]+)"


def read(page: Page) -> None:
    recap = page.next_match("✖ failing tests:", 0)
    reports = []
    for index, title in page.find(_FAILED, range(recap, len(page))):
        above = page.line(index - 1)
        place = above.removeprefix("test at ") if above.startswith("test at ") else ""
        reports.append(FailureReport(title[1], range(index, page.end_of_indented(index)), place=place))
    recapped = {page.lines[index].strip() for report in reports for index in report.lines} | {""}
    for index, _ in page.find(_FAILED, range(recap)):
        lines = range(index, page.end_of_indented(index))
        if all(page.lines[line].strip() in recapped for line in lines):
            page.mark(lines, GONE)
    hold_reports(page, reports)
    page.drop_matching(_NOISE)
    page.drop_matching(r"\s*▶ .+", range(recap) if page.find(r"ℹ tests \d+") else ())
