"""People, their tokens and sessions, and the daily tallies."""

from alembic import op
from sqlalchemy import JSON, BigInteger, Boolean, Column, ForeignKey, Integer, Text

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "people",
        Column("id", Integer, primary_key=True),
        Column("name", Text, nullable=False, unique=True),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "tokens",
        Column("id", Integer, primary_key=True),
        Column("person_id", Integer, ForeignKey("people.id", ondelete="CASCADE"), nullable=False),
        Column("digest", Text, nullable=False, unique=True),
        Column("created_at", BigInteger, nullable=False),
        Column("revoked_at", BigInteger),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "sign_ins",
        Column("digest", Text, primary_key=True),
        Column("token_id", Integer, ForeignKey("tokens.id", ondelete="CASCADE"), nullable=False),
        Column("expires_at", BigInteger, nullable=False),
    )
    op.create_table(
        "sessions",
        Column("person_id", Integer, ForeignKey("people.id"), primary_key=True),
        Column("session_id", Text, primary_key=True),
        Column("agent", Text, nullable=False),
        Column("repo", Text),
        Column("branch", Text),
        Column("started_at", BigInteger, nullable=False),
        Column("score", Integer, nullable=False),
        Column("limited_data", Boolean, nullable=False),
        Column("saved_against_shown", BigInteger),
        Column("rules_version", Integer, nullable=False),
        Column("prompt_rules_version", Integer),
        Column("totals", JSON, nullable=False),
        Column("families", JSON, nullable=False),
        Column("tallies", JSON, nullable=False),
    )
    op.create_index("sessions_by_rank", "sessions", ["limited_data", "score", "started_at"])
    op.create_index("sessions_by_person", "sessions", ["person_id", "started_at"])
    op.create_table(
        "tallies",
        Column("owner", Integer, primary_key=True, autoincrement=False),
        Column("day", Integer, primary_key=True, autoincrement=False),
        Column("counts", JSON, nullable=False),
    )
