"""Retained live reads, and the checkpoints of inquiries."""

from alembic import op
from sqlalchemy import Column, Float, ForeignKey, Index

from citevault.store.migrations.types import Integer, Text

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "reads",
        Column("id", Text, primary_key=True),
        Column("source_id", Integer, ForeignKey("sources.id"), nullable=False),
        Column("digest", Text, nullable=False),
        Column("operation", Text, nullable=False),
        Column("principal", Text, nullable=False),
        Column("created_at", Float, nullable=False, index=True),
        Column("record", Text, nullable=False),
        Index("ix_reads_version", "source_id", "digest"),
    )
    op.create_table(
        "inquiries",
        Column("id", Text, primary_key=True),
        Column("principal", Text, nullable=False, index=True),
        Column("question", Text, nullable=False),
        Column("updated_at", Float, nullable=False),
        Column("holder", Text, nullable=False),  # the presence of the process that runs it
        Column("checkpoint", Text, nullable=False),
    )
