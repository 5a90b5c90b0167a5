"""Reading a request's body within limits of size and time."""

import asyncio
import json
from typing import Any

from litestar import Request
from litestar.exceptions import InternalServerException
from litestar.exceptions.http_exceptions import RequestEntityTooLarge

from threescore.scoring.submission import MAX_BYTES, decode
from threescore.team.server.errors import Refusal
from threescore.team.store.tokens import Person
from threescore.team.wire import TeamSubmission

BODY_SECONDS = 30


class BoundedRequest(Request[Person, None, Any]):
    async def body(self) -> bytes:
        try:
            async with asyncio.timeout(BODY_SECONDS):
                return await super().body()
        except RequestEntityTooLarge:
            raise Refusal.of(413, "too_large", f"A request may be at most {MAX_BYTES:,} bytes.") from None
        # Litestar reports a client that hung up as the server's own fault.
        except (TimeoutError, InternalServerException):
            raise Refusal.of(408, "incomplete", f"The body did not arrive within {BODY_SECONDS} s.") from None


class SubmissionRequest(BoundedRequest):
    async def json(self) -> TeamSubmission:
        """Read as strictly as `score --from` reads, where Litestar would take "20" for 20."""
        try:
            return decode(await self.body(), TeamSubmission)
        except (json.JSONDecodeError, UnicodeDecodeError) as error:
            raise Refusal.of(400, "invalid_json", f"The body is not JSON. {error}.") from None
        except ValueError as error:
            raise Refusal.of(422, "invalid_document", f"{error}.") from None
