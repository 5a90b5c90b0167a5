"""Requests to the team server, tried again with back-off where that can help."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import TypeVar

import httpx
import msgspec

from threescore import __version__
from threescore.base.errors import ThreescoreError
from threescore.base.text import one_line
from threescore.scoring.checks import FailedCheck
from threescore.team.client.destination import Destination
from threescore.team.client.ledger import ServerNotes, open_ledger

BACK_OFF_SECONDS = (0.5, 1, 2, 4)
LONGEST_WAIT_SECONDS = 120
_LONGEST_PAUSE_SECONDS = 86_400
_MAX_REPLY_BYTES = 100_000_000
_WORTH_RETRYING = (408, 429, 500, 502, 503, 504)
_ABOUT_THE_DOCUMENT = (400, 413, 422)
_RESUME = "Nothing is lost: run the command again later."
_Shape = TypeVar("_Shape")


class RouteMissing(ThreescoreError):
    """The server answered 404 as ours does."""


class _Error(msgspec.Struct):
    code: str
    message: str


class _Reply(msgspec.Struct):
    errors: list[_Error] = []


@dataclass(frozen=True, slots=True)
class Answer:
    """With no `problems`, the server did as asked."""

    problems: list[FailedCheck]
    content: bytes = b""


@dataclass(slots=True)
class Transport:
    http: httpx.Client
    server: str
    ledger: ServerNotes
    tell: Callable[[str], None]

    def request(self, method: str, path: str, body: bytes = b"") -> Answer:
        """Raises ThreescoreError when further requests would fail too."""
        for pause in (*BACK_OFF_SECONDS, None):
            self._honour_retry_after()
            try:
                with self.http.stream(method, self.server + path, content=body) as response:
                    if response.status_code not in _WORTH_RETRYING:
                        return self._answer(response)
                    trouble = f"HTTP {response.status_code}"
                    if asked := retry_after(response.headers.get("retry-after", "")):
                        self.ledger.pause_until(time.time() + asked)
            except (httpx.RequestError, httpx.InvalidURL, UnicodeError) as error:
                trouble = one_line(str(error) or type(error).__name__, 200)
            if pause and self.ledger.paused_until() <= time.time():
                self.tell(f"{trouble}. Trying again.")
                time.sleep(pause * random.uniform(0.75, 1.25))
        raise ThreescoreError(f"{self.server} is not answering: {trouble}.", fix=_RESUME)

    def ask(self, method: str, path: str, shape: type[_Shape]) -> _Shape:
        answer = self.request(method, path)
        reply = None if answer.problems else _decoded(answer.content, shape)
        if reply is None:
            raise ThreescoreError(*self._not_ours(answer.problems[0].code if answer.problems else "HTTP 200"))
        return reply

    def _honour_retry_after(self) -> None:
        wait = self.ledger.paused_until() - time.time()
        if wait > LONGEST_WAIT_SECONDS:
            raise ThreescoreError(f"{self.server} asked us to wait {wait / 60:.0f} minutes.", fix=_RESUME)
        if wait > 0:
            self.tell(f"The server asked us to wait {wait:.0f} s.")
            time.sleep(wait)

    def _answer(self, response: httpx.Response) -> Answer:
        status, content = response.status_code, _read(response)
        reply = _decoded(content, _Reply)
        if response.is_success and reply:
            return Answer([], content)
        if status in _ABOUT_THE_DOCUMENT:
            problems = [FailedCheck(error.code, error.message) for error in reply.errors] if reply else []
            return Answer(problems or [FailedCheck(f"http_{status}", response.reason_phrase)])
        if status == 401:
            raise ThreescoreError(
                f"{self.server} does not know this token, or it was revoked.",
                fix="Ask its operator for another, then run: threescore submit --token -",
            )
        # A redirect is not followed, since it could lead the figures anywhere.
        moved = (
            f", pointing to {one_line(response.headers['location'], 200)}"
            if response.has_redirect_location
            else ""
        )
        kind = RouteMissing if status == 404 and reply and reply.errors else ThreescoreError
        raise kind(*self._not_ours(f"HTTP {status}{moved}"))

    def _not_ours(self, sign: str) -> tuple[str, str]:
        return (
            f"{self.server} did not answer as a threescore server does ({one_line(sign, 300)}).",
            "Check the address, and set it with: threescore submit --server URL --token -",
        )


@contextmanager
def connect(destination: Destination, tell: Callable[[str], None]) -> Iterator[Transport]:
    headers = {
        "Authorization": f"Bearer {destination.token}",
        "Content-Type": "application/json",
        "User-Agent": f"threescore/{__version__}",
    }
    try:
        http = httpx.Client(headers=headers, timeout=httpx.Timeout(30, connect=5))
    except (ImportError, ValueError, httpx.InvalidURL) as error:
        raise ThreescoreError(
            "The proxy cannot be used.", fix="Set HTTPS_PROXY to an http:// address."
        ) from error
    with http, open_ledger(destination.server) as ledger:
        yield Transport(http, destination.server, ledger, tell)


def retry_after(header: str) -> float:
    """Seconds to wait, from a number or a date; 0 if it is neither."""
    try:
        seconds = int(header) if header.isdigit() else parsedate_to_datetime(header).timestamp() - time.time()
    except (ValueError, OverflowError):
        return 0
    return min(max(0, seconds), _LONGEST_PAUSE_SECONDS)


def _read(response: httpx.Response) -> bytes:
    content = bytearray()
    for chunk in response.iter_bytes():
        content += chunk
        if len(content) > _MAX_REPLY_BYTES:
            return b""
    return bytes(content)


def _decoded(content: bytes, shape: type[_Shape]) -> _Shape | None:
    """None unless it is our kind of JSON: a hotel's sign-in page answers 200 too."""
    try:
        return msgspec.json.decode(content, type=shape)
    except (ValueError, RecursionError):
        return None
