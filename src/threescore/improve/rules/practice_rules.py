"""Rules from the requests for a well-known practice, and the signs that it was missed."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from threescore.improve.rules.concepts import concepts_of, unsigned
from threescore.improve.rules.practices import PRACTICES, Practice, checks_named_in
from threescore.improve.rules.rule import (
    DANGLING,
    FEWEST_SESSIONS,
    RecurringRule,
    Saying,
    as_line,
    clarity,
    sessions_of,
)
from threescore.improve.rules.statements import Firmness, Statement, bare, clauses_of, is_order
from threescore.improve.rules.typed import SentPrompt

_TERSE_WORDS = 4
_DECLINED = re.compile(r"(?i)\b(?:don'?t(?! forget)|do not|not|never|no need|skip|ignore|without|stop)\b")


def practices_in(
    prompt: SentPrompt, sentence: str, statements: Sequence[Statement]
) -> Iterator[tuple[Practice, Saying]]:
    for clause in map(bare, clauses_of(sentence)):
        if not (practice := practice_in(clause)):
            continue
        statement = next((one for one in statements if practice_in(one.text) is practice), None)
        # A long clause that gives no order only happens to have the words.
        if statement or practice.is_missed(clause) or len(clause.split()) <= _TERSE_WORDS:
            own = None if practice.is_missed(clause) else statement
            yield practice, Saying(prompt, sentence, own, concepts_of(own.text if own else clause))


def practice_in(clause: str) -> Practice | None:
    found = (one for one in PRACTICES if one.is_asked(clause) or one.is_missed(clause))
    practice = next(found, None)
    return None if practice and _DECLINED.match(clause) else practice


def practice_rule(practice: Practice, sayings: Sequence[Saying]) -> RecurringRule | None:
    # A session that opens with "fix the lint errors in cart.ts" has that for its task.
    is_habit = any(
        one.prompt.turn > 1 or one.statement or len(one.words.split()) <= _TERSE_WORDS for one in sayings
    )
    if len(sessions_of(sayings)) < FEWEST_SESSIONS or not is_habit:
        return None
    usable = [
        (one.statement, one)
        for one in sayings
        if one.statement and _can_stand_for(practice, one.statement.text)
    ]
    if not usable:
        line = practice.plain.format(checks=checks_named_in([one.words for one in sayings]))
        return RecurringRule(
            practice.name, as_line(line), sayings[0], sayings, practice=practice, is_own=False
        )
    common = Counter(concept for one in sayings for concept in unsigned(one.concepts))
    # The frame says when it holds, so here the plainest order is the clearest.
    best, source = max(
        usable,
        key=lambda pair: (
            pair[0].firmness is Firmness.STANDING,
            is_order(pair[0].text),
            all(common[concept] > 1 for concept in unsigned(pair[1].concepts)),
            clarity(pair[1], common),
        ),
    )
    says_when = best.firmness is Firmness.STANDING or re.search(
        r"(?i)\b(?:before|after|when|should)\b", best.text
    )
    line = best.text if says_when else practice.frame.format(best.text[0].lower() + best.text[1:])
    return RecurringRule(practice.name, as_line(line), source, sayings, practice=practice)


def _can_stand_for(practice: Practice, words: str) -> bool:
    """Not "push and open a draft PR", which would have the agent push."""
    steps = re.split(r" (?:and|then|\+) ", words)
    is_whole = len(words.split()) > 2 and not DANGLING.search(words)
    is_about_it = all(
        practice.is_asked(step) or step.startswith("fix ") or not is_order(step) for step in steps
    )
    return is_whole and is_about_it and len(concepts_of(words)) <= 6
