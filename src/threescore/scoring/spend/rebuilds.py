"""Finds the calls that paid again for context which a cache had held."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from threescore.scoring.spend.calls import Billed, ModelCall, TokenRates
from threescore.scoring.spend.context import ContextStep

SHORT_CACHE_SECONDS, LONG_CACHE_SECONDS = 300, 3600
# Caches work in blocks and lag a call behind, so a smaller miss is routine.
_FEWEST_TOKENS = 4_096
_SMALLEST_SHARE = 0.2


class CacheRebuild(NamedTuple):
    """`cause` is a key of `REBUILD_CAUSES`, and `lost` the tokens that a warm cache would have read."""

    cause: str
    lost: Billed
    pause_ms: int = 0

    def extra_dollars(self, rates: TokenRates) -> float:
        return max(self.lost.dollars(rates) - self.lost.context * rates.cache_read, 0)


def find_rebuilds(
    calls: Sequence[ModelCall], steps: Sequence[ContextStep | None]
) -> Iterator[CacheRebuild | None]:
    """One answer for each call. A context that never uses a cache has none to lose."""
    cached = {call.context for call in calls if call.tokens.context > call.tokens.input}
    latest: dict[str, tuple[ModelCall, int]] = {}
    for call, step in zip(calls, steps, strict=True):
        if step is None or call.context not in cached:
            yield None
            continue
        last, lifetime = latest.get(call.context, (None, SHORT_CACHE_SECONDS))
        yield _rebuild(call, step, last, lifetime) if last and call.reset != "clearing" else None
        latest[call.context] = call, cache_lifetime(call) or lifetime


def cache_lifetime(call: ModelCall) -> int | None:
    """The seconds that what this call wrote is kept, if it says."""
    if call.cache_seconds:
        return call.cache_seconds
    if call.tokens.cache_write_hour:
        return LONG_CACHE_SECONDS
    return SHORT_CACHE_SECONDS if call.tokens.cache_write else None


def _rebuild(call: ModelCall, step: ContextStep, last: ModelCall, lifetime: int) -> CacheRebuild | None:
    uncached, read, written, for_an_hour, _ = call.tokens
    known = call.tokens.context if call.reset == "compaction" else step.head + step.carried
    lost = known - read
    if lost < max(_FEWEST_TOKENS, known * _SMALLEST_SHARE):
        return None
    pause = call.at - last.at
    if call.reset == "compaction":
        cause = "compaction"
    elif pause > lifetime * 1000:
        cause = "idle"
    elif call.model != last.model:
        cause = "model-switch"
    else:
        cause = "compaction" if call.reset else "other"
    part = lost / (uncached + written + for_an_hour)
    return CacheRebuild(cause, Billed(uncached * part, 0, written * part, for_an_hour * part), pause)
