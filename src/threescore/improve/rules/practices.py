"""Ways of working that people ask for without ever stating a rule, as by reporting that lint fails again.

Such a request is no rule as it stands: "open a draft PR" in an instruction file would open one every time.
So each practice says when it holds, around the person's words.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple


class Practice(NamedTuple):
    """`asked` matches a clause that asks for it, `missed` one that shows it was not done, and `stated` a line
    of an instruction file that has it. `frame` takes the person's words; `plain` is for when none will do.
    """

    name: str
    asked: str
    frame: str
    plain: str
    stated: str
    missed: str = r"(?!)"

    def is_asked(self, clause: str) -> bool:
        return bool(re.search(self.asked, clause, re.IGNORECASE))

    def is_missed(self, clause: str) -> bool:
        return bool(re.search(self.missed, clause, re.IGNORECASE))


_CHECKERS = {
    "the formatter": r"(?:go|rust)?fmt|formatter|formatting|prettier",
    "the linter": r"(?:es|golangci-|style)?lint(?:er|ers|ing)?|clippy|ruff|biome|rubocop",
    "the type checker": r"mypy|pyright|tsc|type.?check(?:er|s|ing)?",
}
CHECKER = f"(?:{'|'.join(_CHECKERS.values())})"
RUNNER = r"(?:(?:npm|pnpm|yarn|bun|mise|uv|poetry|cargo|go|make|just|task|deno|npx)(?: run)?)"
_PR = r"(?:prs?|mrs?|(?:pull|merge) requests?)"
_ADD = r"^(?:(?:always|remember to|don'?t forget to|make sure (?:to|you)) )?"
# A sentence with none of these is about no practice.
PRACTICE_WORDS = re.compile(rf"{CHECKER}|format|draft|commit|test|tdd|change ?(?:log|set)|release notes")

PRACTICES = (
    Practice(
        "checks",
        r"\b(?:run|running|ran) (?:the |our "
        rf"|a )?(?:\S+ (?:and|&&) (?:the )?)?`?(?:{RUNNER} )?{CHECKER}\b(?!.{{0,12}}(?:fail|err))"
        rf"|^`?{RUNNER} {CHECKER}`?$|^(?:lint|format) (?:it|this|everything|the code|your \w+|and \w+)\b"
        rf"|\b(?:lint and format|format and lint)\b|^before you\b.*\b{CHECKER}\b"
        rf"|^{CHECKER} (?:first|before)|\bsure (?:that )?(?:the )?`?(?:{RUNNER} )?{CHECKER}`? (?:pass|is )",
        "Before you finish, {}",
        "Before you finish, run {checks}, and fix what is reported",
        rf"\b(?:run|before|after|always|must|pass)\b.*\b{CHECKER}\b"
        rf"|\b{CHECKER}\b.*\b(?:before|after|must|always)\b",
        rf"\b{CHECKER}`?(?: and \w+| \w+)? (?:(?:is|are|still|looks) )*(?:fail|error|broke|complain|issues"
        r"|warnings|red\b|unhappy|showing err|throws)"
        rf"|^(?:fix|address) (?:the |all |these )*(?:issues in )?`?(?:{RUNNER} )?{CHECKER}`?(?:$"
        rf"| (?:err|issue|warn|fail))|\bfailing (?:on )?{CHECKER}",
    ),
    Practice(
        "draft",
        rf"\bdraft {_PR}\b(?! (?:up|is|was|desc|body|title))"
        rf"|\b(?:{_PR}|open|make|mark)\b.{{0,25}}\b(?:as|in|be|it|is) (?:a )?drafts?\b(?! of)|--draft",
        "When asked for a pull request, {}",
        "Open pull requests as drafts",
        rf"\bdrafts?\b.*\b{_PR}\b|\b{_PR}\b.*\bdrafts?\b",
    ),
    Practice(
        "commits",
        r"\b(?:small(?:er)?|separate|individual|atomic|logical|meaningful|granular|focused"
        r"|incremental) commits\b"
        r"|\bone commit (?:per|for each)\b|\bcommit (?:as you go|after (?:each|every))",
        "When asked to commit, {}",
        "When asked to commit, make one commit for each logical change",
        r"\b(?:small|separate|individual|atomic|logical|meaningful|granular|focused)\b.*\bcommits?\b"
        r"|\bcommit (?:per|each|after each)",
    ),
    Practice(
        "tests-first",
        r"\b(?:write|add|create|start with) (?:a |the )?(?:failing tests?|(?:\w+ )?tests? (?:first|before))"
        r"|\b(?:use|do|follow|with) (?:a )?tdd\b",
        "When you fix a bug or change behaviour, {}",
        "Write a failing test before the fix",
        r"\btdd\b|\btest.driven|\bfailing test|\btests? (?:first|before)",
    ),
    Practice(
        "changelog",
        rf"{_ADD}(?:update|add|put|note|write)\b.{{0,30}}\b(?:change ?log|changeset|release notes)\b",
        "With each change, {}",
        "Add each change to the changelog",
        r"\b(?:change ?log|changeset|release notes)\b",
        r"\b(?:forgot|missed|missing|no) (?:the |a )?(?:change ?log|changeset)"
        r"|\b(?:change ?log|changeset)(?: entry)? is missing",
    ),
)


def checks_named_in(sentences: Sequence[str]) -> str:
    """Each kind of check that came up, by the person's own command for it if they gave one."""
    text, named = "\n".join(sentences).lower(), []
    for name, words in _CHECKERS.items():
        if commands := re.findall(rf"\b{RUNNER} (?:{words})\b(?! err)", text):
            named.append(f"`{max(commands, key=commands.count)}`")
        elif re.search(rf"\b(?:{words})\b", text):
            named.append(name)
    return " and ".join(named)
