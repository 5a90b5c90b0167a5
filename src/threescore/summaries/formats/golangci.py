"""golangci-lint's excerpts of source. The findings themselves are left to the reader of compilers."""

from threescore.summaries.page import HELD, Page

_FINDING = r"(\S+\.go:\d+)(:\d+)?: (.+ \(\w+\))"
_SOURCE = r"\t.*|[})]|(?:func|type|var|const|//) .*|"
_CACHE_WARNING = r'level=warning msg="\[[\w/]+\] Failed to persist facts to cache: .*'


def read(page: Page) -> None:
    for index, finding in page.find(_FINDING):
        if page.line(index + 2).strip() == "^":
            page.drop(index + 2)
        elif not finding[2]:  # It is about a whole block, which is printed in full.
            page.mark([index], HELD)
            page.fail(finding[3], finding[1])
            end = page.next_match(rf"(?!(?:{_SOURCE})$)", index + 1)
            page.drop(*range(index + 2, end))
    warnings = [index for index, _ in page.find(_CACHE_WARNING, clue="Failed to persist")]
    if len(warnings) > 2:
        page.drop(*warnings[1:])
        page.note(warnings[0], f"… {len(warnings) - 1:,} more like it")
