"""Passing tests of any runner that ticks them off: Mocha, Vitest, AVA, Bun, Deno, CTest, GoogleTest…"""

import re

from threescore.summaries.page import Page
from threescore.summaries.toolkit.progress import drop_emptied_headings, drop_passes, has_tally

_PASS = (
    r"\s*[✓✔√] .+|\(pass\) .+|\S.* \.\.\. ok(?: \(\w+\))?|\S.* > .+ PASSED| +PASS \[.+|  Passed \S.* \[.+\]"
    r"| *\d+/\d+ Test +#\d+: \S+ \.* +Passed .*|\[       OK \] .+| *\d+/\d+ \S.* OK +[\d.]+s"
)
_ANNOUNCEMENT = r" +Start +\d+: \S+|\[ RUN      \] .+"
_FEWEST = 5


def read(page: Page) -> None:
    passes = [
        index
        for index, _ in page.find(_PASS)
        if not re.search(r"[1-9]\d* (?:failed|skipped)", page.lines[index])
    ]
    tallied = bool(passes) and has_tally(page, passes[-1])
    # Ticks also mark the steps of builds and set-up scripts, which are worth reading.
    if not (tallied or page.run.family == "test") or len(passes) < _FEWEST:
        return
    drop_passes(page, passes, tallied=tallied)
    drop_emptied_headings(page, passes)
    page.drop_matching(_ANNOUNCEMENT, [index - 1 for index in passes if index])
