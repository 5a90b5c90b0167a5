"""The go command's lines on whole packages and modules."""

import re

from threescore.summaries.page import Page
from threescore.summaries.toolkit.lists import listed, shared_folder
from threescore.summaries.toolkit.progress import drop_passes

_PASSED = r"ok  \t(\S+)\t(?:[\d.]+s|\(cached\))"
_MOST_NAMED = 5


def read(page: Page) -> None:
    for _, package in page.find(r"FAIL\t(\S+) (\[.+\])", clue="FAIL\t"):
        page.fail(package[1], message=package[2])
    untested = page.find(r"\?   \t(\S+)\t\[no test files\]", clue="[no test files]")
    _count(page, untested, "?   ", "[no test files]")
    unmatched = page.find(_PASSED + r" \[no tests to run\]", clue="[no tests to run]")
    _count(page, unmatched, "ok  ", "[no tests to run]")
    if unmatched:
        page.drop_starting(("testing: warning: no tests to run",))
    if len(passed := page.find(_PASSED, clue="ok  \t")) > _MOST_NAMED:
        _count(page, passed, "ok  ", _which_ran(passed))
    verdicts = (index for index, _ in page.find("PASS|FAIL"))
    page.drop(*(index for index in verdicts if page.line(index + 1).startswith(("ok  \t", "FAIL\t"))))
    downloads = page.find(r"go: downloading \S+ v\S+", clue="go: downloading ")
    drop_passes(page, [index for index, _ in downloads], tallied=False)


def _count(page: Page, packages: list[tuple[int, re.Match[str]]], verdict: str, remark: str) -> None:
    if len(packages) > 1:
        page.rewrite(packages[0][0], f"{verdict}\t{len(packages):,} packages {remark}")
        page.drop(*(index for index, _ in packages[1:]))


def _which_ran(passed: list[tuple[int, re.Match[str]]]) -> str:
    """A few packages that were not cached are those that the last change touched. Many say nothing."""
    folder = shared_folder([package[1] for _, package in passed])
    ran = [package[1].removeprefix(folder) for _, package in passed if not package[0].endswith("(cached)")]
    cached = f"{len(passed) - len(ran):,} cached"
    names = f"; ran {listed(ran)}" if 0 < len(ran) <= _MOST_NAMED else ""
    return (f"in {folder} " if folder else "") + f"({cached}{names})"
