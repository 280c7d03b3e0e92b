"""Exclusions that know a file by its content, folders that follow the vault, and upkeep."""

from alembic import op
from sqlalchemy import Boolean, Column, Float, false

from citevault.store.migrations.types import Integer, Text

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    _rebuild_exclusions()
    op.add_column("roots", Column("vault", Text))
    op.create_table(
        "exports",
        Column("path", Text, primary_key=True),
        Column("kind", Text, nullable=False),
        Column("created_at", Float, nullable=False),
    )
    # Work that needs more than SQL, and so waits for the vault to be opened.
    op.create_table("upkeep", Column("task", Text, primary_key=True))
    op.execute(
        "INSERT INTO upkeep (task) SELECT 'mask_secrets' WHERE EXISTS (SELECT 1 FROM sources)"
        " OR EXISTS (SELECT 1 FROM items) OR EXISTS (SELECT 1 FROM uploads)"
    )


def _rebuild_exclusions() -> None:
    op.execute("CREATE TABLE excluded_paths AS SELECT path, purged FROM exclusions")
    op.drop_table("exclusions")
    op.create_table(
        "exclusions",
        Column("id", Integer, primary_key=True),
        Column("path", Text, index=True),
        Column("purged", Boolean, nullable=False),
        Column("is_folder", Boolean, nullable=False, server_default=false()),
        Column("folder_id", Integer, index=True),
        Column("source_id", Integer),
        Column("name_hash", Text),
        Column("file_hash", Text),
        Column("digest", Text),
        Column("fingerprint", Text),
    )
    op.execute(
        "INSERT INTO exclusions (path, purged, source_id) SELECT path, purged,"
        " (SELECT max(id) FROM sources WHERE sources.path = excluded_paths.path)"
        " FROM excluded_paths"
    )
    op.drop_table("excluded_paths")
