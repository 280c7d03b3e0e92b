"""Read and write the `jobs` table, which holds each job's real state.

    queued ⇄ running → succeeded, failed
       ↓        ↓
       cancelled

Callers check the state and the attempt number in the same transaction, so a job ends only once.
"""

import json
import secrets
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

from citevault.access import Principal, tokens
from citevault.errors import CitevaultError, error_fields
from citevault.jobs.kinds import KINDS, Priority
from citevault.settings import Role, Settings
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
    """Equal for identical requests."""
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
    """The liveness id of the process that runs it."""

    @property
    def is_open(self) -> bool:
        return self.state in ("queued", "running")

    @property
    def options(self) -> Json:
        """The arguments for its work, without those that say who does it."""
        return {name: value for name, value in self.arguments.items() if name != "agents"}

    def settings_from(self, settings: Settings) -> Settings:
        """Return the settings that it runs with, in which its agents have their roles."""
        return settings.with_agents(self.arguments.get("agents", {}))

    @property
    def needs_worker(self) -> bool:
        """Whether a worker must run it. A run-once job that a process holds is left to that one."""
        return self.is_open and (KINDS[self.kind].repeatable or not self.holder)


def rights_of(principal: Principal) -> Json:
    """Return a principal's rights in the form that a job stores."""
    return {
        "scopes": sorted(principal.scopes),
        "person": principal.person,
        "operator": principal.operator,
        "owner": principal.owner,
    }


def agents_of(settings: Settings, *roles: Role) -> Json:
    """Return the argument that tells a worker which of a job's roles agents play, if any."""
    agents = settings.agent_roles(*roles)
    return {"agents": agents} if agents else {}


def authority(tx: Transaction, job: Job) -> Principal:
    """Return the principal that a job acts as now, or raise if it may no longer run.

    A job submitted with a token has the rights of that principal's latest token.
    """
    if job.generation is None:
        rights: Json = job.rights | {"scopes": frozenset(job.rights["scopes"])}
        principal = Principal(job.principal, **rights)
    else:
        latest = tokens.current(tx, job.principal)
        # The owner's rights came with a sign-in, which ends with the token that it was tied to.
        is_owner = job.rights["owner"] and latest.generation == job.generation
        principal = replace(latest, generation=job.generation, owner=is_owner)
    principal.require(KINDS[job.kind].scope)
    return principal


def add(tx: Transaction, job: Job) -> Job:
    job = replace(job, created_at=tx.now())
    row = _to_columns(vars(job))
    tx.run(f"INSERT INTO jobs ({', '.join(row)}) VALUES ({marks(row)})", *row.values())
    return job


def update(tx: Transaction, job: Job, **changes: Any) -> Job:
    columns = ", ".join(f"{column} = ?" for column in changes)
    tx.run(f"UPDATE jobs SET {columns} WHERE id = ?", *_to_columns(changes).values(), job.id)
    return replace(job, **changes)


def end(
    tx: Transaction,
    job: Job,
    state: State,
    error: CitevaultError | None = None,
    result: Json | None = None,
) -> Job:
    """Give a job its final state, and drop the steps that it shared with other workers."""
    tx.run("DELETE FROM shares WHERE job = ?", job.id)
    stored_error = error_fields(error) if error else None
    return update(tx, job, state=state, ended_at=tx.now(), result=result, error=stored_error)


def get(tx: Transaction, job_id: str) -> Job | None:
    return first(tx, "id = ?", job_id)


def first(tx: Transaction, condition: str, *values: Any) -> Job | None:
    return next(iter(where(tx, f"{condition} LIMIT 1", *values)), None)


def where(tx: Transaction, condition: str, *values: Any) -> list[Job]:
    """Load the jobs that meet an SQL condition."""
    return [_from_row(row) for row in tx.rows(f"SELECT * FROM jobs WHERE {condition}", *values)]


def where_without_results(tx: Transaction, condition: str, *values: Any) -> list[Job]:
    """Like `where`, but leave out the results, which can be large."""
    columns = ", ".join(field.name for field in fields(Job) if field.name != "result")
    select = f"SELECT {columns}, NULL AS result FROM jobs WHERE {condition}"
    return [_from_row(row) for row in tx.rows(select, *values)]


def any_open(tx: Transaction) -> bool:
    return bool(tx.value(f"SELECT 1 FROM jobs WHERE {OPEN} LIMIT 1"))


def prune(tx: Transaction, keep_days: int) -> None:
    """Delete old, ended jobs. A case's jobs are part of its record, so they stay."""
    cutoff = tx.now() - keep_days * 86_400
    deleted = tx.rows(
        "DELETE FROM jobs WHERE created_at < ? AND ended_at < ? AND kind != 'investigate'"
        " RETURNING id",
        cutoff,
        cutoff,
    )
    for (job_id,) in deleted:
        uploads.drop_staged(tx, job_id)


def erase_results(tx: Transaction) -> None:
    """Erase the results of compiles, audits and pinning, which may quote a source being purged."""
    tx.run("UPDATE jobs SET result = NULL WHERE kind IN ('compile', 'audit', 'pin')")


def _to_columns(values: Json) -> Json:
    return {
        name: json.dumps(value) if name in _AS_JSON and value is not None else value
        for name, value in values.items()
    }


def _from_row(row: Row) -> Job:
    parsed = {name: json.loads(row[name] or "null") for name in _AS_JSON}
    return Job(**dict(row) | parsed)
