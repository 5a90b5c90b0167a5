"""Scales and labels for charts that stretch with the page. Places are percentages of the plot."""

from collections.abc import Iterable
from math import ceil, floor, log10
from typing import NamedTuple

# How much of the plot a character takes: on the narrowest phone, and where the wide layout starts.
_NARROW_CHARACTER, _WIDE_CHARACTER = 2.7, 1.05
_SPACE = 2


class ValueScale(NamedTuple):
    """From 0 to `top`, with round `ticks`."""

    top: float
    ticks: list[float]

    def y(self, value: float) -> float:
        return round(100 - 100 * value / self.top, 2)


class ChartLabel(NamedTuple):
    """One that is `wide_only` has no room on a phone."""

    x: float
    text: str
    anchor: str = "middle"
    wide_only: bool = False


def scale_for(largest: float, steps: int) -> ValueScale:
    """With at most `steps` ticks above 0. The top is the largest value, or a tick that is just above it."""
    largest = largest or 1
    unit = 10.0 ** floor(log10(largest / steps))
    step = next(unit * times for times in (1, 2, 5, 10) if largest / (unit * times) < steps + 1)
    above = ceil(largest / step) * step
    top = above if above < largest * 1.15 else largest
    return ValueScale(top, [step * n for n in range(floor(top / step + 1e-9) + 1)])


def fitting(labels: Iterable[ChartLabel]) -> list[ChartLabel]:
    """Those that overlap no earlier one, turned inwards at the edges."""
    kept: list[ChartLabel] = []
    for label in map(_inside, labels):
        if not any(_overlap(label, other, _WIDE_CHARACTER) for other in kept):
            crowded = any(_overlap(label, other, _NARROW_CHARACTER) for other in kept if not other.wide_only)
            start, end = _extent(label, _NARROW_CHARACTER)
            kept.append(label._replace(wide_only=crowded or start < -_SPACE * 5 or end > 100 + _SPACE * 2))
    return kept


def _inside(label: ChartLabel) -> ChartLabel:
    start, end = _extent(label, _WIDE_CHARACTER)
    if end > 100 + _SPACE:
        return label._replace(anchor="end")
    return label._replace(anchor="start") if start < -_SPACE * 2 else label


def _extent(label: ChartLabel, character: float) -> tuple[float, float]:
    width = len(label.text) * character
    start = label.x - width * {"start": 0, "middle": 0.5, "end": 1}[label.anchor]
    return start, start + width


def _overlap(one: ChartLabel, other: ChartLabel, character: float) -> bool:
    (start, end), (other_start, other_end) = _extent(one, character), _extent(other, character)
    return start < other_end + _SPACE * character and other_start < end + _SPACE * character
