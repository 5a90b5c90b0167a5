"""What a client needs to know is held or deleted, sessions without a score, spend and kinds of finding."""

from alembic import op
from sqlalchemy import JSON, Column, ForeignKey, Integer, Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("people", Column("finding_kinds", JSON))
    with op.batch_alter_table("sessions") as sessions:
        sessions.alter_column("score", nullable=True)
        sessions.add_column(Column("spend", JSON))
        sessions.add_column(Column("digest", Text))
    op.create_table(
        "deleted_sessions",
        Column("person_id", Integer, ForeignKey("people.id", ondelete="CASCADE"), primary_key=True),
        Column("id_digest", Text, primary_key=True),
    )
    op.create_table(
        "weekly_spend",
        Column("owner", Integer, primary_key=True, autoincrement=False),
        Column("day", Integer, primary_key=True, autoincrement=False),
        Column("counts", JSON, nullable=False),
    )
