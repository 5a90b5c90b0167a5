"""mise's account of its tasks: those that finished share a line."""

from threescore.summaries.page import Page
from threescore.summaries.toolkit.lists import listed

_TASK = r"\[([\w:.-]+)\] "
_FINISHED = r"Finished in [\d.]+(?:[µm]?s)"


def read(page: Page) -> None:
    finished = page.find(_TASK + _FINISHED)
    if len(finished) < 2:
        return
    names = [task[1] for _, task in finished]
    page.drop(*(index for index, _ in finished))
    page.note(finished[-1][0], f"Finished: {listed(names)}")
    page.drop_matching(_FINISHED)
    # A script's path only names the task again. A command line says what ran.
    page.drop(*(index for index, task in page.find(_TASK + r"\$ [~/]\S+") if task[1] in names))
