"""Investigations, and the process that holds a job which is run only once."""

from alembic import op
from sqlalchemy import Boolean, Column, Float, ForeignKey, UniqueConstraint

from citevault.store.migrations.types import Integer, Text

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("jobs", Column("holder", Text))
    op.create_table(
        "cases",
        Column("id", Text, primary_key=True),
        Column("principal", Text, nullable=False, index=True),
        Column("generation", Integer),
        Column("restricted", Boolean, nullable=False),  # to operators
        Column("profile", Text, nullable=False),
        Column("profile_digest", Text, nullable=False),
        Column("request_digest", Text, nullable=False),
        Column("bindings", Text, nullable=False),
        Column("created_at", Float, nullable=False, index=True),
        Column("deadline", Float, nullable=False, index=True),
        Column("keeps_slot", Boolean, nullable=False),  # after an unknown outcome, until released
        Column("question", Text),
        Column("candidate_digest", Text),
        Column("verdict_digest", Text),
        Column("conclusion", Text),
        Column("disposition", Text),
        Column("cancelled", Text),
        Column("released", Text),
        Column("purged", Boolean, nullable=False),
    )
    op.create_table(
        "case_bodies",
        Column("case_id", Text, ForeignKey("cases.id"), primary_key=True),
        Column("part", Text, primary_key=True),
        Column("body", Text, nullable=False),
    )
    op.create_table(
        "case_sources",
        Column("case_id", Text, ForeignKey("cases.id"), primary_key=True),
        Column("position", Integer, primary_key=True),
        Column("source_id", Integer, ForeignKey("sources.id"), nullable=False, index=True),
        Column("origin_id", Integer, ForeignKey("sources.id"), index=True),
        Column("path", Text, index=True),
        Column("is_patch", Boolean, nullable=False),
    )
    op.create_table(
        "case_runs",
        Column("case_id", Text, ForeignKey("cases.id"), primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("job", Text, ForeignKey("jobs.id"), nullable=False, unique=True),
        Column("deadline", Float, nullable=False),
        Column("noncompletion", Text),
    )
    # A row is written with the claim, so its key allows no second call for a role.
    op.create_table(
        "case_calls",
        Column("case_id", Text, ForeignKey("cases.id"), primary_key=True),
        Column("role", Text, primary_key=True),
        Column("call_id", Integer, ForeignKey("calls.id"), nullable=False, unique=True),
        Column("counted", Integer),
    )
    op.create_table(
        "case_feedback",
        Column("id", Text, primary_key=True),
        Column("case_id", Text, ForeignKey("cases.id"), nullable=False),
        Column("sequence", Integer, nullable=False),
        Column("assessment", Text, ForeignKey("case_feedback.id")),  # of a decision
        Column("outcome", Text, nullable=False),
        Column("digest", Text, nullable=False),
        Column("principal", Text, nullable=False),
        Column("generation", Integer),
        Column("created_at", Float, nullable=False),
        Column("body", Text),
        UniqueConstraint("case_id", "sequence"),
    )
    op.create_table(
        "case_lineage",
        Column("parent", Text, ForeignKey("cases.id"), primary_key=True),
        Column("child", Text, ForeignKey("cases.id"), nullable=False, unique=True),
        Column("assessment", Text, ForeignKey("case_feedback.id"), nullable=False),
        Column("decision", Text, ForeignKey("case_feedback.id"), nullable=False),
        Column("digest", Text, nullable=False),
        Column("principal", Text, nullable=False),
        Column("created_at", Float, nullable=False),
        Column("hypothesis", Text),
    )
