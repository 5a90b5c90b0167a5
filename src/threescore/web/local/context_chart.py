"""A session's main context as a stacked area, above what each call cost."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from threescore.history.reports.post_mortem import PostMortem
from threescore.history.reports.session_spend import PricedCall, TurnStart
from threescore.scoring.notation import dollars
from threescore.scoring.spend.calls import CAUSES
from threescore.web.local.axes import ChartLabel, ValueScale, fitting, scale_for
from threescore.web.local.call_axis import CallAxis, Pause

_MOST_COLUMNS = 500
_MOST_READINGS = 80
_NAMED_REBUILDS = 4
_RESETS = {"compaction": "Compacted", "clearing": "Cleared"}


class TurnSpan(NamedTuple):
    x: float
    width: float
    start: TurnStart


class CallMark(NamedTuple):
    x: float
    call: PricedCall


class ChartReading(NamedTuple):
    """The calls `first` to `last`, counted from 1, and the one of them that was sent most."""

    x: float
    width: float
    first: int
    last: int
    largest: PricedCall
    dollars: float


@dataclass(frozen=True)
class CostStrip:
    """The outlines are paths in a box of 100 by 100. `warm` leaves out what `rebuilt` calls paid extra."""

    scale: ValueScale
    rebuilt: str
    warm: str
    labels: list[ChartLabel]


@dataclass(frozen=True)
class ContextChart:
    """`layers` go from the top down, and each outline reaches the floor, so that no seam shows."""

    scale: ValueScale
    layers: dict[str, str]
    costs: CostStrip | None
    pauses: list[Pause]
    resets: list[ChartLabel]
    rebuilds: list[CallMark]
    turns: list[TurnSpan]
    event_labels: list[ChartLabel]
    rank_labels: list[ChartLabel]
    time_labels: list[ChartLabel]
    readings: list[ChartReading]


def context_chart(found: PostMortem, ranked_turns: Sequence[TurnStart]) -> ContextChart | None:
    calls = found.main_calls
    if not calls:
        return None
    axis = CallAxis([call.call.at for call in calls])
    scale = scale_for(max(map(_size, calls)), 4)
    resets = [
        ChartLabel(axis.left(index), _RESETS[reset.kind])
        for reset in found.spend.resets
        if reset.kind in _RESETS and not reset.context and (index := axis.first_from(reset.at))
    ]
    rebuilds = [CallMark(axis.middle(range(i, i + 1)), call) for i, call in enumerate(calls) if call.rebuild]
    turns = list(_turn_spans(axis, calls))
    middles = {span.start: round(span.x + span.width / 2, 2) for span in turns}
    pauses = [ChartLabel(pause.x + pause.width / 2, f"{pause.length} pause") for pause in axis.pauses]
    return ContextChart(
        scale,
        _layers(axis, scale, calls),
        _cost_strip(axis, calls, rebuilds),
        axis.pauses,
        resets,
        rebuilds,
        turns,
        fitting([*resets[:1], *pauses[:2], *resets[1:], *pauses[2:]]),
        fitting(ChartLabel(middles[one], str(n)) for n, one in enumerate(ranked_turns, 1) if one in middles),
        axis.time_labels(),
        list(_readings(axis, calls)),
    )


def _size(call: PricedCall) -> float:
    return call.call.tokens.context


def _layers(axis: CallAxis, scale: ValueScale, calls: Sequence[PricedCall]) -> dict[str, str]:
    causes = [cause for cause in CAUSES if any(call.held.get(cause) for call in calls)]

    def outline(under: Sequence[str]) -> str:
        def height(column: range) -> float:
            held = max((calls[index] for index in column), key=_size).held
            return sum(held[cause] for cause in under)

        return _outline(axis, scale, height)

    return {causes[n - 1]: outline(causes[:n]) for n in range(len(causes), 0, -1)}


def _cost_strip(axis: CallAxis, calls: Sequence[PricedCall], rebuilds: list[CallMark]) -> CostStrip | None:
    paid = [call.known_cost_usd for call in calls]
    if not any(paid):
        return None
    warm = [call.known_cost_usd - (call.rebuild_usd or 0) for call in calls]
    rebuilt = {index for index, call in enumerate(calls) if call.rebuild_usd}
    scale = scale_for(max(paid), 2)
    dearest = sorted(rebuilds, key=lambda mark: -(mark.call.rebuild_usd or 0))[:_NAMED_REBUILDS]
    return CostStrip(
        scale,
        _outline(axis, scale, lambda column: max(paid[index] * (index in rebuilt) for index in column)),
        _outline(axis, scale, lambda column: max(warm[index] for index in column)),
        fitting(ChartLabel(x, f"+{dollars(call.rebuild_usd)}") for x, call in dearest if call.rebuild_usd),
    )


def _outline(axis: CallAxis, scale: ValueScale, height: Callable[[range], float]) -> str:
    return "".join(
        f"M{axis.left(columns[0][0]):g} 100"
        + "".join(f"V{scale.y(height(column)):g}H{axis.right(column[-1]):g}" for column in columns)
        + "V100Z"
        for columns in axis.stretches(_MOST_COLUMNS)
    )


def _turn_spans(axis: CallAxis, calls: Sequence[PricedCall]) -> Iterator[TurnSpan]:
    for start, indexes in groupby(range(len(calls)), key=lambda index: calls[index].turn):
        its = list(indexes)
        if start:
            yield TurnSpan(axis.left(its[0]), round(axis.right(its[-1]) - axis.left(its[0]), 2), start)


def _readings(axis: CallAxis, calls: Sequence[PricedCall]) -> Iterator[ChartReading]:
    for columns in axis.stretches(_MOST_READINGS):
        for column in columns:
            its, x = calls[column.start : column.stop], axis.left(column[0])
            width, spent = round(axis.right(column[-1]) - x, 2), sum(call.known_cost_usd for call in its)
            yield ChartReading(x, width, column.start + 1, column.stop, max(its, key=_size), spent)
