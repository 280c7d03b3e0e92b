"""One attempt at a job: claim it, record its progress, and end it exactly once."""

import threading
import time
from dataclasses import dataclass, replace

from citevault.access import Principal
from citevault.errors import CitevaultError, Forbidden, error_fields
from citevault.jobs import records
from citevault.jobs.kinds import KINDS
from citevault.jobs.records import Job, Json
from citevault.store import Actor, Database, Stopped, Transaction, liveness

# A job whose workers keep dying is probably what kills them.
MOST_TAKEOVERS = 5
REPORT_SECONDS = 1


class Orphaned(CitevaultError):
    code = "orphaned"


_GONE = Orphaned("Its process ended while it ran.")


@dataclass(frozen=True)
class Ending:
    """What a job's work came to: a result, an error, or both."""

    result: Json | None = None
    error: CitevaultError | None = None


class Attempt:
    """A claimed job. Its work runs as `actor`, so each of its transactions starts with `fence`."""

    def __init__(
        self, db: Database, job: Job, principal: Principal, stopping: threading.Event
    ) -> None:
        self._db = db
        self._stopping = stopping
        self.job = job
        self.principal = principal
        self.actor = Actor(
            name=job.principal,
            generation=job.generation,
            job=job.id,
            attempt=job.attempt,
            fence=self.fence,
        )
        self._phases = list(job.phases)
        self._phase: Json | None = None
        self._phase_started_at = 0.0
        self._saved_at = 0.0

    def progress(self, step: str, done: int, total: int) -> None:
        """Note progress. It is saved when a phase starts, and then at most once a second."""
        now = time.monotonic()
        if not total:
            return
        if self._phase:
            self._phase["seconds"] = round(now - self._phase_started_at, 3)
        if not self._phase or self._phase["name"] != step:
            self._phase = {
                "name": step,
                "attempt": self.job.attempt,
                "started": time.time(),
                "seconds": 0,
            }
            self._phases.append(self._phase)
            self._phase_started_at = now
            self._saved_at = 0
        self._phase |= {"done": done, "total": total}
        if now > self._saved_at + REPORT_SECONDS:
            self._saved_at = now
            with self._db.acting(self.actor).write() as tx:
                records.update(tx, self.job, phases=self._phases)

    def end(self, ending: Ending | None) -> Job | None:
        """Record the end of this attempt. `ending` is None if the work was stopped part-way.

        Returns the updated job, or None if this attempt no longer owns it.
        """
        with self._db.write() as tx:
            if not self._owns_job(tx):
                return None
            job = records.update(tx, self.job, phases=self._phases)
            if error := self._lost_authority(tx):
                return records.end(tx, job, "failed", error)
            if ending:
                state: records.State = "failed" if ending.error else "succeeded"
                return records.end(tx, job, state, ending.error, ending.result)
            if not KINDS[job.kind].repeatable:
                return records.end(tx, job, "failed", Orphaned("Its worker was shut down."))
            return records.update(tx, job, state="queued")

    def fence(self, tx: Transaction) -> None:
        """Raise `Stopped` on shutdown, or if this attempt has lost the job or its rights."""
        if self._stopping.is_set() or not self._owns_job(tx) or self._lost_authority(tx):
            raise Stopped

    def _owns_job(self, tx: Transaction) -> bool:
        select = "SELECT 1 FROM jobs WHERE id = ? AND state = 'running' AND attempt = ?"
        return bool(tx.value(select, self.job.id, self.job.attempt))

    def _lost_authority(self, tx: Transaction) -> CitevaultError | None:
        """Return an error if the principal has lost any right since the job was claimed."""
        try:
            current = records.authority(tx, self.job)
        except CitevaultError as error:
            return error
        lost_scope = not self.principal.scopes <= current.scopes
        lost_operator = self.principal.operator and not current.operator
        if lost_scope or lost_operator:
            message = f"The rights of {current.name} were narrowed while it ran."
            return Forbidden(message, "Retry it.")
        return None


def claim(db: Database, job_id: str, holder: str, stopping: threading.Event) -> Attempt | None:
    """Start a new attempt at a job. Returns None if the job has ended, or fails it now."""
    with db.write() as tx:
        job = records.get(tx, job_id)
        if not job or not job.is_open:
            return None
        takeovers = job.takeovers
        if job.state == "running":  # DBOS delivers a running job again only if its worker died
            takeovers += 1
        allowed = MOST_TAKEOVERS if KINDS[job.kind].repeatable else 0
        try:
            if takeovers > allowed:
                raise Orphaned(f"Its worker died while it ran. Times: {takeovers}.")
            principal = records.authority(tx, job)
        except CitevaultError as error:
            records.end(tx, job, "failed", error)
            return None
        job = records.update(
            tx, job, state="running", attempt=job.attempt + 1, takeovers=takeovers, holder=holder
        )
    return Attempt(db, job, principal, stopping)


def with_current_state(db: Database, job: Job) -> Job:
    """Return the job, marked as failed if it runs only once and its process has died.

    This writes nothing; `reap` records such failures.
    """
    if not job.is_open or KINDS[job.kind].repeatable or not job.holder:
        return job
    still_open = f"SELECT 1 FROM jobs WHERE id = ? AND {records.OPEN}"
    if liveness.has_left(db, job.holder, still_open, job.id):
        return replace(job, state="failed", error=error_fields(_GONE))
    return job


def reap(db: Database, tx: Transaction) -> None:
    """Record the failure of each job that runs only once and whose process has died."""
    for job in records.where(tx, f"{records.OPEN} AND holder IS NOT NULL"):
        if not with_current_state(db, job).is_open:
            records.end(tx, job, "failed", _GONE)
