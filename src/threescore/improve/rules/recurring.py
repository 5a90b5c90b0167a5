"""Groups one repository's instructions by what they say, and words the rules that recur."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from threescore.base.redaction import MASK, mask_secrets
from threescore.improve.rules.concepts import Concepts, agree, concepts_of, is_chore, unsigned
from threescore.improve.rules.practices import CHECKER, PRACTICES, RUNNER, Practice
from threescore.improve.rules.statements import Firmness, Statement, bare, clauses_of, is_order, statements_in
from threescore.improve.rules.typed import SentPrompt, typed_sentences

FEWEST_SESSIONS = 3
# Out of its conversation, such a word points at nothing.
_DANGLING = re.compile(r"(?i)\b(?:it|this(?! repo| project| codebase)|that(?! \w+ \w)|these|those|them|both|me)\b")
_PRIVATE = re.compile(
    rf"(?i){re.escape(MASK)}|\w@\w|(?=[\w+/=-]*\d)[\w+/=-]{{20,}}"
    r"|\b(?:pass(?:word|phrase|code)|secret|token|key|pin|credentials?|login)\b.{0,40}(?:\d|[=:'\"`])"
    r"|\b(?:password|passphrase)\b(?! (?:in|to|hash|field|reset))"
)
_DECLINED = re.compile(r"(?i)\b(?:don'?t(?! forget)|do not|not|never|no need|skip|ignore|without|stop)\b")
_CHECK_COMMAND = re.compile(rf"(?i)\b{RUNNER} {CHECKER}\b")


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
        if _PRIVATE.search(sentence) or mask_secrets(sentence) != sentence:
            continue
        statements = list(statements_in(sentence))
        for clause in map(bare, clauses_of(sentence)):
            if practice := _practice_in(clause):
                own = next((one for one in statements if one.text == clause and practice.is_asked(clause)), None)
                of_practice[practice].append(Saying(prompt, sentence, own))
        others += [
            Saying(prompt, one.text, one, concepts)
            for one in statements
            if not _practice_in(one.text) and (concepts := concepts_of(one.text))
        ]
    return [*filter(None, (_practice_rule(*pair) for pair in of_practice.items())), *_stated_rules(others)]


def sessions_of(sayings: Iterable[Saying]) -> set[int]:
    return {saying.prompt.session for saying in sayings}


def _practice_in(clause: str) -> Practice | None:
    found = (one for one in PRACTICES if one.is_asked(clause) or one.is_missed(clause))
    practice = next(found, None)
    return None if practice and _DECLINED.match(clause) else practice


def _practice_rule(practice: Practice, sayings: Sequence[Saying]) -> RecurringRule | None:
    # A session that opens with "fix the lint" may be mending anybody's work.
    follows_work = any(one.prompt.turn > 1 or one.statement for one in sayings)
    if len(sessions_of(sayings)) < FEWEST_SESSIONS or not follows_work:
        return None
    usable = [
        (one.statement, one)
        for one in sayings
        if one.statement and not _DANGLING.search(one.statement.text) and _is_only_about(practice, one.statement)
    ]
    if not usable:
        commands = Counter(found.lower() for one in sayings for found in _CHECK_COMMAND.findall(one.words))
        checks = " and ".join(f"`{name}`" for name in sorted(dict(commands.most_common(2))))
        line = practice.plain.format(checks=checks or "the formatter and the linter")
        return RecurringRule(practice.name, _as_line(line), sayings[0], sayings, practice=practice, is_own=False)
    common = Counter(concept for statement, _ in usable for concept in concepts_of(statement.text))
    best, source = max(usable, key=lambda pair: (pair[0].firmness, _typicality(concepts_of(pair[0].text), common)))
    says_when = best.firmness is Firmness.STANDING or re.search(r"(?i)\b(?:before|after|when)\b", best.text)
    line = best.text if says_when else practice.frame.format(best.text[0].lower() + best.text[1:])
    return RecurringRule(practice.name, _as_line(line), source, sayings, practice=practice)


def _is_only_about(practice: Practice, statement: Statement) -> bool:
    """Not "push and open a draft PR", which would have the agent push."""
    steps = re.split(r" (?:and|then|\+) ", statement.text)
    return len(concepts_of(statement.text)) <= 6 and all(
        practice.is_asked(step) or step.startswith("fix ") or not is_order(step) for step in steps
    )


def _stated_rules(sayings: Sequence[Saying]) -> Iterator[RecurringRule]:
    """Each firm saying gathers those that agree with it. The largest group goes first, and keeps its members."""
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
            taken.update(at for concept in rule.core for at in with_concept[concept] if rule.core <= sayings[at].concepts)
            taken.update(group)
            yield rule


def _joins(saying: Saying, seed: Concepts) -> bool:
    """A mere request counts only if it is about little else."""
    is_firm = _firmness(saying) > Firmness.REQUEST
    return agree(saying.concepts, seed) and (is_firm or len(saying.concepts - seed) <= (len(seed) > 1))


def _stated_rule(sayings: Sequence[Saying]) -> RecurringRule | None:
    firm = [one for one in sayings if _firmness(one) > Firmness.REQUEST]
    is_standing = any(_firmness(one) is Firmness.STANDING for one in firm)
    sessions = sessions_of(sayings)
    if len(sessions) < FEWEST_SESSIONS or not (is_standing or len(sessions_of(firm)) >= 2):
        return None
    common = Counter(concept for one in sayings for concept in one.concepts)
    core = frozenset(concept for concept, count in common.items() if 2 * count > len(sayings))
    is_step = is_chore(core) and (len(core) < 2 or not any(concept.startswith("-") for concept in core))
    usable = [one for one in firm if core <= one.concepts and not _DANGLING.search(one.words)]
    if not core or not usable or (is_step and not is_standing):
        return None
    best = max(usable, key=lambda one: (_is_verbatim(one), _typicality(one.concepts, common), _firmness(one)))
    return RecurringRule(" ".join(sorted(sayings[0].concepts)), _as_line(best.words), best, sayings, core)


def _typicality(concepts: Concepts, common: Counter[str]) -> float:
    """More for what others say too, and less for what nobody else does."""
    return sum(common[concept] - 1.25 for concept in concepts)


def _firmness(saying: Saying) -> Firmness:
    return saying.statement.firmness if saying.statement else Firmness.REQUEST


def _is_verbatim(saying: Saying) -> bool:
    return bool(saying.statement and not saying.statement.is_reworded)


def _as_line(words: str) -> str:
    # Agents import the file that follows a bare @.
    words = re.sub(r"(?<!\S)@\S*[\w/]", r"`\g<0>`", " ".join(words.split()))
    return f"{words[0].upper()}{words[1:]}."
