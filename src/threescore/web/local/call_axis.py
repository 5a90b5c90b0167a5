"""Lays calls out from left to right. Each takes the same width, so that an area is the tokens sent."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from threescore.scoring.spend.rebuilds import SHORT_CACHE_SECONDS
from threescore.web.local.axes import ChartLabel, fitting
from threescore.web.local.words import clock, moment

_MOST_PAUSES = 6
_PAUSE_WIDTH = 0.9
# So few calls are drawn apart, each as a bar.
_MOST_APART = 30
_SPACE_APART = 0.5
_CLOCK_LABELS = 6


class Pause(NamedTuple):
    x: float
    width: float
    ms: int

    @property
    def length(self) -> str:
        minutes = round(self.ms / 60_000)
        if minutes < 90:
            return f"{minutes} min"
        return f"{round(minutes / 60)} h" if minutes < 48 * 60 else f"{round(minutes / 1440)}-day"


class CallAxis:
    """Calls are known by their index in `times`. The longest pauses are left as gaps of one width."""

    def __init__(self, times: Sequence[int]) -> None:
        self._times = times
        waits = {index: times[index] - times[index - 1] for index in range(1, len(times))}
        long = sorted((i for i in waits if waits[i] > SHORT_CACHE_SECONDS * 1000), key=lambda i: -waits[i])
        self._after_pauses = sorted(long[:_MOST_PAUSES])
        self._step = (100 - _PAUSE_WIDTH * len(self._after_pauses)) / len(times)
        self._space = _SPACE_APART if len(times) <= _MOST_APART else 0
        self.pauses = [
            Pause(round(self.right(index - 1) + self._space / 2, 2), _PAUSE_WIDTH, waits[index])
            for index in long[:_MOST_PAUSES]
        ]

    def left(self, index: int) -> float:
        return round(index * self._step + bisect_left(self._after_pauses, index + 1) * _PAUSE_WIDTH, 2)

    def right(self, index: int) -> float:
        return round(self.left(index) + self._step - self._space, 2)

    def middle(self, calls: range) -> float:
        return round((self.left(calls[0]) + self.right(calls[-1])) / 2, 2)

    def first_from(self, at: int) -> int | None:
        index = bisect_left(self._times, at)
        return index if index < len(self._times) else None

    def stretches(self, columns: int) -> Iterator[list[range]]:
        """The calls between each two pauses, in about that many columns all told."""
        size = ceil(len(self._times) / columns)
        breaks = range(1, len(self._times)) if self._space else self._after_pauses
        for start, end in pairwise([0, *breaks, len(self._times)]):
            yield [range(first, min(first + size, end)) for first in range(start, end, size)]

    def time_labels(self) -> list[ChartLabel]:
        """The start of each day comes first, with its date; then the ends of pauses; then what else fits."""
        times = self._times
        days = [moment(at, with_clock=False) for at in times]
        new_days = [index for index, day in enumerate(days) if not index or day != days[index - 1]]
        even = sorted({len(times) * n // _CLOCK_LABELS for n in range(_CLOCK_LABELS)})
        even = [index for before, index in pairwise(even) if clock(times[index]) != clock(times[before])]
        texts = {index: moment(times[index]) for index in new_days}
        labels = fitting(
            ChartLabel(self.left(index), texts.get(index) or clock(times[index]), "start")
            for index in dict.fromkeys([*new_days, *self._after_pauses, *even])
        )
        # A time without its date may only follow the label of its own day.
        day_at = {self.left(index): days[index] for index in range(len(times))}
        dated = {self.left(index) for index in new_days}
        heads = {day_at[label.x]: label for label in labels if label.x in dated}
        return [
            label._replace(wide_only=label.wide_only or heads[day_at[label.x]].wide_only)
            for label in labels
            if day_at[label.x] in heads
        ]
