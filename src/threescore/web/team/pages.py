"""The pages that show figures. Prompts and cost are the whole team's or the viewer's own, never another's."""

from litestar import Response, Router, get
from litestar.params import FromQuery

from threescore.scoring.pulse_view import OwnHistory, pulse_sections
from threescore.team.server.access import FOR_BROWSERS, OPEN_IF_PUBLIC, UNGUARDED
from threescore.team.server.api import PageNumber
from threescore.team.server.bodies import BoundedRequest
from threescore.team.server.service import service_of
from threescore.team.spend_view import finding_sections, spend_sections
from threescore.team.store import reports
from threescore.team.store.reports import Period, Since, today
from threescore.team.store.tables import TEAM
from threescore.web.rendering import Link, stylesheet
from threescore.web.team import forms
from threescore.web.team.frame import STYLESHEET, error_page, page, see_other
from threescore.web.team.own_data import own_data_page

_LEADING = 2  # Wins and corrections come before spend, and the details of prompts after it.
_PERIODS: dict[Since, str] = {
    "1d": "Today",
    "7d": "7 days",
    "30d": "30 days",
    "90d": "90 days",
    "all": "All",
}


@get("/", opt=OPEN_IF_PUBLIC, sync_to_thread=True)
def team_pulse(request: BoundedRequest, since: FromQuery[Since | None] = None) -> Response[str]:
    if request.user:
        return _pulse(request, since, TEAM)
    return see_other(f"/leaderboard?since={since}" if since else "/leaderboard")


@get("/me", sync_to_thread=True)
def my_pulse(request: BoundedRequest, since: FromQuery[Since | None] = None) -> Response[str]:
    return _pulse(request, since, request.user.id)


@get("/leaderboard", opt=OPEN_IF_PUBLIC, sync_to_thread=True)
def leaderboard(request: BoundedRequest, since: FromQuery[Since | None] = None) -> Response[str]:
    database = service_of(request).database
    since = since or reports.default_since(database, TEAM, today(), "sessions.ranked")
    board = reports.leaderboard_of(database, Period.of(since, today()))
    return page(request, "leaderboard", board=board, periods=_periods(since))


@get("/me/sessions", sync_to_thread=True)
def my_sessions(request: BoundedRequest, page_number: PageNumber = 1) -> Response[str]:
    return own_data_page(request, page_number)


@get(STYLESHEET, opt=UNGUARDED, media_type="text/css")
async def styles() -> Response[str]:
    return Response(stylesheet(), headers={"Cache-Control": "max-age=600"})


def _pulse(request: BoundedRequest, since: Since | None, owner: int) -> Response[str]:
    database = service_of(request).database
    since = since or reports.default_since(database, owner, today(), "tasks")
    period, is_own = Period.of(since, today()), owner != TEAM
    sections = pulse_sections(reports.pulse_of(database, period, owner), OwnHistory())
    spend = reports.spend_of(database, period, owner)
    if sections or spend.spans:
        findings = [] if is_own else finding_sections(reports.finding_kinds_of_each(database))
        sections[_LEADING:_LEADING] = [*findings, *spend_sections(*spend, is_own=is_own)]
    return page(
        request,
        "pulse",
        sections=sections,
        deleted=0 if sections else reports.count_deleted(database, request.user.id),
        is_own=is_own,
        periods=_periods(since),
    )


def _periods(chosen: Since) -> list[Link]:
    return [Link(label, f"?since={since}", since == chosen) for since, label in _PERIODS.items()]


def page_routes() -> Router:
    return Router(
        "/",
        route_handlers=[
            *(team_pulse, my_pulse, leaderboard, my_sessions, styles),
            *(forms.sign_in_form, forms.sign_in, forms.sign_out, forms.delete_my_data),
        ],
        opt=FOR_BROWSERS,
        exception_handlers={Exception: error_page},
        include_in_schema=False,
    )
