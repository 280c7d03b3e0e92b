"""The ledger of model calls, whose open rows are also the queue."""

from alembic import op
from sqlalchemy import Column, Float, ForeignKey, LargeBinary

from citevault.store.migrations.types import Integer, Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "calls",
        Column("id", Integer, primary_key=True),
        Column("principal", Text, nullable=False),
        Column("purpose", Text, nullable=False),
        Column("role", Text, nullable=False),
        Column("priority", Text, nullable=False),
        Column("endpoint", Text, nullable=False),
        Column("model", Text, nullable=False),
        Column("model_digest", Text),  # null if the server gives none
        Column("template_digest", Text, nullable=False),
        Column("input_digest", Text, nullable=False, index=True),
        Column("retry_of", Integer, ForeignKey("calls.id")),
        # waiting, claimed, received; then completed, failed, not_sent or unknown
        Column("state", Text, nullable=False, index=True),
        Column("holder", Text, nullable=False),
        Column("passed", Integer, nullable=False, server_default="0"),
        Column("expires_at", Float, nullable=False),
        Column("created_at", Float, nullable=False),
        Column("claimed_at", Float),
        Column("seconds", Float),
        Column("http_status", Integer),
        Column("input_tokens", Integer),
        Column("output_tokens", Integer),
        Column("cost", Float),
        Column("failure", Text),
        Column("message", Text),
    )
    # Apart, so that the queue's updates do not rewrite them. A purge or their age deletes the row.
    op.create_table(
        "call_bodies",
        Column("call_id", Integer, ForeignKey("calls.id"), primary_key=True),
        Column("created_at", Float, nullable=False, index=True),
        Column("request", LargeBinary, nullable=False),
        Column("response", LargeBinary),
    )
    # By digest, since `ask --from` reads sources that this database does not hold.
    op.create_table(
        "call_sources",
        Column("call_id", Integer, ForeignKey("calls.id"), primary_key=True),
        Column("source", Text, primary_key=True),
        Column("digest", Text, primary_key=True, index=True),
    )
