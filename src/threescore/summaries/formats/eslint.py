"""The stylish layout of ESLint and Stylelint: a path, then a row for each finding."""

from threescore.summaries.page import Page
from threescore.summaries.toolkit.diagnostics import Diagnostic, group_diagnostics

_ROW = r" +(\d+:\d+) +(error|warning|✖|⚠) +(.+)"
_FEWEST_TO_REGROUP = 4


def read(page: Page) -> None:
    rows = dict(page.find(_ROW))
    files: dict[int, str] = {}
    for index in rows:
        heading = page.line(index - 1)
        if index - 1 in files:
            files[index] = files[index - 1]
        elif index - 1 not in rows and "." in heading and not heading.startswith(" "):
            files[index] = heading
    # A long message may run over several lines, which leaves the rows below it without a path.
    if len(files) < len(rows) and any(
        index > min(files, default=len(page)) for index in rows.keys() - files.keys()
    ):
        files = {}
    folder = _shared_folder(set(files.values())) if len(files) >= _FEWEST_TO_REGROUP else ""
    diagnostics = []
    for index, path in files.items():
        position, level, text = rows[index].groups()
        message = f"{level} {'  '.join(filter(None, map(str.strip, text.split('  '))))}"
        short = path.removeprefix(folder)
        if index - 1 not in files:
            page.drop(index - 1)
            page.drop_matching("", range(max(index - 2, 0), index))
        page.rewrite(index, f"{short}:{position} {message}")
        is_error = level in ("error", "✖")
        diagnostics.append(
            Diagnostic(
                short, f":{position}", message, range(index, index + 1), is_error=is_error, folder=folder
            )
        )
    if folder:
        page.note(min(files) - 1, f"In {folder}")
    group_diagnostics(page, diagnostics)


def _shared_folder(paths: set[str]) -> str:
    """The part of absolute paths above the last folder that they share."""
    parts = zip(*(path.split("/")[:-1] for path in paths), strict=False)
    shared = []
    for names in parts:
        if len(set(names)) > 1:
            break
        shared.append(names[0])
    return "/".join(shared[:-1]) + "/" if len(shared) > 2 and not shared[0] else ""
