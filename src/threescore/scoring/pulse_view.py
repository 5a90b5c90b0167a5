"""What Pulse says, from tallies alone: every sentence and tone of the terminal and the pages."""

from collections.abc import Sequence
from typing import NamedTuple

from threescore.base.text import counted
from threescore.scoring.notation import day
from threescore.scoring.prompt import HABITS
from threescore.scoring.prompt.rules import DIMENSIONS
from threescore.scoring.pulse import FEWEST_TASKS_TO_COMPARE, Pulse, Rate
from threescore.scoring.tasks import MOST_ASKS_BEFORE_LOOP
from threescore.scoring.view import BAND_TONES, Badge, Figure, PageLink, Quote, Section, Tone

_MOST_WEEKS = 52


class OwnHistory(NamedTuple):
    """What only the user's own store can add to the tallies."""

    examples: Sequence[Quote] = ()
    loop_facts: Sequence[Figure] = ()
    loop_links: Sequence[PageLink] = ()


def pulse_sections(pulse: Pulse, own: OwnHistory) -> list[Section]:
    findings = (_wins, _habit, _bands, _dimensions, _wins_by_band, _loops)
    return [section for finding in findings if pulse.tasks and (section := finding(pulse, own))]


def rate_figure(label: str, rate: Rate, tone: Tone = "accent") -> Figure:
    if rate.low is None or rate.high is None:
        return Figure(label, str(rate), "no tasks", tone=tone)
    aside = f"{rate.count:,} of {rate.total:,}, likely {rate.low}–{rate.high}%"
    return Figure(label, str(rate), aside, rate.percent, (rate.low, rate.high), tone)


def _wins(pulse: Pulse, own: OwnHistory) -> Section:
    wins = pulse.wins
    rates = {"The period before": pulse.wins_before, "Tasks that changed files": pulse.wins_changing_files}
    unrated = {"Still open, so in no rate": pulse.open_tasks, "Undated, so in no rate": pulse.undated_tasks}
    facts = [Figure(label, str(rate), f"of {rate.total:,}") for label, rate in rates.items() if rate.total]
    facts += [Figure(label, f"{count:,}") for label, count in unrated.items() if count]
    text = "No task is rated yet. One is rated when it has closed, and if its log gives times."
    if wins.total:
        text = f"{wins.count:,} of {counted(wins.total, 'closed task')} took one ask. "
        text += "That is too few to lean on." if wins.thin else f"The rate is likely {wins.low}–{wins.high}%."
    weeks = pulse.weeks[-_MOST_WEEKS:]
    trend = [
        rate_figure(day(week.monday).rpartition(" ")[0], week.wins, "neutral" if week.wins.thin else "accent")
        for week in weeks
    ]
    closing = "By week, from Monday" + (", for the latest year." if weeks != pulse.weeks else ".")
    if any(week.wins.total and week.wins.thin for week in weeks):
        closing += f" A grey week has fewer than {FEWEST_TASKS_TO_COMPARE} tasks."
    headline = Section("First-try wins", "", str(wins), _change(pulse), text, facts)
    return headline._replace(trend=trend, closing=closing) if len(weeks) > 1 else headline


def _change(pulse: Pulse) -> Badge | None:
    """A change is good or bad news only when chance does not explain it."""
    now, before = pulse.wins, pulse.wins_before
    if pulse.change is None or now.thin or before.thin:
        return None
    moved = f"{'▲ Up' if pulse.change > 0 else '▼ Down'} {counted(abs(pulse.change), 'point')}"
    if now.exceeds(before) or before.exceeds(now):
        return Badge(moved, "good" if pulse.change > 0 else "risk")
    return Badge(f"{moved}, which may be chance" if pulse.change else "No change")


def _habit(pulse: Pulse, own: OwnHistory) -> Section | None:
    if not pulse.habits:
        return None
    top, *others = pulse.habits[:3]
    after = ", then ".join(f"{HABITS[habit.id].title.lower()} (+{habit.points})" for habit in others)
    return Section(
        f"Habit worth most: {HABITS[top.id].title}",
        badge=Badge(f"+{top.points} points on {counted(top.prompts, 'prompt')}", "accent"),
        text=HABITS[top.id].advice,
        quotes=own.examples,
        closing=after and f"After that: {after}.",
    )


def _bands(pulse: Pulse, own: OwnHistory) -> Section | None:
    bars = [
        Figure(band, str(share), counted(share.count, "prompt"), share.percent, tone=BAND_TONES[band])
        for band, share in pulse.bands.items()
    ]
    note = f"A mean of {pulse.mean_score} out of 100. It is a checklist, not a forecast."
    return Section("Prompts", note, bars=bars) if pulse.prompts else None


def _dimensions(pulse: Pulse, own: OwnHistory) -> Section | None:
    bars = [
        Figure(DIMENSIONS[name].title, str(mean), DIMENSIONS[name].asks, mean)
        for name, mean in pulse.dimensions.items()
    ]
    return (
        Section("The four dimensions", "The mean of each, out of 100.", bars=bars) if pulse.prompts else None
    )


def _wins_by_band(pulse: Pulse, own: OwnHistory) -> Section | None:
    bars = [rate_figure(band, rate, BAND_TONES[band]) for band, rate in pulse.wins_by_band.items()]
    section = Section(
        "Wins by first ask", "Does a better opening pay?", bars=bars, closing=_band_effect(pulse)
    )
    return section if pulse.wins.total else None


def _band_effect(pulse: Pulse) -> str:
    solid = [(band, rate) for band, rate in pulse.wins_by_band.items() if not rate.thin]
    if len(solid) < 2:
        return f"Too few tasks to say anything: that takes {FEWEST_TASKS_TO_COMPARE} in each of two bands."
    (upper, better), (lower, worse) = solid[0], solid[-1]
    if better.exceeds(worse):
        return f"Tasks that opened with a {upper} won more often than those that opened with a {lower}."
    if worse.exceeds(better):
        return f"Tasks that opened with a {lower} won more often. They may simply have been smaller."
    return f"Any gap between {upper} and {lower} may be chance."


def _loops(pulse: Pulse, own: OwnHistory) -> Section | None:
    loops, closed = pulse.loops, counted(pulse.loops.total, "closed task")
    section = Section("Rework loops", f"Tasks that took more than {MOST_ASKS_BEFORE_LOOP} asks.")
    if not loops.count:
        return section._replace(text=f"None in {closed}.") if loops.total else None
    asks = Figure(
        "Asks in them", f"{pulse.loop_asks:,}", f"with {counted(pulse.loop_corrections, 'correction')}"
    )
    text = f"{loops.count:,} of {closed}, or {loops}."
    return section._replace(text=text, facts=[asks, *own.loop_facts], links=own.loop_links)
