"""What was done with a token or in a job, recorded in the transaction that did it.

It is attribution only: nothing here grants a right. It holds names and digests, never text.
"""

from dataclasses import dataclass

from citevault.errors import validate_limit
from citevault.store.clock import timestamp
from citevault.store.database import Transaction

MOST_LISTED = 100_000


@dataclass(frozen=True)
class Act:
    time: str
    principal: str
    generation: int | None
    """Which of the principal's tokens was used."""
    job: str | None
    action: str
    subject: str
    """A source's name, or the id of an item, a page or a memory."""
    digest: str | None


@dataclass(frozen=True)
class Activity:
    acts: list[Act]
    """Newest first."""


def record(
    tx: Transaction, action: str, subject: str, digest: str | None = None, *, by: str | None = None
) -> None:
    """Log an action under the transaction's actor, if it has one.

    Nothing is logged if `by` names someone else, as when a search imports a person's hand edit.
    """
    actor = tx.actor
    if not actor or by not in (None, actor.name):
        return
    tx.run(
        "INSERT INTO acts (created_at, principal, generation, job, action, subject, digest)"
        " VALUES (?, ?, ?, ?, ?, ?, ?)",
        tx.now(),
        actor.name,
        actor.generation,
        actor.job,
        action,
        subject,
        digest,
    )


def record_job_output(tx: Transaction, action: str, subject: str, digest: str | None) -> None:
    """Log an output of the running job. Outside a job, do nothing."""
    if tx.actor and tx.actor.job:
        record(tx, action, subject, digest)


def of_job(tx: Transaction, job: str) -> list[Act]:
    """List what a job did, oldest first."""
    return _where(tx, "job = ? ORDER BY id", job)


def recent(tx: Transaction, only: str | None, limit: int) -> Activity:
    """List the latest actions of the principal `only`, or with None of everyone."""
    validate_limit(limit, MOST_LISTED)
    return Activity(
        _where(tx, "principal = coalesce(?, principal) ORDER BY id DESC LIMIT ?", only, limit)
    )


def _where(tx: Transaction, condition: str, *values: object) -> list[Act]:
    columns = "created_at, principal, generation, job, action, subject, digest"
    rows = tx.rows(f"SELECT {columns} FROM acts WHERE {condition}", *values)
    return [
        Act(
            time=timestamp(row["created_at"]),
            principal=row["principal"],
            generation=row["generation"],
            job=row["job"],
            action=row["action"],
            subject=row["subject"],
            digest=row["digest"],
        )
        for row in rows
    ]
