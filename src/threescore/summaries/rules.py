"""Users' keep and drop rules."""

import re
from collections import Counter

from threescore.summaries.alarms import is_alarming
from threescore.summaries.page import FIXED, OPEN, Page

_NO_DIGITS = dict.fromkeys(b"0123456789")
_ROUTINE = 3


def compiled(patterns: tuple[str, ...]) -> list[re.Pattern[str]]:
    """Those that are valid. Whoever loads the rules reports the others."""
    valid = []
    for pattern in patterns:
        try:
            valid.append(re.compile(pattern))
        except (re.error, RecursionError, OverflowError):
            continue
    return valid


def kept_lines(page: Page, patterns: tuple[str, ...]) -> dict[int, str]:
    return {index: page.shown[index] for index in _matching(page, patterns)}


def loses_kept_line(output: str, text: str, patterns: tuple[str, ...]) -> bool:
    lost = set(output.split("\n")) - set(text.split("\n"))
    return any(rule.search(line) for rule in compiled(patterns) for line in lost)


def restore(page: Page, kept: dict[int, str]) -> None:
    """Bring lines back after the formats, which so read the same page with or without rules."""
    for index, text in kept.items():
        if page.marks[index] != FIXED:
            rewritten = page.shown[index]
            page.shown[index] = rewritten if len(rewritten) > len(text) else text
            page.marks[index] = FIXED


def drop_lines(page: Page, patterns: tuple[str, ...], *, shows_failure: bool) -> None:
    """Never a line that a format holds or that is alarming, and only a common one unless all went well."""
    if (shows_failure or page.run.exit_code) and not page.failures:
        return  # Something failed, and any line could be the one that says what.
    found = [i for i in _matching(page, patterns) if page.marks[i] == OPEN and not is_alarming(page.lines[i])]
    if shows_failure or page.run.exit_code != 0:
        wordings = Counter(_wording(page.lines[index]) for index in found)
        found = [index for index in found if wordings[_wording(page.lines[index])] >= _ROUTINE]
    page.drop(*found)


def _wording(line: str) -> str:
    return line.translate(_NO_DIGITS)


def _matching(page: Page, patterns: tuple[str, ...]) -> list[int]:
    rules = compiled(patterns)
    if not rules:
        return []
    return [index for index, line in enumerate(page.lines) if any(rule.search(line) for rule in rules)]
