"""Whether a prompt's requests make one task or several."""

from collections.abc import Sequence

from threescore.scoring.prompt.lexicon import Lexicon
from threescore.scoring.prompt.requests import Request, end_of_clause
from threescore.scoring.prompt.result import Span
from threescore.scoring.prompt.spelling import stem

# Words that must come before an "also" for them to be a task, when they give no order.
_SHORTEST_TASK = 6
# Keeps the search for the request after each "also" linear.
_MOST_REQUESTS = 30


def is_one_task(
    words: Sequence[str], lexicon: Lexicon, phrases: dict[str, list[Span]], requests: list[Request]
) -> bool:
    if "several tasks" in phrases:
        return False
    tasks = _separate_tasks(words, lexicon, requests)
    for start, end in phrases.get("another task", ()):
        follows_something = (requests and requests[0].start < start) or start > _SHORTEST_TASK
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
    clause = words[at : end_of_clause(words, at + 1)]
    if any(lexicon[name].singles.intersection(clause) for name in ("back references", "duties")):
        return True
    asked = next((request for request in every[:_MOST_REQUESTS] if at <= request.start <= at + 4), None)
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
