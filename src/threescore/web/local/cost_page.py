"""The Cost page: spend over time by cause, and the sessions that cost most."""

from dataclasses import replace
from typing import NamedTuple

from litestar import Response, get

from threescore.history.reports.cost import Cost, CostGroup, costs_where, dearest_first, total_cost
from threescore.history.reports.cost_filters import CostFilters
from threescore.history.reports.cost_report import cost_report
from threescore.history.reports.cost_words import caveats
from threescore.history.reports.filters import Filters
from threescore.history.reports.sessions import SessionRow, session_by_key
from threescore.history.reports.spend import cause_rows
from threescore.history.reports.task_search import FoundTask, tasks_in_session
from threescore.history.store.database import Store
from threescore.web.local.frame import AnyRequest, visit_of
from threescore.web.local.pages import filtered_page
from threescore.web.local.spend_chart import spend_chart

SESSIONS_A_PAGE = 10


class CostlySession(NamedTuple):
    """`cost` and `causes` are for the part of it that the filters let in."""

    session: SessionRow
    first_tasks: list[FoundTask]
    cost: Cost
    causes: list[CostGroup]


@get("/cost", sync_to_thread=True)
def cost(request: AnyRequest) -> Response[str]:
    with visit_of(request) as visit:
        store, filters = visit.store, visit.address.filters
        bill = cost_report(store, filters, "cause")
        costs = costs_where(store, "usage", *filters.where("usage"), by="session")
        ranked = sorted(costs.items(), key=lambda item: (dearest_first(item[1]), item[0]))
        paging = visit.address.paging(SESSIONS_A_PAGE, len(ranked))
        with_scripted = total_cost(store, replace(filters, scripted=True))
        return filtered_page(
            visit,
            "cost",
            bill=bill,
            caveats=list(caveats(bill)),
            chart=spend_chart(store, filters),
            sessions=[
                found
                for (key,), its in ranked[paging.offset : paging.end]
                if (found := _costly_session(store, filters, key, its))
            ],
            dearest=ranked[0][1].known_cost_usd if ranked else 0,
            paging=paging,
            scripted_dollars=with_scripted.known_cost_usd - bill.total.known_cost_usd,
        )


def _costly_session(store: Store, filters: Filters, key: int, its: Cost) -> CostlySession | None:
    causes = cause_rows(store, CostFilters(**vars(filters), session=key)).get(None, [])
    row = session_by_key(store, key)
    return CostlySession(row, tasks_in_session(store, key, limit=1), its, causes) if row else None
