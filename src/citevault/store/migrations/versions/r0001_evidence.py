"""Sources, their versions and the search index."""

from alembic import op
from sqlalchemy import Boolean, Column, Float, ForeignKey, LargeBinary

from citevault.store.migrations.types import Integer, Text

revision = "0001"
down_revision = None


def upgrade() -> None:
    _sources()
    _files()
    _index()


def _sources() -> None:
    op.create_table(
        "sources",
        Column("id", Integer, primary_key=True),
        Column("name", Text, nullable=False, index=True),
        Column("kind", Text, nullable=False),
        Column("visibility", Text, nullable=False, index=True),
        Column("namespace", Text, nullable=False),
        Column("doc_type", Text, nullable=False),
        Column("state", Text, nullable=False),  # current, removed or purged
        Column("digest", Text, nullable=False),  # of the latest version
        Column("path", Text, index=True),
        Column("file_hash", Text),  # of the bytes, to follow a move
    )
    op.create_index("ix_sources_bytes", "sources", ["file_hash", "state"])
    # Every name that a source has had, so that a citation outlives a move.
    op.create_table(
        "source_names",
        Column("name", Text, primary_key=True),
        Column("source_id", Integer, ForeignKey("sources.id"), primary_key=True),
    )
    op.create_table(
        "versions",
        Column("source_id", Integer, ForeignKey("sources.id"), primary_key=True),
        Column("digest", Text, primary_key=True),
        Column("created_at", Float, nullable=False),
        Column("retired_at", Float, index=True),
        Column("locators", Text, nullable=False),
        Column("text", Text),  # null once purged: the row is the tombstone
    )
    # What rests on which lines. A version with a row here is never pruned.
    op.create_table(
        "citations",
        Column("source_id", Integer, ForeignKey("sources.id"), primary_key=True),
        Column("digest", Text, primary_key=True),
        Column("holder", Text, primary_key=True),
        Column("start_line", Integer, primary_key=True),
        Column("end_line", Integer, primary_key=True),
    )


def _files() -> None:
    op.create_table(
        "roots",
        Column("path", Text, primary_key=True),
        Column("name", Text, nullable=False, unique=True),
        Column("is_file", Boolean, nullable=False),
        Column("namespace", Text, nullable=False),
        Column("doc_type", Text, nullable=False),
        Column("encoding", Text),
        Column("excludes", Text, nullable=False),
        Column("by_owner", Boolean, nullable=False),
    )
    op.create_table(
        "files",
        Column("path", Text, primary_key=True),
        Column("name", Text, nullable=False, index=True),
        Column("state", Text, nullable=False),  # indexed, skipped, failed or unavailable
        Column("reason", Text),
        Column("signature", Text),  # size and times when last read; null if they prove nothing
        Column("recipe", Text),  # the options and extractors that it was read with
        Column("source_id", Integer, ForeignKey("sources.id"), index=True),
    )
    op.create_table(
        "exclusions",
        Column("path", Text, primary_key=True),
        Column("purged", Boolean, nullable=False),
    )


def _index() -> None:
    op.create_table(
        "passages",
        Column("id", Integer, primary_key=True),
        Column("source_id", Integer, ForeignKey("sources.id"), nullable=False),
        Column("hash", LargeBinary, nullable=False),
        Column("start_line", Integer, nullable=False),
        Column("shape", Text, nullable=False),
        Column("text", Text, nullable=False),
    )
    op.create_index("ix_passages_source", "passages", ["source_id", "hash"])
    if op.get_bind().dialect.name == "sqlite":
        op.execute(
            "CREATE VIRTUAL TABLE passage_terms USING "
            "fts5(context, body, tokenize = \"ascii tokenchars '.+#'\")"
        )
    op.create_table(
        "tags",
        Column("source_id", Integer, ForeignKey("sources.id"), primary_key=True),
        Column("tag", Text, primary_key=True, index=True),
    )
    op.create_table(
        "vectors",
        Column("model", Text, primary_key=True),
        Column("hash", LargeBinary, primary_key=True),
        Column("vector", LargeBinary, nullable=False),  # empty if the model cannot read the text
    )
    # Counts changes to the index, so that a process knows when its vectors in memory are old.
    op.create_table(
        "index_state",
        Column("id", Integer, primary_key=True),
        Column("generation", Integer, nullable=False),
    )
    op.execute("INSERT INTO index_state VALUES (1, 0)")
