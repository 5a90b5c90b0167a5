"""Lays out the cost against score chart. Positions are percentages of the plot, from its top left."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from threescore.catalog.boards import RankedCard
from threescore.scoring import notation

# A log scale has no zero, so free agents get a strip of their own at the left.
_FREE_AT, _AFTER_FREE = 3.0, 18.0
_CHEAPEST_POWER = -3
_MOST_COST_TICKS = 5
_SCORE_STEP = 20
# The room that a lettered point takes on a phone, across and down.
_ROOM = (11.0, 8.0)
# Not numbers, which would be taken for ranks.
_LETTERS = "ABCDEFGH"


class Tick(NamedTuple):
    at: float
    label: str


class CostPoint(NamedTuple):
    """`on_frontier`: no other scores as well for less. A critical violation rules an agent out.

    A point has no `letter` where there is no room for one.
    """

    place: RankedCard
    cost: float
    x: float
    y: float
    whisker: tuple[float, float] | None
    on_frontier: bool
    letter: str = ""


class Chart(NamedTuple):
    points: list[CostPoint]
    cost_ticks: list[Tick]
    score_ticks: list[Tick]


class _CostScale:
    def __init__(self, costs: Sequence[float]) -> None:
        powers = [_power(cost) for cost in costs if cost]
        self.has_free = len(powers) < len(costs)
        self.start = _AFTER_FREE if self.has_free else 0.0
        self.low = math.floor(min(powers, default=-2))
        self.high = max(math.ceil(max(powers, default=0)), self.low + 1)

    def x(self, cost: float) -> float:
        if not cost:
            return _FREE_AT
        return self.start + (100 - self.start) * (_power(cost) - self.low) / (self.high - self.low)

    def ticks(self) -> list[Tick]:
        step = math.ceil((self.high - self.low + 1) / _MOST_COST_TICKS)
        costs = [10.0**power for power in range(self.low, self.high + 1, step)]
        ticks = [Tick(self.x(cost), notation.dollars(cost).removesuffix(".00")) for cost in costs]
        return [Tick(_FREE_AT, "Free"), *ticks] if self.has_free else ticks


def cost_chart(places: Sequence[RankedCard]) -> Chart | None:
    priced = [
        (place, cost) for place in places if place.card.run and (cost := place.card.run.mean_cost) is not None
    ]
    if not priced:
        return None
    scale = _CostScale([cost for _, cost in priced])
    lowest = min(min(place.card.contender.total, *(place.card.interval or [100])) for place, _ in priced)
    floor = min(int(lowest // _SCORE_STEP) * _SCORE_STEP, 100 - 2 * _SCORE_STEP)

    def y(score: float) -> float:
        return 100 * (100 - score) / (100 - floor)

    offers = {(cost, place.card.contender.total) for place, cost in priced if not place.card.critical}
    points = []
    for place, cost in priced:
        total, interval = place.card.contender.total, place.card.interval
        is_beaten = any(price <= cost and score >= total for price, score in offers - {(cost, total)})
        whisker = (y(interval.high), y(interval.low)) if interval else None
        points.append(
            CostPoint(place, cost, scale.x(cost), y(total), whisker, not (is_beaten or place.card.critical))
        )
    score_ticks = [Tick(y(score), str(score)) for score in range(floor, 101, _SCORE_STEP)]
    return Chart(_lettered(points), scale.ticks(), score_ticks)


def _lettered(points: list[CostPoint]) -> list[CostPoint]:
    """Letter as many as fit without touching: those on the frontier first, and then the best."""
    chosen: list[CostPoint] = []
    for point in sorted(points, key=lambda point: not point.on_frontier):
        is_clear = all(
            abs(point.x - other.x) >= _ROOM[0] or abs(point.y - other.y) >= _ROOM[1] for other in chosen
        )
        if is_clear and len(chosen) < len(_LETTERS):
            chosen.append(point)
    highest_first = sorted(chosen, key=lambda point: point.y)
    letters = {point.place.card: letter for point, letter in zip(highest_first, _LETTERS, strict=False)}
    return [point._replace(letter=letters.get(point.place.card, "")) for point in points]


def _power(cost: float) -> float:
    return max(math.log10(cost), _CHEAPEST_POWER)
