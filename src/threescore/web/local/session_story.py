"""What a session's page says about its cost."""

from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from threescore.base.text import counted
from threescore.history.reports.cost_report import CostReport, cost_report
from threescore.history.reports.cost_words import caveats, names_of, reasons
from threescore.history.reports.post_mortem import (
    CarriedThing,
    CostlyTurn,
    PostMortem,
    post_mortem,
    whole_session,
)
from threescore.history.store.database import Store
from threescore.scoring.notation import compact, dollars
from threescore.scoring.view import Figure
from threescore.web.local.context_chart import ContextChart, context_chart

_MOST_TURNS = 5
_MOST_THINGS = 6


class SessionStory(NamedTuple):
    """There is no `chart` where the log does not count each call."""

    bill: CostReport
    figures: list[Figure]
    reasons: list[str]
    caveats: list[str]
    chart: ContextChart | None
    turns: list[CostlyTurn]
    turn_count: int
    carried: list[tuple[str, CarriedThing]]
    has_subagents: bool

    @property
    def is_mostly_unexplained(self) -> bool:
        unexplained = sum(row.tokens.total or 0 for row in self.bill.unexplained)
        return not self.chart or 2 * unexplained > (self.bill.total.tokens.total or 0)


def story_of(store: Store, key: int) -> SessionStory | None:
    """None for a session with no call of a model in its log."""
    bill = cost_report(store, whole_session(key), "cause")
    if not bill.rows:
        return None
    found = post_mortem(store, key)
    turns, things = found.turns[:_MOST_TURNS], found.carried[:_MOST_THINGS]
    return SessionStory(
        bill,
        list(_figures(bill, found)),
        list(reasons(bill, found)),
        list(caveats(bill)),
        context_chart(found, [turn.start for turn in turns] if len(turns) > 1 else []),
        turns,
        len(found.spend.turns),
        list(zip(names_of(things), things, strict=True)),
        bool(found.subagent_calls),
    )


def _figures(bill: CostReport, found: PostMortem) -> Iterator[Figure]:
    if sizes := [call.call.tokens.context for call in found.main_calls]:
        yield Figure("Calls", f"{len(sizes):,}", f"for {counted(len(found.spend.turns), 'prompt')}")
        yield Figure("Context at a call", compact(fmean(sizes)), "tokens on average")
    if extra := sum(one.extra_usd for one in bill.rebuilds):
        times = counted(sum(one.count for one in bill.rebuilds), "time")
        yield Figure("Rebuilt caches", dollars(extra), times)
    if delegated := sum(call.known_cost_usd for call in found.subagent_calls):
        yield Figure("Subagents", dollars(delegated), counted(len(found.subagent_calls), "more call"))
