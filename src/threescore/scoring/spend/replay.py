"""Bills a conversation again, as if its owner had had other habits. docs/improve.md has the method.

The same work is done in the same calls. A habit only takes tokens out of a call, or moves them in or out
of the cache, and pays for whatever that needs. So with no habit changed, the bill is the real one.
"""

from typing import NamedTuple

from threescore.scoring.spend.calls import TokenRates
from threescore.scoring.spend.rebuilds import LONG_CACHE_SECONDS, SHORT_CACHE_SECONDS
from threescore.scoring.spend.replay_terms import (
    FEWEST_TO_CLEAR,
    OUTPUT_OF_EXTRA_CALL,
    ReplayAssumptions,
    ReplayCall,
    ReplayContext,
    ReplayHabits,
)

# What a token pays when the cache lacks it, by its place in `TokenRates`.
_UNCACHED, _WRITE, _WRITE_FOR_AN_HOUR = 0, 2, 3
_WRITE_OF_LIFETIME = {SHORT_CACHE_SECONDS: _WRITE, LONG_CACHE_SECONDS: _WRITE_FOR_AN_HOUR}


class Replayed(NamedTuple):
    dollars: float
    restarts: int = 0


def real_bill(context: ReplayContext) -> float:
    return sum(call.tokens.dollars(call.rates) for call in context.calls)


def touches(habits: ReplayHabits, context: ReplayContext) -> bool:
    """False only where a replay would give the real bill."""
    clear_from, compaction, lifetime, trimmed, summarised = habits
    return bool(
        summarised
        or trimmed.keys() & context.loaded.keys()
        or (lifetime and any(call.cache_seconds for call in context.calls))
        or (clear_from and any(call.new_work for call in context.calls))
        or (compaction and any(call.tokens.context >= compaction.at for call in context.calls))
    )


def replay(context: ReplayContext, habits: ReplayHabits, assumed: ReplayAssumptions) -> Replayed:
    clear_from, compaction, lifetime, shares, summarised = habits
    trimmed = sum(tokens * shares.get(name, 0) for name, tokens in context.loaded.items())
    lifetime = lifetime if context.is_main else None
    is_cached = any(call.tokens.cache_read for call in context.calls)
    # `dropped` is what the real conversation holds and ours does not. It lies straight after the head.
    dollars = dropped = before = cached_before = 0.0
    restarts, write = 0, _UNCACHED
    for call in context.calls:
        uncached, read, short, long, output = call.tokens
        real, head = uncached + read + short + long, call.head
        write = _WRITE_FOR_AN_HOUR if long > short else _WRITE if short else write
        if lifetime and call.cache_seconds:
            write, read = _WRITE_OF_LIFETIME[lifetime], _read_with(lifetime, call, cached_before, assumed)
        if call.was_reset or not before:
            dropped, new = 0.0, real - head
        else:
            new = min(max(real - before, 0), real - head)
            dropped *= min((real - head - new) / (before - head), 1) if before > head else 0
        before, cached_before = real, real - uncached

        trim, saved = min(trimmed, head), min(call.results * summarised, new)
        read -= min(max(read - head, 0), dropped) + min(max(read - head + trim, 0), trim)
        dropped, head, new = dropped + saved, head - trim, new - saved
        size = real - trim - dropped
        read, carried = min(read, size), size - head - new

        clears = clear_from and call.new_work >= clear_from and carried >= FEWEST_TO_CLEAR
        compacts = compaction and size >= compaction.at and carried > 0 and not clears
        if clears or (compaction and compacts and (call.follows_prompt or not compaction.at_prompts_only)):
            kept = 0.0
            if compaction and compacts:
                rates = _rates_at(call, size)
                within = _input_dollars(call, rates, size, read, write, lifetime)
                dollars += compaction.uncached_calls * size * rates.input or within
                dollars += max(compaction.uncached_calls, 1) * assumed.summary_tokens * rates.output
                kept = assumed.summary_tokens + compaction.keeps * carried
            kept = min(kept + min(carried * assumed.reread_share, assumed.most_reread), carried)
            dropped, size = dropped + carried - kept, head + kept + new
            read, rates = min(read, head * assumed.head_cached), _rates_at(call, size)
            each = (
                size * (rates.cache_read if is_cached else rates.input) + OUTPUT_OF_EXTRA_CALL * rates.output
            )
            dollars, restarts = dollars + assumed.extra_calls * each, restarts + 1
        rates = _rates_at(call, size) if size < real else call.rates
        dollars += _input_dollars(call, rates, size, read, write, lifetime) + output * rates.output
    return Replayed(dollars, restarts)


def _read_with(lifetime: int, call: ReplayCall, cached_before: float, assumed: ReplayAssumptions) -> float:
    """What the call would have found in a cache of that lifetime."""
    read = call.tokens.cache_read
    if lifetime < call.cache_seconds:
        # Other conversations may keep the head warm. A first call has only them to thank.
        is_cold = call.pause_seconds > lifetime or not cached_before
        return min(read, call.head * assumed.head_cached) if is_cold else read
    if call.cache_seconds < call.pause_seconds <= lifetime and not call.was_reset:
        lost = min(cached_before, call.tokens.context - call.tokens.input) - read
        return read + max(lost, 0) * assumed.caches_kept
    return read


def _rates_at(call: ReplayCall, size: float) -> TokenRates:
    for most, rates in call.smaller_rates:
        if size <= most:
            return rates
    return call.rates


def _input_dollars(
    call: ReplayCall, rates: TokenRates, size: float, read: float, write: int, lifetime: int | None
) -> float:
    """What the cache lacks is billed as the real call's was, and anything beyond that as a write."""
    uncached, _, short, long, _ = call.tokens
    missed, really_missed = size - read, uncached + short + long
    if lifetime and call.cache_seconds:
        real_dollars = uncached * rates.input + (short + long) * rates[write]
    else:
        real_dollars = uncached * rates.input + short * rates.cache_write + long * rates.cache_write_hour
    if missed < really_missed:
        return read * rates.cache_read + real_dollars * missed / really_missed
    return read * rates.cache_read + real_dollars + (missed - really_missed) * rates[write]
