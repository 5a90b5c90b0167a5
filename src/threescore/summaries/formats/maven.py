"""Maven and Surefire. Compiler errors are left to the reader of compilers."""

from threescore.summaries.page import HELD, Page
from threescore.summaries.toolkit.progress import drop_progress

_NOISE = (
    r"\[(?:INFO|ERROR|WARNING)\]|\[INFO\] (?:-+(?:[<\[] .* [>\]]-+)?|Scanning for projects\.\.\.|  from \S*pom\.xml"
    r"| T E S T S|Results:|Finished at: .*|Total time: .*|Copying \d+ resources?.*|skip non existing resourceDirectory .*"
    r"|Using '.+' encoding .*|Using auto detected provider .*|Changes detected - recompiling .*|Recompiling the module .*"
    r"|Nothing to compile.*|Tests run: \d+, Failures: 0, Errors: 0, Skipped: 0, Time elapsed.*)"
    r"|(?:\[INFO\] )?Download(?:ing|ed) from [\w.-]+: \S+(?: \(.*\))?|Progress \(\d+\): .*"
    r"|\[ERROR\] (?:To see the full stack trace|Re-run Maven using|For more information about the errors"
    r"|\[Help \d\] http|-> \[Help \d\]|Please refer to dump files).*"
)
_FAILED_TEST = r"\[ERROR\] (\S+?)(?: --|\s) ?Time elapsed: .* <<< (?:FAILURE|ERROR)!"


def read(page: Page) -> None:
    if not page.find(
        r"\[INFO\] (?:-{20}|--- \S+:|BUILD |Scanning for proj|Tests run:).*|\[ERROR\] .*\[Help 1\].*"
    ):
        return
    page.drop_matching(_NOISE)
    drop_progress(page, r"\[INFO\] --- .+ ---")
    drop_progress(page, r"\[INFO\] Running [\w.$]+")
    for index, test in page.find(_FAILED_TEST):
        page.mark(range(index, page.next_match(r"\[[A-Z]+\]|\tat ", index + 1)), HELD)
        page.fail(test[1], message=page.line(index + 1))
