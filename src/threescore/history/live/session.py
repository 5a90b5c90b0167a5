"""One session's cost and cache, straight from its log: the store may be far behind, or not there."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from threescore.agents.live.spend.gauges import SessionGauge, size_of
from threescore.agents.reading.events import ContextReset, Event, Response
from threescore.agents.reading.reader import Source, file_source, reader_for
from threescore.agents.reading.transcript import Transcript
from threescore.base.times import day_of, now_ms
from threescore.history.calls import billed, model_call, price_key, responses_in, subagent_of
from threescore.history.store.own_prices import OwnPrices, load_own_prices, price_of
from threescore.history.store.price_list import PRICE_STEPS
from threescore.scoring.notation import dollars
from threescore.scoring.spend.context import HEAD, follow_contexts
from threescore.scoring.spend.rebuilds import LONG_CACHE_SECONDS, SHORT_CACHE_SECONDS
from threescore.scoring.spend.replay_terms import FEWEST_TO_CLEAR


def gauge_of_log(agent: str, session: str, path: str) -> SessionGauge:
    size, log = size_of(path), Transcript()
    for source in _sources(agent, session, path):
        reader_for(agent).read(source, log)
    events = [event for logged in log.sessions.values() for event in logged.values()]
    return gauge_of(events, load_own_prices()).replace(log_size=size)


def _sources(agent: str, session: str, path: str) -> Iterator[Source]:
    if path.endswith(".db"):
        found = reader_for(agent).find(Path(path), lambda _: None)
        yield from (source for source in found if session in source.part.split())
    else:
        yield file_source(path, os.stat(path))


def gauge_of(events: Sequence[Event], own_prices: OwnPrices) -> SessionGauge:
    responses = responses_in(events)
    gauge = SessionGauge(log_size=0, cost=_cost(responses, own_prices))
    talk = [one for one in responses if not (subagent_of(one) or one.side or one.summed)]
    talk = [one for one in talk if billed(one).context]
    resets = [one.at for one in events if type(one) is ContextReset and not (one.context or one.subagent)]
    if not talk or max(resets, default=0) > talk[-1].at:
        return gauge  # After a compaction, only the next call shows what is left.
    last, head = talk[-1], _head_tokens(talk)
    tokens = round(billed(last).context + billed(last).output)
    called_at, lifetime = max(last.at, last.ended) / 1000, _lifetime(talk)
    uses_cache = any(one.cache_read or one.cache_write for one in talk)
    return gauge.replace(
        context_tokens=tokens,
        head_tokens=round(head),
        terms=f"{last.model} {last.provider} {last.tier} {last.region} {lifetime}",
        called_at=called_at,
        cold_at=called_at + lifetime if uses_cache else None,
        is_large=tokens - head >= FEWEST_TO_CLEAR,
        cold_usd=_price_of_sending(tokens, last, lifetime, own_prices),
        fresh_usd=_price_of_sending(head, last, lifetime, own_prices) if head else None,
    )


def _cost(responses: Sequence[Response], own_prices: OwnPrices) -> str:
    prices = {key: price_of(key, own_prices) for key in set(map(price_key, responses)) if key.model}
    known, is_floor = 0.0, False
    for response in responses:
        price = prices.get(price_key(response))
        known += billed(response).dollars(price.rates) if price else 0
        is_floor |= not price or price.floor or response.input is None or response.output is None
    return f"{'≥ ' if is_floor else ''}{dollars(known)}" if known else ""


def _head_tokens(talk: Sequence[Response]) -> float:
    """The system prompt, tools and instructions, which a new session has too. 0 is unknown."""
    step = follow_contexts(list(map(model_call, talk)))[-1]
    return step.head + sum(size for part, _, size in step.added if part == HEAD) if step else 0


def _lifetime(talk: Sequence[Response]) -> int:
    """What the log says, or else Anthropic's default. Other makers' caches seldom outlast an hour."""
    for response in reversed(talk):
        if response.cache_seconds or response.cache_write_hour:
            return response.cache_seconds or LONG_CACHE_SECONDS
    return SHORT_CACHE_SECONDS if "claude" in (talk[-1].model or "").lower() else LONG_CACHE_SECONDS


def _price_of_sending(tokens: float, like: Response, lifetime: int, own_prices: OwnPrices) -> float | None:
    """Today, with none of them in the cache. A price that is only a floor is left out."""
    step = max((step for step in PRICE_STEPS if tokens > step), default=0)
    key = price_key(like)._replace(day=day_of(now_ms()), context_over=step)
    price = price_of(key, own_prices) if key.model else None
    if not price or price.floor:
        return None
    is_lasting = lifetime >= LONG_CACHE_SECONDS and bool(like.cache_seconds or like.cache_write_hour)
    return tokens * (price.rates.cache_write_hour if is_lasting else price.rates.cache_write)
