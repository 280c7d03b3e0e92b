"""Work that several workers share, and what PostgreSQL needs that SQLite has built in."""

from importlib.resources import files

from alembic import op
from sqlalchemy import Boolean, Column, false

from citevault.store.migrations.types import Integer, Text

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "shares",
        Column("job", Text, primary_key=True),
        Column("attempt", Integer, primary_key=True),
        Column("step", Text, primary_key=True),
        Column("subject", Text, primary_key=True),
        Column("number", Integer, nullable=False),
        Column("holder", Text),
        Column("outcome", Text),
    )
    op.add_column("outbox", Column("from_afar", Boolean, nullable=False, server_default=false()))
    if op.get_bind().dialect.name == "postgresql":
        script = files("citevault.store.migrations.versions").joinpath("r0009_postgres.sql")
        op.get_bind().exec_driver_sql(script.read_text(encoding="utf-8"))
