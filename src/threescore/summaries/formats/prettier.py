"""Prettier."""

from threescore.summaries.page import HELD, Page
from threescore.summaries.toolkit.progress import drop_passes


def read(page: Page) -> None:
    drop_passes(page, [index for index, _ in page.find(r"\S+ \d+ms \(unchanged\)")], tallied=False)
    if page.find(r"Checking formatting\.\.\.|\[warn\] Code style issues .*"):
        for index, file in page.find(r"\[warn\] (\S+)"):
            page.mark([index], HELD)
            page.fail("not formatted", file[1])
