"""Long listings: neighbours with one mode and owner share a line, in the order given."""

import re
from itertools import groupby

from threescore.summaries.page import Page
from threescore.summaries.toolkit.lists import runs_of

_ROW = (
    r"(?P<mode>[-dl][-rwxsStT]{9}[.+@]?) +\d+ (?P<owner>\S+ +\S+) +(?P<size>[\d.,]+[BKMGT]?) "
    r" ?(?P<date>\S+ +\S+ +[\d:]{4,5}|[\d-]{10} [\d:]{5}) (?P<name>.+)"
)


def read(page: Page) -> None:
    rows = dict(page.find(_ROW))
    for run in runs_of(list(rows)):
        for _, neighbours in groupby(run, key=lambda index: rows[index].group("mode", "owner")):
            first, *others = neighbours
            if others:
                page.rewrite(first, _on_one_line([rows[index] for index in (first, *others)]))
                page.drop(*others)


def _on_one_line(rows: list[re.Match[str]]) -> str:
    shared = f"{rows[0]['mode']} {' '.join(rows[0]['owner'].split())}"
    stretches = (
        f"{date}: " + ", ".join(f"{row['name']} {row['size']}" for row in alike)
        for date, alike in groupby(rows, key=lambda row: row["date"])
    )
    return f"{shared} {'; '.join(stretches)}"
