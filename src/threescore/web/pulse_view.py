"""What templates/figures/pulse.html needs beside a Pulse: its trend laid out, and its findings in words."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from math import ceil
from typing import NamedTuple

from threescore.scoring.notation import day
from threescore.scoring.prompt import HABITS, rules
from threescore.scoring.pulse import FEWEST_TASKS_TO_COMPARE, Pulse, Rate, Week
from threescore.scoring.tasks import MOST_ASKS_BEFORE_LOOP

MOST_WEEKS = 52
_MOST_DATES = 6
_MOST_FIGURES = 8


class WeekPoint(NamedTuple):
    """A week on the chart. `x` and `y` are percentages from its top left; an idle week has no `y`."""

    x: float
    y: int | None
    label: str
    wins: Rate
    shows_date: bool
    shows_figure: bool


@dataclass(frozen=True)
class PulseView:
    pulse: Pulse

    habits = HABITS
    dimensions = rules.DIMENSIONS
    bands = rules.BANDS
    fewest_tasks = FEWEST_TASKS_TO_COMPARE
    most_asks = MOST_ASKS_BEFORE_LOOP

    @cached_property
    def weeks(self) -> list[Week]:
        """From the first week with a rate to the last, within a year of the last."""
        rated = [index for index, week in enumerate(self.pulse.weeks) if week.wins.total]
        shown = [index for index in rated if index > rated[-1] - MOST_WEEKS]
        return self.pulse.weeks[shown[0] : shown[-1] + 1] if shown else []

    @property
    def leaves_out_weeks(self) -> bool:
        return sum(week.wins.total for week in self.weeks) < self.pulse.wins.total

    @cached_property
    def points(self) -> list[WeekPoint]:
        weeks = self.weeks
        dated_every = ceil(len(weeks) / _MOST_DATES)
        return [
            WeekPoint(
                x=round(100 * (index + 0.5) / len(weeks), 2),
                y=None if week.wins.percent is None else 100 - week.wins.percent,
                label=day(week.monday).rpartition(" ")[0],
                wins=week.wins,
                shows_date=(len(weeks) - 1 - index) % dated_every == 0,
                shows_figure=len(weeks) <= _MOST_FIGURES,
            )
            for index, week in enumerate(weeks)
        ]

    @property
    def lines(self) -> list[list[WeekPoint]]:
        """An idle week breaks the line, rather than have it pass through a rate that never was."""
        return [list(run) for idle, run in groupby(self.points, lambda point: point.y is None) if not idle]

    @property
    def finding(self) -> str:
        """What the wins by band allow us to say, and no more."""
        solid = [(band, rate) for band, rate in self.pulse.wins_by_band.items() if not rate.thin]
        if len(solid) < 2:
            return f"Too few tasks to say anything: that takes {self.fewest_tasks} in each of two bands."
        (upper, better), (lower, worse) = solid[0], solid[-1]
        if (better.low or 0) > (worse.high or 0):
            return f"Tasks that opened with a {upper} won more often than those that opened with a {lower}."
        if (worse.low or 0) > (better.high or 0):
            return f"Tasks that opened with a {lower} won more often. They may simply have been smaller."
        return f"The intervals of {upper} and {lower} overlap, so any gap between them may be chance."
