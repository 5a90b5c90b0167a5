"""Everything that leaves the machine is put together here."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from typing import NamedTuple, Protocol

import msgspec

from threescore.base.text import one_line
from threescore.base.times import iso_time
from threescore.scoring import prompt
from threescore.scoring.session import SessionScore
from threescore.scoring.submission import build_submission
from threescore.scoring.task_figures import TaskFigures
from threescore.team.wire import MAX_LABEL, MICRODOLLARS, SpendEntry, task_entry

_PLAIN_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,99}")
# A name, or a maker and a name. Anything else might be a path, or hold an account's number.
_PLAIN_MODEL = re.compile(r"([A-Za-z0-9][\w-]{0,39}/)?[A-Za-z0-9][\w.@-]{0,79}(:[\w.-]{1,20})?", re.ASCII)


class ModelSpend(Protocol):
    @property
    def monday(self) -> date: ...
    @property
    def model(self) -> str: ...
    @property
    def dollars_by_cause(self) -> Mapping[str, float]: ...
    @property
    def floor(self) -> bool: ...


class OfferedSession(Protocol):
    """It is `scored` if threescore took part in it. `started` is in Unix milliseconds."""

    @property
    def session_id(self) -> str: ...
    @property
    def agent(self) -> str: ...
    @property
    def started(self) -> int: ...
    @property
    def repo_name(self) -> str | None: ...
    @property
    def branch(self) -> str | None: ...
    @property
    def scored(self) -> SessionScore | None: ...
    @property
    def tasks(self) -> Sequence[TaskFigures]: ...
    @property
    def saved_against_shown(self) -> int | None: ...
    @property
    def spend(self) -> Sequence[ModelSpend]: ...


class Outgoing(NamedTuple):
    session_id: str
    body: bytes
    scored: bool


def prepare(sessions: Iterable[OfferedSession], *, share_names: bool) -> Iterator[Outgoing]:
    taken: set[str] = set()
    for session in sessions:
        session_id = session.session_id
        # An id that someone chose might be a path or a sentence, or be used with two agents.
        if session_id in taken or not _PLAIN_NAME.fullmatch(session_id):
            session_id = hashlib.sha256(f"{session.agent}\0{session_id}".encode()).hexdigest()[:32]
        taken.add(session_id)
        body = msgspec.json.encode(_document(session, session_id, share_names))
        yield Outgoing(session_id, body, session.scored is not None)


def _document(session: OfferedSession, session_id: str, share_names: bool) -> dict[str, object]:
    """In the shape of `wire.TeamSubmission`, or of `wire.LogSubmission` if there is no score."""
    agent = session.agent if _PLAIN_NAME.fullmatch(session.agent) else "other"
    work: dict[str, object] = {
        "promptRulesVersion": prompt.RULES_VERSION,
        "tasks": [task_entry(task) for task in session.tasks],
    }
    if session.spend:
        work["spend"] = list(map(_spend_entry, session.spend))
    if session.scored is None:
        return {"sessionId": session_id, "agent": agent, "startedAt": iso_time(session.started), **work}
    document: dict[str, object] = {
        **build_submission(session_id, agent, session.started / 1000, session.scored),
        "savedAgainstShown": session.saved_against_shown,
        **work,
    }
    if share_names:
        document["repo"] = one_line(session.repo_name or "", MAX_LABEL) or None
        document["branch"] = one_line(session.branch or "", MAX_LABEL) or None
    return document


def _spend_entry(spend: ModelSpend) -> SpendEntry:
    amounts = {cause: round(dollars * MICRODOLLARS) for cause, dollars in spend.dollars_by_cause.items()}
    amounts = {cause: amount for cause, amount in amounts.items() if amount > 0}
    # A model with no price adds nothing, and may be a private one.
    model = spend.model if amounts and _PLAIN_MODEL.fullmatch(spend.model) else "other"
    return SpendEntry(spend.monday, model, amounts, spend.floor)
