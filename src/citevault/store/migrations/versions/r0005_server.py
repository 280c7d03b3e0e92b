"""Tokens, jobs, uploads, and who did what. DBOS adds and migrates its own tables."""

from alembic import op
from sqlalchemy import Boolean, Column, Float, LargeBinary, UniqueConstraint

from citevault.store.migrations.types import Integer, Text

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "tokens",
        Column("name_key", Text, primary_key=True),  # so that names cannot differ by case alone
        Column("generation", Integer, primary_key=True),
        Column("name", Text, nullable=False),
        Column("hash", Text, nullable=False, unique=True),
        Column("person", Boolean, nullable=False),
        Column("operator", Boolean, nullable=False),
        Column("scopes", Text, nullable=False),
        Column("created_at", Float, nullable=False),
        Column("expires_at", Float),
        Column("revoked_at", Float),
    )
    op.create_table(
        "jobs",
        Column("id", Text, primary_key=True),
        Column("kind", Text, nullable=False),
        Column("arguments", Text, nullable=False),
        Column("fingerprint", Text, nullable=False),  # the same for the same request
        Column("priority", Text, nullable=False),
        Column("principal", Text, nullable=False),
        Column("generation", Integer),  # null if it was not asked for with a token
        Column("rights", Text, nullable=False),
        Column("idempotency_key", Text),
        Column("retry_of", Text, unique=True),
        Column("state", Text, nullable=False, index=True),
        Column("attempt", Integer, nullable=False),  # only the latest may commit
        Column("takeovers", Integer, nullable=False),
        Column("created_at", Float, nullable=False, index=True),
        Column("ended_at", Float),
        Column("phases", Text, nullable=False),
        Column("result", Text),
        Column("error", Text),
        UniqueConstraint("principal", "idempotency_key"),
    )
    op.create_table(
        "uploads",
        Column("id", Integer, primary_key=True),
        Column("name", Text, nullable=False, index=True),
        Column("job", Text, index=True),  # null once it is indexed
        Column("namespace", Text, nullable=False),
        Column("doc_type", Text, nullable=False),
        Column("encoding", Text),
        Column("data", LargeBinary, nullable=False),
    )
    op.create_table(
        "acts",
        Column("id", Integer, primary_key=True),
        Column("created_at", Float, nullable=False),
        Column("principal", Text, nullable=False, index=True),
        Column("generation", Integer),
        Column("job", Text, index=True),
        Column("action", Text, nullable=False),
        Column("subject", Text, nullable=False),
        Column("digest", Text),
    )
    op.add_column("calls", Column("generation", Integer))
    op.add_column("calls", Column("job", Text))
    op.add_column("calls", Column("attempt", Integer))
    op.create_index("ix_calls_job", "calls", ["job"])
