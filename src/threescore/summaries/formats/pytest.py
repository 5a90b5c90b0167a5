"""pytest, with any traceback style, and cut at either end."""

import re

from threescore.summaries.formats.pytest_tracebacks import trim_traceback
from threescore.summaries.page import FIXED, GONE, HELD, OPEN, PRINTED, Page
from threescore.summaries.toolkit.failures import FailureReport, places_in, record_reports
from threescore.summaries.toolkit.progress import drop_passes

# Only pytest's own headings: a test may print a banner too.
_HEADINGS = (
    *("test session starts", "FAILURES", "ERRORS", "XFAILURES", "PASSES", "XPASSES"),
    *("warnings summary", "short test summary info", "slowest ", "tests coverage"),
)
_TALLY = r"(?:\d[\w ,]+|no tests ran) in [\d.]+s[ (\d:)]*"
_OUTCOMES = (" passed", " failed", " error", " skipped", " deselected", " xfailed", "no tests ran")
_TITLE = r"_+ (?!_ )(?:ERROR (?:at \w+ of|collecting) )?(.+?) _+"
_CAPTURED = r"-+ (Captured .+?) -+"
_VERDICT = r"(FAILED|ERROR) ([^\s\[]+(?:\[.*?\])?)(?: - (.*))?"
_PERCENT = r"(?: +\[ *\d+(?:%|/\d+)\])"
_PREAMBLE = (
    *("platform linux -- ", "platform darwin -- ", "platform win32 -- ", "rootdir: ", "configfile: "),
    *("testpaths: ", "plugins: ", "cachedir: ", "asyncio: mode", "hypothesis profile '"),
    *("scheduling tests via ", "bringing up nodes...", "-- Docs: https://docs.pytest.org"),
)
_DOTS = rf"(?:\S+\.py )?([.sxXFE]*){_PERCENT}?"
_RESULT = rf"(?P<test>\S+::.+?) (?P<outcome>PASSED|FAILED|ERROR){_PERCENT}?"
_WORKER_RESULT = rf"\[gw\d+\]{_PERCENT}? (?P<outcome>PASSED|FAILED|ERROR) (?P<test>\S+::.+)"
_NARROWEST_TERMINAL = 40


def read(page: Page) -> None:
    headings = _headings(page)
    found = page.find(_VERDICT, up_to=FIXED, clue="FAILED ") + page.find(_VERDICT, up_to=FIXED, clue="ERROR ")
    verdicts = sorted({i: match for i, match in found if ".py" in match[2] or "::" in match[2]}.items())
    reports: list[FailureReport] = []
    starts = [-1, *headings]
    for start, end in zip(starts, [*starts[1:], len(page)], strict=True):
        title, lines = headings.get(start, ""), range(start + 1, end)
        if title in ("FAILURES", "ERRORS") or (start < 0 and _is_cut_traceback(page, lines)):
            reports += _read_reports(page, lines)
        elif title.startswith("warnings summary"):
            _trim_warnings(page, lines)
    named = _name_reports(page, reports, verdicts)
    record_reports(page, reports)
    _trim_headings(page, headings)
    _trim_progress(page, named, tallied=any(not title.startswith(_HEADINGS) for title in headings.values()))


def _headings(page: Page) -> dict[int, str]:
    """The titles of sections, and the tally, which has no rule around it with -q."""
    headings = {}
    for index, line in enumerate(page.lines):
        title = line.strip("= ")
        is_section = line.startswith("=") and title.startswith(_HEADINGS)
        is_tally = (
            " in " in title and re.fullmatch(_TALLY, title) and any(word in title for word in _OUTCOMES)
        )
        if page.marks[index] == OPEN and (is_section or is_tally):
            headings[index] = title
    return headings


def _trim_headings(page: Page, headings: dict[int, str]) -> None:
    for (index, title), end in zip(headings.items(), [*list(headings)[1:], len(page)], strict=False):
        if title == "short test summary info":
            if not page.remaining(range(index + 1, end)):
                page.drop(index)
        elif title in ("test session starts", "FAILURES", "ERRORS"):
            page.drop(index)
        elif not title.startswith(_HEADINGS):
            page.rewrite(index, title)


def _is_cut_traceback(page: Page, lines: range) -> bool:
    return any(page.lines[index].startswith("E   ") for index in lines)


def _read_reports(page: Page, section: range) -> list[FailureReport]:
    titles = [found for found in page.find(_TITLE, section) if len(found[1][0]) >= _NARROWEST_TERMINAL]
    starts = [index for index, _ in titles]
    _trim_report(page, range(section.start, starts[0] if starts else section.stop))
    reports = []
    for (start, title), end in zip(titles, [*starts[1:], section.stop], strict=False):
        traceback = _trim_report(page, range(start + 1, end))
        errors = [page.lines[index][1:] for index in traceback if page.lines[index].startswith("E  ")]
        errors += [page.lines[index] for index in traceback if "Error: " in page.lines[index]]
        located = [i for i in traceback if not page.lines[i].startswith(("E ", " ", ">"))]
        places = [place for index in located for place in places_in(page, range(index, index + 1))]
        reports.append(
            FailureReport(
                title[1].removeprefix("[doctest] "),
                range(start, end),
                place="".join(places[:1]),
                message="".join(errors[:1]),
            )
        )
        page.rewrite(start, f"\n___ {page.lines[start].strip('_ ')} ___")
    return reports


def _trim_report(page: Page, lines: range) -> range:
    """Trim a traceback and what the test printed, and return the traceback's lines."""
    captures = page.find(_CAPTURED, lines, clue="- Captured ")
    traceback = range(lines.start, captures[0][0] if captures else lines.stop)
    trim_traceback(page, traceback)
    for index, capture in captures:
        page.rewrite(index, f"{capture[1]}:")
    page.mark(lines, PRINTED)
    return traceback


def _name_reports(
    page: Page, reports: list[FailureReport], verdicts: list[tuple[int, re.Match[str]]]
) -> set[str]:
    """Give each report its test's full id, so that the short summary need not repeat it."""
    by_title: dict[str, list[FailureReport]] = {}
    for report in sorted(reports, key=lambda report: "ERROR" in page.lines[report.lines.start]):
        by_title.setdefault(report.name, []).append(report)
    for index, verdict in verdicts:
        path, bracket, parameters = verdict[2].partition("[")
        title = (path.partition("::")[2].replace("::", ".") or path) + bracket + parameters
        if not by_title.get(title):
            page.mark([index], PRINTED)
            page.fail(verdict[2], message=verdict[3] or "")
            continue
        report = by_title[title].pop(0)
        heading = page.lines[report.lines.start].strip("_ ")
        report.name = verdict[2]
        is_error = heading.startswith("ERROR ")
        heading = heading.replace(title, verdict[2]) if is_error else f"FAILED {verdict[2]}"
        page.rewrite(report.lines.start, f"\n{heading}")
        said = (verdict[3] or "").removesuffix("...")
        said += page.shown[index][len(page.lines[index]) :].rstrip()
        if any(said in page.shown[line] for line in page.remaining(report.body)):
            page.marks[index] = GONE  # However long it is.
            _drop_echo(page, index, report)
    return {verdict[2] for _, verdict in verdicts}


def _drop_echo(page: Page, verdict: int, report: FailureReport) -> None:
    """With -vv or in CI, the short summary goes on to repeat the whole message."""
    said = {page.lines[index][1:].strip() for index in report.body if page.lines[index].startswith("E")}
    end = verdict + 1
    while end < len(page) and page.lines[end].strip() in said:
        end += 1
    page.drop(*range(verdict + 1, end))


def _trim_progress(page: Page, named: set[str], *, tallied: bool) -> None:
    page.drop_starting(_PREAMBLE)
    page.drop_matching(r"created: \d+/\d+ workers?|\d+ workers? \[\d+ items?\]", clue=" worker")
    passes = [index for index, _ in page.find(r"PASSED \S+::.+", clue="PASSED ")]
    by_workers = page.find(_WORKER_RESULT, clue="[gw")
    for index, result in page.find(_RESULT, clue="::") + by_workers:
        if result["outcome"] == "PASSED":
            passes.append(index)
        elif result["test"] in named:
            page.drop(index)
        else:
            page.rewrite(index, f"{result['test']} {result['outcome']}")
            page.fail(result["test"])
    drop_passes(page, sorted(passes), tallied=tallied)
    if not tallied:
        return
    page.drop_matching(r"(?:collecting \.\.\. )?collected \d+ items?", clue="collected ")
    for index, dots in page.find(_DOTS, clue="%]"):
        if named or not {"F", "E"} & set(dots[1]):
            page.drop(index)
    if by_workers:  # Each test was announced first.
        page.drop_matching(r"\S+\.py::[^\s\[]+(?:\[.*\])?")


def _trim_warnings(page: Page, section: range) -> None:
    """Each warning comes with the tests that raised it and the line that did."""
    page.drop_matching(r"\S+\.py(?:::.+|: \d+ warnings?|:\d+)", section)
    for index, _ in page.find(r"  \S+:\d+: \w+: .*", section):
        page.mark([index], HELD)
    page.drop_matching(r"    _?(?:warnings\.)?warn\(.*|", section)
