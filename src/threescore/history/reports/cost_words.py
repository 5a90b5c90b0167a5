"""What the terminal and the pages both say about a bill."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from threescore.agents import title_of
from threescore.base.text import counted, listed, one_line
from threescore.history.reports.cost import Cost
from threescore.history.reports.cost_groups import distinct_endings
from threescore.history.reports.cost_report import CostReport
from threescore.history.reports.post_mortem import CarriedThing, PostMortem
from threescore.history.reports.spend import NO_TOOL
from threescore.scoring.notation import compact, dollars, duration, percent
from threescore.scoring.spend.calls import CAUSE_TITLES, LIST_PRICES, REBUILD_CAUSES
from threescore.scoring.spend.rebuilds import CacheRebuild

_WORTH_SAYING = 0.03


def share_of(amount: float, total: Cost) -> float | None:
    return amount / total.known_cost_usd if total.known_cost_usd else None


def caveats(report: CostReport) -> Iterator[str]:
    models, tiers = (one_line(listed(names), 300) for names in (report.gaps.models, report.gaps.tiers))
    if report.gaps.agents:
        titles = listed(list(map(title_of, report.gaps.agents)))
        yield f"≥ marks a floor: the logs of {titles} do not count every call in full."
    if models:
        yield f'No list price is known for {models}. Give one under [prices.models."NAME"] in the settings.'
    if tiers:
        yield f"The list has no price for the speed of {tiers}, so this is the least it can be."
    if report.total.tokens.estimated:
        yield "Some counts were rounded by the agent, or are estimates."
    yield LIST_PRICES


def reasons(report: CostReport, found: PostMortem) -> Iterator[str]:
    """Why a session cost what it did. `report` is by cause."""
    total, main = report.total, found.main_calls

    def of_bill(amount: float) -> str:
        return f"{dollars(amount)} ({percent(share_of(amount, total))})"

    def matters(amount: float) -> bool:
        return (share_of(amount, total) or 0) >= _WORTH_SAYING

    if not main:
        yield "The log does not count each call, so it cannot say what the context held."
    else:
        sizes = [call.call.tokens.context for call in main]
        compacted = counted(len(found.compactions), "compaction") if found.compactions else "no compaction"
        yield (
            f"Each call pays for its whole context. {counted(len(main), 'call')} carried"
            f" {compact(fmean(sizes))} tokens on average and {compact(max(sizes))} at most, with {compacted}."
        )
    if not total.known_cost_usd:
        return
    carried = [row for row in report.rows if row.name not in ("output", "unexplained") and row.known_cost_usd]
    output = sum(row.known_cost_usd for row in report.rows if row.name == "output")
    most = "".join(
        f" The largest part was {CAUSE_TITLES[row.name or ''].lower()}, {of_bill(row.known_cost_usd)}."
        for row in carried[:1]
    )
    counted_in_part = " of what is known" if total.is_floor else ""
    yield f"Sending context cost {of_bill(total.known_cost_usd - output)}{counted_in_part}.{most}"
    for one in report.rebuilds:
        if matters(one.extra_usd):
            when = f"{counted(one.count, 'time')} {REBUILD_CAUSES[one.cause]}"
            yield f"The cache was rebuilt {when}, for an extra {of_bill(one.extra_usd)}."
    if matters(delegated := sum(call.known_cost_usd for call in found.subagent_calls)):
        yield f"Subagents made {counted(len(found.subagent_calls), 'more call')}, for {of_bill(delegated)}."
    if matters(
        fast := sum(c.known_cost_usd for c in found.spend.calls if c.response.tier in ("fast", "priority"))
    ):
        yield f"Calls at a faster, dearer speed cost {of_bill(fast)}."


def names_of(things: Sequence[CarriedThing]) -> list[str]:
    endings = distinct_endings((thing.origin.file for thing in things), fewest=2)

    def name(cause: str, tool: str, file: str) -> str:
        if file:
            return f"Edits to {endings[file]}" if cause == "replies" else endings[file]
        return NO_TOOL.get(tool) or (f"Calls of {tool}" if cause == "replies" else f"Results of {tool}")

    return [name(*thing.origin) for thing in things]


def why_rebuilt(rebuild: CacheRebuild) -> str:
    pause = f" of {duration(rebuild.pause_ms / 1000)}" if rebuild.cause == "idle" else ""
    return REBUILD_CAUSES[rebuild.cause] + pause
