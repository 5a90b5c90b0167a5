"""What CI logs and task runners put before each line. It is said once, and the tool behind shows."""

import re
from itertools import groupby

from threescore.summaries.page import FIXED, OPEN, Page

_FEWEST = 8
_STAMP = r"\ufeff?\d{4}-\d\d-\d\dT[\d:]{8}\.\d{7}Z"
_TASK = r"(?:test|build|lint|check|typecheck|fmt|format)[\w:-]{0,30}"
# A clue, and the prefix with its label as the first group.
_PREFIXES = (
    ("Z", rf"((?:[^\t]{{1,200}}\t){{2}}|){_STAMP}(?: |$)"),  # GitHub Actions
    ("#", r"(#\d+) \d+\.\d+(?: |$)"),  # docker build
    ("|", r"([a-z][\w.-]{0,60}[-_]\d+) +\|(?!.*\|)(?: |$)"),  # docker compose
    ("[", r"(\[[^\]]{1,80}\]) +\|(?: |$)"),  # act
    ("[", rf"(\[{_TASK}\])(?: |$)"),  # mise
    (">", r"(INTERNALERROR)>(?: |$)"),  # pytest
    (": ", rf"([\w@/.-]{{1,80}}[: ]{_TASK}):(?: |$)"),  # turbo, pnpm
)


def read(page: Page) -> None:
    for clue, pattern in _PREFIXES:
        least = max(_FEWEST, len(page) // 4)
        candidates = [index for index, line in enumerate(page.lines) if clue in line[:300]]
        if len(candidates) < least:
            continue
        begins = re.compile(pattern).match
        found = {i: match for i in candidates if page.marks[i] == OPEN and (match := begins(page.lines[i]))}
        labels = [match[1] for match in found.values()]
        # Where several sources take turns line by line, the prefixes are the clearest way to say so.
        if len(found) >= least and len(list(groupby(labels))) <= len(found) // 2:
            for index, match in found.items():
                label = match[1].replace("\tUNKNOWN STEP", "").strip().replace("\t", " / ")
                page.unwrap(index, page.shown[index][match.end() :], label)
            _protect_diffs(page)
            return


def _protect_diffs(page: Page) -> None:
    """They were hidden by the prefix when diffs were looked for."""
    end = 0
    for hunk, _ in page.find(r"@@ -\d+.*") if page.has_diff else ():
        if hunk >= end:
            end = page.next_match(r"[^-+ \\@]", hunk + 1)
            page.mark(range(hunk, end), FIXED)
