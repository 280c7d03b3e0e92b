"""The signs of the vectors, in blocks that are quick to load."""

from alembic import op
from sqlalchemy import Column, LargeBinary

from citevault.store.migrations.types import Integer, Text

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "sketches",
        Column("block", Integer, primary_key=True, autoincrement=False),
        Column("model", Text, nullable=False),
        Column("generation", Integer, nullable=False),
        Column("ids", LargeBinary, nullable=False),
        Column("signs", LargeBinary, nullable=False),
    )
