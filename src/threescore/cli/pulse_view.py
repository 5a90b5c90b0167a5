"""Pulse, drawn for the terminal."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from threescore.base.text import counted, one_line
from threescore.history.reports.filters import Filters
from threescore.history.reports.pulse import Example, LocalPulse
from threescore.scoring.notation import compact
from threescore.scoring.prompt import HABITS, band_of
from threescore.scoring.prompt.rules import DIMENSIONS
from threescore.scoring.pulse import FEWEST_TASKS_TO_COMPARE, Pulse, Rate
from threescore.scoring.tasks import MOST_ASKS_BEFORE_LOOP

BAND_STYLES = {"Pass": "green", "Watch": "yellow", "Risk": "red"}
_MOST_WEEKS = 8


def banded(score: int | None) -> Text:
    if score is None:
        return Text("–", "dim")
    band = band_of(score)
    return Text.assemble((f"{band:<5}", BAND_STYLES[band]), f" {score:>2}")


def bar(value: float | None, width: int, style: str = "cyan") -> Text:
    """`value` out of 100."""
    filled = round((value or 0) * width / 100)
    return Text.assemble(("━" * filled, style), ("·" * (width - filled), "dim"))


def section(title: str, aside: str, *parts: RenderableType) -> Iterator[RenderableType]:
    yield Text()
    yield Text.assemble((title, "bold"), (f"  {aside}" if aside else "", "dim"))
    for part in parts:
        yield Padding(part, (0, 0, 0, 2), expand=False)


def grid(*alignments: str) -> Table:
    """Rows without headings; `>` aligns a column right."""
    made = Table.grid(padding=(0, 2))
    for alignment in alignments:
        made.add_column(justify="right" if alignment == ">" else "left", overflow="fold")
    return made


def draw_pulse(
    local: LocalPulse, filters: Filters, width: int, title: str = "Pulse"
) -> Iterator[RenderableType]:
    scope = [filters.describe_period(), *filter(None, (filters.repo, filters.branch, filters.agent))]
    yield Text.assemble((title, "bold cyan"), (f"  {one_line(' · '.join(scope), 120)}", "dim"))
    pulse, bar_width = local.pulse, 20 if width >= 72 else 10 if width >= 54 else 0
    if pulse.tasks:
        yield from _wins(pulse, bar_width)
        yield from _prompts(pulse, bar_width)
        yield from _wins_by_band(pulse)
        yield from _loops(local)
        yield from _habit(local)
    else:
        older = f" {counted(local.outside_period, 'task')} at other times: try --since all."
        yield Text(f"\nNo tasks match.{older if local.outside_period else ''}")
    if local.scripted_left_out:
        yield Text(
            f"\nLeft out: {counted(local.scripted_left_out, 'scripted task')}. Add --scripted to count them.",
            "dim",
        )


def _wins(pulse: Pulse, bar_width: int) -> Iterator[RenderableType]:
    wins, changing = pulse.wins, pulse.wins_changing_files
    yield Text()
    yield Text.assemble(("First-try wins  ", "bold"), (str(wins), "bold cyan"), _change(pulse))
    facts = (
        f"{wins.count:,} of {counted(wins.total, 'closed task')} took one ask."
        if wins.total
        else "No task is rated yet."
    )
    if changing.total:
        facts += f" Of the {changing.total:,} that changed files, {changing}."
    unrated = {"still open": pulse.open_tasks, "undated": pulse.undated_tasks}
    if any(unrated.values()):
        facts += f" In no rate: {', '.join(f'{count:,} {why}' for why, count in unrated.items() if count)}."
    yield Padding(Text(facts), (0, 0, 0, 2), expand=False)
    weeks = [week for week in pulse.weeks if week.wins.total][-_MOST_WEEKS:]
    if len(weeks) > 1:
        trend = grid("<", "<", ">", "<")
        for week in weeks:
            share = week.wins
            trend.add_row(f"Week of {week.monday}", bar(share.percent, bar_width), str(share), _of(share))
        yield Padding(trend, (1, 0, 0, 2), expand=False)


def _change(pulse: Pulse) -> Text:
    if pulse.change is None:
        return Text()
    before = f"{pulse.wins_before} of {pulse.wins_before.total:,}"
    if pulse.change == 0:
        return Text(f"  as in the period before ({before})", "dim")
    arrow, style = ("▲ up", "green") if pulse.change > 0 else ("▼ down", "red")
    return Text.assemble(
        (f"  {arrow} {counted(abs(pulse.change), 'point')}", style), (f" from {before} before", "dim")
    )


def _of(rate: Rate) -> Text:
    return Text(f"{rate.count:,} of {rate.total:,}", "dim")


def _prompts(pulse: Pulse, bar_width: int) -> Iterator[RenderableType]:
    if not pulse.prompts:
        return
    rows = grid("<", "<", ">", "<")
    for band, share in pulse.bands.items():
        style = BAND_STYLES[band]
        rows.add_row(Text(band, style), bar(share.percent, bar_width, style), str(share), _of(share))
    rows.add_row()
    for name, mean in pulse.dimensions.items():
        rows.add_row(
            DIMENSIONS[name].title, bar(mean, bar_width), str(mean), Text(DIMENSIONS[name].asks, "dim")
        )
    yield from section("Prompts", f"mean {pulse.mean_score} of 100; a checklist, not a forecast", rows)


def _wins_by_band(pulse: Pulse) -> Iterator[RenderableType]:
    if not pulse.wins.total:
        return
    rows = grid("<", ">", "<")
    for band, rate in pulse.wins_by_band.items():
        detail = (
            f"{rate.count:,} of {rate.total:,}, likely {rate.low}–{rate.high}%" if rate.total else "no tasks"
        )
        rows.add_row(Text(band, BAND_STYLES[band]), str(rate), Text(detail, "dim"))
    too_thin = sum(not rate.thin for rate in pulse.wins_by_band.values()) < 2
    caution = [Text(f"Too few to compare: that takes {FEWEST_TASKS_TO_COMPARE} tasks in two bands.", "dim")]
    yield from section("Your wins by first ask", "", rows, *(caution if too_thin else []))


def _loops(local: LocalPulse) -> Iterator[RenderableType]:
    pulse, cost = local.pulse, local.loops_cost
    if not pulse.wins.total:
        return
    facts = "None."
    if pulse.loops.count:
        facts = (
            f"{counted(pulse.loops.count, 'task')} ({pulse.loops}),"
            f" with {pulse.loop_asks:,} asks and {counted(pulse.loop_corrections, 'correction')}."
            f" Tokens: {compact(cost.tokens.total)}."
            f" List price: {cost.price}."
        )
    yield from section("Rework loops", f"more than {MOST_ASKS_BEFORE_LOOP} asks", Text(facts))


def _habit(local: LocalPulse) -> Iterator[RenderableType]:
    if not local.pulse.habits:
        return
    top = local.pulse.habits[0]
    habit, examples = HABITS[top.id], grid("<", "<", "<")
    examples.add_row()
    for label, example in (("You wrote", local.weak), ("Your best", local.good)):
        if example:
            examples.add_row(Text(label, "dim"), banded(example.score), _quoted(example))
    for column in examples.columns[:2]:
        column.no_wrap = True
    worth = f"+{top.points} points on {counted(top.prompts, 'prompt')}"
    yield from section(f"Habit worth most: {habit.title}", worth, Text(habit.advice), examples)


def _quoted(example: Example) -> Text:
    return Text(f"“{one_line(example.text, 300)}”", "italic")
