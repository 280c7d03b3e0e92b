"""The review inbox, pages with their history and links, and the outbox of files."""

from alembic import op
from sqlalchemy import Boolean, Column, Float, ForeignKey, LargeBinary

from citevault.store.migrations.types import Integer, Text

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_index("ix_citations_holder", "citations", ["holder"])
    _review()
    _pages()
    _files()


def _review() -> None:
    op.create_table(
        "items",
        Column("id", Text, primary_key=True),
        Column("kind", Text, nullable=False),
        Column("title", Text, nullable=False),
        Column("subject", Text, nullable=False, index=True),
        Column("author", Text, nullable=False),
        Column("created_at", Float, nullable=False),
        Column("payload", Text, nullable=False),
        Column("findings", Text, nullable=False),
        Column("state", Text, nullable=False, index=True),
        Column("decided_by", Text),
        Column("decided_at", Float),
        Column("reason", Text),
        Column("successor", Text),
    )


def _pages() -> None:
    op.create_table(
        "pages",
        Column("id", Text, primary_key=True),
        Column("source_id", Integer, ForeignKey("sources.id"), nullable=False, unique=True),
        Column("namespace", Text, nullable=False),
        Column("title", Text, nullable=False),
        Column("path", Text, nullable=False, index=True),
        Column("subject", Text, nullable=False, index=True),  # stays through a rename
        Column("live", Boolean, nullable=False),
        Column("guard", Text, nullable=False),
        Column("revision", Integer, nullable=False),
        Column("hash", Text, nullable=False),
        Column("confidence", Float, nullable=False),
        Column("summary", Text, nullable=False),
        Column("linked", Text, nullable=False),  # the ids of the pages that it links to
    )
    op.create_table(
        "revisions",
        Column("page_id", Text, ForeignKey("pages.id"), primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("change", Text, nullable=False),
        Column("actor", Text, nullable=False),
        Column("created_at", Float, nullable=False),
        Column("note", Text),
        Column("content", Text, nullable=False),
        Column("provenance", Text, nullable=False),
        Column("raw", LargeBinary),  # the bytes of an outside edit
    )
    op.create_table(
        "page_names",
        Column("name", Text, primary_key=True),
        Column("page_id", Text, ForeignKey("pages.id"), primary_key=True, index=True),
        Column("is_alias", Boolean, nullable=False),
    )
    # Every name that a page would link to, whether or not a page has it yet.
    op.create_table(
        "links",
        Column("page_id", Text, ForeignKey("pages.id"), primary_key=True),
        Column("name", Text, primary_key=True, index=True),
        Column("target_id", Text, ForeignKey("pages.id"), index=True),
    )
    op.create_table(
        "contradictions",
        Column("id", Text, primary_key=True),
        Column("page_id", Text, ForeignKey("pages.id"), nullable=False, index=True),
        Column("other_id", Text, ForeignKey("pages.id"), nullable=False, index=True),
        Column("finding", Text, nullable=False),
        Column("state", Text, nullable=False, index=True),  # open, resolved or gone
        Column("decided_by", Text),
        Column("reason", Text),
    )
    # What the fast tier found in each source, so that an unchanged one is not read again.
    op.create_table(
        "sightings",
        Column("source_id", Integer, ForeignKey("sources.id"), primary_key=True),
        Column("finder", Text, primary_key=True),
        Column("recipe", Text, nullable=False),
        Column("found", Text, nullable=False),
    )


def _files() -> None:
    op.create_table(
        "outbox",
        Column("path", Text, primary_key=True),
        Column("hash", Text),  # null deletes the file
        Column("content", LargeBinary),
    )
    # The vault's own files as they were last written or seen.
    op.create_table(
        "vault_files",
        Column("path", Text, primary_key=True),
        Column("hash", Text, nullable=False),
        Column("signature", Text, nullable=False),
    )
