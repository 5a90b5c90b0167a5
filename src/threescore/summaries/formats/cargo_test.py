"""Rust's test harness."""

from threescore.summaries.page import HELD, PRINTED, Page
from threescore.summaries.toolkit.failures import FailureReport, places_in, record_reports
from threescore.summaries.toolkit.progress import drop_passes

_REPORT_END = r"---- .+ stdout ----|failures:$|test result: "
_NOISE = r"note: run with `RUST_BACKTRACE=1` .*|note: Some details are omitted, run with .*"
_EMPTY = r"test result: ok\. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out.*"


def read(page: Page) -> None:
    page.drop_matching(_NOISE)
    reports = [_report(page, index, title[1]) for index, title in page.find(r"---- (.+) stdout ----")]
    record_reports(page, reports)
    reported = {report.name for report in reports}
    tallies = page.find(r"test result: .*")
    for index, result in page.find(r"test (.+?)(?: - should panic)? \.\.\. FAILED"):
        if result[1] in reported:
            page.drop(index)
        else:
            page.fail(result[1])
    for index, _ in page.find("failures:"):
        names = range(index + 1, page.end_of_indented(index))
        if all(page.lines[name].strip() in reported for name in names):
            page.drop(index, *names)
    drop_passes(page, [index for index, _ in page.find(r"test .+ \.\.\. ok")], tallied=bool(tallies))
    if tallies:
        page.drop_matching(r"running \d+ tests?", range(tallies[-1][0]))
    empty = [index for index, _ in page.find(_EMPTY)]
    for index in empty if len(empty) < len(tallies) else ():
        page.drop(index)
        page.drop_matching(r" +(?:Running|Doc-tests) .*", range(max(index - 4, 0), index))


def _report(page: Page, title: int, name: str) -> FailureReport:
    lines = range(title, page.next_match(_REPORT_END, title + 1))
    panic = page.next_match(r"thread '.*panicked at |Error: ", title, lines.stop)
    page.mark([title, *range(panic, lines.stop)], HELD)
    page.mark(lines, PRINTED)
    place = "".join(places_in(page, range(panic, lines.stop))[:1])
    message = page.line(panic + page.line(panic).endswith(":")) if panic in lines else ""
    return FailureReport(name, lines, place=place, message=message)
