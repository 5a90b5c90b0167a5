"""Puts the API together, with whatever pages the caller adds."""

from collections.abc import Sequence

from litestar import Litestar
from litestar.datastructures import State
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components, SecurityScheme
from litestar.types import ControllerRouterHandler, ExceptionHandler

from threescore import __version__
from threescore.team.server.access import admit
from threescore.team.server.api import api_routes
from threescore.team.server.bodies import BoundedRequest
from threescore.team.server.errors import error_as_json
from threescore.team.server.options import ServerOptions
from threescore.team.server.service import Service


def create_app(
    options: ServerOptions,
    pages: Sequence[ControllerRouterHandler] = (),
    on_error: "ExceptionHandler[Exception]" = error_as_json,
) -> Litestar:
    """The database must be migrated already."""
    service = Service(options)
    return Litestar(
        [api_routes(), *pages],
        state=State({"service": service}),
        guards=[admit],
        request_class=BoundedRequest,
        exception_handlers={Exception: on_error},
        on_shutdown=[service.database.close],
        logging_config=None,
        openapi_config=OpenAPIConfig(
            title="threescore team server",
            version=__version__,
            use_handler_docstrings=True,
            render_plugins=[JsonRenderPlugin()],
            components=Components(security_schemes={"token": SecurityScheme(type="http", scheme="bearer")}),
            security=[{"token": []}],
        ),
    )
