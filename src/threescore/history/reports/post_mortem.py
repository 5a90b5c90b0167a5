"""Why one session cost what it did."""

from collections import Counter, defaultdict
from typing import NamedTuple

import msgspec

from threescore.agents.reading.events import ContextReset
from threescore.history.calls import subagent_of
from threescore.history.reports.cost import Cost, CostGroup, costs_where
from threescore.history.reports.cost_filters import CostFilters
from threescore.history.reports.session_spend import PricedCall, SessionSpend, TurnStart, session_spend
from threescore.history.reports.spend import sum_origins
from threescore.history.store.database import Store
from threescore.scoring.spend.calls import Origin


class CostlyTurn(NamedTuple):
    """`peak_tokens` is the largest that the main context was in it."""

    start: TurnStart
    calls: int
    peak_tokens: int | None
    cost: Cost


class CarriedThing(NamedTuple):
    """All that came from one origin: how often, how many tokens in all, and what carrying them cost."""

    origin: Origin
    times: int
    tokens: int
    cost: CostGroup


class PostMortem(msgspec.Struct):
    """`turns` and `carried` are dearest first."""

    spend: SessionSpend
    turns: list[CostlyTurn]
    carried: list[CarriedThing]

    @property
    def main_calls(self) -> list[PricedCall]:
        return [call for call in self.spend.calls if call.in_main_context]

    @property
    def subagent_calls(self) -> list[PricedCall]:
        return [call for call in self.spend.calls if subagent_of(call.response)]

    @property
    def compactions(self) -> list[ContextReset]:
        return [reset for reset in self.spend.resets if reset.kind == "compaction" and not reset.context]


def whole_session(key: int) -> CostFilters:
    return CostFilters(scripted=True, session=key)


def post_mortem(store: Store, key: int) -> PostMortem:
    spend = session_spend(store, key)
    return PostMortem(spend, _turns(store, spend), _carried(store, spend))


def _turns(store: Store, spend: SessionSpend) -> list[CostlyTurn]:
    costs = costs_where(store, "usage", "session = ?", [spend.key], by="task, turn")
    calls = defaultdict[TurnStart | None, list[PricedCall]](list)
    for call in spend.calls:
        calls[call.turn].append(call)
    turns = [
        CostlyTurn(start, len(its), _peak(its), costs[start.task, start.turn])
        for start, its in calls.items()
        if start and (start.task, start.turn) in costs
    ]
    return sorted(turns, key=lambda turn: (-turn.cost.known_cost_usd, -(turn.cost.tokens.total or 0)))


def _peak(calls: list[PricedCall]) -> int | None:
    return max((call.context_tokens or 0 for call in calls if call.in_main_context), default=None)


def _carried(store: Store, spend: SessionSpend) -> list[CarriedThing]:
    times, tokens = Counter[Origin](), defaultdict[Origin, float](float)
    for call in spend.calls:
        for origin, size in call.added:
            times[_thing(origin)] += 1
            tokens[_thing(origin)] += size
    sums = sum_origins(store, whole_session(spend.key), lambda origin, _: _thing(origin))
    things = [
        CarriedThing(origin, times[origin], round(tokens[origin]), total.row(origin.cause, None))
        for origin, total in sums.items()
        if origin.cause not in ("output", "unexplained")
    ]
    return sorted(things, key=lambda thing: (-thing.cost.known_cost_usd, -(thing.cost.tokens.total or 0)))


def _thing(origin: Origin) -> Origin:
    """A file is one thing, whichever tool read it."""
    return Origin(origin.cause, "", origin.file) if origin.file else origin
