"""A job's row.

    queued ⇄ running → succeeded, failed
       ↓        ↓
       cancelled

Each step is made under a check of the state and the attempt, so a job ends once.
"""

import json
import secrets
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

from citevault.access import Principal, tokens
from citevault.errors import CitevaultError, error_fields
from citevault.jobs.kinds import KINDS, Priority
from citevault.sources import uploads
from citevault.store import Row, Transaction, marks

State = Literal["queued", "running", "succeeded", "failed", "cancelled"]
Json = dict[str, Any]
OPEN = "state IN ('queued', 'running')"
_AS_JSON = ("arguments", "rights", "phases", "result", "error")


@dataclass(frozen=True)
class Job:
    kind: str
    arguments: Json
    fingerprint: str
    priority: Priority
    principal: str
    generation: int | None
    rights: Json
    idempotency_key: str | None = None
    retry_of: str | None = None
    id: str = field(default_factory=lambda: f"job-{secrets.token_hex(6)}")
    state: State = "queued"
    attempt: int = 0
    takeovers: int = 0
    created_at: float = 0
    ended_at: float | None = None
    phases: list[Json] = field(default_factory=list)
    result: Json | None = None
    error: Json | None = None
    holder: str | None = None
    """The presence of the process that runs it."""

    @property
    def is_open(self) -> bool:
        return self.state in ("queued", "running")


def rights_of(principal: Principal) -> Json:
    flags = {name: getattr(principal, name) for name in ("person", "operator", "owner")}
    return {"scopes": sorted(principal.scopes), **flags}


def authority(tx: Transaction, job: Job) -> Principal:
    """Whom it acts as now. One that came with a token has the rights of its holder's latest."""
    if job.generation is None:
        rights: Json = job.rights | {"scopes": frozenset(job.rights["scopes"])}
        principal = Principal(job.principal, **rights)
    else:
        principal = replace(tokens.current(tx, job.principal), generation=job.generation)
    principal.require(KINDS[job.kind].scope)
    return principal


def add(tx: Transaction, job: Job) -> Job:
    job = replace(job, created_at=tx.now())
    row = _stored(vars(job))
    tx.run(f"INSERT INTO jobs ({', '.join(row)}) VALUES ({marks(row)})", *row.values())
    return job


def update(tx: Transaction, job: Job, **changes: Any) -> Job:
    columns = ", ".join(f"{column} = ?" for column in changes)
    tx.run(f"UPDATE jobs SET {columns} WHERE id = ?", *_stored(changes).values(), job.id)
    return replace(job, **changes)


def end(
    tx: Transaction,
    job: Job,
    state: State,
    error: CitevaultError | None = None,
    result: Json | None = None,
) -> Job:
    tx.run("DELETE FROM shares WHERE job = ?", job.id)
    return update(
        tx, job, state=state, ended_at=tx.now(), result=result, error=error and error_fields(error)
    )


def get(tx: Transaction, job_id: str) -> Job | None:
    return first(tx, "id = ?", job_id)


def first(tx: Transaction, condition: str, *values: Any) -> Job | None:
    return next(iter(where(tx, f"{condition} LIMIT 1", *values)), None)


def where(tx: Transaction, condition: str, *values: Any) -> list[Job]:
    return [_job(row) for row in tx.rows(f"SELECT * FROM jobs WHERE {condition}", *values)]


def briefly(tx: Transaction, condition: str, *values: Any) -> list[Job]:
    """Without their results, which can be large."""
    columns = ", ".join(field.name for field in fields(Job) if field.name != "result")
    select = f"SELECT {columns}, NULL AS result FROM jobs WHERE {condition}"
    return [_job(row) for row in tx.rows(select, *values)]


def any_open(tx: Transaction) -> bool:
    return bool(tx.value(f"SELECT 1 FROM jobs WHERE {OPEN} LIMIT 1"))


def prune(tx: Transaction, keep_days: int) -> None:
    """A case's jobs are part of its record, so they stay."""
    old = tx.now() - keep_days * 86_400
    for (job,) in tx.rows(
        "DELETE FROM jobs WHERE created_at < ? AND ended_at < ? AND kind != 'investigate'"
        " RETURNING id",
        old,
        old,
    ):
        uploads.drop_staged(tx, job)


def erase_results(tx: Transaction) -> None:
    """For a purge: their findings may quote what is erased."""
    tx.run("UPDATE jobs SET result = NULL WHERE kind IN ('compile', 'audit')")


def _stored(values: Json) -> Json:
    return {
        name: json.dumps(value) if name in _AS_JSON and value is not None else value
        for name, value in values.items()
    }


def _job(row: Row) -> Job:
    parsed = {name: json.loads(row[name] or "null") for name in _AS_JSON}
    return Job(**dict(row) | parsed)
