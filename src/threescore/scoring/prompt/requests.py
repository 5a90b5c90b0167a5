"""The things that a prompt asks the agent to do, and whether they make one task."""

from collections.abc import Sequence
from typing import NamedTuple

from threescore.scoring.prompt.lexicon import CLAUSE_ENDS, SENTENCE_ENDS, Lexicon
from threescore.scoring.prompt.result import Span
from threescore.scoring.prompt.spelling import slips, stem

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
        Request(start, found[start], min(following, _clause_end(words, found[start] - 1)))
        for start, following in zip(starts, [*starts[1:], len(words)], strict=False)
    ]


def _add_phrased(found: dict[int, int], words: Sequence[str], phrased: Sequence[Span]) -> None:
    """Add the likes of "could you", once for each clause in which no verb was recognised."""
    taken = {_clause_end(words, start) for start in found}
    for start, end in phrased:
        if (clause := _clause_end(words, start)) not in taken:
            taken.add(clause)
            found[start] = end


def _clause_end(words: Sequence[str], at: int) -> int:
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
            return words[min(_clause_end(words, at), len(words) - 1)] != "?"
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
    if words[at + 1] in CLAUSE_ENDS or (last_request >= 0 and _clause_end(words, last_request) > at):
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
        if (
            not (2 < len(word) < 16 and word.isalpha())
            or word in common
            or word in lexicon["statements"].singles
        ):
            continue
        has_object = words[at + 1] in articles and not word.endswith(not_verbs)
        looks_like_one = len(word) > 6 and word.endswith(verb_endings) and words[at + 1] not in CLAUSE_ENDS
        if (has_object or looks_like_one or not verbs.isdisjoint(slips(word))) and not _is_subject(
            words, lexicon, at + 1
        ):
            found.append((at, at + 1))
    return found


def is_one_task(
    words: Sequence[str], lexicon: Lexicon, phrases: dict[str, list[Span]], requests: list[Request]
) -> bool:
    if "several tasks" in phrases:
        return False
    tasks = _separate_tasks(words, lexicon, requests)
    for start, end in phrases.get("another task", ()):
        follows_something = (requests and requests[0].start < start) or start > _LONGEST_SUBJECT
        if follows_something and not _only_a_step(words, lexicon, end, tasks, requests):
            return False
    if len(tasks) != 2:
        return len(tasks) < 2
    # Two sentences are mostly a task and its detail. Two orders in one breath, or in a list, are two tasks.
    first, second = tasks
    if _is_listed(words, first) or words[second.start - 1] in lexicon["and"].singles:
        return False
    return not {".", ":"}.isdisjoint(words[first.end : second.start])


def _is_listed(words: Sequence[str], request: Request) -> bool:
    return "•" in words[max(0, request.start - 2) : request.start]


def _only_a_step(
    words: Sequence[str], lexicon: Lexicon, at: int, tasks: list[Request], every: list[Request]
) -> bool:
    """Whether what follows an "also" only serves the task: "also add a test for it"."""
    clause = words[at : _clause_end(words, at + 1)]
    if not lexicon["back references"].singles.isdisjoint(clause) or not lexicon["duties"].singles.isdisjoint(
        clause
    ):
        return True
    asked = next((request for request in every[:_LONGEST_CLAUSE] if at <= request.start <= at + 4), None)
    return asked is not None and lexicon["steps"].end(words, asked.start) > 0 and asked not in tasks


def _separate_tasks(words: Sequence[str], lexicon: Lexicon, requests: list[Request]) -> list[Request]:
    """The requests that are neither a step of the work ("run the tests") nor about an earlier one."""
    if len(requests) < 2:
        return requests
    common, back = lexicon["common"].singles, lexicon["back references"]
    tasks: list[Request] = []
    seen: set[str] = set()
    for request in requests:
        clause = range(request.end, request.clause_end)
        topics = {stem(words[at]) for at in clause if words[at] not in common and words[at][0] != "<"}
        listed = _is_listed(words, request)
        is_step = lexicon["steps"].end(words, request.start) and not (listed and not tasks)
        refers_back = any(back.end(words, at) for at in clause) or any(len(t) > 1 for t in topics & seen)
        shares_its_object = (
            request.clause_end - request.end == 1 and words[request.end] in lexicon["and"].singles
        )
        if not is_step and not shares_its_object and not (tasks and refers_back and not listed):
            tasks.append(request)
        seen |= topics
    return tasks
