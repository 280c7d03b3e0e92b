"""Browsers that are signed in, and links that sign one in."""

from alembic import op
from sqlalchemy import Boolean, Column, Float

from citevault.store.migrations.types import Integer, Text

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "sign_ins",
        Column("hash", Text, primary_key=True),
        Column("is_link", Boolean, nullable=False),
        Column("principal", Text, nullable=False),
        Column("generation", Integer, nullable=False),
        Column("expires_at", Float, nullable=False),
    )
