"""Coverage tables of coverage.py and Istanbul: the files that are fully covered share a line."""

from threescore.summaries.page import HELD, Page
from threescore.summaries.toolkit.lists import listed

_COVERED = r"(\S+\.\w+)(?: +\d+){2,4} +100(?:\.0+)?%| +(\S+\.\w+) +(?:\| +100 ){4}\|"
_ROW = r"\S+(?: +\d+){2,4} +[\d.]+%.*|.*(?:\| +[\d.]+ ){4}\|.*"
_FEWEST = 3


def read(page: Page) -> None:
    covered = page.find(_COVERED)
    if len(covered) >= _FEWEST:
        page.drop(*(index for index, _ in covered))
        last_row = page.next_match(r"-{5}|TOTAL|$", covered[-1][0]) - 1
        page.note(last_row, f"At 100%: {listed([row[1] or row[2] for _, row in covered])}")
    page.drop_matching(r"-{10}[-|]*")
    page.mark((index for index, _ in page.find(_ROW)), HELD)
