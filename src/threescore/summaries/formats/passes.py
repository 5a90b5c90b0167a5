"""Passing tests of any runner that ticks them off: Mocha, Vitest, AVA, Bun, Deno, CTest, GoogleTest…"""

import re

from threescore.summaries.page import Page
from threescore.summaries.toolkit.progress import drop_emptied_headings, drop_passes, has_tally

_PASSES = (
    r"\s*[✓✔√] .+",
    r"\(pass\) .+",  # Bun
    r"\S.* \.\.\. ok(?: \(\w+\))?",  # Deno
    r"\S[^>]* > .+ PASSED",  # Gradle
    r" +PASS \[.+",  # nextest
    r"  Passed \S.* \[.+\]",  # dotnet
    r" *\d+/\d+ Test +#\d+: \S+ \.* +Passed .*",  # CTest
    r"\[       OK \] .+",  # GoogleTest
    r" *\d+/\d+ \S.* OK +[\d.]+s",  # Meson
    r"\S+#.+ = [\d.]+ s = \.",  # Minitest
    r"  \S[^\t]*:\t+\.: \([\d.]+\)",  # test-unit
)
_ANNOUNCEMENT = r" +Start +\d+: \S+|\[ RUN      \] .+"
_SAYS_MORE = r"\b[1-9]\d* (?:failed|skipped)|[Bb]ench|±|\d ?[a-z]*/(?:s|sec|op|iter)\b"
_GO = ("ok  \t", "FAIL\t", "--- FAIL: ", "=== RUN ")
_FEWEST = 5


def read(page: Page) -> None:
    passes = [index for index, row in page.find("|".join(_PASSES)) if not re.search(_SAYS_MORE, row[0])]
    indented = [index for index in passes if page.lines[index].startswith(" ")]
    if 2 * len(indented) > len(passes):  # Then a tick at the margin is one that a test printed.
        passes = indented
    if len(passes) < _FEWEST:
        return
    tallied = has_tally(page, passes[-1])
    # Ticks also mark the steps of builds and set-up scripts, which are worth reading.
    # Go has none of its own, so there the code under test printed them.
    if tallied or (page.run.family == "test" and not any(map(page.mentions, _GO))):
        drop_passes(page, passes, tallied=tallied)
        drop_emptied_headings(page, passes)
        page.drop_matching(_ANNOUNCEMENT, [index - 1 for index in passes if index])
