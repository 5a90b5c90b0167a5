"""Sends what a server has not yet acknowledged, and asks it to delete."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from threescore.base.errors import ThreescoreError
from threescore.base.text import counted, one_line
from threescore.team.client.destination import Destination
from threescore.team.client.ledger import open_ledger
from threescore.team.client.outgoing import LiveSession, Outgoing, prepare
from threescore.team.client.transport import connect
from threescore.team.wire import ME_PATH, SESSIONS_PATH

Tell = Callable[[str], None]


class Plan(NamedTuple):
    pending: list[Outgoing]
    unchanged: int


def plan(destination: Destination, sessions: Iterable[LiveSession], *, resend: bool) -> Plan:
    every = list(prepare(sessions, share_names=destination.share_names))
    with open_ledger(destination.server) as ledger:
        pending = [outgoing for outgoing in every if resend or not ledger.has(*outgoing)]
    return Plan(pending, len(every) - len(pending))


def send(
    destination: Destination, pending: Sequence[Outgoing], tell: Tell, advance: Callable[[int], None]
) -> int:
    """Returns how many were accepted. Each is noted at once, so a run that is cut short can resume."""
    accepted = 0
    with open_ledger(destination.server) as ledger, connect(destination, ledger, tell) as transport:
        for session_id, body in pending:
            try:
                problems = transport.request("POST", SESSIONS_PATH, body).problems
            except ThreescoreError as error:
                sent = f"{accepted:,} of {counted(len(pending), 'session')} sent."
                raise ThreescoreError(f"{error.cause} {sent}", error.fix) from error
            for code, message in problems:
                tell(one_line(f"{session_id} was refused: {code}. {message}", 400))
            if not problems:
                ledger.record(session_id, body)
                accepted += 1
            advance(1)
    return accepted


def delete_own_data(destination: Destination, tell: Tell) -> int:
    """Returns how many sessions went. They stay in the ledger, so the next run does not restore them."""
    with open_ledger(destination.server) as ledger, connect(destination, ledger, tell) as transport:
        answer = transport.request("DELETE", ME_PATH)
    if answer.problems:
        raise ThreescoreError(f"The server refused: {answer.problems[0].message}", fix="Tell its operator.")
    return answer.deleted
