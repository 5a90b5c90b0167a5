"""Everything that leaves the machine is put together here."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

import msgspec

from threescore.base.text import one_line
from threescore.scoring import prompt
from threescore.scoring.session import SessionScore
from threescore.scoring.submission import build_submission
from threescore.scoring.task_figures import TaskFigures
from threescore.team.wire import MAX_LABEL, task_entry

_PLAIN_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,99}")


class LiveSession(Protocol):
    """A session that threescore took part in. `started` is in Unix milliseconds."""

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
    def scored(self) -> SessionScore: ...
    @property
    def tasks(self) -> Sequence[TaskFigures]: ...
    @property
    def saved_against_shown(self) -> int | None: ...


class Outgoing(NamedTuple):
    session_id: str
    body: bytes


def prepare(sessions: Iterable[LiveSession], *, share_names: bool) -> Iterator[Outgoing]:
    taken: set[str] = set()
    for session in sessions:
        session_id = session.session_id
        # An id that someone chose might be a path or a sentence, or be used with two agents.
        if session_id in taken or not _PLAIN_NAME.fullmatch(session_id):
            session_id = hashlib.sha256(f"{session.agent}\0{session_id}".encode()).hexdigest()[:32]
        taken.add(session_id)
        yield Outgoing(session_id, msgspec.json.encode(_document(session, session_id, share_names)))


def _document(session: LiveSession, session_id: str, share_names: bool) -> dict[str, object]:
    """In the shape of `wire.TeamSubmission`."""
    agent = session.agent if _PLAIN_NAME.fullmatch(session.agent) else "other"
    document: dict[str, object] = {
        **build_submission(session_id, agent, session.started / 1000, session.scored),
        "savedAgainstShown": session.saved_against_shown,
        "promptRulesVersion": prompt.RULES_VERSION,
        "tasks": [task_entry(task) for task in session.tasks],
    }
    if share_names:
        document["repo"] = one_line(session.repo_name or "", MAX_LABEL) or None
        document["branch"] = one_line(session.branch or "", MAX_LABEL) or None
    return document
