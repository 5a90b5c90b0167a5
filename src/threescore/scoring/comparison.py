"""Whether two arms differ: Student's t on one difference for each task.

Attempts at one task resemble each other, so a task counts once however often it was tried. Four measures
are four chances of a false alarm, so each interval is widened until all four hold together 95% of the time.
Passes matter most and are the coarsest measure, so they get half of the allowance.
"""

import math
from collections.abc import Sequence
from functools import cache
from statistics import fmean
from typing import Literal, NamedTuple

CONFIDENCE_PERCENT = 95
# With fewer, the spread between tasks is itself little more than a guess.
FEWEST_TASKS = 5

_MISS_RATE = (100 - CONFIDENCE_PERCENT) / 100
_MISS_RATE_OF_PASSES = _MISS_RATE / 2
_MISS_RATE_OF_AN_AMOUNT = _MISS_RATE / 6  # tokens, dollars and time
_ROUNDING_ERROR = 1e-9
_LARGEST_LOG_RATIO = 100


class Pair(NamedTuple):
    """Each arm's mean on one task."""

    a: float
    b: float


class Difference(NamedTuple):
    """B against A. If `relative`, -0.2 is a fifth less; otherwise it is in the measure's own unit."""

    estimate: float
    low: float | None = None
    high: float | None = None
    relative: bool = False

    @property
    def direction(self) -> Literal["higher", "lower"] | None:
        """None unless the interval leaves out 0."""
        if self.low is None or self.high is None:
            return None
        return "higher" if self.low > _ROUNDING_ERROR else "lower" if self.high < -_ROUNDING_ERROR else None


def difference_in_passes(pairs: Sequence[Pair], attempts: int) -> Difference:
    """`pairs` are shares passed, of at least `attempts` attempts.

    Arms often agree on every task, and t would then claim certainty. As in Bonett and Price's interval for
    paired proportions, the interval is worked out with two made-up tasks, one in favour of each arm.
    """
    gaps = [pair.b - pair.a for pair in pairs]
    estimate = fmean(gaps)
    if len(gaps) < FEWEST_TASKS:
        return Difference(estimate)
    doubt = 1 / math.sqrt(attempts)
    low, high = _interval([*gaps, doubt, -doubt], _MISS_RATE_OF_PASSES)
    return Difference(estimate, max(-1.0, low), min(1.0, high))


def difference_in_amounts(pairs: Sequence[Pair]) -> Difference:
    """The change on a typical task: the geometric mean of the ratios, so that no one large task decides.

    Where an amount is 0 there is no ratio, and the plain difference serves.
    """
    relative = all(pair.a > 0 and pair.b > 0 for pair in pairs)
    gaps = [math.log(pair.b) - math.log(pair.a) if relative else pair.b - pair.a for pair in pairs]

    def shown(gap: float) -> float:
        return math.expm1(min(gap, _LARGEST_LOG_RATIO)) if relative else gap

    if len(gaps) < FEWEST_TASKS:
        return Difference(shown(fmean(gaps)), relative=relative)
    low, high = _interval(gaps, _MISS_RATE_OF_AN_AMOUNT)
    return Difference(shown(fmean(gaps)), shown(low), shown(high), relative)


@cache
def t_bound(coverage: float, freedom: int) -> float:
    """The t for which Student's distribution has `coverage` of its weight between -t and t."""
    low, high = 0.0, math.pi / 2
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if _coverage(middle, freedom) < coverage else (low, middle)
    return math.sqrt(freedom) * math.tan(high)


def _interval(gaps: Sequence[float], miss_rate: float) -> tuple[float, float]:
    mean, freedom = fmean(gaps), len(gaps) - 1
    variance = math.fsum((gap - mean) ** 2 for gap in gaps) / freedom
    margin = t_bound(1 - miss_rate, freedom) * math.sqrt(variance / len(gaps))
    return mean - margin, mean + margin


def _coverage(angle: float, freedom: int) -> float:
    """The finite series for whole degrees of freedom, where t = sqrt(freedom) * tan(angle)."""
    is_odd = freedom % 2
    total, term = 0.0, math.cos(angle) if is_odd else 1.0
    for power in range(is_odd, freedom - 1, 2):
        total += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * total) * 2 / math.pi if is_odd else math.sin(angle) * total
