"""go test, with or without -v."""

from threescore.summaries.page import HELD, PRINTED, Page
from threescore.summaries.toolkit.failures import places_in
from threescore.summaries.toolkit.lists import listed, shared_folder
from threescore.summaries.toolkit.progress import drop_passes

_ANNOUNCEMENT = r"=== (?:RUN|PAUSE|CONT|NAME) +(\S*)"
_RESULT = r"\s*--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)"
_BOUNDARY = r"=== [A-Z]|\s*--- [A-Z]{4}: |(?:PASS|FAIL)$|(?:ok  |FAIL|\?   )\t|panic: "
_MOST_PACKAGES = 5


def read(page: Page) -> None:
    results = page.find(_RESULT)
    outcomes = {result[2]: result[1] for _, result in results}
    said: dict[str, range] = {}
    for index, announcement in page.find(_ANNOUNCEMENT):
        if output := _output_after(page, index, failed=outcomes.get(announcement[1]) == "FAIL"):
            said.setdefault(announcement[1], output)
        elif announcement[1] in outcomes:
            page.drop(index)
    parents = {name.rpartition("/")[0] for name, outcome in outcomes.items() if outcome == "FAIL"}
    for index, result in results:
        output = _output_after(page, index, failed=result[1] == "FAIL") or said.get(result[2], range(0))
        if result[1] == "FAIL":
            page.mark([index], HELD)
            if output or result[2] not in parents:
                _record(page, result[2], output or _panic_after(page, index))
    passes = [index for index, result in results if result[1] == "PASS"]
    drop_passes(page, passes, tallied=False)  # Go counts no tests.
    _trim_packages(page)


def _record(page: Page, test: str, output: range) -> None:
    page.fail(test, "".join(places_in(page, output)[:1]), page.line(output.start) if output else "")


def _panic_after(page: Page, result: int) -> range:
    has_panicked = page.line(result + 1).startswith("panic: ")
    return range(result + 1, page.next_match(_BOUNDARY, result + 2)) if has_panicked else range(0)


def _output_after(page: Page, index: int, *, failed: bool) -> range:
    lines = range(index + 1, page.next_match(_BOUNDARY, index + 1))
    if not any(page.lines[line] for line in lines):
        return range(0)
    if failed:
        page.mark((line for line in lines if page.lines[line].startswith("    ")), HELD)
    page.mark(lines, PRINTED)
    return lines


def _trim_packages(page: Page) -> None:
    for _, package in page.find(r"FAIL\t(\S+) (\[.+\])"):
        page.fail(package[1], message=package[2])
    untested = [index for index, _ in page.find(r"\?   \t\S+\t\[no test files\]")]
    if len(untested) > 1:
        page.drop(*untested[1:])
        page.note(untested[0], f"… and {len(untested) - 1:,} more with no test files")
    passed = page.find(r"ok  \t(\S+)\t(?:[\d.]+s|\(cached\))")
    if len(passed) > _MOST_PACKAGES:
        folder = shared_folder([package[1] for _, package in passed])
        names = listed([package[1].removeprefix(folder) for _, package in passed])
        page.rewrite(passed[0][0], f"ok  \t{folder}: {names}" if folder else f"ok  \t{names}")
        page.drop(*(index for index, _ in passed[1:]))
    page.drop(
        *(
            index
            for index, _ in page.find("PASS|FAIL")
            if page.line(index + 1).startswith(("ok  \t", "FAIL\t"))
        )
    )
