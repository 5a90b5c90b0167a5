"""What summaries saved over many sessions, or would have saved."""

import json
from collections.abc import Mapping

import msgspec

from threescore.history.reports.carried_savings import dollars_of
from threescore.history.reports.cost import DOLLAR_DECIMALS, Cost, cost_where
from threescore.history.reports.session_summary import (
    CommandTotals,
    SessionSummary,
    WasteTotal,
    totals_by_name,
)
from threescore.history.store.database import Store
from threescore.history.store.prices import prices_where
from threescore.scoring.waste import PATTERNS

_HEAVIEST_PROGRAMS = 10
# The low end gives this much back, for raw output and the calls that fetch it. It is an assumption.
GIVEN_BACK = 0.2


class Saving(msgspec.Struct, rename="camel"):
    name: str
    commands: int
    summarized: int
    raw_tokens: int
    saved_tokens: int
    shown_tokens: int
    saved_against_shown: int


class WasteRow(msgspec.Struct, rename="camel"):
    kind: str
    title: str
    advice: str
    count: int
    tokens: int


class SavingWorth(msgspec.Struct, rename="camel"):
    """What carrying the saved tokens would cost, beside the `bill` of the same sessions.

    The shares are of the bill as it is without summaries.
    """

    low_usd: float
    high_usd: float
    low_share: float
    high_share: float
    bill: Cost


class FetchedBack(msgspec.Struct, rename="camel"):
    commands: int
    tokens: int


class Savings(msgspec.Struct, rename="camel"):
    """`least_summarized` are the programs with the most tokens left after summarising.

    `worth` is None where no call has a price, and `fetched_back` for a projection, which cannot know.
    """

    sessions: int
    total: Saving
    shown_tokens: int
    saved_against_shown: int
    deliverable_tokens: int
    worth: SavingWorth | None
    fetched_back: FetchedBack | None
    unmeasured_commands: int
    families: list[Saving]
    least_summarized: list[Saving]
    waste: list[WasteRow]


def add_up_savings(store: Store, by_key: Mapping[int, SessionSummary], *, projected: bool) -> Savings:
    """Of the sessions that are `projected`, or of those that are not."""
    chosen = {key: summary for key, summary in by_key.items() if summary.projected == projected}
    every = list(chosen.values())
    families = totals_by_name(item for summary in every for item in summary.by_family.items())
    programs = totals_by_name(item for summary in every for item in summary.programs.items())
    fetched = [tokens for summary in every for tokens in summary.fetched_back]
    waste: dict[str, WasteTotal] = {}
    for summary in every:
        for kind, found in summary.waste.items():
            so_far = waste.get(kind, WasteTotal())
            waste[kind] = WasteTotal(so_far.count + found.count, so_far.tokens + found.tokens)
    by_tokens_left = sorted(rows_of(programs), key=lambda row: row.saved_against_shown - row.shown_tokens)
    return Savings(
        sessions=sum(summary.known for summary in every),
        total=Saving("all", *msgspec.structs.astuple(sum(families.values(), CommandTotals()))),
        shown_tokens=sum(summary.shown_tokens for summary in every),
        saved_against_shown=sum(summary.saved_against_shown for summary in every),
        deliverable_tokens=sum(summary.deliverable_tokens for summary in every),
        worth=_worth(store, {key: one for key, one in chosen.items() if one.known}, projected),
        fetched_back=None if projected else FetchedBack(len(fetched), sum(fetched)),
        unmeasured_commands=sum(summary.unmeasured for summary in every),
        families=rows_of(families),
        least_summarized=by_tokens_left[:_HEAVIEST_PROGRAMS],
        waste=[
            WasteRow(kind, *PATTERNS[kind], waste[kind].count, waste[kind].tokens)
            for kind in PATTERNS
            if kind in waste
        ],
    )


def rows_of(usages: dict[str, CommandTotals]) -> list[Saving]:
    return [Saving(name, *msgspec.structs.astuple(usage)) for name, usage in usages.items()]


def _worth(store: Store, by_key: Mapping[int, SessionSummary], projected: bool) -> SavingWorth | None:
    among, keys = "session IN (SELECT value FROM json_each(?))", list[object]([json.dumps(list(by_key))])
    bill = cost_where(store, "usage", among, keys)
    carried = [one for summary in by_key.values() for one in summary.carried]
    prices = prices_where(store, among, keys)
    if not (bill.known_cost_usd and any(one.priced_as in prices for one in carried)):
        return None
    deliverable = dollars_of((one for one in carried if one.deliverable), prices)
    ends = sorted((deliverable - abs(deliverable) * GIVEN_BACK, dollars_of(carried, prices)))
    shares = [end / (bill.known_cost_usd + (0 if projected else max(end, 0))) for end in ends]
    low, high, low_share, high_share = (round(one, DOLLAR_DECIMALS) for one in (*ends, *shares))
    return SavingWorth(low, high, low_share, high_share, bill)
