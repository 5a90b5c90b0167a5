"""A session's stored responses, as the calls that prices and attribution work on."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter

from threescore.agents.reading.events import Event, Response
from threescore.base.times import day_of
from threescore.history.store.price_list import PRICE_STEPS, PriceKey
from threescore.scoring.spend.calls import Billed, ModelCall, Origin

_STEP_BELOW = (0, *PRICE_STEPS)
_ADVISOR = Origin("tools", "advisor")
_origin = lru_cache(maxsize=4096)(Origin)


def responses_in(events: Iterable[Event]) -> list[Response]:
    return sorted((event for event in events if type(event) is Response), key=attrgetter("at", "subagent"))


def billed(response: Response) -> Billed:
    """An unknown count is 0 here."""
    if response.input is None:
        return Billed(output=response.output or 0)
    written = response.cache_write or 0
    for_an_hour = min(response.cache_write_hour, written)
    read, output = response.cache_read or 0, response.output or 0
    return Billed(response.input, read, written - for_an_hour, for_an_hour, output)


def price_key(response: Response) -> PriceKey:
    context = (response.input or 0) + (response.cache_read or 0) + (response.cache_write or 0)
    step = 0 if response.summed else _STEP_BELOW[bisect_left(PRICE_STEPS, context)]
    terms = response.provider or "", response.tier or "", response.region or ""
    return PriceKey(response.model, day_of(response.at), step, *terms)


def model_call(response: Response) -> ModelCall:
    unknown = outside = None
    # A summary is written from the conversation, so that call is charged to what the context held.
    if response.side and response.entered is None:
        outside = _ADVISOR if response.side == "advisor" else _origin("unexplained", "side-call")
    elif response.summed:
        outside = _origin("unexplained", "totals-only")
    elif response.entered is None:
        # Every response that is read today names its account.
        unknown = _origin("unexplained", "not-recorded" if response.account else "log-gone")
        if response.subagent and not response.context:
            outside = unknown
    return ModelCall(
        response.at,
        billed(response),
        [(_origin(one.cause, one.tool, one.path), one.tokens) for one in response.entered or ()],
        response.context,
        f"{response.model} {response.tier}",
        response.reset,
        response.cache_seconds,
        unknown,
        outside,
    )


def subagent_of(response: Response) -> str:
    """The tool that started this response's context, or nothing for the main conversation."""
    return f"subagent:{response.subagent_type or 'unnamed'}" if response.subagent or response.context else ""
