"""The stylish layout of ESLint and Stylelint: a path, then a row for each finding."""

import re

from threescore.summaries.page import Page
from threescore.summaries.toolkit.diagnostics import Diagnostic, group_diagnostics
from threescore.summaries.toolkit.lists import runs_of, shared_folder

_ROW = r" +(\d+:\d+) +(error|warning|✖|⚠) +(.+)"
_FEWEST_TO_REGROUP = 4


def read(page: Page) -> None:
    rows = dict(page.find(_ROW))
    files = _files_of(page, list(rows))
    folder = _project_folder(list(files.values())) if len(files) >= _FEWEST_TO_REGROUP else ""
    diagnostics = []
    for index, path in files.items():
        position, level, text = rows[index].groups()
        message = f"{level} {re.sub(' {3,}', '  ', text)}"
        short = path.removeprefix(folder)
        if index - 1 not in files:
            page.drop(index - 1)
            page.drop_matching("", range(max(index - 2, 0), index))
        page.rewrite(index, f"{short}:{position} {message}")
        lines, is_error = range(index, index + 1), level in ("error", "✖")
        diagnostics.append(
            Diagnostic(short, f":{position}", message, lines, is_error=is_error, folder=folder)
        )
    if folder:
        page.note(min(files) - 1, f"In {folder}")
    group_diagnostics(page, diagnostics)


def _files_of(page: Page, rows: list[int]) -> dict[int, str]:
    """The path above each row. A file with a message of several lines is left as it is."""
    files: dict[int, str] = {}
    for run in runs_of(rows):
        heading = page.line(run[0] - 1)
        is_path = re.fullmatch(r"[^\s:]\S*\.\w+|/.*\.\w+", heading) and not page.line(run[0] - 2)
        if is_path and not page.line(run[-1] + 1) and not _continues(page, run[-1] + 2):
            files |= dict.fromkeys(run, heading)
    return files


def _continues(page: Page, start: int) -> bool:
    """Whether more rows follow before another path or the tally."""
    end = page.next_match(r"\S+\.\w+$|/.*\.\w+$|[✖⚠] ", start)
    return bool(page.find(_ROW, range(start, end)))


def _project_folder(paths: list[str]) -> str:
    """The part of absolute paths above the last folder that they share."""
    above = shared_folder(paths).removesuffix("/").rpartition("/")[0]
    return f"{above}/" if above.startswith("/") else ""
