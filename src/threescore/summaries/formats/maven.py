"""Maven and Surefire. Compiler errors are left to the reader of compilers."""

from threescore.summaries.page import HELD, Page
from threescore.summaries.toolkit.failures import places_in
from threescore.summaries.toolkit.progress import drop_progress

_NOISE = (
    r"\[(?:INFO|ERROR|WARNING)\]",
    r"\[INFO\] (?:-+(?:[<\[] .* [>\]]-+)?|Scanning for projects\.\.\.|  from \S*pom\.xml| T E S T S)",
    r"\[INFO\] (?:Results:|Finished at: |Total time: |Copying \d+ resource|skip non existing resource).*",
    r"\[INFO\] (?:Using '.+' encoding|Using auto detected provider|Changes detected - recompiling).*",
    r"\[INFO\] (?:Recompiling the module|Nothing to compile|No sources to compile).*",
    r"\[INFO\] Tests run: \d+, Failures: 0, Errors: 0, Skipped: 0, Time elapsed.*",
    r"(?:\[INFO\] )?Download(?:ing|ed) from [\w.-]+: \S+(?: \(.*\))?|Progress \(\d+\): .*",
    r"\[ERROR\] (?:To see the full stack trace|Re-run Maven using|For more information about the err).*",
    r"\[ERROR\] (?:\[Help \d\] http|-> \[Help \d\]|Please refer to dump files).*",
)
_FAILED_TEST = r"\[ERROR\] (\S+?)(?: --|\s) ?Time elapsed: .* <<< (?:FAILURE|ERROR)!"


def read(page: Page) -> None:
    if not page.find(
        r"\[INFO\] (?:-{20}|--- \S+:|BUILD |Scanning for proj|Tests run:).*|\[ERROR\] .*\[Help 1\].*"
    ):
        return
    page.drop_noise(_NOISE)
    drop_progress(page, r"\[INFO\] --- .+ ---")
    drop_progress(page, r"\[INFO\] Running [\w.$]+", until=r"\[INFO\] Results:")
    for index, test in page.find(_FAILED_TEST):
        page.mark(range(index, page.next_match(r"\[[A-Z]+\]|\tat ", index + 1)), HELD)
        own_class = test[1].rpartition(".")[0].rpartition(".")[2]
        places = places_in(page, range(index, page.next_match(r"\[[A-Z]+\]", index + 1)))
        place = next((place for place in places if place.startswith(f"{own_class}.")), "")
        page.fail(test[1], place, page.line(index + 1))
