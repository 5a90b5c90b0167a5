"""Gradle. Compiler errors are left to the reader of compilers."""

from threescore.summaries.page import Page
from threescore.summaries.toolkit.failures import FailureReport, hold_reports

_NOISE = (
    r"> Task \S+ (?:UP-TO-DATE|NO-SOURCE|FROM-CACHE|SKIPPED)",
    r"Starting a Gradle Daemon.*|Daemon will be stopped at the end of the build.*",
    r"To honour the JVM settings for this build .*|Consider enabling configuration cache.*",
    r"Download https?://\S+",
    r"\* Try:|> Run with --(?:stacktrace|info|scan) .*|[>*] Get more help at .*",
    r"You can use '--warning-mode all' .*|For more on this, please refer to .*",
)


def read(page: Page) -> None:
    failed = page.find(r"(\S.* > .+) FAILED")
    hold_reports(
        page, [FailureReport(test[1], range(index, page.end_of_indented(index))) for index, test in failed]
    )
    for index, _ in page.find(r"> Task \S+"):
        if page.line(index + 1).startswith("> Task ") or not page.line(index + 1):
            page.drop(index)
    page.drop_noise(_NOISE)
