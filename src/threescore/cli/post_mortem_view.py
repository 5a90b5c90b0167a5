"""Why one session cost what it did, drawn for the terminal."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from threescore.agents import title_of
from threescore.base.text import one_line
from threescore.base.times import local_time
from threescore.cli.cost_view import cost_table, draw_caveats, draw_unexplained, shortened
from threescore.cli.drawing import section
from threescore.cli.output import table
from threescore.history.reports.cost_report import CostReport
from threescore.history.reports.cost_words import names_of, reasons, why_rebuilt
from threescore.history.reports.post_mortem import CarriedThing, PostMortem
from threescore.history.reports.session_spend import PricedCall
from threescore.history.reports.sessions import SessionRow
from threescore.scoring.notation import compact, dollars

_CHART_ROWS = 6
_BLOCKS = " ▁▂▃▄▅▆▇█"
_AXIS = 7
_WIDEST_COLUMN = 3
_MOST_TURNS = _MOST_REBUILDS = 5
_MOST_THINGS = 8


def draw_post_mortem(
    session: SessionRow, report: CostReport, found: PostMortem, width: int
) -> Iterator[RenderableType]:
    place = " on ".join(filter(None, (session.repo, session.branch)))
    facts = (title_of(session.agent), place, f"{local_time(session.started)} to {local_time(session.ended)}")
    yield Text.assemble((f"Session {one_line(session.id, 60)}  ", "bold"), (report.total.price, "bold cyan"))
    yield Text(one_line(", ".join(filter(None, facts)), 200), "dim")
    yield from section("Why", "", *map(Text, reasons(report, found)))
    inside = width - 2
    if len(found.main_calls) > 1:
        yield from section(
            "Context at each call", "c compacted, r cache rebuilt", *_chart(found.main_calls, inside)
        )
    yield from section("By cause", "", cost_table(report, inside))
    if found.turns:
        yield from section("Costliest turns", f"of {len(found.spend.turns):,}", _turns(found, inside))
    if found.carried:
        yield from section("Costliest to carry", "", _things(found.carried[:_MOST_THINGS], inside))
    if rebuilt := [call for call in found.spend.calls if call.rebuild]:
        yield from section("Costliest rebuilt caches", f"of {len(rebuilt):,}", _rebuilds(rebuilt))
    yield from draw_unexplained(report)
    yield Text()
    yield from draw_caveats(report)


def _chart(calls: Sequence[PricedCall], width: int) -> Iterator[Text]:
    """A column shows the largest of its calls."""
    room = max(width - _AXIS - 1, 10)
    columns = min(len(calls), room)
    wide = min(room // columns, _WIDEST_COLUMN)
    groups = [calls[len(calls) * n // columns : len(calls) * (n + 1) // columns] for n in range(columns)]
    sizes = [max(call.call.tokens.context for call in group) for group in groups]
    steps = len(_BLOCKS) - 1
    heights = [max(round(size / max(sizes) * _CHART_ROWS * steps), 1) for size in sizes]
    for row in reversed(range(_CHART_ROWS)):
        label = {_CHART_ROWS - 1: compact(max(sizes)), 0: "0"}.get(row, "")
        blocks = "".join(_BLOCKS[min(max(height - row * steps, 0), steps)] * wide for height in heights)
        yield Text.assemble((f"{label:>{_AXIS - 1}} ", "dim"), (blocks, "cyan"))
    if (marks := "".join(_mark(group).ljust(wide) for group in groups)).strip():
        yield Text(" " * _AXIS + marks, "yellow")


def _mark(calls: Sequence[PricedCall]) -> str:
    if any(call.call.reset == "compaction" for call in calls):
        return "c"
    return "r" if any(call.rebuild for call in calls) else " "


def _turns(found: PostMortem, width: int) -> Table:
    made = table("When", "Prompt", ">Calls", ">Context", ">Cost")
    made.columns[0].no_wrap = True
    for start, calls, peak, cost in found.turns[:_MOST_TURNS]:
        prompt = one_line(start.text, max(width - 42, 12))
        made.add_row(_when(start.at), prompt, f"{calls:,}", compact(peak), cost.price)
    return made


def _things(things: Sequence[CarriedThing], width: int) -> Table:
    made = table("Cause", "What", ">Times", ">Tokens", ">Cost")
    for ((cause, _, file), times, tokens, cost), what in zip(things, names_of(things), strict=True):
        counts = (f"{times:,}", compact(tokens)) if times else ("", "inherited")
        made.add_row(cause, shortened(what, width - 40, keep_end=bool(file)), *counts, cost.price)
    return made


def _rebuilds(calls: Sequence[PricedCall]) -> Table:
    made = table("When", "Why", ">Tokens", ">Extra")
    for call in sorted(calls, key=lambda call: -(call.rebuild_usd or 0))[:_MOST_REBUILDS]:
        assert call.rebuild
        why, lost = why_rebuilt(call.rebuild).capitalize(), compact(call.rebuild.lost.context)
        made.add_row(_when(call.call.at), why, lost, dollars(call.rebuild_usd))
    return made


def _when(at: int) -> str:
    """Without the year."""
    return local_time(at).partition("-")[2]
