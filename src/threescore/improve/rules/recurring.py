"""Groups one repository's instructions by what they say, and words the rules that recur."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from threescore.base.redaction import MASK, mask_secrets
from threescore.improve.rules.concepts import Concepts, agree, concepts_of, is_chore, unsigned
from threescore.improve.rules.practices import PRACTICE_WORDS, PRACTICES, Practice, checks_named_in
from threescore.improve.rules.statements import Firmness, Statement, bare, clauses_of, is_order, statements_in
from threescore.improve.rules.typed import SentPrompt, typed_sentences

FEWEST_SESSIONS = 3
_TERSE_WORDS = 4
# Out of its conversation, such a word points at nothing.
_DANGLING = re.compile(
    r"(?i)\b(?:it|this(?! repo| project| codebase)|(?<!sure )that|these|those|them|both|me)\b"
)
_PRIVATE = re.compile(
    rf"(?i){re.escape(MASK)}|\w@\w|\b(?=[\w+=-]{{0,40}}\d)[\w+=-]{{20,}}"
    r"|\b(?:pass(?:word|phrase|code)|secret|token|key|pin|credentials?|login)\b.{0,40}(?:\d|[=:'\"`])"
    r"|\b(?:password|passphrase)\b(?! (?:in|to|hash|field|reset))"
)
_RULE_OPENING = re.compile(r"(?i)(?:don'?t|do not|never|always|remember|we)\b")
_DECLINED = re.compile(r"(?i)\b(?:don'?t(?! forget)|do not|not|never|no need|skip|ignore|without|stop)\b")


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
        core = unsigned(self.core)
        said = (unsigned(concepts_of(line)) for line in instructions.splitlines())
        return any(len(core & line) >= 0.66 * len(core) for line in said)


def recurring_rules(prompts: Sequence[SentPrompt]) -> list[RecurringRule]:
    """`prompts` are in order of time."""
    of_practice: defaultdict[Practice, list[Saying]] = defaultdict(list)
    others = []
    for prompt, sentence in typed_sentences(prompts):
        statements, has_practice = list(statements_in(sentence)), PRACTICE_WORDS.search(sentence.lower())
        if (
            not (statements or has_practice)
            or _PRIVATE.search(sentence)
            or mask_secrets(sentence) != sentence
        ):
            continue
        for clause in map(bare, clauses_of(sentence) if has_practice else ()):
            if not (practice := _practice_in(clause)):
                continue
            statement = next((one for one in statements if _practice_in(one.text) is practice), None)
            # A long clause that gives no order only happens to have the words.
            if statement or practice.is_missed(clause) or len(clause.split()) <= _TERSE_WORDS:
                own = None if practice.is_missed(clause) else statement
                of_practice[practice].append(
                    Saying(prompt, sentence, own, concepts_of(own.text if own else clause))
                )
        others += [
            Saying(prompt, one.text, one, concepts)
            for one in statements
            if not (has_practice and _practice_in(one.text)) and (concepts := concepts_of(one.text))
        ]
    return [*filter(None, (_practice_rule(*pair) for pair in of_practice.items())), *_stated_rules(others)]


def sessions_of(sayings: Iterable[Saying]) -> set[int]:
    return {saying.prompt.session for saying in sayings}


def _practice_in(clause: str) -> Practice | None:
    found = (one for one in PRACTICES if one.is_asked(clause) or one.is_missed(clause))
    practice = next(found, None)
    return None if practice and _DECLINED.match(clause) else practice


def _practice_rule(practice: Practice, sayings: Sequence[Saying]) -> RecurringRule | None:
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
            practice.name, _as_line(line), sayings[0], sayings, practice=practice, is_own=False
        )
    common = Counter(concept for one in sayings for concept in one.concepts)
    # The frame says when it holds, so here the plainest order is the clearest.
    best, source = max(
        usable,
        key=lambda pair: (
            pair[0].firmness is Firmness.STANDING,
            is_order(pair[0].text),
            all(common[concept] > 1 for concept in pair[1].concepts),
            _clarity(pair[1], common),
        ),
    )
    says_when = best.firmness is Firmness.STANDING or re.search(
        r"(?i)\b(?:before|after|when|should)\b", best.text
    )
    line = best.text if says_when else practice.frame.format(best.text[0].lower() + best.text[1:])
    return RecurringRule(practice.name, _as_line(line), source, sayings, practice=practice)


def _can_stand_for(practice: Practice, words: str) -> bool:
    """Not "push and open a draft PR", which would have the agent push."""
    steps = re.split(r" (?:and|then|\+) ", words)
    is_whole = len(words.split()) > 2 and not _DANGLING.search(words)
    is_about_it = all(
        practice.is_asked(step) or step.startswith("fix ") or not is_order(step) for step in steps
    )
    return is_whole and is_about_it and len(concepts_of(words)) <= 6


def _stated_rules(sayings: Sequence[Saying]) -> Iterator[RecurringRule]:
    """Each firm saying gathers those that agree with it. The largest group keeps its members."""
    with_concept = defaultdict(set)
    for at, saying in enumerate(sayings):
        for concept in saying.concepts:
            with_concept[concept].add(at)
    groups = []
    for seed in dict.fromkeys(one.concepts for one in sayings if _firmness(one) > Firmness.REQUEST):
        near = set().union(*(with_concept[concept] for concept in seed))
        groups.append([at for at in sorted(near) if _joins(sayings[at], seed)])
    taken: set[int] = set()
    for group in sorted(groups, key=lambda group: -len(sessions_of(sayings[at] for at in group))):
        members = [sayings[at] for at in group if at not in taken]
        if rule := _stated_rule(members):
            taken.update(
                at
                for concept in rule.core
                for at in with_concept[concept]
                if rule.core <= sayings[at].concepts
            )
            taken.update(group)
            yield rule


def _joins(saying: Saying, seed: Concepts) -> bool:
    """A mere request counts only if it is about little else."""
    if _firmness(saying) > Firmness.REQUEST or _is_against(saying.concepts):
        return agree(saying.concepts, seed)
    return len(saying.concepts & seed) >= min(len(seed), 2) and len(saying.concepts - seed) < min(
        len(seed), 3
    )


def _stated_rule(sayings: Sequence[Saying]) -> RecurringRule | None:
    firm = [one for one in sayings if _firmness(one) > Firmness.REQUEST]
    is_standing = any(_firmness(one) is Firmness.STANDING for one in firm)
    sessions = sessions_of(sayings)
    if len(sessions) < FEWEST_SESSIONS or not (is_standing or len(sessions_of(firm)) >= 2):
        return None
    common = Counter(concept for one in sayings for concept in one.concepts)
    core = frozenset(concept for concept, count in common.items() if 2 * count > len(sayings))
    is_step = is_chore(core) and (len(core) < 2 or not _is_against(core))
    usable = [one for one in firm if core <= one.concepts and not _DANGLING.search(one.words)]
    if not core or not usable or (is_step and not is_standing):
        return None
    best = max(usable, key=lambda one: _clarity(one, common))
    return RecurringRule(" ".join(sorted(sayings[0].concepts)), _as_line(best.words), best, sayings, core)


def _clarity(saying: Saying, common: Counter[str]) -> tuple[int, ...]:
    """The clearest is the person's own, says what the others say and little besides, and says it in full."""
    statement = saying.statement or Statement(saying.words, Firmness.REQUEST)
    shared = sum(common[concept] > 1 for concept in saying.concepts)
    besides = len(saying.concepts) - shared
    text, firmness, is_reworded = statement
    is_full = is_order(text) or bool(_RULE_OPENING.match(text))
    return not is_reworded, besides <= 1, shared, firmness, is_full and not text.startswith("stop"), len(text)


def _is_against(concepts: Concepts) -> bool:
    return any(concept.startswith("-") for concept in concepts)


def _firmness(saying: Saying) -> Firmness:
    return saying.statement.firmness if saying.statement else Firmness.REQUEST


def _as_line(words: str) -> str:
    # Agents import the file that follows a bare @.
    words = re.sub(r"(?<!\S)@\S*[\w/]", r"`\g<0>`", " ".join(words.split()))
    return f"{words[0].upper()}{words[1:]}."
