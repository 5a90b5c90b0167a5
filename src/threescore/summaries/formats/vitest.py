"""Vitest. Its passing tests are left to the general reader of ticks."""

from threescore.summaries.page import PRINTED, Page
from threescore.summaries.toolkit.failures import FailureReport, hold_reports, trim_code_frames

_NOISE = (
    r"⎯+(?:\[\d+/\d+\]⎯*)?|⎯+ Failed (?:Tests|Suites) \d+ ⎯+| +Start at  [\d:]+| +Duration  \d.*| RUN  v\d.*"
)


def read(page: Page) -> None:
    for index, _ in page.find(r"std(?:out|err) \| .+"):
        page.mark(range(index, page.next_match("$", index)), PRINTED)
    page.drop_matching(r" ❯ .*node_modules/.*:\d+")
    reports = []
    for start, title in page.find(r" FAIL  (.+)"):
        lines = range(start, page.next_match(r"⎯⎯| FAIL  | Test Files ", start + 1))
        trim_code_frames(page, lines)
        reports.append(FailureReport(title[1], lines))
    hold_reports(page, reports)
    names = {report.name.rpartition(" > ")[2] for report in reports}
    for index, cross in page.find(r" +× (?:.* > )?(.+?)(?: \d+ms)?"):
        if cross[1] in names:
            page.drop(index, *range(index + 1, page.next_match(r"(?! +→ )", index + 1)))
    page.drop_matching(_NOISE)
    for index, heading in page.find(r"⎯+ (.+?) ⎯+"):
        page.rewrite(index, f"{heading[1]}:")
