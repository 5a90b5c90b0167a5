"""Turns a session's stored responses into the conversations that a replay bills again."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from threescore.agents.reading.events import Response
from threescore.history.calls import model_call, price_key
from threescore.history.store.price_list import PRICE_STEPS, Price, PriceKey
from threescore.scoring.spend.calls import ModelCall, TokenRates
from threescore.scoring.spend.context import HEAD, ContextStep, follow_contexts
from threescore.scoring.spend.rebuilds import cache_lifetime
from threescore.scoring.spend.replay_terms import NewWork, ReplayCall, ReplayContext

# Where the log does not show what a context opened with, a restart is taken to keep this much of it.
_UNKNOWN_HEAD = 40_000
_PRINTED_BY_COMMANDS = ("commands", "search")
_GOES_ON = ("answer", "correction", "chore")
_FREE = TokenRates(0, 0, 0, 0, 0)

RateSteps = tuple[TokenRates, Sequence[tuple[int, TokenRates]]]


class TaskStart(NamedTuple):
    number: int
    at: int
    branch: str | None
    role: str | None


class _Conversation:
    def __init__(self) -> None:
        self.calls: list[ReplayCall] = []
        self.loaded: Counter[str] = Counter()
        self.last: ModelCall | None = None
        self.least_head = 0.0
        self.lifetime = 0


def replay_contexts(
    responses: Sequence[Response],
    own: Container[str],
    wanted: Container[tuple[int | None, str]],
    starts: Sequence[TaskStart],
    rates: Mapping[PriceKey, RateSteps],
) -> list[ReplayContext]:
    """Of the responses that are `own`, on the `wanted` tasks and days. An unpriced call costs nothing."""
    calls = list(map(model_call, responses))
    times = [start.at for start in starts]
    tasks = [bisect_right(times, call.at) for call in calls]
    new_work = _new_work(responses, tasks, starts)
    conversations: defaultdict[str, _Conversation] = defaultdict(_Conversation)
    for response, call, step, task in zip(responses, calls, follow_contexts(calls), tasks, strict=True):
        if step is None:
            continue
        talk, key = conversations[call.context], price_key(response)
        replayed = _replay_call(talk, call, step, *rates.get(key, (_FREE, ())))
        if talk.last is None:
            for item in response.loaded:
                talk.loaded[f"{item.kind}:{item.name}"] += item.tokens or 0
        talk.last = call
        if response.id in own and ((task or None, key.day) in wanted):
            replayed.new_work = NewWork.NO if call.context else new_work.pop(task, NewWork.NO)
            talk.calls.append(replayed)
    return [
        ReplayContext(talk.calls, not name, talk.loaded) for name, talk in conversations.items() if talk.calls
    ]


def _replay_call(
    talk: _Conversation,
    call: ModelCall,
    step: ContextStep,
    rates: TokenRates,
    smaller_rates: Sequence[tuple[int, TokenRates]],
) -> ReplayCall:
    head, results, size = step.head, 0.0, call.tokens.context
    for part, origin, tokens in step.added:
        if part == HEAD:
            head += tokens
        elif origin.cause in _PRINTED_BY_COMMANDS:
            results += tokens
        elif origin.cause == "unexplained" and talk.last is None:
            talk.least_head = min(head + tokens, _UNKNOWN_HEAD)
    pause = (call.at - talk.last.at) / 1000 if talk.last and talk.last.model == call.model else 0
    # A pause is survived, or not, by what the call before it wrote.
    talk.lifetime, earlier = cache_lifetime(call) or talk.lifetime, talk.lifetime
    return ReplayCall(
        call.tokens,
        rates,
        min(max(head, talk.least_head), size),
        pause,
        earlier or talk.lifetime,
        results,
        call.reset in ("compaction", "clearing"),
        smaller_rates=smaller_rates,
        follows_prompt=any(origin.cause == "prompts" for origin, _ in call.entered),
    )


def with_smaller_rates(prices: Mapping[PriceKey, Price]) -> dict[PriceKey, RateSteps]:
    return {key: (price.rates, _smaller_rates(key, prices)) for key, price in prices.items()}


def _smaller_rates(key: PriceKey, prices: Mapping[PriceKey, Price]) -> list[tuple[int, TokenRates]]:
    """As far as some stored call paid them."""
    steps = zip((0, *PRICE_STEPS), PRICE_STEPS, strict=False)
    known = [
        (most, prices.get(key._replace(context_over=over))) for over, most in steps if over < key.context_over
    ]
    return [(most, price.rates) for most, price in known if price and price.rates != prices[key].rates]


def _new_work(
    responses: Sequence[Response], tasks: Sequence[int], starts: Sequence[TaskStart]
) -> dict[int, NewWork]:
    """By task. Most prompts after a pause go on with the old work, as the files that they use show."""
    files: defaultdict[int, set[str]] = defaultdict(set)
    for response, task in zip(responses, tasks, strict=True):
        files[task].update(piece.path for piece in response.entered or () if piece.cause != "fixed")
    found, earlier = {}, {""}
    for before, start in pairwise(starts):
        earlier |= files[before.number]
        used = files[start.number] - {""}
        known = len(used & earlier)
        switched = before.branch and start.branch and before.branch != start.branch
        if start.role in _GOES_ON or not (switched or 2 * known <= len(used)):
            continue
        is_request = start.role in ("new", "refinement")
        found[start.number] = NewWork.SURE if is_request and (switched or not known) else NewWork.LIKELY
    return found
