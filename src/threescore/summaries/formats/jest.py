"""Jest."""

from threescore.summaries.page import GONE, HELD, PRINTED, Page
from threescore.summaries.toolkit.failures import FailureReport, hold_reports, places_in, trim_code_frames
from threescore.summaries.toolkit.progress import drop_emptied_headings, drop_passes

_FILE = r" ?(PASS|FAIL) +((?:\S+ +)?\S+\.\w+)(?: \([\d.]+ m?s.*\))?"
_REPORT_END = (
    r"  ● | ?(?:PASS|FAIL) |Test Suites: |Summary of all failing| › \d+ snapshot|Snapshot Summary|-{5,}\|"
)
_NOISE = r"Snapshots: +0 total|Time: +[\d.]+ m?s.*|Ran all test suites\."
_ADVICE = (
    r" +(?:Jest failed to parse a file\. This happens|Out of the box Jest supports Babel).*",
    r" +(?:You'll find more details and examples|For information about custom transformations).*",
    r" +https://jestjs\.io/docs/\S+",
)


def read(page: Page) -> None:
    tallied = bool(page.find(r"Test Suites: .*"))
    files = dict(page.find(_FILE))
    _join_console_calls(page)
    reports = _reports(page, {index: match[2] for index, match in files.items()})
    hold_reports(page, reports)
    if not (tallied or files):
        return
    reported = {report.name.rpartition(" › ")[2] for report in reports}
    for index, cross in page.find(r" +✕ (.+?)(?: \([\d.]+ m?s\))?", clue="✕"):
        if cross[1] in reported:
            page.drop(index)
        else:
            page.mark([index], HELD)
            page.fail(cross[1])
    ticks = [index for index, _ in page.find(r" +[✓√] .+")]
    drop_passes(page, ticks, tallied=tallied)
    drop_emptied_headings(page, ticks)
    passed = [index for index, match in files.items() if match[1] == "PASS"]
    drop_passes(page, [index for index in passed if page.line(index + 1) != "  ● Console"], tallied=tallied)
    page.drop_matching(_NOISE)


def _join_console_calls(page: Page) -> None:
    """Calls in a row from one place share a heading and that place."""
    previous = range(0)
    for index, _ in page.find(r"  console\.\w+", clue="console."):
        call = range(index, page.end_of_indented(index))
        page.mark(call, PRINTED)
        follows = bool(previous) and previous.stop + 1 == index and not page.line(previous.stop - 2)
        is_placed = page.lines[call[-1]].startswith("      at ") and not page.line(call.stop - 2)
        if (
            follows
            and is_placed
            and all(page.lines[previous[end]] == page.lines[call[end]] for end in (0, -1))
        ):
            page.drop(*range(previous.stop - 2, index + 1))
        previous = call


def _reports(page: Page, files: dict[int, str]) -> list[FailureReport]:
    reports = []
    seen = set()
    file = ""
    titles = dict(page.find(r"  ● (.+)"))
    for start in sorted([*titles, *files]):
        if start in files:
            file = files[start]
            continue
        name = titles[start][1]
        lines = range(start, page.next_match(_REPORT_END, start + 1))
        text = tuple(filter(None, page.lines[start : lines.stop]))
        if name == "Console":
            page.mark(lines, PRINTED)
        elif (file, text) in seen:  # A long run repeats its failures at the end.
            page.mark(lines, GONE)
        else:
            seen.add((file, text))
            trim_code_frames(page, lines)
            if page.mentions("jestjs.io"):
                page.drop_noise(_ADVICE, lines)
            frames = [index for index, _ in page.find(r"\s+at .*", lines, up_to=HELD)]
            places = places_in(page, range(frames[0], lines.stop)) if frames else []
            name = f"{file} › {name}" if name == "Test suite failed to run" else name
            place = next((place for place in places if file and file in place), "".join(places[:1]) or file)
            reports.append(FailureReport(name, lines, place=place))
    return reports
