"""What surrounds every team page: navigation, headers and errors."""

import re
from typing import Any
from urllib.parse import quote

from litestar import Request, Response

from threescore.team.server.errors import error_as_json, refusal_for
from threescore.team.server.service import service_of
from threescore.web.rendering import CONTENT_SECURITY_POLICY, Frame, Link, render

STYLESHEET = "/style.css"

_FOR_MEMBERS = {
    "/": "Team",
    "/leaderboard": "Leaderboard",
    "/me": "My Pulse",
    "/me/sessions": "My data",
}
_FOR_THE_PUBLIC = {"/leaderboard": "Leaderboard"}
_FOR_PROGRAMS = re.compile(r"/(api|schema|healthz)(/|$)")
# Browsers read `//host` and `/\host` as another site.
_OWN_ADDRESS = re.compile(r"/(?![/\\])[!-~]{0,1000}")
_HEADERS = {
    "Content-Security-Policy": CONTENT_SECURITY_POLICY,
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}

AnyRequest = Request[Any, Any, Any]


def page(request: AnyRequest, template: str, status_code: int = 200, **values: object) -> Response[str]:
    person, here = request.scope.get("user"), request.scope["path"]
    tab = "/me/sessions" if template == "sessions" else here
    places = _FOR_MEMBERS if person else _FOR_THE_PUBLIC if service_of(request).public else {}
    navigation = [Link(label, path, path == tab) for path, label in places.items()]
    frame = Frame("threescore team", "/", STYLESHEET, navigation)
    content = render(
        f"team/{template}.html", frame, person=person, here=here, address=address_of(request), **values
    )
    return Response(content, media_type="text/html", headers=_HEADERS, status_code=status_code)


def see_other(path: str) -> Response[str]:
    return Response("", status_code=303, headers={"Location": path})


def address_of(request: AnyRequest) -> str:
    query = quote(request.scope["query_string"], safe="=&%+")
    return quote(request.scope["path"]) + (f"?{query}" if query else "")


def own_address(given: str) -> str:
    return given if _OWN_ADDRESS.fullmatch(given) else "/"


def error_page(request: AnyRequest, error: Exception) -> Response[str]:
    refusal = refusal_for(error)
    if refusal.status == 401:
        # The only form that needs a sign-in is on that page.
        wanted = address_of(request) if request.method == "GET" else "/me/sessions"
        response = page(request, "sign_in", 401, failed=False, wanted=wanted)
    else:
        response = page(request, "error", refusal.status, status=refusal.status, problems=refusal.problems)
    response.headers.update(refusal.headers)
    return response


def error_for_path(request: AnyRequest, error: Exception) -> Response[Any]:
    """An address that no route has gets a page too, unless it is among those that programs use."""
    return (error_as_json if _FOR_PROGRAMS.match(request.scope["path"]) else error_page)(request, error)
