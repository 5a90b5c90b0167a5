"""Decides who may read the pages.

The token travels in the address. A cookie would not do: browsers send it to every port of the host,
and so to other users' servers.
"""

import re
import secrets

from litestar.datastructures import Headers
from litestar.exceptions import NotAuthorizedException, PermissionDeniedException

_LOOPBACK = re.compile(r"(?:127\.0\.0\.1|localhost)(?::\d{1,5})?")


class Keys:
    """The browser is started with the ticket, which works once, since a command line is public."""

    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(24)
        self.ticket = secrets.token_urlsafe(24)

    def check_token(self, given: str) -> None:
        _check(given, self.token)

    def spend_ticket(self, given: str) -> None:
        _check(given, self.ticket)
        self.ticket = secrets.token_urlsafe(24)


def check_caller(headers: Headers) -> None:
    """Refuses another site's page, and one that points its own name at this machine."""
    host = headers.get("host", "")
    if not _LOOPBACK.fullmatch(host):
        raise PermissionDeniedException("These pages answer only at 127.0.0.1 and localhost.")
    if headers.get("origin", f"http://{host}") != f"http://{host}":
        raise PermissionDeniedException("These pages do not answer other sites.")


def _check(given: str, wanted: str) -> None:
    if not secrets.compare_digest(given.encode(errors="replace"), wanted.encode()):
        raise NotAuthorizedException(
            "Open the address that `threescore web` printed. It holds a token, which is new at each start."
        )
