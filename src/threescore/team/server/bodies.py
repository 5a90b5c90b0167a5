"""Reading a request's body within limits of size and time."""

import asyncio
import json
from collections.abc import AsyncGenerator
from typing import Any, ClassVar

from litestar import Request

from threescore.scoring.submission import MAX_BYTES, decode
from threescore.team.server.errors import Refusal
from threescore.team.store.tokens import Person
from threescore.team.wire import FindingKinds, LogSubmission, TeamSubmission

BODY_SECONDS = 30
# Most clients read no reply until they have sent everything, so that much is let in and thrown away.
_MOST_BYTES_DISCARDED = 64 * MAX_BYTES


class BoundedRequest(Request[Person, None, Any]):
    async def stream(self) -> AsyncGenerator[bytes, None]:
        try:
            async with asyncio.timeout(BODY_SECONDS):
                body = await self._receive_body()
        except TimeoutError:
            raise Refusal.of(408, "incomplete", f"The body did not arrive within {BODY_SECONDS} s.") from None
        yield body

    async def _receive_body(self) -> bytes:
        body, size, more = bytearray(), 0, (self.content_length or 0) <= _MOST_BYTES_DISCARDED
        while more and size <= _MOST_BYTES_DISCARDED:
            event = await self.receive()
            if event["type"] != "http.request":
                raise Refusal.of(400, "incomplete", "The connection closed before the body arrived.")
            size, more = size + len(event["body"]), event.get("more_body", False)
            if size <= MAX_BYTES:
                body += event["body"]
        if max(size, self.content_length or 0) > MAX_BYTES:
            raise Refusal.of(413, "too_large", f"A request may be at most {MAX_BYTES:,} bytes.")
        return bytes(body)


class _StrictRequest(BoundedRequest):
    shape: ClassVar[type]

    async def json(self) -> Any:
        """Read as strictly as `score --from` reads, where Litestar would take "20" for 20."""
        try:
            return decode(await self.body(), self.shape)
        except (json.JSONDecodeError, UnicodeDecodeError) as error:
            raise Refusal.of(400, "invalid_json", f"The body is not JSON. {error}.") from None
        except ValueError as error:
            raise Refusal.of(422, "invalid_document", f"{error}.") from None


class SubmissionRequest(_StrictRequest):
    shape = TeamSubmission


class LogSubmissionRequest(_StrictRequest):
    shape = LogSubmission


class FindingsRequest(_StrictRequest):
    shape = FindingKinds
