"""The Test Anything Protocol, as written by node:test, tape, bats and others."""

from threescore.summaries.page import GONE, Page
from threescore.summaries.toolkit.failures import FailureReport, hold_reports, places_in
from threescore.summaries.toolkit.progress import drop_passes

_RESULT = r"\s*(not )?ok \d+(?: -)? ?(.*)"
_DETAIL_NOISE = (
    r"\s+(?:---|\.\.\.|duration_ms: [\d.]+|type: '(?:test|suite)')",
    r"\s+(?:failureType: 'testCodeFailure'|code: 'ERR_(?:ASSERTION|TEST_FAILURE)')",
    r" +\w[\w.<> \[\]]* \((?:node:\S+|<anonymous>|index \d+)\)| +node:\S+",
)
_NOISE = r"TAP version \d+|\s+1\.\.\d+|# (?:suites|cancelled|skipped|todo) 0|# duration_ms [\d.]+"


def read(page: Page) -> None:
    results = page.find(_RESULT)
    tallied = bool(page.find(r"# (?:tests|pass) +\d+"))
    if not (tallied or page.run.family == "test" or page.find(r"TAP version \d+|1\.\.\d+")):
        return
    passes, reports = [], []
    for index, result in results:
        details = _details(page, index)
        page.drop_noise(_DETAIL_NOISE, details)
        if result[1] and "# TODO" not in result[2]:
            reports.append(_report(page, result[2], range(index, details.stop)))
        elif not result[1] and " # " not in result[2] and not page.remaining(details):
            passes.append(index)
    hold_reports(page, reports)
    drop_passes(page, passes, tallied=tallied)
    page.drop_matching(_NOISE)
    _drop_announcements(page, {result[2].partition(" # ")[0] for _, result in results})


def _details(page: Page, result: int) -> range:
    is_described = page.line(result + 1).strip() == "---"
    return range(result + 1, page.end_of_indented(result) if is_described else result + 1)


def _report(page: Page, name: str, lines: range) -> FailureReport:
    error = page.next_match(r"\s+(?:error|message|operator): ", lines.start, lines.stop)
    message = page.line(error + page.line(error).endswith("|-")) if error in lines else ""
    return FailureReport(name, lines, place="".join(places_in(page, lines[1:])[:1]), message=message)


def _drop_announcements(page: Page, finished: set[str]) -> None:
    """A test that never finished keeps its name. So does one of tape's with more than passes under it."""
    for index, subtest in page.find(r"\s*# Subtest: (.*)"):
        if subtest[1] in finished:
            page.drop(index)
    if not page.find(r"# pass  \d+"):
        return
    for index, _ in page.find(r"# .+"):
        end = page.next_match(r"# |1\.\.", index + 1)
        if page.line(index + 1).startswith("ok ") and not page.remaining(range(index + 1, end)):
            page.mark([index], GONE)
