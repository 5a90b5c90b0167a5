"""All that `cost` says about a period or a session, and the form of it that scripts read."""

from typing import NamedTuple

from threescore.base.times import iso_time
from threescore.history.calls import subagent_of
from threescore.history.reports.cost import DOLLAR_DECIMALS, Cost, CostGroup, total_cost
from threescore.history.reports.cost_groups import PriceGaps, cost_by, price_gaps
from threescore.history.reports.filters import Filters
from threescore.history.reports.post_mortem import PostMortem
from threescore.history.reports.rework import rework_cost
from threescore.history.reports.session_spend import PricedCall
from threescore.history.reports.sessions import SessionRow
from threescore.history.reports.spend import RebuildTotal, rebuild_totals, unexplained_rows
from threescore.history.store.database import Store


class CostReport(NamedTuple):
    """`rebuilds` and `unexplained` overlap the rows, and are there only when those are causes."""

    by: str
    rows: list[CostGroup]
    total: Cost
    rework: Cost
    rework_in_loops: Cost
    gaps: PriceGaps
    rebuilds: list[RebuildTotal]
    unexplained: list[CostGroup]


def cost_report(store: Store, filters: Filters, by: str) -> CostReport:
    return CostReport(
        by,
        cost_by(store, filters, by),
        total_cost(store, filters),
        rework_cost(store, filters),
        rework_cost(store, filters, in_loops=True),
        price_gaps(store, filters),
        rebuild_totals(store, filters) if by == "cause" else [],
        unexplained_rows(store, filters) if by == "cause" else [],
    )


def cost_json(report: CostReport) -> dict[str, object]:
    of_causes = {"rebuilds": report.rebuilds, "unexplained": report.unexplained}
    return {
        "by": report.by,
        "rows": report.rows,
        "total": report.total,
        "rework": report.rework,
        "reworkLoops": report.rework_in_loops,
        "unpricedModels": report.gaps.models,
        "unpricedTiers": report.gaps.tiers,
        "agentsWithUncountedCalls": report.gaps.agents,
        **(of_causes if report.by == "cause" else {}),
    }


def post_mortem_json(session: SessionRow, found: PostMortem) -> dict[str, object]:
    return {
        "session": {"id": session.id, "agent": session.agent, "repo": session.repo, "branch": session.branch},
        "calls": list(map(_call_json, found.spend.calls)),
        "compactions": [
            {"at": iso_time(one.at), "automatic": one.automatic, "tokensBefore": one.tokens_before}
            for one in found.compactions
        ],
        "turns": [
            {"task": start.task, "turn": start.turn, "at": iso_time(start.at), "calls": calls}
            | {"peakContextTokens": peak, **_dollars_json(cost)}
            for start, calls, peak, cost in found.turns
        ],
        "carried": [
            {"cause": origin.cause, "tool": origin.tool or None, "file": origin.file or None}
            | {"times": times, "tokens": tokens, **_dollars_json(cost)}
            for origin, times, tokens, cost in found.carried
        ],
    }


def _call_json(call: PricedCall) -> dict[str, object]:
    return {
        "at": iso_time(call.call.at),
        "model": call.response.model,
        "subagent": subagent_of(call.response).partition(":")[2] or None,
        "contextTokens": call.context_tokens,
        "contextByCause": {cause: round(tokens) for cause, tokens in call.held.items()},
        "costUsd": _rounded(call.cost_usd),
        "knownCostUsd": _rounded(call.known_cost_usd),
        "rebuild": call.rebuild.cause if call.rebuild else None,
        "rebuildExtraUsd": _rounded(call.rebuild_usd),
    }


def _dollars_json(cost: Cost) -> dict[str, object]:
    return {"costUsd": cost.cost_usd, "knownCostUsd": cost.known_cost_usd, "isFloor": cost.is_floor}


def _rounded(dollars: float | None) -> float | None:
    return None if dollars is None else round(dollars, DOLLAR_DECIMALS)
