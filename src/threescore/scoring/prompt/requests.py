"""The things that a prompt asks the agent to do."""

from collections.abc import Sequence
from typing import NamedTuple

from threescore.scoring.prompt.lexicon import CLAUSE_ENDS, SENTENCE_ENDS, Lexicon
from threescore.scoring.prompt.result import Span
from threescore.scoring.prompt.spelling import slips

_LONGEST_CLAUSE = 30
_LONGEST_SUBJECT = 6
_LOCATORS = ("<file>", "<symbol>", "<folder>", "<n>")


class Request(NamedTuple):
    """Word offsets: the verb or phrase that asks, and the end of its clause."""

    start: int
    end: int
    clause_end: int


def find_requests(words: Sequence[str], lexicon: Lexicon, phrases: dict[str, list[Span]]) -> list[Request]:
    found: dict[int, int] = {}
    verbs, nouns_too = lexicon["verbs"], lexicon["verbs or nouns"]
    last_request = -1
    for at, word in enumerate(words):
        if word in verbs.firsts or word in nouns_too.firsts:
            end = verbs.end(words, at) or nouns_too.end(words, at)
            if end and _commands(words, lexicon, at, end, last_request):
                found[at] = end
                last_request = at
    _add_phrased(found, words, phrases.get("request", ()))
    if not found:
        found = dict(_unlisted_verbs(words, lexicon))
    starts = sorted(found)
    return [
        Request(start, found[start], min(following, end_of_clause(words, found[start] - 1)))
        for start, following in zip(starts, [*starts[1:], len(words)], strict=False)
    ]


def _add_phrased(found: dict[int, int], words: Sequence[str], phrased: Sequence[Span]) -> None:
    """Add the likes of "could you", once for each clause in which no verb was recognised."""
    taken = {end_of_clause(words, start) for start in found}
    for start, end in phrased:
        if (clause := end_of_clause(words, start)) not in taken:
            taken.add(clause)
            found[start] = end


def end_of_clause(words: Sequence[str], at: int) -> int:
    limit = at + _LONGEST_CLAUSE
    while at < limit and at < len(words) and words[at] not in CLAUSE_ENDS:
        at += 1
    return at


def _commands(words: Sequence[str], lexicon: Lexicon, at: int, end: int, last_request: int) -> bool:
    """Whether this verb gives an order: "test the cart" does, "test coverage is low" does not."""
    if words[end] == ":" or lexicon["not after a verb"].end(words, end):
        return False
    only_a_verb = bool(lexicon["verbs"].end(words, at))
    has_object = words[end] in lexicon["objects"].singles
    if (start := lexicon.clause_start(words, at)) is not None:
        if start == at and words[at] in lexicon["open questions too"].singles:
            return words[min(end_of_clause(words, at), len(words) - 1)] != "?"
        if only_a_verb or has_object:
            return not lexicon["statements"].end(words, end)
        continues_a_list = start > 0 and words[start - 1] == "," and words[end] in CLAUSE_ENDS
        return not continues_a_list and not _is_subject(words, lexicon, end)
    if not (only_a_verb or has_object):
        return False
    return _starts_mid_clause(words, lexicon, at, last_request, only_a_verb and has_object)


def _starts_mid_clause(
    words: Sequence[str], lexicon: Lexicon, at: int, last_request: int, unmistakable: bool
) -> bool:
    before = at - 2 if at > 1 and words[at - 1] in lexicon["adverbs"].singles else at - 1
    if words[before] in lexicon["and"].singles:
        # "Add X and fix Y" goes on ordering; "users sign in and change their name" does not.
        recent = last_request >= max(0, at - _LONGEST_CLAUSE)
        return recent and SENTENCE_ENDS.isdisjoint(words[last_request:at])
    if not lexicon["turns"].singles.isdisjoint(words[before:at]):
        return True
    if words[at + 1] in CLAUSE_ENDS or (last_request >= 0 and end_of_clause(words, last_request) > at):
        return False
    # People skip the comma: "in app.py add a check", "the button is broken fix it".
    ends_a_thought = (
        words[before] not in lexicon["common"].singles or words[before] in lexicon["last words"].singles
    )
    return words[before] in _LOCATORS or (unmistakable and ends_a_thought and last_request < 0)


def _is_subject(words: Sequence[str], lexicon: Lexicon, after: int) -> bool:
    statements, subclauses = lexicon["statements"], lexicon["subclauses"].singles
    for at in range(after, min(len(words), after + _LONGEST_SUBJECT)):
        if words[at] in CLAUSE_ENDS or words[at] in subclauses:
            return words[at] == "?" and at == after
        if statements.end(words, at):
            return True
        if at > after and _agrees(words, lexicon, at):
            return True
    return False


def _agrees(words: Sequence[str], lexicon: Lexicon, at: int) -> bool:
    """Whether this word is the verb of the one before: "notes look wrong", "invalidation confuses me"."""
    if words[at] in lexicon["plural statements"].singles:
        return words[at - 1].endswith("s")
    return words[at].endswith(("s", "ed")) and words[at + 1] in lexicon["objects of statements"].singles


def _is_verb(word: str, lexicon: Lexicon) -> bool:
    return word in lexicon["verbs"].singles or word in lexicon["verbs or nouns"].singles


def _unlisted_verbs(words: Sequence[str], lexicon: Lexicon) -> list[Span]:
    """Clauses that open with a mistyped verb, or with a word that acts as one: "yeet the cache"."""
    verbs, common, lead_ins = lexicon["verbs"].singles, lexicon["common"].singles, lexicon["lead-ins"]
    verb_endings = tuple(lexicon["endings of verbs"].singles)
    not_verbs = tuple(lexicon["endings of other words"].singles)
    # One language's article is another's preposition.
    articles = lexicon["articles"].singles if lexicon.is_one_language else set()
    found = []
    for start in [0, *(at + 1 for at, word in enumerate(words[:-1]) if word in CLAUSE_ENDS)]:
        at = start
        while end := lead_ins.end(words, at):
            at = end
        word = words[at]
        is_known = word in common or word in lexicon["statements"].singles
        if is_known or not (2 < len(word) < 16 and word.isalpha()):
            continue
        has_object = words[at + 1] in articles and not word.endswith(not_verbs)
        ends_as_one = len(word) > 6 and word.endswith(verb_endings) and words[at + 1] not in CLAUSE_ENDS
        is_derived = word[:2] in lexicon["prefixes of verbs"].singles and _is_verb(word[2:], lexicon)
        is_derived = is_derived and words[at + 1] in lexicon["objects"].singles
        may_be_a_verb = has_object or ends_as_one or is_derived or not verbs.isdisjoint(slips(word))
        if may_be_a_verb and not _is_subject(words, lexicon, at + 1):
            found.append((at, at + 1))
    return found
