"""What Pulse says when it compares agents, models or repositories."""

from threescore.agents import title_of
from threescore.base.text import counted, one_line
from threescore.history.reports.pulse_groups import GROUPINGS, PulseGroup
from threescore.scoring.notation import UNKNOWN, dollars
from threescore.scoring.rate import FEWEST_TASKS_TO_COMPARE, Rate
from threescore.scoring.view import Figure, Section, rate_figure

_MOST_GROUPS = 12


def group_sections(by: str, groups: list[PulseGroup]) -> list[Section]:
    if not groups:
        return []
    noun, shown = GROUPINGS[by], groups[:_MOST_GROUPS]
    names = [
        one_line((title_of(one.name) if by == "agent" else one.name), 60) if one.name else UNKNOWN
        for one in shown
    ]
    wins, uncorrected = zip(*(group.outcomes for group in shown), strict=True)
    text = f"This is no experiment. Each {noun} had its own work and times, which may explain any gap."
    if by == "model":
        text += " A task belongs to the model that made most calls in its main conversation."
    if len(groups) > len(shown):
        text += f" These are the {len(shown)} of {len(groups):,} with most tasks; the JSON has them all."
    return [
        Section(f"By {noun}", text=text, wide=True),
        _rates("First-try wins", list(zip(names, wins, strict=True))),
        _rates("No correction needed", list(zip(names, uncorrected, strict=True))),
        _costs(list(zip(names, shown, strict=True))),
    ]


def _rates(title: str, rates: list[tuple[str, Rate]]) -> Section:
    solid = [(name, rate) for name, rate in rates if not rate.thin]
    gaps = [
        (rate.count / rate.total - other.count / other.total, name, behind)
        for name, rate in solid
        for behind, other in solid
        if rate.exceeds(other, picked=len(solid) > 2)
    ]
    text = "Any gap here may be chance."
    if len(solid) < 2:
        text = f"Too few to compare: that takes two with {FEWEST_TASKS_TO_COMPARE} tasks each."
    elif gaps:
        _, ahead, behind = max(gaps)
        text = f"The gap between {ahead} and {behind} is more than chance explains."
    bars = [rate_figure(name, rate, "neutral" if rate.thin else "accent") for name, rate in rates]
    return Section(title, text=text, bars=bars, wide=True)


def _costs(groups: list[tuple[str, PulseGroup]]) -> Section:
    longest = max(group.cost.high or group.cost.value or 0 for _, group in groups) or 1
    bars = []
    for name, group in groups:
        median, low, high = group.cost
        tasks = group.outcomes.wins.total
        aside = (
            counted(tasks, "task")
            if group.priced_tasks == tasks
            else f"{group.priced_tasks:,} of {tasks:,} priced"
        )
        figure = Figure(
            name,
            dollars(median),
            aside,
            None if median is None else round(100 * median / longest),
            tone="neutral" if group.priced_tasks < FEWEST_TASKS_TO_COMPARE else "accent",
        )
        if low is not None and high is not None:
            interval = round(100 * low / longest), round(100 * high / longest)
            figure = figure._replace(
                aside=f"{aside}, likely {dollars(low)}–{dollars(high)}", interval=interval
            )
        bars.append(figure)
    return Section("Cost of a task", text="The median, at list price.", bars=bars, wide=True)
