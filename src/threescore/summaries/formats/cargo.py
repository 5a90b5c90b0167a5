"""Cargo's progress."""

from threescore.summaries.page import Page
from threescore.summaries.toolkit.progress import drop_progress


def read(page: Page) -> None:
    page.drop_matching(
        r" +Building \[[=> ]*\] \d+/\d+.*| +Blocking waiting for file lock .*| +Downloading crates \.\.\."
    )
    drop_progress(
        page,
        r" +(?:Compiling|Checking|Downloaded|Fresh|Documenting) [\w-]+ v\d\S*(?: \(.*\))?",
        until=" +Finished ",
    )
