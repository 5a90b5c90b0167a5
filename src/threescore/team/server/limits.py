"""Rate limits. Each worker keeps its own, in memory."""

import math
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable

_MOST_CALLERS = 50_000


class RateLimit:
    """A bucket for each caller that holds a minute's requests, and refills evenly. 0 is no limit."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self.per_minute = per_minute
        self._clock = clock
        self._buckets: OrderedDict[Hashable, tuple[float, float]] = OrderedDict()

    def take(self, caller: Hashable) -> int:
        """0 if the request may go ahead, or else the seconds until one may."""
        if not self.per_minute:
            return 0
        now, per_second = self._clock(), self.per_minute / 60
        left, then = self._buckets.pop(caller, (self.per_minute, now))
        left = min(self.per_minute, left + (now - then) * per_second)
        self._buckets[caller] = (left - 1 if left >= 1 else left, now)
        if len(self._buckets) > _MOST_CALLERS:
            self._buckets.popitem(last=False)
        return 0 if left >= 1 else math.ceil((1 - left) / per_second)
