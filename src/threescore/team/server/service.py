"""What one worker holds for as long as it runs."""

from functools import partial
from typing import Any

from litestar.connection import ASGIConnection

from threescore.team.server.batching import Batcher
from threescore.team.server.limits import RateLimit
from threescore.team.server.options import ServerOptions
from threescore.team.store.database import Database
from threescore.team.store.sessions import store_sessions
from threescore.team.store.tokens import holders_of

ANONYMOUS_PER_MINUTE = 300

Connection = ASGIConnection[Any, Any, Any, Any]


class Service:
    def __init__(self, options: ServerOptions) -> None:
        self.public = options.public
        self.database = Database(options.database)
        self.holder_of = Batcher(partial(holders_of, self.database))
        self.store = Batcher(partial(store_sessions, self.database))
        self.person_limit = RateLimit(options.requests_per_minute)
        self.anonymous_limit = RateLimit(ANONYMOUS_PER_MINUTE)


def service_of(connection: Connection) -> Service:
    service: Service = connection.app.state["service"]
    return service
