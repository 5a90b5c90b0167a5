"""What Pulse says, from tallies alone: every sentence and tone of the terminal and the pages."""

from collections.abc import Sequence
from typing import NamedTuple

from threescore.base.text import counted
from threescore.scoring.notation import day
from threescore.scoring.pulse import Pulse
from threescore.scoring.pulse_prompts_view import bands, dimensions, habit, wins_by_band
from threescore.scoring.rate import FEWEST_TASKS_TO_COMPARE
from threescore.scoring.tasks import MOST_ASKS_BEFORE_LOOP
from threescore.scoring.view import Badge, Figure, PageLink, Quote, Section, rate_figure

_MOST_WEEKS = 52


class OwnHistory(NamedTuple):
    """What only the user's own store can add to the tallies."""

    habit_examples: Sequence[Quote] = ()
    rework_facts: Sequence[Figure] = ()
    costliest_corrections: Sequence[Quote] = ()
    has_tasks_page: bool = False

    def tasks_link(self, label: str, kind: str) -> list[PageLink]:
        return [PageLink(f"{label} →", "/tasks", {"kind": kind})] if self.has_tasks_page else []


def pulse_sections(pulse: Pulse, own: OwnHistory) -> list[Section]:
    findings = (
        _wins(pulse),
        _corrections(pulse, own),
        habit(pulse, own.habit_examples),
        _loops(pulse, own),
        wins_by_band(pulse),
        bands(pulse),
        dimensions(pulse),
    )
    return [section for section in findings if section] if pulse.tasks else []


def _wins(pulse: Pulse) -> Section:
    wins = pulse.wins
    rates = {
        "Wins in the period before": pulse.wins_before,
        "Wins where files changed": pulse.wins_changing_files,
    }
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
    closing = "By week from Monday, with the likely range" + (
        ", for the latest year." if weeks != pulse.weeks else "."
    )
    if any(week.wins.total and week.wins.thin for week in weeks):
        closing += f" A grey week has fewer than {FEWEST_TASKS_TO_COMPARE} tasks."
    beside = rate_figure("No correction needed", pulse.uncorrected) if pulse.uncorrected.total else None
    headline = Section("First-try wins", "", str(wins), _change(pulse), text, facts, beside=beside, wide=True)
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


def _corrections(pulse: Pulse, own: OwnHistory) -> Section | None:
    if not pulse.wins.total:
        return None
    unknown = pulse.wins.total - pulse.uncorrected.total
    text = f"None found in {counted(pulse.uncorrected.total, 'closed task')}."
    if pulse.corrections:
        tasks = counted(pulse.corrected_tasks, "closed task")
        text = f"{counted(pulse.corrections, 'ask')} corrected the agent, in {tasks}."
    elif not pulse.uncorrected.total:
        text = "Unknown."
    closing = "Corrections are recognised by their wording, so some are missed and some are mistaken."
    if own.rework_facts:
        closing = f"Rework runs from a correction to the next result that you accept. {closing}"
    if unknown:
        why = "a language that threescore cannot read" + (
            "" if own.has_tasks_page else ", or an older client"
        )
        closing += f" The no-correction rate leaves out {counted(unknown, 'task')}, for {why}."
    return Section(
        "Corrections",
        text=text,
        facts=own.rework_facts,
        quotes=own.costliest_corrections,
        closing=closing,
        links=own.tasks_link("All corrected tasks", "corrected") if pulse.corrections else [],
        wide=True,
    )


def _loops(pulse: Pulse, own: OwnHistory) -> Section | None:
    loops, closed = pulse.loops, counted(pulse.loops.total, "closed task")
    section = Section("Rework loops", f"Tasks that took more than {MOST_ASKS_BEFORE_LOOP} asks.")
    if not loops.count:
        return section._replace(text=f"None in {closed}.") if loops.total else None
    facts = []
    if pulse.corrected_loops:
        share = f"with {counted(pulse.loop_corrections, 'correction')}"
        facts.append(Figure("Corrected loops", f"{pulse.corrected_loops:,}", share))
    if pulse.long_conversations:
        facts.append(Figure("Long conversations", f"{pulse.long_conversations:,}", "with none found"))
    if unknown := loops.count - pulse.corrected_loops - pulse.long_conversations:
        facts.append(Figure("Unknown", f"{unknown:,}"))
    return section._replace(
        text=f"{loops.count:,} of {closed}, or {loops}.",
        facts=facts,
        links=[
            *own.tasks_link("All rework loops", "loops"),
            *(own.tasks_link("Corrected loops", "corrected-loops") if pulse.corrected_loops else ()),
            *(own.tasks_link("Long conversations", "conversations") if pulse.long_conversations else ()),
        ],
    )
