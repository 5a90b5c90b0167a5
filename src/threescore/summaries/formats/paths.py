"""Long lists of paths, from find, `rg -l` or `git ls-files`: a line for each folder."""

from threescore.summaries.page import Page
from threescore.summaries.toolkit.lists import listed, runs_of

_PATH = r"[^\s:,;'\"=(){}<>|]+"
_FEWEST = 40
_MOST_IN_FULL = 1_000
_NAMES_IN_A_CROWD = 20


def read(page: Page) -> None:
    for run in runs_of([index for index, _ in page.find(_PATH)]):
        if sum("/" in page.lines[index] for index in run) < _FEWEST:
            continue
        by_folder: dict[str, list[int]] = {}
        for index in run:
            by_folder.setdefault(page.lines[index].rstrip("/").rpartition("/")[0], []).append(index)
        most = len(run) if len(run) <= _MOST_IN_FULL else _NAMES_IN_A_CROWD
        for folder, (first, *others) in by_folder.items():
            if folder and others:
                names = [page.lines[index][len(folder) + 1 :] for index in (first, *others)]
                page.rewrite(first, f"{folder}/: {listed(names, most)}")
                page.drop(*others)
