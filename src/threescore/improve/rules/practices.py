"""Ways of working that people ask for without ever stating a rule, as by reporting that lint fails again.

Such a request is no rule as it stands: "open a draft PR" in an instruction file would open one every time.
So each practice says when it holds, around the person's words.
"""

import re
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


CHECKER = (
    r"(?:(?:es|golangci-|style)?lint(?:er|ers|ing)?|(?:go|rust)?fmt|formatter|formatting|prettier|clippy|ruff|biome|rubocop"
    r"|mypy|pyright|tsc|type.?check(?:er|s|ing)?)"
)
RUNNER = r"(?:(?:npm|pnpm|yarn|bun|mise|uv|poetry|cargo|go|make|just|task|deno|npx)(?: run)?)"
_PR = r"(?:prs?|mrs?|(?:pull|merge) requests?)"
_ADD = r"^(?:(?:always|remember to|don'?t forget to|make sure (?:to|you)) )?"

PRACTICES = (
    Practice(
        "checks",
        rf"\b(?:run|running|ran) (?:the |our |a )?(?:\S+ (?:and|&&) (?:the )?)?`?(?:{RUNNER} )?{CHECKER}\b(?!.{{0,12}}(?:fail|err))"
        rf"|^`?{RUNNER} {CHECKER}`?$|^(?:lint|format) (?:it|this|everything|the code|your \w+|and \w+)\b"
        rf"|^{CHECKER} (?:first|before)|\bsure (?:that )?(?:the )?`?(?:{RUNNER} )?{CHECKER}`? (?:pass|is )",
        "Before you finish, {}",
        "Before you finish, run {checks}, and fix what is reported",
        rf"\b(?:run|before|after|always|must|pass)\b.*\b{CHECKER}\b|\b{CHECKER}\b.*\b(?:before|after|must|always)\b",
        rf"\b{CHECKER}`?(?: and \w+| \w+)? (?:(?:is|are|still|looks) )*(?:fail|error|broke|complain|issues|warnings|red\b|unhappy|showing err|throws)"
        rf"|^(?:fix|address) (?:the |all |these )*(?:issues in )?`?(?:{RUNNER} )?{CHECKER}`?(?:$| (?:err|issue|warn|fail))|\bfailing (?:on )?{CHECKER}",
    ),
    Practice(
        "draft",
        rf"\bdraft {_PR}\b(?! (?:up|is|was|desc|body|title))|\b(?:{_PR}|open|make|mark)\b.{{0,25}}\b(?:as|in|be|it) (?:a )?drafts?\b(?! of)|--draft",
        "When asked for a pull request, {}",
        "Open pull requests as drafts",
        rf"\bdrafts?\b.*\b{_PR}\b|\b{_PR}\b.*\bdrafts?\b",
    ),
    Practice(
        "commits",
        r"\b(?:small(?:er)?|separate|individual|atomic|logical|meaningful|granular|focused|incremental) commits\b"
        r"|\bone commit (?:per|for each)\b|\bcommit (?:as you go|after (?:each|every))",
        "When you commit, {}",
        "Commit each logical step by itself",
        r"\b(?:small|separate|individual|atomic|logical|meaningful|granular|focused)\b.*\bcommits?\b|\bcommit (?:per|each|after each)",
    ),
    Practice(
        "tests-first",
        r"\b(?:write|add|create|start with) (?:a |the )?(?:failing tests?|(?:\w+ )?tests? (?:first|before))|\b(?:use|do|follow|with) (?:a )?tdd\b",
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
        r"\b(?:forgot|missed|missing|no) (?:the |a )?(?:change ?log|changeset)|\b(?:change ?log|changeset)(?: entry)? is missing",
    ),
)
