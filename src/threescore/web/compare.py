"""A comparison as one page that needs nothing else."""

import math
from typing import NamedTuple

from threescore.bench.compare import wording
from threescore.bench.compare.comparison import Comparison, MeasureResult
from threescore.bench.compare.measures import PASSES
from threescore.scoring.comparison import Pair
from threescore.web.rendering import Frame, render

_TONES = {"better": ("good", "check"), "worse": ("risk", "alert")}
_SMALLEST_RATIO = 1e-9
# Noise of a per cent or two should look small, and not be stretched to fill the chart.
_LEAST_RELATIVE_REACH = math.log(1.25)


class Dot(NamedTuple):
    place: float
    title: str


class Plot(NamedTuple):
    """One measure's row of the chart. Places run from 0 to 100, and no difference is at 50."""

    estimate: float
    interval: tuple[float, float] | None
    dots: list[Dot]
    left: str
    right: str


class MeasureRow(NamedTuple):
    finding: MeasureResult
    tone: str
    mark: str
    plot: Plot | None


def comparison_page(comparison: Comparison) -> str:
    rows = [
        MeasureRow(
            finding,
            *_TONES.get(wording.tone_of(comparison, finding), ("neutral", "dash")),
            _plot(comparison, finding),
        )
        for finding in comparison.findings
    ]
    return render("compare/page.html", Frame("threescore"), comparison=comparison, rows=rows, wording=wording)


def _plot(comparison: Comparison, finding: MeasureResult) -> Plot | None:
    """Ratios go on a logarithmic scale, where half and double lie equally far from the middle."""
    if (difference := finding.difference) is None:
        return None
    relative = difference.relative

    def scaled(change: float) -> float:
        return math.log(max(1 + change, _SMALLEST_RATIO)) if relative else change

    def change_of(pair: Pair) -> float:
        return pair.b / pair.a - 1 if relative else pair.b - pair.a

    pairs = {task: comparison.pair(finding.measure, task) for task in comparison.tasks}
    changes = {task: change_of(pair) for task, pair in pairs.items() if pair}
    ends = [end for end in (difference.low, difference.high) if end is not None]
    least = 1 if finding.measure is PASSES else _LEAST_RELATIVE_REACH if relative else 0
    reach = max(least, *(abs(scaled(change)) for change in (*changes.values(), *ends)))

    def place(change: float) -> float:
        return 50 + 50 * scaled(change) / (reach or 1)

    left, right = (wording.change(finding, math.expm1(end) if relative else end) for end in (-reach, reach))
    return Plot(
        estimate=place(difference.estimate),
        interval=(place(ends[0]), place(ends[1])) if ends else None,
        dots=[
            Dot(place(change), f"{task}: {wording.change(finding, change)}")
            for task, change in changes.items()
        ],
        left=left,
        right=right,
    )
