"""Lines that only say that a tool is getting on with it."""

from threescore.summaries.page import HELD, OPEN, Page, indent_of

_TALLY = (
    r"(?i).*?(?:\b\d+ (?:tests? )?(?:pass|fail|specs?\b|runs,|completed)"
    r"|\bpass(?:ed)?:? +\d|\bRan \d+ test|\btests?:? +\d|\bOK \(\d|PASSED +\] \d)"
)
# A test that passed only when it was tried again.
_SHAKY = ("(retry", "(retries", "(retried", "(flaky", "(attempt")


def drop_progress(page: Page, pattern: str, *, until: str = "") -> None:
    """After a failure the last such line says what was being done, unless `until` shows that it ended."""
    found = [index for index, _ in page.find(pattern)]
    has_ended = page.run.exit_code == 0 or (until and found and page.next_match(until, found[-1]) < len(page))
    page.drop(*(found if has_ended else found[:-1]))


def has_tally(page: Page, after: int) -> bool:
    return page.next_match(_TALLY, after + 1) < len(page)


def drop_passes(page: Page, passes: list[int], *, tallied: bool) -> None:
    """Drop passing tests. Where the tally was cut off, the first one and a count stand in for it."""
    passes = [index for index in passes if not any(sign in page.lines[index] for sign in _SHAKY)]
    if tallied:
        page.drop(*passes)
    elif len(passes) > 2:
        page.mark(passes[:1], HELD)
        page.drop(*passes[1:])
        is_scattered = bool(page.remaining(range(passes[1], passes[-1])))
        page.note(passes[0], f"… {len(passes) - 1:,} more like it{', here and below' * is_scattered}")


def drop_emptied_headings(page: Page, passes: list[int]) -> None:
    """Drop the names of suites with nothing left under them. Unindented lines may be a test's own."""
    emptied = set(passes) - set(page.remaining(passes))
    for index in sorted(emptied, reverse=True):
        above = index - 1
        while (
            above >= 0
            and 2 <= indent_of(page.lines[above]) == indent_of(page.lines[above + 1]) - 2
            and not page.remaining(range(above + 1, page.end_of_indented(above)))
            and page.marks[above] == OPEN
        ):
            page.drop(above)
            above -= 1
