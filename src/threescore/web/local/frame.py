"""What surrounds every page: the site's state, navigation, headers and errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from litestar import Request, Response
from litestar.exceptions import HTTPException

from threescore.base.errors import ThreescoreError, UsageError
from threescore.history.reports.filters import Filters
from threescore.history.store.database import Store, open_store
from threescore.history.store.own_prices import load_own_prices
from threescore.web.local import words
from threescore.web.local.address import Address, query_of
from threescore.web.local.guard import Keys
from threescore.web.local.refresher import Refresher
from threescore.web.rendering import CONTENT_SECURITY_POLICY, SCRIPT_POLICY, Frame, Link, render

_NAVIGATION = {
    "/": "Pulse",
    "/cost": "Cost",
    "/improve": "Improve",
    "/tasks": "Tasks",
    "/sessions": "Sessions",
    "/workbench": "Workbench",
    "/scoring": "Scoring",
}
_STYLESHEET = "/static/style.css"
HEADERS = {
    "Content-Security-Policy": CONTENT_SECURITY_POLICY + SCRIPT_POLICY,
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_ERROR_TITLES = {
    401: "This address has no valid token",
    404: "There is no such page",
    413: "That is too long",
}
_MAPPED_BYTES = 2**30

AnyRequest = Request[Any, Any, Any]


@dataclass(frozen=True)
class LocalSite:
    folder: Path
    keys: Keys
    refresher: Refresher
    is_sample: bool = False
    first_filters: Filters | None = None

    @property
    def front_page(self) -> str:
        query = query_of(self.first_filters) if self.first_filters else {}
        return Address("/", [("token", self.keys.token)]).to("/", **query)


def site_of(request: AnyRequest) -> LocalSite:
    site: LocalSite = request.app.state.site
    return site


def address_of(request: AnyRequest) -> Address:
    return Address(request.scope["path"], request.query_params.multi_items())


@dataclass(frozen=True)
class Visit:
    """`edition` is from before the store was read, so that a change during the visit is noticed."""

    site: LocalSite
    address: Address
    store: Store
    edition: str
    settings_problem: str

    def page(self, template: str, **values: object) -> Response[str]:
        address = self.address
        section = "/" + address.path.split("/")[1]
        navigation = [Link(label, address.to(path), path == section) for path, label in _NAVIGATION.items()]
        frame = Frame("threescore", address.to("/"), _STYLESHEET, navigation, "/static/pages.js")
        values |= {"edition": self.edition, "settings_problem": self.settings_problem}
        return _response(template, frame, 200, site=self.site, here=address, **values)


@contextmanager
def visit_of(request: AnyRequest) -> Iterator[Visit]:
    """A connection belongs to one thread, so each visit has its own."""
    site = site_of(request)
    site.refresher.hurry()
    with open_store(site.folder) as store:
        # A new connection has an empty cache; a mapping shares the system's.
        store.db.execute(f"PRAGMA mmap_size = {_MAPPED_BYTES}")
        problem = _settings_problem()
        store.ignores_settings = bool(problem)
        yield Visit(site, address_of(request), store, site.refresher.edition, problem)


def _settings_problem() -> str:
    try:
        load_own_prices()
    except ThreescoreError as error:
        return f"{error.cause} {error.fix}"
    return ""


def error_page(request: AnyRequest, error: Exception) -> Response[str]:
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, ThreescoreError):
        status, message = 400 if isinstance(error, UsageError) else 500, f"{error.cause} {error.fix}"
    else:
        status, message = 500, f"This is a fault in threescore: {type(error).__name__}: {error}"
    # The link repeats whatever token was given, and so gives none away.
    home = "" if status in (401, 403) else address_of(request).unfiltered("/")
    title = _ERROR_TITLES.get(status, "That did not work")
    return _response("error", Frame("threescore", home, _STYLESHEET), status, title=title, message=message)


def _response(template: str, frame: Frame, status: int, **values: object) -> Response[str]:
    content = render(f"local/{template}.html", frame, words=words, **values)
    return Response(content, media_type="text/html", status_code=status, headers=HEADERS)
