"""Drawings of folders. Plain indentation says as much, in far fewer tokens."""

from threescore.summaries.page import Page

_STEP = len("├── ")


def read(page: Page) -> None:
    for index, row in page.find(r"((?:[│ ][ \xa0]{2} )*[├└]── )(.+)"):
        page.rewrite(index, "  " * (len(row[1]) // _STEP) + row[2])
