"""Gradle. Compiler errors are left to the reader of compilers."""

from threescore.summaries.page import Page
from threescore.summaries.toolkit.failures import Report, hold_reports

_NOISE = (
    r"> Task \S+ (?:UP-TO-DATE|NO-SOURCE|FROM-CACHE|SKIPPED)|Starting a Gradle Daemon.*|Download https?://\S+"
    r"|\* Try:|> Run with --(?:stacktrace|info|scan) .*|(?:> |\* )Get more help at .*"
    r"|You can use '--warning-mode all' .*|For more on this, please refer to .*|Consider enabling configuration cache.*"
    r"|To honour the JVM settings for this build .*|Daemon will be stopped at the end of the build.*"
)


def read(page: Page) -> None:
    failed = page.find(r"(\S.* > .+) FAILED")
    hold_reports(page, [Report(test[1], range(index, page.end_of_indented(index))) for index, test in failed])
    for index, _ in page.find(r"> Task \S+"):
        if page.line(index + 1).startswith("> Task ") or not page.line(index + 1):
            page.drop(index)
    page.drop_matching(_NOISE)
