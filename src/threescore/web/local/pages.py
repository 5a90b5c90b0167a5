"""The pages that show history."""

from functools import lru_cache
from pathlib import Path
from typing import Annotated, TypeVar

from litestar import Response, get
from litestar.exceptions import NotFoundException
from litestar.params import PathParameter

from threescore.history.progress import Progress
from threescore.history.reports import task_search
from threescore.history.reports.command_output import output_of, without_raw_copy
from threescore.history.reports.contents import (
    FilterChoices,
    count_sessions,
    edition_of,
    filter_choices,
    is_empty,
)
from threescore.history.reports.cost import session_costs, task_costs, total_cost
from threescore.history.reports.filters import Filters
from threescore.history.reports.grade_reading import MEASURES, OUR_CACHE, read_grade
from threescore.history.reports.pulse_groups import GROUPINGS
from threescore.history.reports.pulse_view import pulse_view
from threescore.history.reports.savings import rows_of
from threescore.history.reports.session_summary import family_totals
from threescore.history.reports.sessions import list_sessions, session_by_key, session_report, summaries
from threescore.history.reports.task_detail import turns_of
from threescore.history.reports.task_search import Search, find_task, search_tasks, tasks_in_session
from threescore.history.store.database import Store, open_store
from threescore.improve.report import find_improvements
from threescore.improve.review import review
from threescore.improve.top import with_top_finding
from threescore.improve.view import improve_sections
from threescore.scoring.session import FEWEST_COMMANDS
from threescore.web.local.address import Paging
from threescore.web.local.frame import AnyRequest, Visit, visit_of
from threescore.web.local.session_story import story_of
from threescore.web.local.timeline import timeline_of
from threescore.web.rendering import Link, environment

TASKS_A_PAGE = 25
TURNS_A_PAGE = 30
SESSIONS_A_PAGE = 20
COMMANDS_A_PAGE = 50
_TASKS_ON_SESSION = 8

Number = Annotated[int, PathParameter(ge=1, le=10**15)]
Found = TypeVar("Found")


@get("/", sync_to_thread=True)
def pulse(request: AnyRequest) -> Response[str]:
    with visit_of(request) as visit:
        address = visit.address
        by = address.choice("by", GROUPINGS)
        labels = {None: "Overview"} | {name: f"By {noun}" for name, noun in GROUPINGS.items()}
        views = [Link(label, address.changed(by=name), name == by) for name, label in labels.items()]
        shown = pulse_view(visit.store, address.filters, by)
        if not (by or visit.site.is_sample):
            sections = with_top_finding(shown.sections, visit.store, address.filters, may_wait=False)
            shown = shown._replace(sections=sections)
        return filtered_page(visit, "pulse", shown=shown, views=views)


@get("/improve", sync_to_thread=True)
def improve(request: AnyRequest) -> Response[str]:
    with visit_of(request) as visit:
        if visit.site.is_sample:
            sections = improve_sections(find_improvements(visit.store, visit.address.filters), [])
            sections = [section._replace(command="") for section in sections]
        else:
            sections = improve_sections(*review(visit.store, visit.address.filters))
        return filtered_page(visit, "improve", sections=sections)


@get("/tasks", sync_to_thread=True)
def tasks(request: AnyRequest) -> Response[str]:
    with visit_of(request) as visit:
        address = visit.address
        order = address.choice("order", task_search.ORDERS) or Search.order
        search = Search(address.get("q"), address.choice("kind", task_search.KINDS), order)
        page = address.number("page")
        found = search_tasks(
            visit.store, address.filters, search, limit=TASKS_A_PAGE, offset=(page - 1) * TASKS_A_PAGE
        )
        return filtered_page(
            visit,
            "tasks",
            search=search,
            tasks=found.tasks,
            paging=Paging(page, TASKS_A_PAGE, found.total),
            kinds=[(name, kind.label) for name, kind in task_search.KINDS.items()],
            orders=[(name, order.label) for name, order in task_search.ORDERS.items()],
        )


@get("/tasks/{key:int}/{number:int}", sync_to_thread=True)
def task(request: AnyRequest, key: Number, number: Number) -> Response[str]:
    with visit_of(request) as visit:
        store = visit.store
        found = or_not_found(find_task(store, key, number), "task")
        turns = turns_of(store, key, number)
        paging = visit.address.paging(TURNS_A_PAGE, len(turns))
        return visit.page(
            "task",
            task=found,
            turns=turns[paging.offset : paging.end],
            seconds=(turns[-1].turn.last_activity - found.started) / 1000 if turns else None,
            paging=paging,
            cost=task_costs(store, [(key, number)]).get((key, number)),
            session=session_by_key(store, key),
        )


@get("/sessions", sync_to_thread=True)
def sessions(request: AnyRequest) -> Response[str]:
    with visit_of(request) as visit:
        store, filters = visit.store, visit.address.filters
        paging = visit.address.paging(SESSIONS_A_PAGE, count_sessions(store, filters))
        listed = list_sessions(store, filters, limit=paging.size, offset=paging.offset)
        rows = [
            (row, summary, tasks_in_session(store, row.key, limit=1))
            for row, summary in zip(listed, summaries(store, listed), strict=True)
        ]
        costs = session_costs(store, (row.key for row in listed))
        return filtered_page(visit, "sessions", rows=rows, costs=costs, paging=paging, measures=MEASURES)


@get("/sessions/{key:int}", sync_to_thread=True)
def session(request: AnyRequest, key: Number) -> Response[str]:
    with visit_of(request) as visit:
        row = or_not_found(session_by_key(visit.store, key), "session")
        report = session_report(visit.store, row)
        return visit.page(
            "session",
            session=row,
            report=report,
            reading=list(read_grade(visit.store, row, report)),
            our_cache=OUR_CACHE,
            families=rows_of(family_totals(report)),
            without_copy=without_raw_copy(visit.store, row, report.records),
            story=story_of(visit.store, key),
            timeline=timeline_of(report),
            paging=visit.address.paging(COMMANDS_A_PAGE, len(report.records)),
            tasks=tasks_in_session(visit.store, key, limit=_TASKS_ON_SESSION),
            fewest_commands=FEWEST_COMMANDS,
        )


@get("/sessions/{key:int}/commands/{number:int}", sync_to_thread=True)
def command(request: AnyRequest, key: Number, number: Number) -> Response[str]:
    with visit_of(request) as visit:
        row = or_not_found(session_by_key(visit.store, key), "session")
        report = session_report(visit.store, row)
        [record] = or_not_found(report.records[number - 1 : number], "command")
        return visit.page(
            "command",
            session=row,
            report=report,
            number=number,
            record=record,
            output=output_of(visit.store, row, record),
            waste=timeline_of(report).waste_by_number.get(number),
        )


def prepare(store: Store, filters: Filters, progress: Progress) -> None:
    """Does the work that is done once and then kept, so that no first visit waits for it."""
    total_cost(store, Filters(scripted=True))
    with_top_finding(pulse_view(store, filters).sections, store, filters)
    _choices(store.folder, edition_of(store), filters.repo)
    summaries(store, list_sessions(store, filters, limit=SESSIONS_A_PAGE), progress)
    for template in environment().list_templates(
        filter_func=lambda name: name.startswith(("local/", "figures/"))
    ):
        environment().get_template(template)


def or_not_found(found: Found | None, what: str) -> Found:
    if not found:
        raise NotFoundException(f"No such {what} is stored. It may have been forgotten.")
    return found


def filtered_page(visit: Visit, template: str, **values: object) -> Response[str]:
    filters = visit.address.filters
    choices = _choices(visit.site.folder, visit.edition, filters.repo)
    return visit.page(template, filters=filters, choices=choices, is_empty=is_empty(visit.store), **values)


@lru_cache(maxsize=64)
def _choices(folder: Path, edition: str, repo: str | None) -> FilterChoices:
    """They take longer to find than the rest of most pages, and change only with the `edition`."""
    with open_store(folder) as store:
        return filter_choices(store, repo)
