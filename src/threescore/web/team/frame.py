"""What surrounds every team page: navigation, headers and errors."""

from typing import Any

from litestar import Request, Response

from threescore.team.server.errors import refusal_for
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
_HEADERS = {
    "Content-Security-Policy": CONTENT_SECURITY_POLICY,
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}

AnyRequest = Request[Any, Any, Any]


def page(request: AnyRequest, template: str, **values: object) -> Response[str]:
    person, here = request.scope.get("user"), request.scope["path"]
    places = _FOR_MEMBERS if person else _FOR_THE_PUBLIC if service_of(request).public else {}
    navigation = [Link(label, path, path == here) for path, label in places.items()]
    frame = Frame("threescore team", "/", STYLESHEET, navigation)
    content = render(f"team/{template}.html", frame, person=person, here=here, **values)
    return Response(content, media_type="text/html", headers=_HEADERS, status_code=200)


def see_other(path: str) -> Response[str]:
    return Response("", status_code=303, headers={"Location": path})


def error_page(request: AnyRequest, error: Exception) -> Response[str]:
    refusal = refusal_for(error)
    if refusal.status == 401:
        response = page(request, "sign_in", failed=request.method == "POST")
    else:
        response = page(request, "error", status=refusal.status, problems=refusal.problems)
    response.status_code = refusal.status
    response.headers.update(refusal.headers)
    return response
