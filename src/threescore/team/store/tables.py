"""The tables as they are now. A change here needs a migration, and a test holds the two together."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, ForeignKey, Index, Integer, MetaData, Table, Text

metadata = MetaData()

# Times are seconds since the epoch, and days are counted from it, in UTC.
people = Table(
    "people",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("finding_kinds", JSON(none_as_null=True)),
    sqlite_autoincrement=True,
)

tokens = Table(
    "tokens",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("person_id", ForeignKey("people.id", ondelete="CASCADE"), nullable=False),
    Column("digest", Text, nullable=False, unique=True),
    Column("created_at", BigInteger, nullable=False),
    Column("revoked_at", BigInteger),
    sqlite_autoincrement=True,
)

sign_ins = Table(
    "sign_ins",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("token_id", ForeignKey("tokens.id", ondelete="CASCADE"), nullable=False),
    Column("expires_at", BigInteger, nullable=False),
)

# The key includes the person, so that nobody can reach another's session by naming it.
sessions = Table(
    "sessions",
    metadata,
    Column("person_id", ForeignKey("people.id"), primary_key=True),
    Column("session_id", Text, primary_key=True),
    Column("agent", Text, nullable=False),
    Column("repo", Text),
    Column("branch", Text),
    Column("started_at", BigInteger, nullable=False),
    Column("score", Integer),  # NULL for a session known only from logs, which has no totals either.
    Column("limited_data", Boolean, nullable=False),
    Column("saved_against_shown", BigInteger),
    Column("rules_version", Integer, nullable=False),
    Column("prompt_rules_version", Integer),
    Column("totals", JSON, nullable=False),
    Column("families", JSON, nullable=False),
    # What the session added to `tallies`, so that exactly that can be taken away again.
    Column("tallies", JSON, nullable=False),
    Column("spend", JSON(none_as_null=True)),  # What it added to `weekly_spend`.
    Column("digest", Text),  # Of the request's body, by which a client tells what has changed.
    Index("sessions_by_rank", "limited_data", "score", "started_at"),
    Index("sessions_by_person", "person_id", "started_at"),
)

# Digests of the ids that their owner deleted, so that none of their machines sends them again unasked.
deleted_sessions = Table(
    "deleted_sessions",
    metadata,
    Column("person_id", ForeignKey("people.id", ondelete="CASCADE"), primary_key=True),
    Column("id_digest", Text, primary_key=True),
)

# Running sums for each day, so that a page costs the same however many sessions there are.
TEAM = 0
tallies = Table(
    "tallies",
    metadata,
    Column("owner", Integer, primary_key=True, autoincrement=False),  # A person's id, or TEAM.
    Column("day", Integer, primary_key=True, autoincrement=False),
    Column("counts", JSON, nullable=False),
)

# The same for each week, by its Monday. The team's `counts` hold the `amounts`, and the `spenders` of each,
# since who spent decides what may be shown.
weekly_spend = Table(
    "weekly_spend",
    metadata,
    Column("owner", Integer, primary_key=True, autoincrement=False),
    Column("day", Integer, primary_key=True, autoincrement=False),
    Column("counts", JSON, nullable=False),
)
