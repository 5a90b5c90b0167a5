"""The routes of the API. Their docstrings and types are its OpenAPI description."""

from typing import Annotated, Literal

from litestar import Response, Router, delete, get, post, put
from litestar.openapi import ResponseSpec
from litestar.params import FromQuery, JSONBody, QueryParameter
from msgspec import Struct

from threescore.scoring.submission import DimensionEntries, FamilyEntry, TotalsEntry, build_submission
from threescore.team.intake import accept, accept_from_logs, is_label
from threescore.team.server.access import OPEN_IF_PUBLIC, UNGUARDED
from threescore.team.server.bodies import (
    BoundedRequest,
    FindingsRequest,
    LogSubmissionRequest,
    SubmissionRequest,
)
from threescore.team.server.errors import Errors, Refusal
from threescore.team.server.service import service_of
from threescore.team.store import reports, sessions
from threescore.team.store.reports import Period, Since, SubmittedSession, today
from threescore.team.wire import (
    FINDINGS_PATH,
    FROM_LOGS_PATH,
    HOLDINGS_PATH,
    LOG_SESSIONS_PATH,
    ME_PATH,
    NAMES_PATH,
    SESSIONS_PATH,
    Deleted,
    FindingKinds,
    Holdings,
    LogSubmission,
    Me,
    TeamSubmission,
    digest_of,
)

PageNumber = Annotated[int, QueryParameter(name="page", ge=1, le=100_000)]

_REFUSALS = {
    400: "The request cannot be read.",
    401: "The token is missing, unknown or revoked.",
    404: "You have no such session.",
    413: "The body is too large.",
    422: "Every check that failed.",
    429: "Too many requests: wait for Retry-After.",
    503: "The database is not answering: wait for Retry-After.",
}


class Health(Struct):
    status: Literal["ok"] = "ok"


class Receipt(Struct, rename="camel"):
    session_id: str
    score: int
    grade: str
    limited_data: bool
    created: bool


class LogReceipt(Struct, rename="camel"):
    session_id: str
    created: bool


class SessionEntry(Struct, rename="camel"):
    """`sessionId` goes only to its owner, and `repo` and `branch` only to the team."""

    rank: int | None
    person: str
    session_id: str | None
    agent: str
    repo: str | None
    branch: str | None
    started_at: str
    score: int
    grade: str
    limited_data: bool
    saved_against_shown: int | None
    totals: TotalsEntry
    families: list[FamilyEntry]
    dimensions: DimensionEntries


class Ranking(Struct, rename="camel"):
    ranked: int
    limited_data: int
    mean_score: int | None
    sessions: list[SessionEntry]


def _refusals(*statuses: int) -> dict[int, ResponseSpec]:
    return {
        status: ResponseSpec(Errors, description=_REFUSALS[status], generate_examples=False)
        for status in (400, 401, *statuses, 429, 503)
    }


@get("/healthz", opt=UNGUARDED, sync_to_thread=True, responses={503: _refusals()[503]}, security=[{}])
def health(request: BoundedRequest) -> Health:
    """Whether the server can reach its database."""
    with service_of(request).database.reading() as connection:
        connection.exec_driver_sql("SELECT 1 FROM people LIMIT 1").all()
    return Health()


@post(
    SESSIONS_PATH,
    request_class=SubmissionRequest,
    responses={
        200: ResponseSpec(Receipt, description="It replaced the one sent before.", generate_examples=False),
        **_refusals(413, 422),
    },
)
async def submit_session(request: BoundedRequest, data: JSONBody[TeamSubmission]) -> Response[Receipt]:
    """Check a session, score it again and store it. The reply comes once it is on disk."""
    session = accept(data, digest_of(await request.body()))
    created = await service_of(request).store(sessions.Upload(request.user.id, session))
    scored = session.scored
    assert scored
    receipt = Receipt(session.session_id, scored.score, scored.grade, scored.limited_data, created)
    return Response(receipt, status_code=201 if created else 200)


@post(
    LOG_SESSIONS_PATH,
    request_class=LogSubmissionRequest,
    responses={
        200: ResponseSpec(
            LogReceipt, description="It replaced the one sent before.", generate_examples=False
        ),
        **_refusals(413, 422),
    },
)
async def submit_log_session(request: BoundedRequest, data: JSONBody[LogSubmission]) -> Response[LogReceipt]:
    """Check and store the tasks and spend of a session known only from logs. It is never ranked."""
    session = accept_from_logs(data, digest_of(await request.body()))
    created = await service_of(request).store(sessions.Upload(request.user.id, session))
    return Response(LogReceipt(session.session_id, created), status_code=201 if created else 200)


@get(SESSIONS_PATH, sync_to_thread=True, responses=_refusals())
def list_sessions(request: BoundedRequest, page: PageNumber = 1) -> list[SessionEntry]:
    """Your own scored sessions, newest first, 50 to a page."""
    own = reports.sessions_of(service_of(request).database, request.user.id, page)
    return [_entry(session, request.user.name) for session in own]


@delete(SESSIONS_PATH, status_code=200, sync_to_thread=True, responses=_refusals(404))
def delete_session(
    request: BoundedRequest, name: Annotated[str, QueryParameter(name="sessionId")]
) -> Deleted:
    """Delete one of your sessions, and its part in every figure."""
    if not (is_label(name) and sessions.delete_session(service_of(request).database, request.user.id, name)):
        raise Refusal.of(404, "not_found", _REFUSALS[404])
    return Deleted(1)


@get(ME_PATH, sync_to_thread=True, responses=_refusals())
def show_me(request: BoundedRequest) -> Me:
    """Whose token this is, and how many sessions they have here."""
    return Me(request.user.name, reports.count_sessions(service_of(request).database, request.user.id))


@delete(ME_PATH, status_code=200, sync_to_thread=True, responses=_refusals())
def delete_my_data(request: BoundedRequest) -> Deleted:
    """Delete all your sessions, and their part in every figure. Your tokens stay."""
    return Deleted(sessions.delete_sessions_of(service_of(request).database, request.user.id))


@get(HOLDINGS_PATH, sync_to_thread=True, responses=_refusals())
def show_holdings(request: BoundedRequest) -> Holdings:
    """What the server holds of yours, and what you deleted. A digest is the first 32 digits of a SHA-256."""
    return sessions.holdings_of(service_of(request).database, request.user)


@put(FINDINGS_PATH, request_class=FindingsRequest, sync_to_thread=True, responses=_refusals(413, 422))
def set_findings(request: BoundedRequest, data: JSONBody[FindingKinds]) -> FindingKinds:
    """Replace your kinds of finding."""
    sessions.store_finding_kinds(service_of(request).database, request.user.id, data.kinds)
    return data


@delete(NAMES_PATH, status_code=200, sync_to_thread=True, responses=_refusals())
def delete_names(request: BoundedRequest) -> Deleted:
    """Remove the repository and branch from all your sessions, and count those that had one."""
    return Deleted(sessions.delete_names_of(service_of(request).database, request.user.id))


@delete(FROM_LOGS_PATH, status_code=200, sync_to_thread=True, responses=_refusals())
def delete_from_logs(request: BoundedRequest) -> Deleted:
    """Remove all your spend and kinds of finding, and delete and count your sessions known only from logs."""
    return Deleted(sessions.delete_from_logs(service_of(request).database, request.user.id))


@get("/api/v1/leaderboard", opt=OPEN_IF_PUBLIC, sync_to_thread=True, responses=_refusals())
def show_leaderboard(request: BoundedRequest, since: FromQuery[Since] = "30d") -> Ranking:
    """The period's 50 best sessions. With `--public` it needs no token."""
    board = reports.leaderboard_of(service_of(request).database, Period.of(since, today()))
    viewer = request.user.name if request.user else None
    entries = [_entry(session, viewer, rank) for rank, session in board.places]
    return Ranking(board.ranked, board.limited, board.mean_score, entries)


def _entry(session: SubmittedSession, viewer: str | None, rank: int | None = None) -> SessionEntry:
    document = build_submission(
        session.session_id, session.agent, session.started_at.timestamp(), session.scored
    )
    return SessionEntry(
        rank=rank,
        person=session.person,
        session_id=session.session_id if viewer == session.person else None,
        agent=session.agent,
        repo=session.repo if viewer else None,
        branch=session.branch if viewer else None,
        started_at=document["startedAt"],
        score=session.scored.score,
        grade=session.scored.grade,
        limited_data=session.scored.limited_data,
        saved_against_shown=session.saved_against_shown,
        totals=document["totals"],
        families=document["families"],
        dimensions=document["dimensions"],
    )


def api_routes() -> Router:
    handlers = [
        health,
        submit_session,
        submit_log_session,
        list_sessions,
        delete_session,
        show_me,
        delete_my_data,
        show_holdings,
        set_findings,
        delete_names,
        delete_from_logs,
        show_leaderboard,
    ]
    return Router("/", route_handlers=handlers)
