"""Stored sessions and their scores. A score is worked out when a report first needs it, and then kept."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import msgspec

from threescore.base.errors import ThreescoreError
from threescore.base.text import counted, well_formed
from threescore.history.progress import Progress
from threescore.history.reports.carried_savings import carry_savings
from threescore.history.reports.filters import Filters
from threescore.history.reports.projections import (
    Logs,
    Projections,
    logs_of,
    project_missing,
    projection_rules,
    save_projections,
    stored_projections,
)
from threescore.history.reports.session_report import SessionReport, report_on
from threescore.history.reports.session_summary import SessionSummary, summary_of
from threescore.history.store.chunks import StoredSession, events_of, family_events, load_families
from threescore.history.store.database import Store
from threescore.history.workers import in_batches, run_in_order
from threescore.scoring.session import RULES_VERSION

# The work goes by the commands to project. A session takes as long as a few of them.
_COMMANDS_PER_JOB = 100
_COMMANDS_PER_SESSION = 5
_FEWEST_JOBS_TO_SPREAD = 4
_decode_summary = msgspec.msgpack.Decoder(SessionSummary).decode


@dataclass(frozen=True)
class SessionRow:
    key: int
    id: str
    agent: str
    repo: str | None
    branch: str | None
    started: int
    ended: int
    commands: int
    live_commands: int


_SELECT = (
    "SELECT key, id, sessions.agent, repo_name, branch, started, ended, commands, live_commands"
    " FROM overviews JOIN sessions ON key = session"
)


def list_sessions(
    store: Store, filters: Filters, *, limit: int = -1, offset: int = 0, live_only: bool = False
) -> list[SessionRow]:
    """The sessions that ran commands, the most recently active first."""
    condition, values = filters.where("overviews")
    ran = "live_commands" if live_only else "commands"
    query = f"{_SELECT} WHERE {ran} > 0 AND {condition} ORDER BY ended DESC, key DESC LIMIT ? OFFSET ?"
    return [SessionRow(*row) for row in store.rows(query, [*values, limit, offset])]


def session_by_key(store: Store, key: int) -> SessionRow | None:
    return next((SessionRow(*row) for row in store.rows(f"{_SELECT} WHERE key = ?", (key,))), None)


def find_session(store: Store, wanted: str, *, listed_by: str = "savings") -> SessionRow:
    """By its id, or the start of one."""
    wanted = well_formed(wanted)
    query = f"{_SELECT} WHERE substr(id, 1, length(?1)) = ?1 ORDER BY id = ?1 DESC, ended DESC LIMIT 4"
    found = [SessionRow(*row) for row in store.rows(query, (wanted,))]
    if not found:
        raise ThreescoreError(
            f"No session has the id {wanted[:80]!r}.", fix=f"`threescore {listed_by}` lists recent ones."
        )
    if len(found) > 1 and found[0].id != wanted:
        named = ", ".join(session.id for session in found)
        raise ThreescoreError(f"Several sessions start with {wanted!r}: {named}.", fix="Give more of the id.")
    return found[0]


def latest_scored_session(store: Store, filters: Filters) -> SessionRow:
    """If no session's score can be known any more, the latest of all."""
    sessions = list_sessions(store, filters)
    if sessions:
        return next((one for one in sessions if summaries(store, [one])[0].known), sessions[0])
    raise ThreescoreError(
        "There is no session to score yet.",
        fix="Try `threescore run -- COMMAND`, or work with an agent after `threescore install`.",
    )


def session_report(store: Store, session: SessionRow) -> SessionReport:
    summaries(store, [session])
    return report_on(events_of(store, session.key), stored_projections(store, session.key))


def summaries(
    store: Store, sessions: Sequence[SessionRow], progress: Progress | None = None
) -> list[SessionSummary]:
    stored = "SELECT summary FROM session_scores WHERE session = ?"
    found = {session.key: store.value(stored, (session.key,)) for session in sessions}
    if unscored := [session for session in sessions if found[session.key] is None]:
        progress = progress or Progress()
        work = {session.key: _work(session) for session in unscored}
        step = progress.step(f"Scoring {counted(len(unscored), 'session')}", sum(work.values()))
        with store.only_writer(progress.waiting), step as advance:
            for batch in _score(store, unscored):
                found |= batch
                advance(sum(work[key] for key in batch))
    return [_decode_summary(found[session.key]) for session in sessions]


_Job = tuple[list[StoredSession], list[tuple[SessionRow, Projections, Logs]]]


def _jobs(store: Store, sessions: list[SessionRow]) -> Iterator[_Job]:
    """One for each family, since sharing out its history takes all of it."""
    by_key = {session.key: session for session in sessions}
    for family in load_families(store, by_key):
        wanted = [by_key[member.key] for member in family if member.key in by_key]
        yield (
            family,
            [(one, stored_projections(store, one.key), logs_of(store, one.key, one.agent)) for one in wanted],
        )


def _work(session: SessionRow) -> int:
    return _COMMANDS_PER_SESSION + (0 if session.live_commands else session.commands)


def _score(store: Store, sessions: list[SessionRow]) -> Iterator[dict[int, bytes]]:
    jobs = _jobs(store, sessions)
    batches = in_batches(jobs, lambda job: sum(_work(one) for one, _, _ in job[1]), _COMMANDS_PER_JOB)
    parallel = len(sessions) > 1 and sum(map(_work, sessions)) > _FEWEST_JOBS_TO_SPREAD * _COMMANDS_PER_JOB
    for batch in run_in_order(partial(_score_batch, rules=projection_rules()), batches, parallel=parallel):
        encoded = {}
        with store.transaction():
            for key, projections, summary in batch:
                save_projections(store, key, projections)
                encoded[key], scored = msgspec.msgpack.encode(summary), summary.scored
                row = (key, summary.projected, scored.score if scored else None, RULES_VERSION, encoded[key])
                store.insert("session_scores", "session, projected, score, rules_version, summary", [row])
        yield encoded


def _score_batch(jobs: list[_Job], rules: dict[str, int]) -> list[tuple[int, Projections, SessionSummary]]:
    results = []
    for family, wanted in jobs:
        owned = family_events(family)
        for session, known, logs in wanted:
            events = owned[session.key]
            new = project_missing(session.id, events, known, logs, rules)
            report = report_on(events, known | new)
            results.append((session.key, new, summary_of(report, carry_savings(events, report))))
    return results
