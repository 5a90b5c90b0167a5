"""Long lists of paths, from find, `rg -l` or `git ls-files`: a line for each folder."""

from threescore.summaries.page import Page
from threescore.summaries.toolkit.lists import listed, runs_of, shared_folder

_PATH = r"\t?[^\s:,;'\"=(){}<>|]+"
_FEWEST = 40
_FEWEST_UNDER_A_ROOT = 8  # There, most of each line is the same.
_SHORTEST_ROOT = 16
_MOST_IN_FULL = 1_000
_NAMES_IN_A_CROWD = 20


def read(page: Page) -> None:
    for run in runs_of([index for index, _ in page.find(_PATH)]):
        paths = {index: page.lines[index].lstrip("\t") for index in run}
        root = shared_folder(list(paths.values()))
        root = root if len(root) >= _SHORTEST_ROOT else ""
        if sum("/" in path for path in paths.values()) >= (_FEWEST_UNDER_A_ROOT if root else _FEWEST):
            _join_by_folder(page, paths, root)


def _join_by_folder(page: Page, paths: dict[int, str], root: str) -> None:
    by_folder: dict[tuple[str, int], dict[int, str]] = {}
    latest = ("", 0)
    for index, path in paths.items():
        below = path.removeprefix(root)
        folder = below[: below.rstrip("/").rfind("/") + 1]
        # A short list may be the top of a ranking, as from `ls -t`, so only neighbours share a line.
        if folder != latest[0]:
            latest = (folder, index if len(paths) < _FEWEST else 0)
        by_folder.setdefault(latest, {})[index] = below.removeprefix(folder)
    most = len(paths) if len(paths) <= _MOST_IN_FULL else _NAMES_IN_A_CROWD
    for (folder, _), names in by_folder.items():
        first, *others = names
        row = f"{folder or './'}: {listed(list(names.values()), most)}" if others else folder + names[first]
        page.rewrite(first, f"Under {root}\n{row}" if root and first == next(iter(paths)) else row)
        page.drop(*others)
