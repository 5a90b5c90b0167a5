"""What the pages and the API show. No query here reads more than a page of sessions."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Any, Literal, NamedTuple

from sqlalchemy import Row, false, func, select

from threescore.scoring.pulse import Pulse, add_up, build_pulse
from threescore.scoring.rounding import round_half_up
from threescore.scoring.session import Family, SessionScore, Totals, score_session
from threescore.team.intake import DAY_SECONDS, EPOCH
from threescore.team.spend import FEWEST_PEOPLE, SpendSpan, SpendWeek, spans_of
from threescore.team.store.database import Database
from threescore.team.store.tables import TEAM, deleted_sessions, people, sessions, tallies, weekly_spend

PAGE_SIZE = 50
Since = Literal["1d", "7d", "30d", "90d", "all"]

_SHOWN = (column for column in sessions.c if column.name not in ("tallies", "spend", "digest"))
_SESSIONS = select(people.c.name, *_SHOWN).join(people)


@dataclass(frozen=True, slots=True)
class Period:
    """Whole days in UTC, from `first` up to but not including `end`."""

    first: int
    end: int

    @classmethod
    def of(cls, since: Since, today: date) -> "Period":
        """The days up to and including today. What is dated later waits until then."""
        end = (today - EPOCH).days + 1
        return cls(-1 if since == "all" else end - int(since.removesuffix("d")), end)

    @property
    def before(self) -> "Period":
        return Period(2 * self.first - self.end, self.first)


@dataclass(frozen=True, slots=True)
class SubmittedSession:
    person: str
    session_id: str
    agent: str
    repo: str | None
    branch: str | None
    started_at: datetime
    scored: SessionScore
    saved_against_shown: int | None


@dataclass(frozen=True, slots=True)
class Leaderboard:
    """`places` are the best sessions with their ranks; the other figures cover the whole period."""

    places: list[tuple[int, SubmittedSession]]
    ranked: int
    limited: int
    mean_score: int | None


class SpendReport(NamedTuple):
    """`senders` is how many people have sent a cost, in any period."""

    spans: list[SpendSpan]
    senders: int


class SessionCounts(NamedTuple):
    scored: int
    from_logs: int


def today() -> date:
    return datetime.now(UTC).date()


def default_since(database: Database, owner: int, today: date, shown: str) -> Since:
    """The last 30 days, unless they have none of the count that is `shown`."""
    days = _days(database, Period.of("30d", today), owner).values()
    return "30d" if any(shown in tally for tally in days) else "all"


def pulse_of(database: Database, period: Period, owner: int = TEAM) -> Pulse:
    days = _days(database, period, owner)
    before = add_up(_days(database, period.before, owner).values())
    return build_pulse(((day, tally) for day, tally in days.items() if "tasks" in tally), before)


def spend_of(database: Database, period: Period, owner: int = TEAM) -> SpendReport:
    """The spans that the period touches. This is the only way from `weekly_spend` to a page."""
    query = select(weekly_spend.c.day, weekly_spend.c.counts).where(
        weekly_spend.c.owner == owner, weekly_spend.c.day < period.end
    )
    with database.reading() as connection:
        rows = [(EPOCH + timedelta(day), counts) for day, counts in connection.execute(query)]
    if owner == TEAM:
        weeks = [SpendWeek(monday, **counts) for monday, counts in rows]
    else:
        weeks = [SpendWeek(monday, counts, dict.fromkeys(counts, (owner,))) for monday, counts in rows]
    spans = spans_of(weeks, FEWEST_PEOPLE if owner == TEAM else 1, since=EPOCH + timedelta(period.first))
    return SpendReport(spans, len(set[int]().union(*(week.spenders.get("total", ()) for week in weeks))))


def finding_kinds_of_each(database: Database) -> list[list[str]]:
    with database.reading() as connection:
        query = select(people.c.finding_kinds).where(people.c.finding_kinds.is_not(None))
        return list(connection.scalars(query))


def leaderboard_of(database: Database, period: Period) -> Leaderboard:
    """Equal scores share a rank, and the newest of them comes first."""
    query = _SESSIONS.where(
        sessions.c.limited_data == false(),
        # Naming every score lets the index skip to the period within each, rather than read past it.
        sessions.c.score.in_(range(101)),
        sessions.c.started_at >= period.first * DAY_SECONDS,
        sessions.c.started_at < period.end * DAY_SECONDS,
    ).order_by(sessions.c.score.desc(), sessions.c.started_at.desc())
    with database.reading() as connection:
        rows = connection.execute(query.limit(PAGE_SIZE)).all()
    scores = [row.score for row in rows]
    days = _days(database, period, TEAM).values()
    ranked, limited, points = (
        sum(day.get(f"sessions.{name}", 0) for day in days) for name in ("ranked", "limited", "points")
    )
    return Leaderboard(
        places=[(scores.index(row.score) + 1, _stored(row)) for row in rows],
        ranked=ranked,
        limited=limited,
        mean_score=round_half_up(points / ranked) if ranked else None,
    )


def sessions_of(database: Database, person_id: int, page: int) -> list[SubmittedSession]:
    """One page of a person's scored sessions, newest first."""
    query = _SESSIONS.where(sessions.c.person_id == person_id, sessions.c.score.is_not(None))
    query = query.order_by(sessions.c.started_at.desc(), sessions.c.session_id)
    with database.reading() as connection:
        return [
            _stored(row) for row in connection.execute(query.offset((page - 1) * PAGE_SIZE).limit(PAGE_SIZE))
        ]


def session_counts(database: Database, person_id: int) -> SessionCounts:
    with database.reading() as connection:
        days = connection.scalars(select(tallies.c.counts).where(tallies.c.owner == person_id)).all()
    ranked, limited, from_logs = (
        sum(day.get(f"sessions.{name}", 0) for day in days) for name in ("ranked", "limited", "logs")
    )
    return SessionCounts(ranked + limited, from_logs)


def count_sessions(database: Database, person_id: int) -> int:
    return sum(session_counts(database, person_id))


def count_deleted(database: Database, person_id: int) -> int:
    with database.reading() as connection:
        query = select(func.count()).where(deleted_sessions.c.person_id == person_id)
        return connection.execute(query).scalar_one()


def _days(database: Database, period: Period, owner: int) -> dict[date, Mapping[str, int]]:
    query = select(tallies.c.day, tallies.c.counts).where(
        tallies.c.owner == owner, tallies.c.day >= period.first, tallies.c.day < period.end
    )
    with database.reading() as connection:
        return {EPOCH + timedelta(day): counts for day, counts in connection.execute(query)}


def _stored(row: Row[Any]) -> SubmittedSession:
    return SubmittedSession(
        person=row.name,
        session_id=row.session_id,
        agent=row.agent,
        repo=row.repo,
        branch=row.branch,
        started_at=datetime.fromtimestamp(row.started_at, UTC),
        scored=score_session(Totals(**row.totals), [Family(**family) for family in row.families]),
        saved_against_shown=row.saved_against_shown,
    )
