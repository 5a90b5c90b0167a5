"""Minified and generated lines that a search came across: only the text around the matches stays."""

import re
from fnmatch import fnmatchcase

from threescore.base.command_line import LineStep
from threescore.summaries.intent import searches_in
from threescore.summaries.page import GONE, Page

_PLACE = r"([^\s:]{0,300}[./][^\s:]{0,300}?)(?::\d+:|-\d+-|:)"
_SYNTAX = r"\\.|\[[^]]{0,80}]|\{[\d,]+}|\(\?\w*:?|[|().*+?^$]"
_PROSE = (".md", ".mdx", ".txt", ".rst", ".adoc", ".tex")
_LONGEST_CODE = 1_000
_LONGEST_PROSE = 4_000
_MARGIN = 80
_MOST_PIECES = 3


def read(page: Page) -> None:
    searches = searches_in(page.run.steps)
    words = [word for step in searches for word in step.operands]
    terms = terms_of(searches)
    for index, line in enumerate(page.shown if searches else ()):
        place = re.match(_PLACE, line) if len(line) > _LONGEST_CODE else None
        if not place or _is_named(place[1], words):
            continue
        if len(line) > (_LONGEST_PROSE if place[1].endswith(_PROSE) else _LONGEST_CODE):
            text = line[place.end() :]
            page.marks[index] = GONE
            page.note(index, f"{place[0]} [of {len(text):,} characters] …{'…'.join(_pieces(text, terms))}…")


def terms_of(searches: list[LineStep]) -> str:
    """A pattern for the plain stretches of theirs, whose dialect is not ours to run. It may be empty."""
    patterns = (word for step in searches for word in step.operands[step.program == "git" :][:1])
    terms = {term for pattern in patterns for term in re.split(_SYNTAX, pattern) if len(term.strip()) > 2}
    return "|".join(map(re.escape, sorted(terms, key=lambda term: (-len(term), term))))


def _is_named(path: str, words: list[str]) -> bool:
    """Lines of a file that was asked for are results, however long."""
    name = path.rpartition("/")[2]
    patterns = (word.rpartition("/")[2] for word in words)
    return any(pattern.strip("*") and fnmatchcase(name, pattern) for pattern in patterns)


def _pieces(text: str, terms: str) -> list[str]:
    """Around what was searched for, or else the opening."""
    pieces: list[str] = []
    end = 0
    for match in re.finditer(terms, text, re.I) if terms else ():
        if match.start() >= end:
            start, end = max(end, match.start() - _MARGIN), match.end() + _MARGIN
            pieces.append(text[start:end])
        if len(pieces) == _MOST_PIECES:
            break
    return pieces or [text[: 2 * _MARGIN]]
