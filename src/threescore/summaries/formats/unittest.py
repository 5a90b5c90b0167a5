"""unittest, and Django's runner on top of it."""

from threescore.summaries.page import HELD, Page
from threescore.summaries.toolkit.failures import FailureReport, hold_reports, places_in
from threescore.summaries.toolkit.progress import drop_passes

_TITLE = r"(?:FAIL|ERROR|UNEXPECTED SUCCESS): (.+)"
_RULE = r"={70}|-{70}"
_TEST = r"\w+ \([\w.]+\)"


def read(page: Page) -> None:
    reports = [_report(page, i, title[1]) for i, title in page.find(_TITLE) if page.line(i - 1) == "=" * 70]
    tallied = bool(page.find(r"Ran \d+ tests? in .*"))
    if reports or tallied:
        page.drop_matching(_RULE)
    hold_reports(page, reports)
    reported = {report.name for report in reports}
    for index, result in page.find(rf"({_TEST}) \.\.\. (?:FAIL|ERROR)"):
        if result[1] in reported:
            page.drop(index)
        else:
            page.mark([index], HELD)
            page.fail(result[1])
    drop_passes(page, [index for index, _ in page.find(rf"{_TEST} \.\.\. ok")], tallied=tallied)
    for index, _ in page.find(_TEST):  # A test with a docstring takes two lines.
        if page.line(index + 1).endswith(" ... ok"):
            page.drop(index, index + 1)


def _report(page: Page, title: int, name: str) -> FailureReport:
    lines = range(title, page.next_match(r"={70}$|Ran \d+ tests? in ", title + 1))
    error = page.next_match(r"\w[\w.]*(?::|$)", title + 2, lines.stop)
    return FailureReport(name, lines, place="".join(places_in(page, lines)[:1]), message=page.line(error))
