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
    """Of the token that was used."""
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
    """What is `by` another, such as a hand edit that a search takes in, is not the actor's."""
    if (actor := tx.actor) and by in (None, actor.name):
        tx.run(
            "INSERT INTO acts (created_at, principal, generation, job, action, subject, digest)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(tx.now(), actor.name, actor.generation, actor.job, action, subject, digest),
        )


def made(tx: Transaction, action: str, subject: str, digest: str | None) -> None:
    """An output of the job that is running, if one is."""
    if tx.actor and tx.actor.job:
        record(tx, action, subject, digest)


def of_job(tx: Transaction, job: str) -> list[Act]:
    return _where(tx, "job = ? ORDER BY id", job)


def recent(tx: Transaction, only: str | None, limit: int) -> Activity:
    validate_limit(limit, MOST_LISTED)
    return Activity(
        _where(tx, "principal = coalesce(?, principal) ORDER BY id DESC LIMIT ?", only, limit)
    )


def _where(tx: Transaction, condition: str, *values: object) -> list[Act]:
    columns = "created_at, principal, generation, job, action, subject, digest"
    rows = tx.rows(f"SELECT {columns} FROM acts WHERE {condition}", *values)
    return [Act(timestamp(row[0]), *row[1:]) for row in rows]
