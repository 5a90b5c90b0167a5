"""The application: every route, behind the guard."""

from importlib import resources
from typing import Any

from litestar import Litestar, Response, get
from litestar.connection import ASGIConnection
from litestar.datastructures import State
from litestar.handlers import BaseRouteHandler

from threescore.scoring import session, task_boundary, tasks, waste
from threescore.scoring.prompt import rules
from threescore.web import score_examples
from threescore.web.local import cost_page, pages, workbench
from threescore.web.local.frame import HEADERS, AnyRequest, LocalSite, error_page, site_of, visit_of
from threescore.web.local.guard import check_caller
from threescore.web.rendering import stylesheet

_WITHOUT_TOKEN = {"without_token": True}


@get("/scoring", sync_to_thread=True)
def scoring(request: AnyRequest) -> Response[str]:
    with visit_of(request) as visit:
        return visit.page(
            "scoring",
            prompt=rules,
            session=session,
            tasks=tasks,
            boundary=task_boundary,
            waste=waste,
            examples=score_examples,
        )


@get("/edition", media_type="text/plain")
async def edition(request: AnyRequest) -> str:
    """Open pages ask, to learn of new activity."""
    refresher = site_of(request).refresher
    refresher.hurry()
    return refresher.edition


@get("/open", opt=_WITHOUT_TOKEN)
async def open_with_ticket(request: AnyRequest) -> Response[str]:
    site = site_of(request)
    site.keys.spend_ticket(request.query_params.get("ticket", ""))
    return Response("", status_code=303, headers={"Location": site.front_page})


@get("/static/style.css", opt=_WITHOUT_TOKEN, media_type="text/css")
async def styles() -> str:
    return stylesheet()


@get("/static/pages.js", opt=_WITHOUT_TOKEN, media_type="text/javascript", sync_to_thread=False)
def script() -> str:
    return resources.files(__package__).joinpath("pages.js").read_text(encoding="utf-8")


def _guard(connection: ASGIConnection[Any, Any, Any, Any], handler: BaseRouteHandler) -> None:
    check_caller(connection.headers)
    if not handler.opt.get("without_token"):
        connection.app.state.site.keys.check_token(connection.query_params.get("token", ""))


def local_app(site: LocalSite) -> Litestar:
    return Litestar(
        [
            *(
                pages.pulse,
                cost_page.cost,
                pages.improve,
                pages.tasks,
                pages.task,
                pages.sessions,
                pages.session,
                pages.command,
            ),
            *(workbench.workbench, scoring, edition, open_with_ticket, styles, script),
        ],
        guards=[_guard],
        state=State({"site": site}),
        exception_handlers={Exception: error_page},
        response_headers=HEADERS,
        openapi_config=None,
        logging_config=None,
    )
