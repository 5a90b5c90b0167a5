"""Every failure becomes a status and a list of `errors`, each with a code and a message."""

import logging
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from litestar import Request, Response
from litestar.exceptions import HTTPException, ValidationException
from msgspec import Struct

from threescore.base.text import well_formed
from threescore.scoring.checks import FailedCheck
from threescore.team.intake import Rejected
from threescore.team.store.database import DatabaseUnavailable

_log = logging.getLogger("threescore.server")


class ErrorEntry(Struct):
    code: str
    message: str


class Errors(Struct):
    errors: list[ErrorEntry]


class Refusal(Exception):
    def __init__(
        self, status: int, problems: Sequence[FailedCheck], headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(status, problems)
        self.status = status
        self.problems = problems
        self.headers = dict(headers or {})

    @classmethod
    def of(cls, status: int, code: str, message: str, headers: Mapping[str, str] | None = None) -> "Refusal":
        return cls(status, [FailedCheck(code, message)], headers)


def refusal_for(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case Rejected():
            return Refusal(422, error.problems)
        case DatabaseUnavailable():
            _log.error(error.cause)
            return Refusal.of(
                503, "unavailable", "The database is not answering. Try again.", {"Retry-After": "1"}
            )
        case ValidationException(extra=list(details)):
            return Refusal(
                400,
                [FailedCheck("bad_request", f"{each.get('key')}: {each['message']}.") for each in details],
            )
        case HTTPException(status_code=status) if status < 500:
            code = HTTPStatus(status).phrase.lower().replace(" ", "_")
            return Refusal.of(status, code, f"{error.detail}.", error.headers)
    _log.error("A request failed.", exc_info=error)
    return Refusal.of(500, "server_error", "Something went wrong. The server's log says what.")


def error_as_json(_request: Request[Any, Any, Any], error: Exception) -> Response[Errors]:
    refusal = refusal_for(error)
    body = Errors([ErrorEntry(code, well_formed(message)) for code, message in refusal.problems])
    return Response(body, status_code=refusal.status, headers=refusal.headers, media_type="application/json")
