"""Memories and conversations."""

from alembic import op
from sqlalchemy import Column, Float, ForeignKey, UniqueConstraint, text

from citevault.store.migrations.types import Integer, Text

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("items", Column("visibility", Text, nullable=False, server_default="shared"))
    op.drop_index("ix_sources_visibility")
    _partial("ix_sources_hidden", "sources", "id", "visibility != 'shared' OR state = 'archived'")
    _memories()
    _conversations()


def _partial(name: str, table: str, columns: str, where: str, *, unique: bool = False) -> None:
    condition = text(where)
    op.create_index(
        name,
        table,
        [text(columns)],
        unique=unique,
        sqlite_where=condition,
        postgresql_where=condition,
    )


def _memories() -> None:
    op.create_table(
        "memories",
        Column("number", Integer, primary_key=True),  # in the order of proposal
        Column("id", Text, ForeignKey("items.id"), nullable=False, unique=True),
        Column("source_id", Integer, ForeignKey("sources.id"), unique=True),  # once committed
        Column("state", Text, nullable=False),
        Column("content", Text, nullable=False),
        Column("key", Text, nullable=False, index=True),  # the same for a repeat
        Column("author", Text, nullable=False),
        Column("worded_by", Text),
        Column("visibility", Text, nullable=False),
        Column("project", Text),
        Column("project_key", Text, nullable=False),
        Column("tags", Text, nullable=False),
        Column("citations", Text, nullable=False),
        Column("support", Text, nullable=False),
        Column("replaces", Text),
        Column("successor", Text, index=True),
        Column("approver", Text),
        Column("ended_by", Text),
        Column("created_at", Float, nullable=False),
        Column("committed_at", Float),
        Column("ended_at", Float),
        Column("expires_at", Float),
    )
    op.create_index("ix_memories_project", "memories", ["project_key", "number", "source_id"])
    standing = "state IN ('proposed', 'committed')"
    _partial("ix_memories_once", "memories", "key, coalesce(replaces, '')", standing, unique=True)
    _partial("ix_memories_expiry", "memories", "expires_at", standing)
    _partial("ix_memories_proposed", "memories", "author", "state = 'proposed'")
    # Of live and pending memories. A circle is one project and one visibility.
    op.create_table(
        "memory_terms",
        Column("circle", Text, primary_key=True),
        Column("term", Text, primary_key=True),
        Column("number", Integer, ForeignKey("memories.number"), primary_key=True, index=True),
        sqlite_with_rowid=False,
    )
    # What the audit of the later one found.
    op.create_table(
        "memory_pairs",
        Column("later", Text, ForeignKey("memories.id"), primary_key=True),
        Column("earlier", Text, ForeignKey("memories.id"), primary_key=True, index=True),
        Column("relation", Text, nullable=False),
    )


def _conversations() -> None:
    op.create_table(
        "turns",
        Column("id", Integer, primary_key=True),
        Column("source_id", Integer, ForeignKey("sources.id"), nullable=False),
        Column("number", Integer, nullable=False),
        Column("created_at", Float, nullable=False),
        Column("question", Text, nullable=False),
        Column("answer", Text, nullable=False),
        Column("subject", Text, nullable=False),
        Column("topic", Text, nullable=False),
        Column("warm_at", Float, nullable=False),  # when its heat was, or will be, one
        UniqueConstraint("source_id", "number"),
    )
