"""A rule that recurs, the times that it was said, and how its line is chosen."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from threescore.improve.rules.concepts import Concepts, concepts_of, unsigned
from threescore.improve.rules.practices import Practice
from threescore.improve.rules.statements import Firmness, Statement, is_order
from threescore.improve.rules.typed import SentPrompt

FEWEST_SESSIONS = 3
# Out of its conversation, such a word points at nothing.
DANGLING = re.compile(
    r"(?i)\b(?:it|this(?! repo| project| codebase)|(?<!sure )that|these|those|them|both|me)\b"
)
_RULE_OPENING = re.compile(r"(?i)(?:don'?t|do not|never|always|remember|we)\b")


class Saying(NamedTuple):
    """One time that the person said it. Words that cannot stand as a rule have no `statement`."""

    prompt: SentPrompt
    words: str
    statement: Statement | None = None
    concepts: Concepts = frozenset()


class RecurringRule(NamedTuple):
    """`key` comes from the first time that it was said, so it stays as history grows.

    The `line` was made from the `source`, and `is_own` if it has that saying's words.
    """

    key: str
    line: str
    source: Saying
    sayings: Sequence[Saying]
    core: Concepts = frozenset()
    practice: Practice | None = None
    is_own: bool = True

    def is_stated_in(self, instructions: str) -> bool:
        if self.line.rstrip(".").lower() in instructions.lower():
            return True
        if self.practice:
            return bool(re.search(self.practice.stated, instructions, re.IGNORECASE))
        core = self.core
        said = (unsigned(concepts_of(line)) for line in instructions.splitlines())
        return any(len(core & line) >= 0.66 * len(core) for line in said)


def sessions_of(sayings: Iterable[Saying]) -> set[int]:
    return {saying.prompt.session for saying in sayings}


def clarity(saying: Saying, common: Counter[str]) -> tuple[int, ...]:
    """The clearest is the person's own, says what the others say and little besides, and says it in full."""
    statement = saying.statement or Statement(saying.words, Firmness.REQUEST)
    shared = sum(common[concept] > 1 for concept in unsigned(saying.concepts))
    besides = len(saying.concepts) - shared
    text, firmness, is_reworded = statement
    is_full = is_order(text) or bool(_RULE_OPENING.match(text))
    return not is_reworded, besides <= 1, shared, firmness, is_full and not text.startswith("stop"), len(text)


def as_line(words: str) -> str:
    # Agents import the file that follows a bare @.
    words = re.sub(r"(?<!\S)@\S*[\w/]", r"`\g<0>`", " ".join(words.split()))
    return f"{words[0].upper()}{words[1:]}."
