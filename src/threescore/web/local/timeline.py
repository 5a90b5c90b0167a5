"""A session's commands as bars, in order, with its waste marked."""

from dataclasses import dataclass
from math import ceil

from threescore.history.reports.session_report import SessionReport
from threescore.scoring.waste import Waste

_MOST_BARS = 80
_FEWEST_SLOTS = 16
_BAR_SHARE = 0.72


@dataclass(frozen=True)
class Bar:
    """The commands from `first` to `last`, counted from 1. `x` and `width` are percentages."""

    x: float
    width: float
    first: int
    last: int
    shown_tokens: int
    kept_tokens: int
    has_waste: bool


@dataclass(frozen=True)
class Pattern:
    """`number` is that of the command which was not needed."""

    number: int
    waste: Waste


@dataclass(frozen=True)
class CommandChart:
    bars: list[Bar]
    patterns: list[Pattern]
    rereads: list[Waste]

    @property
    def tallest(self) -> int:
        return max((max(bar.shown_tokens, bar.kept_tokens) for bar in self.bars), default=0)

    @property
    def waste_by_number(self) -> dict[int, Waste]:
        return {pattern.number: pattern.waste for pattern in self.patterns}


def timeline_of(report: SessionReport) -> CommandChart:
    numbers = {record.id: number for number, record in enumerate(report.records, 1)}
    patterns = [Pattern(numbers[waste.ids[-1]], waste) for waste in report.waste if waste.scored]
    rereads = sorted((waste for waste in report.waste if not waste.scored), key=lambda waste: -waste.tokens)
    return CommandChart(_bars(report, {pattern.number for pattern in patterns}), patterns, rereads)


def _bars(report: SessionReport, wasted: set[int]) -> list[Bar]:
    per_bar = max(1, ceil(len(report.figures) / _MOST_BARS))
    starts = range(0, len(report.figures), per_bar)
    slot = 100 / max(len(starts), 1)
    width = min(slot, 100 / _FEWEST_SLOTS) * _BAR_SHARE
    bars = []
    for index, start in enumerate(starts):
        group = report.records[start : start + per_bar]
        numbers = range(start + 1, start + len(group) + 1)
        shown = sum(record.shown_tokens for record in group)
        kept = shown - sum(report.savings[start : start + per_bar])
        x = (index + 0.5) * slot - width / 2
        bars.append(Bar(x, width, numbers[0], numbers[-1], shown, kept, not wasted.isdisjoint(numbers)))
    return bars
