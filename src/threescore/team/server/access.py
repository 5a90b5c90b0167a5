"""Who may reach a route. A route needs a token unless its `opt` says otherwise."""

import asyncio
from collections.abc import Hashable

from litestar.handlers import BaseRouteHandler

from threescore.team.server.errors import Refusal
from threescore.team.server.limits import RateLimit
from threescore.team.server.service import Connection, service_of
from threescore.team.store.tokens import Person, signed_in

COOKIE = "threescore_sign_in"

# Values for a route's `opt`.
UNGUARDED = {"unguarded": True}  # Holds no data, and is not even counted.
OPEN = {"open": True}
OPEN_IF_PUBLIC = {"open_if_public": True}
FOR_BROWSERS = {"for_browsers": True}  # The sign-in cookie will do. It never opens the API.


async def admit(connection: Connection, handler: BaseRouteHandler) -> None:
    """The guard of every route. It runs before any of the body is read."""
    if handler.opt.get("unguarded"):
        return
    service = service_of(connection)
    person = connection.scope["user"] = await _identify(connection, handler)
    if person:
        _count(service.person_limit, person.id)
        return
    _count(service.anonymous_limit, connection.client.host if connection.client else "")
    if not (handler.opt.get("open") or (service.public and handler.opt.get("open_if_public"))):
        raise not_signed_in("This needs a token that is in use, sent as `Authorization: Bearer TOKEN`.")


def not_signed_in(message: str) -> Refusal:
    return Refusal.of(401, "unauthorized", message, {"WWW-Authenticate": "Bearer"})


async def _identify(connection: Connection, handler: BaseRouteHandler) -> Person | None:
    service = service_of(connection)
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return await service.holder_of(token.strip())
    if handler.opt.get("for_browsers") and COOKIE in connection.cookies:
        return await asyncio.to_thread(signed_in, service.database, connection.cookies[COOKIE])
    return None


def _count(limit: RateLimit, caller: Hashable) -> None:
    if wait := limit.take(caller):
        message = f"The limit is {limit.per_minute:,} requests a minute. Try again in {wait} s."
        raise Refusal.of(429, "rate_limited", message, {"Retry-After": str(wait)})
