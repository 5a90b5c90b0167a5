"""Rates and medians, with what chance allows us to say of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import floor, hypot, sqrt
from typing import NamedTuple

from threescore.scoring.rounding import round_half_up

FEWEST_TASKS_TO_COMPARE = 10
_Z_95 = 1.96
# The best of ten comparisons passes this by chance no more often than a single one passes 1.96.
_Z_BEST_OF_TEN = 2.81


@dataclass(frozen=True, slots=True)
class Rate:
    """`count` of `total`, in percent with a 95% Wilson interval; unknown when `total` is 0."""

    count: int
    total: int
    percent: int | None
    low: int | None
    high: int | None

    @classmethod
    def of(cls, count: int, total: int) -> "Rate":
        if not total:
            return cls(0, 0, None, None, None)
        low, high = (round_half_up(100 * edge) for edge in _wilson(count, total, _Z_95))
        return cls(count, total, round_half_up(100 * count / total), low, high)

    def __str__(self) -> str:
        return "–" if self.percent is None else f"{self.percent}%"

    @property
    def thin(self) -> bool:
        return self.total < FEWEST_TASKS_TO_COMPARE

    def exceeds(self, other: "Rate", *, picked: bool = False) -> bool:
        """By more than chance explains, going by Newcombe's interval for the difference.

        A pair that was `picked` from several for its gap has to clear a higher bar.
        """
        if self.thin or other.thin:
            return False
        z = _Z_BEST_OF_TEN if picked else _Z_95
        mine, theirs = self.count / self.total, other.count / other.total
        (low, _), (_, high) = _wilson(self.count, self.total, z), _wilson(other.count, other.total, z)
        return mine - theirs > hypot(mine - low, high - theirs)


def _wilson(count: int, total: int, z: float) -> tuple[float, float]:
    centre, spread = count + z**2 / 2, z * sqrt(count * (total - count) / total + z**2 / 4)
    return (centre - spread) / (total + z**2), (centre + spread) / (total + z**2)


class Median(NamedTuple):
    """The 95% interval is two of the values themselves, and unknown when there are too few."""

    value: float | None
    low: float | None = None
    high: float | None = None


def median_of(values: Sequence[float]) -> Median:
    ordered, count = sorted(values), len(values)
    if not count:
        return Median(None)
    middle = (ordered[count // 2] + ordered[(count - 1) // 2]) / 2
    rank = floor((count + 1 - _Z_95 * sqrt(count)) / 2)
    return Median(middle, ordered[rank - 1], ordered[-rank]) if rank >= 1 else Median(middle)
