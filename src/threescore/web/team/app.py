"""The whole team server: the API and the pages."""

import gc

from litestar import Litestar
from litestar.types import ASGIApp

from threescore.team.server.app import create_app
from threescore.team.server.logs import log_requests
from threescore.team.server.options import ServerOptions
from threescore.web.team.frame import error_for_path
from threescore.web.team.pages import page_routes


def team_app(options: ServerOptions) -> Litestar:
    return create_app(options, [page_routes()], error_for_path)


def worker_app() -> ASGIApp:
    app = team_app(ServerOptions.from_parent())
    gc.freeze()  # All that exists now lasts as long as the worker, and searching it for garbage is slow.
    gc.set_threshold(50_000)  # Requests under way hold many objects, and make almost no cycles.
    return log_requests(app)
