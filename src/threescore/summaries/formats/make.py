"""The progress of make, CMake, Ninja and configure scripts."""

from threescore.summaries.page import HELD, Page
from threescore.summaries.toolkit.progress import drop_progress

_COMPILER = r"(?:ccache )?(?:\S*[/-])?(?:gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(?:-\d+)?"
_COMPILING = (
    rf"\[ *\d+(?:%|/\d+)\] (?:Building|Compiling) [\w+]+ object \S+|{_COMPILER}(?= ).* -c .*"
    r"|  (?:CC|CXX|AR) +\S+"
)
_NOISE = (
    r"g?make\[\d+\]: (?:Leaving directory|Nothing to be done) .*",
    r"-- (?:Detecting .+|Check for working .+ - (?:skipped|works)|(?:Configuring|Generating) done.*)",
    r"-- (?:Looking for \S+(?: - found)?|Performing Test \w+(?: - Success)?)",
    r"(?:Scanning|Consolidate compiler generated) dependencies of target \S+",
    r"checking .+\.\.\. (?:\(cached\) )?yes",
)


def read(page: Page) -> None:
    page.drop_noise(_NOISE)
    # With -n, the commands are what was asked for.
    if not any({"-n", "--dry-run"} & set(step.arguments) for step in page.run.steps):
        page.mark((index + 1 for index, _ in page.find(r"FAILED: .*", range(len(page) - 1))), HELD)
        drop_progress(page, _COMPILING)
    for index, _ in page.find(r"g?make\[\d+\]: Entering directory .*"):
        if not page.remaining(range(index + 1, page.next_match(r"g?make\[\d+\]: (?:Enter|Leav)", index + 1))):
            page.drop(index)
