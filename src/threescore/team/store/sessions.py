"""Storing, listing and deleting what a person has sent."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, or_, select, update

from threescore.base.errors import ThreescoreError
from threescore.scoring.session import RULES_VERSION
from threescore.team.intake import Accepted
from threescore.team.store.database import Database, upsert
from threescore.team.store.sums import SumChanges, fetch
from threescore.team.store.tables import deleted_sessions, people, sessions, tallies, weekly_spend
from threescore.team.store.tokens import Person, check_name
from threescore.team.wire import HeldSession, Holdings, digest_of

_HAS_NAMES = or_(sessions.c.repo.is_not(None), sessions.c.branch.is_not(None))
_REPLACED = select(
    sessions.c.person_id,
    sessions.c.session_id,
    sessions.c.tallies,
    sessions.c.spend,
    _HAS_NAMES.label("named"),
).where(sessions.c.person_id.in_(bindparam("a")), sessions.c.session_id.in_(bindparam("b")))
_DELETED = select(deleted_sessions).where(
    deleted_sessions.c.person_id.in_(bindparam("a")), deleted_sessions.c.id_digest.in_(bindparam("b"))
)
_NO_LONGER_DELETED = delete(deleted_sessions).where(
    deleted_sessions.c.person_id == bindparam("person"), deleted_sessions.c.id_digest == bindparam("id")
)


class Upload(NamedTuple):
    person_id: int
    session: Accepted


def store_sessions(database: Database, uploads: Sequence[Upload]) -> list[bool]:
    """Store all in one commit, and say which were new. Of two with the same key, the later stays."""
    keys = [(person_id, session.session_id) for person_id, session in uploads]
    latest = dict(zip(keys, uploads, strict=True))
    rows = [_row(upload) for upload in latest.values()]
    digests = [(person_id, digest_of(name.encode())) for person_id, name in latest]
    changes = SumChanges()
    for person_id, session in latest.values():
        changes.add(person_id, session.tallies, session.spend)
    with database.writing() as connection:
        replaced = fetch(connection, _REPLACED, latest)
        for old in replaced.values():
            changes.remove(old.person_id, old.tallies, old.spend)
        connection.execute(upsert(connection.dialect.name, sessions), rows)
        # One look-up for all is cheaper than a DELETE for each, and nearly always finds nothing.
        if resent := fetch(connection, _DELETED, digests):
            connection.execute(_NO_LONGER_DELETED, [{"person": person, "id": id} for person, id in resent])
        changes.write(connection)
    # The first release takes names back by sending each session again without them.
    renamed = (latest[key].session for key, old in replaced.items() if old.named)
    if any(not (session.repo or session.branch) for session in renamed):
        database.empty_log()
    return [key not in replaced and keys.index(key) == place for place, key in enumerate(keys)]


def store_finding_kinds(database: Database, person_id: int, kinds: Sequence[str]) -> None:
    with database.writing() as connection:
        _set_finding_kinds(connection, person_id, sorted(set(kinds)))


def holdings_of(database: Database, person: Person) -> Holdings:
    held = select(sessions.c.session_id, sessions.c.digest, sessions.c.score)
    deleted = select(deleted_sessions.c.id_digest).where(deleted_sessions.c.person_id == person.id)
    with database.reading() as connection:
        # Read in this order, a session that is deleted meanwhile is in both lists rather than in neither.
        rows = connection.execute(held.where(sessions.c.person_id == person.id)).all()
        return Holdings(
            person.name,
            {name: HeldSession(digest, score is not None) for name, digest, score in rows},
            set(connection.scalars(deleted)),
            connection.scalar(select(people.c.finding_kinds).where(people.c.id == person.id)),
        )


def delete_session(database: Database, person_id: int, session_id: str) -> bool:
    chosen = delete(sessions).where(sessions.c.person_id == person_id, sessions.c.session_id == session_id)
    with database.erasing() as connection:
        old = connection.execute(chosen.returning(sessions.c.tallies, sessions.c.spend)).first()
        if old:
            changes = SumChanges()
            changes.remove(person_id, old.tallies, old.spend)
            changes.write(connection)
            _mark_deleted(connection, person_id, [session_id])
    return old is not None


def delete_sessions_of(database: Database, person_id: int) -> int:
    with database.erasing() as connection:
        deleted = _delete_all(connection, person_id)
        _mark_deleted(connection, person_id, deleted)
    return len(deleted)


def delete_names_of(database: Database, person_id: int) -> int:
    """Returns how many sessions had a repository or a branch."""
    named = update(sessions).where(sessions.c.person_id == person_id, _HAS_NAMES)
    with database.erasing() as connection:
        return connection.execute(named.values(repo=None, branch=None, digest=None)).rowcount


def delete_from_logs(database: Database, person_id: int) -> int:
    """Takes back all that `--from-logs` added. Returns how many sessions went."""
    own = sessions.c.person_id == person_id
    unscored = delete(sessions).where(own, sessions.c.score.is_(None)).returning(sessions.c.tallies)
    with database.erasing() as connection:
        deleted = connection.scalars(unscored).all()
        changes = SumChanges()
        for days in deleted:
            changes.remove(person_id, days, None)
        changes.write(connection)
        connection.execute(
            update(sessions).where(own, sessions.c.spend.is_not(None)).values(spend=None, digest=None)
        )
        _delete_spend_and_findings(connection, person_id)
    return len(deleted)


def forget_person(database: Database, name: str) -> int:
    """Delete a person with their tokens and sessions. Returns the number of sessions."""
    check_name(name)
    with database.erasing() as connection:
        person_id = connection.scalar(select(people.c.id).where(people.c.name == name))
        if person_id is None:
            raise ThreescoreError(f"Nobody is called {name!r}.", fix="See: threescore server token list")
        deleted = _delete_all(connection, person_id)
        connection.execute(delete(people).where(people.c.id == person_id))
    return len(deleted)


def _delete_all(connection: Connection, person_id: int) -> Sequence[str]:
    own = connection.execute(select(tallies.c.day, tallies.c.counts).where(tallies.c.owner == person_id))
    changes = SumChanges()
    changes.remove(person_id, {row.day: row.counts for row in own}, None)
    changes.write(connection)
    _delete_spend_and_findings(connection, person_id)
    chosen = delete(sessions).where(sessions.c.person_id == person_id)
    return connection.scalars(chosen.returning(sessions.c.session_id)).all()


def _delete_spend_and_findings(connection: Connection, person_id: int) -> None:
    own = connection.execute(select(weekly_spend).where(weekly_spend.c.owner == person_id))
    changes = SumChanges()
    changes.remove(person_id, {}, {row.day: row.counts for row in own})
    changes.write(connection)
    _set_finding_kinds(connection, person_id, None)


def _set_finding_kinds(connection: Connection, person_id: int, kinds: list[str] | None) -> None:
    connection.execute(update(people).where(people.c.id == person_id).values(finding_kinds=kinds))


def _mark_deleted(connection: Connection, person_id: int, session_ids: Sequence[str]) -> None:
    if rows := [{"person_id": person_id, "id_digest": digest_of(name.encode())} for name in session_ids]:
        connection.execute(insert(deleted_sessions), rows)


def _row(upload: Upload) -> dict[str, object]:
    session, scored = upload.session, upload.session.scored
    return {
        "person_id": upload.person_id,
        "session_id": session.session_id,
        "agent": session.agent,
        "repo": session.repo,
        "branch": session.branch,
        "started_at": session.started_at,
        "score": scored.score if scored else None,
        "limited_data": scored.limited_data if scored else True,
        "saved_against_shown": session.saved_against_shown,
        "rules_version": RULES_VERSION,
        "prompt_rules_version": session.prompt_rules_version,
        "totals": scored.totals._asdict() if scored else {},
        "families": [family._asdict() for family in scored.families] if scored else [],
        "tallies": session.tallies,
        "spend": session.spend or None,
        "digest": session.digest,
    }
