"""Storing and deleting sessions. The tallies change in the same transaction."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Executable, bindparam, delete, select

from threescore.base.errors import ThreescoreError
from threescore.scoring.pulse import Tally
from threescore.scoring.session import RULES_VERSION
from threescore.team.intake import Accepted
from threescore.team.store.database import Database, upsert
from threescore.team.store.tables import TEAM, people, sessions, tallies
from threescore.team.store.tokens import check_name

_KEYS_PER_QUERY = 500
# Both databases answer `a IN … AND b IN …` from the key's index. SQLite would scan for `(a, b) IN …`.
_SESSION_TALLIES = select(sessions.c.person_id, sessions.c.session_id, sessions.c.tallies).where(
    sessions.c.person_id.in_(bindparam("a")), sessions.c.session_id.in_(bindparam("b"))
)
_DAY_TALLIES = select(tallies).where(tallies.c.owner.in_(bindparam("a")), tallies.c.day.in_(bindparam("b")))


class Upload(NamedTuple):
    person_id: int
    session: Accepted


class _TallyChanges:
    """Gathers what a transaction adds and takes away, so that each day's row is written once."""

    def __init__(self) -> None:
        self._changes: defaultdict[tuple[int, int], Tally] = defaultdict(Tally)

    def add(self, person_id: int, days: Mapping[int, Tally]) -> None:
        for day, tally in days.items():
            self._changes[person_id, day].update(tally)
            self._changes[TEAM, day].update(tally)

    def remove(self, person_id: int, days: Mapping[Any, Mapping[str, int]]) -> None:
        """Days that come back from JSON are strings."""
        for day, tally in days.items():
            self._changes[person_id, int(day)].subtract(tally)
            self._changes[TEAM, int(day)].subtract(tally)

    def write(self, connection: Connection) -> None:
        for key, counts in _fetch(connection, _DAY_TALLIES, self._changes).items():
            self._changes[key].update(counts)
        rows = [
            {"owner": owner, "day": day, "counts": +tally} for (owner, day), tally in self._changes.items()
        ]
        if filled := [row for row in rows if row["counts"]]:
            connection.execute(upsert(connection.dialect.name, tallies), filled)
        if emptied := [row for row in rows if not row["counts"]]:
            same_key = (tallies.c.owner == bindparam("owner"), tallies.c.day == bindparam("day"))
            connection.execute(delete(tallies).where(*same_key), emptied)


def store_sessions(database: Database, uploads: Sequence[Upload]) -> list[bool]:
    """Store all in one commit, and say which were new. Of two with the same key, the later stays."""
    keys = [(person_id, session.session_id) for person_id, session in uploads]
    latest = dict(zip(keys, uploads, strict=True))
    rows = [_row(upload) for upload in latest.values()]
    changes = _TallyChanges()
    for person_id, session in latest.values():
        changes.add(person_id, session.tallies)
    with database.writing() as connection:
        replaced = _fetch(connection, _SESSION_TALLIES, latest)
        for (person_id, _), days in replaced.items():
            changes.remove(person_id, days)
        connection.execute(upsert(connection.dialect.name, sessions), rows)
        changes.write(connection)
    return [key not in replaced and keys.index(key) == place for place, key in enumerate(keys)]


def delete_session(database: Database, person_id: int, session_id: str) -> bool:
    chosen = delete(sessions).where(sessions.c.person_id == person_id, sessions.c.session_id == session_id)
    with database.writing() as connection:
        days = connection.scalar(chosen.returning(sessions.c.tallies))
        changes = _TallyChanges()
        changes.remove(person_id, days or {})
        changes.write(connection)
    return days is not None


def delete_sessions_of(database: Database, person_id: int) -> int:
    with database.writing() as connection:
        return _delete_all(connection, person_id)


def forget_person(database: Database, name: str) -> int:
    """Delete a person with their tokens and sessions. Returns the number of sessions."""
    check_name(name)
    with database.writing() as connection:
        person_id = connection.scalar(select(people.c.id).where(people.c.name == name))
        if person_id is None:
            raise ThreescoreError(f"Nobody is called {name!r}.", fix="See: threescore server token list")
        deleted = _delete_all(connection, person_id)
        connection.execute(delete(people).where(people.c.id == person_id))
    return deleted


def _delete_all(connection: Connection, person_id: int) -> int:
    own = connection.execute(select(tallies.c.day, tallies.c.counts).where(tallies.c.owner == person_id))
    changes = _TallyChanges()
    changes.remove(person_id, {row.day: row.counts for row in own})
    changes.write(connection)
    return connection.execute(delete(sessions).where(sessions.c.person_id == person_id)).rowcount


def _row(upload: Upload) -> dict[str, object]:
    session, scored = upload.session, upload.session.scored
    return {
        "person_id": upload.person_id,
        "session_id": session.session_id,
        "agent": session.agent,
        "repo": session.repo,
        "branch": session.branch,
        "started_at": session.started_at,
        "score": scored.score,
        "limited_data": scored.limited_data,
        "saved_against_shown": session.saved_against_shown,
        "rules_version": RULES_VERSION,
        "prompt_rules_version": session.prompt_rules_version,
        "totals": scored.totals._asdict(),
        "families": [family._asdict() for family in scored.families],
        "tallies": session.tallies,
    }


def _fetch(
    connection: Connection, query: Executable, keys: Iterable[tuple[int, Any]]
) -> dict[tuple[int, Any], Any]:
    """The value of each of these two-part keys that is stored."""
    wanted = list(keys)
    found = {}
    for start in range(0, len(wanted), _KEYS_PER_QUERY):
        some = set(wanted[start : start + _KEYS_PER_QUERY])
        rows = connection.execute(query, {"a": list({a for a, _ in some}), "b": list({b for _, b in some})})
        found.update({(a, b): value for a, b, value in rows if (a, b) in some})
    return found
