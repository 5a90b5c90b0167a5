"""git log, git status, and the progress of a transfer."""

import re
from itertools import groupby

from threescore.summaries.page import HELD, Page
from threescore.summaries.toolkit.lists import runs_of

_COMMIT = r"commit ([0-9a-f]{40,64})( \(.*\))?"
_DATE = r"Date: +(?:\w{3} (\w{3} \d+) (\d\d:\d\d):\d\d (\d{4}) \S+|(.+))"
_CHANGE = r"\t([a-z ]+): +(.+)"
_NOISE = (
    r'  \(use "git [\w/]+(?: --\w+)? <file>\.\.\." to (?:unstage|update|discard|include).*',
    r"(?:remote: )?\w+ing (?:objects|deltas|files): +\d(?:[\d%()/ ,.|s]|[KMG]iB|bytes|done)*",
    r"Delta compression using up to \d+ threads",
    r"(?:remote: )?Total \d+ \(delta \d+\), reused .*",
    r"remote:",
)
_FEWEST_COMMITS = 3
_SHORT_HASH = 10


def read(page: Page) -> None:
    page.drop_noise(_NOISE)
    if any(line.startswith(("Changes ", "Unmerged paths")) for line in page.lines):
        _join_changes(page)
    commits = page.find(_COMMIT)
    authors: list[str] = []
    for index, commit in commits if len(commits) >= _FEWEST_COMMITS else ():
        _shorten_commit(page, index, commit, authors)


def _join_changes(page: Page) -> None:
    changes = dict(page.find(_CHANGE))
    for run in runs_of(list(changes)):
        for kind, alike in groupby(run, key=lambda index: changes[index][1]):
            first, *others = alike
            page.rewrite(first, f"\t{kind}: " + ", ".join(changes[index][2] for index in (first, *others)))
            page.drop(*others)


def _shorten_commit(page: Page, index: int, commit: re.Match[str], authors: list[str]) -> None:
    """One line for the header and subject. An author is named when it changes, with an address once."""
    at = index + 1 + page.line(index + 1).startswith("Merge: ")
    date = re.fullmatch(_DATE, page.line(at + 1))
    if not (
        date
        and page.line(at).startswith("Author: ")
        and page.find(r"    .+", range(len(page))[at + 3 : at + 4])
    ):
        return
    author = page.lines[at].removeprefix("Author: ")
    byline = ""
    if authors[-1:] != [author]:
        byline = f"By {author.partition(' <')[0] if author in authors[-50:] else author}:\n"
        authors.append(author)
    day = date[4] or f"{date[1]} {date[3]}"
    page.rewrite(
        index, f"{byline}{commit[1][:_SHORT_HASH]}{commit[2] or ''} {day} {page.lines[at + 3].strip()}"
    )
    page.drop(*range(at, at + 4))
    body = range(at + 4, page.next_match(r"(?!    |$)", at + 4))
    page.drop_matching("", body)
    page.mark(body, HELD)
