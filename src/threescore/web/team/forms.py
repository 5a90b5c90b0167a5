"""The three things that a browser can change: signing in, signing out and deleting one's data."""

import asyncio
from urllib.parse import parse_qsl

from litestar import Response, get, post
from litestar.handlers import BaseRouteHandler

from threescore.team.server.access import COOKIE, OPEN
from threescore.team.server.bodies import BoundedRequest
from threescore.team.server.errors import Refusal
from threescore.team.server.service import Connection, service_of
from threescore.team.store import sessions, tokens
from threescore.web.team.frame import own_address, page, see_other
from threescore.web.team.own_data import own_data_page

_MAX_FORM_BYTES = 5_000


async def from_our_own_page(connection: Connection, _: BaseRouteHandler) -> None:
    """Refuses a form that another site made the browser send. It needs no secret shared by the workers."""
    headers = connection.headers
    if "sec-fetch-site" in headers:
        is_ours = headers["sec-fetch-site"] in ("same-origin", "none")
    else:
        # Over plain HTTP browsers send only Origin. A client that sends neither is no browser.
        is_ours = "origin" not in headers or headers["origin"].partition("://")[2] == headers.get("host")
    if not is_ours:
        raise Refusal.of(403, "forbidden", "This form was sent from another site.")


@get("/sign-in", opt=OPEN)
async def sign_in_form(request: BoundedRequest) -> Response[str]:
    return page(request, "sign_in", failed=False, wanted=own_address(request.query_params.get("next", "")))


@post("/sign-in", opt=OPEN, guards=[from_our_own_page])
async def sign_in(request: BoundedRequest) -> Response[str]:
    fields, old_key = await _fields(request), request.cookies.get(COOKIE, "")
    token, wanted = fields.get("token", "").strip(), own_address(fields.get("next", ""))
    key = await asyncio.to_thread(tokens.sign_in, service_of(request).database, token, old_key)
    if key is None:
        response = page(request, "sign_in", 401, failed=True, wanted=wanted)
        response.set_header("WWW-Authenticate", "Bearer")
        return response
    response = see_other(wanted)
    is_encrypted = request.scope["scheme"] == "https"
    response.set_cookie(
        COOKIE, key, tokens.SIGN_IN_SECONDS, httponly=True, secure=is_encrypted, samesite="lax"
    )
    return response


@post("/sign-out", opt=OPEN, guards=[from_our_own_page], sync_to_thread=True)
def sign_out(request: BoundedRequest) -> Response[str]:
    if request.user:
        tokens.sign_out(service_of(request).database, request.cookies.get(COOKIE, ""))
    response = see_other("/sign-in")
    response.delete_cookie(COOKIE)
    return response


@post("/me/delete", guards=[from_our_own_page])
async def delete_my_data(request: BoundedRequest) -> Response[str]:
    if (typed := (await _fields(request)).get("name", "").strip()) != request.user.name:
        return await asyncio.to_thread(own_data_page, request, wrong_name=typed)
    await asyncio.to_thread(sessions.delete_sessions_of, service_of(request).database, request.user.id)
    return see_other("/me/sessions")


async def _fields(request: BoundedRequest) -> dict[str, str]:
    return dict(parse_qsl((await request.body())[:_MAX_FORM_BYTES].decode(errors="replace")))
