"""Asks the server what it holds, and sends what differs."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import msgspec

from threescore.base.errors import ThreescoreError
from threescore.base.text import counted, one_line
from threescore.team.client.ledger import open_ledger
from threescore.team.client.outgoing import Outgoing
from threescore.team.client.transport import RouteMissing, Transport
from threescore.team.wire import (
    FINDINGS_PATH,
    HOLDINGS_PATH,
    LOG_SESSIONS_PATH,
    ME_PATH,
    SESSIONS_PATH,
    Deleted,
    FindingKinds,
    Holdings,
    Me,
    digest_of,
)


class SendingPlan(NamedTuple):
    pending: list[Outgoing]
    unchanged: int = 0
    deleted: int = 0


def whose_token(transport: Transport) -> str:
    """Raises ThreescoreError unless this is a threescore server that takes the token."""
    return one_line(transport.ask("GET", ME_PATH, Me).name, 100)


def holdings(transport: Transport) -> Holdings:
    try:
        return transport.ask("GET", HOLDINGS_PATH, Holdings)
    except RouteMissing as error:
        whose_token(transport)
        raise ThreescoreError(
            f"{transport.server} runs an older threescore, which cannot say what it holds. Nothing was sent.",
            fix="Ask its operator to upgrade it. Until then, only --delete works.",
        ) from error


def plan(every: Sequence[Outgoing], held: Holdings, server: str, *, resend: bool) -> SendingPlan:
    with open_ledger(server) as notes:
        absent = (one.session_id for one in every if one.session_id not in held.sessions)
        deleted_long_ago = set(filter(notes.was_sent_by_first_release, absent))
    pending, unchanged, deleted = [], 0, 0
    for outgoing in every:
        name, stored = outgoing.session_id, held.sessions.get(outgoing.session_id)
        was_deleted = digest_of(name.encode()) in held.deleted or name in deleted_long_ago
        # A machine that has only the log of a session must not take its score away.
        if stored and stored.scored and not outgoing.scored:
            unchanged += 1
        elif was_deleted and not resend:
            deleted += 1
        elif stored and stored.digest == digest_of(outgoing.body) and not resend:
            unchanged += 1
        else:
            pending.append(outgoing)
    return SendingPlan(pending, unchanged, deleted)


def send(transport: Transport, pending: Sequence[Outgoing], advance: Callable[[int], None]) -> int:
    """Returns how many were accepted."""
    accepted = 0
    for session_id, body, scored in pending:
        try:
            problems = transport.request(
                "POST", SESSIONS_PATH if scored else LOG_SESSIONS_PATH, body
            ).problems
        except ThreescoreError as error:
            sent = f"{accepted:,} of {counted(len(pending), 'session')} sent."
            raise ThreescoreError(f"{error.cause} {sent}", error.fix) from error
        for code, message in problems:
            transport.tell(one_line(f"{session_id} was refused: {code}. {message}", 400))
        if not problems:
            transport.ledger.leave_to_server([session_id])
            accepted += 1
        advance(1)
    return accepted


def findings_body(kinds: list[str]) -> bytes:
    return msgspec.json.encode(FindingKinds(kinds))


def send_findings(transport: Transport, kinds: list[str]) -> None:
    for code, message in transport.request("PUT", FINDINGS_PATH, findings_body(kinds)).problems:
        transport.tell(one_line(f"Your kinds of finding were refused: {code}. {message}", 400))


def delete(transport: Transport, path: str) -> int:
    return transport.ask("DELETE", path, Deleted).deleted
