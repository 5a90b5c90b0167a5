"""The matches of a search that shares its line with printed files, as in `sed -n 1,80p a.go && rg -n Open`.

A line is taken for a match only if it has a path, a line number and a word that was searched for.
All other lines stay as they are written.
"""

import re
from itertools import groupby

from threescore.base.command_line.printing import printing_steps
from threescore.summaries.formats import grep, long_matches
from threescore.summaries.intent import may_print_saved_output, searches_in
from threescore.summaries.page import Page
from threescore.summaries.records import CommandContext

_PLACE = r"[\w./][^\s:]{0,300}:\d+:"


def shortened(output: str, run: CommandContext) -> tuple[str, int]:
    """The text, and how many lines are missing from it."""
    terms = long_matches.terms_of(searches_in(printing_steps(run.steps)))
    if not terms or not run.is_understood or may_print_saved_output(run.steps):
        return output, 0
    is_match = re.compile(rf"{_PLACE}.*?(?:{terms})", re.I).match
    lines: list[str] = []
    missing = 0
    for are_matches, stretch in groupby(output.split("\n"), key=lambda line: bool(is_match(line))):
        if are_matches:
            page = Page("\n".join(stretch), run)
            long_matches.read(page)
            grep.read(page)
            lines += page.render()
            missing += page.count_left_out()
        else:
            lines += stretch
    return "\n".join(lines), missing
