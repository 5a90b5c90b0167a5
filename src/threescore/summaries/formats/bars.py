"""Progress bars and spinners that were printed line after line. The last says how far things got."""

from threescore.summaries.page import Page

_BAR = r" *[█▓▒░]{10,} +\d+(?:/\d+|%)"
_SPINNER = r" *[⠁-⣿]"


def read(page: Page) -> None:
    page.drop_matching(_SPINNER)
    page.drop(*[index for index, _ in page.find(_BAR)][:-1])
