"""Spend as stacked bars, one for each day, week or month."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import accumulate
from typing import NamedTuple

from threescore.history.reports.cost import CostGroup
from threescore.history.reports.cost_groups import PERIODS
from threescore.history.reports.filters import Filters
from threescore.history.reports.spend import cause_rows
from threescore.history.store.database import Store
from threescore.scoring.notation import day
from threescore.web.local.axes import ChartLabel, ValueScale, fitting, scale_for

_MOST_DAYS, _MOST_WEEKS, _MOST_MONTHS = 45, 53, 60
_FEWEST_SLOTS = 12
_BAR_SHARE = 0.78
_LABELS = 8


class BarPart(NamedTuple):
    cause: CostGroup
    y: float
    height: float


class SpendBar(NamedTuple):
    """`first` and `last` are the days of its period that the filters let in."""

    x: float
    width: float
    title: str
    first: date
    last: date
    dollars: float
    is_floor: bool
    parts: list[BarPart]


class SpendChart(NamedTuple):
    period: str
    scale: ValueScale
    bars: list[SpendBar]
    labels: list[ChartLabel]


def spend_chart(store: Store, filters: Filters) -> SpendChart | None:
    """None if nothing has a price, or all of it fell on one day."""
    condition, values = filters.where("usage")
    [ends] = store.rows(f"SELECT min(day), max(day) FROM usage WHERE {condition}", values)
    if ends[0] == ends[1]:
        return None
    first, last = map(date.fromisoformat, ends)
    days = (last - first).days
    period = "day" if days < _MOST_DAYS else "week" if days < 7 * _MOST_WEEKS else "month"
    spent = cause_rows(store, filters, PERIODS[period])
    spans = list(_spans(period, first, last))[-_MOST_MONTHS:]
    rows = [spent.get(start.isoformat()[: 7 if period == "month" else None], []) for start, _ in spans]
    totals = [sum(row.known_cost_usd for row in causes) for causes in rows]
    if not any(totals):
        return None
    scale, slot = scale_for(max(totals), 4), 100 / len(spans)
    width = round(min(slot, 100 / _FEWEST_SLOTS) * _BAR_SHARE, 2)
    bars = [
        SpendBar(
            round((index + 0.5) * slot - width / 2, 2),
            width,
            {"day": day(start), "week": f"Week of {day(start)}", "month": _label(period, start)}[period],
            max(start, filters.since or start),
            min(end, filters.until or end),
            total,
            any(row.is_floor for row in causes),
            _parts(causes, scale),
        )
        for index, ((start, end), causes, total) in enumerate(zip(spans, rows, totals, strict=True))
        if total
    ]
    labelled = list(enumerate(spans))[:: -(-len(spans) // _LABELS)]
    labels = (ChartLabel(round((n + 0.5) * slot, 2), _label(period, start)) for n, (start, _) in labelled)
    return SpendChart(period, scale, bars, fitting(labels))


def _spans(period: str, first: date, last: date) -> Iterator[tuple[date, date]]:
    """The first and last day of each period, with those in which nothing was spent."""
    start = {"day": first, "week": first - timedelta(first.weekday()), "month": first.replace(day=1)}[period]
    while start <= last:
        after = start + timedelta({"day": 1, "week": 7, "month": 31}[period])
        after = after.replace(day=1) if period == "month" else after
        yield start, after - timedelta(1)
        start = after


def _label(period: str, start: date) -> str:
    number, month, year = day(start).split()
    return f"{month} {year}" if period == "month" else f"{number} {month}"


def _parts(causes: list[CostGroup], scale: ValueScale) -> list[BarPart]:
    tops = accumulate(row.known_cost_usd for row in causes)
    return [
        BarPart(row, scale.y(top), round(100 - scale.y(row.known_cost_usd), 2))
        for row, top in zip(causes, tops, strict=True)
        if row.known_cost_usd
    ]
