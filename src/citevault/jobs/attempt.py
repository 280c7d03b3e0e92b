"""One run of a job, from its claim to its end."""

import threading
import time
from dataclasses import dataclass, replace

from citevault.access import Principal
from citevault.errors import CitevaultError, Forbidden, error_fields
from citevault.jobs import records
from citevault.jobs.kinds import KINDS
from citevault.jobs.records import Job, Json
from citevault.store import Actor, Database, Stopped, Transaction, liveness

# A job that is running whenever a worker dies is likely the cause.
MOST_TAKEOVERS = 5
REPORT_SECONDS = 1


class Orphaned(CitevaultError):
    code = "orphaned"


_GONE = Orphaned("Its process ended while it ran.")


@dataclass(frozen=True)
class Ending:
    result: Json | None = None
    error: CitevaultError | None = None


class Attempt:
    def __init__(
        self, db: Database, job: Job, principal: Principal, stopping: threading.Event
    ) -> None:
        self._db, self._stopping = db, stopping
        self.job, self.principal = job, principal
        self.actor = Actor(job.principal, job.generation, job.id, job.attempt, self.fence)
        self._phases = [*job.phases]
        self._phase: Json | None = None
        self._began = self._reported = 0.0

    def progress(self, step: str, done: int, total: int) -> None:
        now = time.monotonic()
        if not total:
            return
        if self._phase:
            self._phase["seconds"] = round(now - self._began, 3)
        if not self._phase or self._phase["name"] != step:
            self._phase = {"name": step, "attempt": self.job.attempt, "started": time.time()}
            self._phase["seconds"], self._began, self._reported = 0, now, 0
            self._phases.append(self._phase)
        self._phase |= {"done": done, "total": total}
        if now > self._reported + REPORT_SECONDS:
            self._reported = now
            with self._db.acting(self.actor).write() as tx:
                records.update(tx, self.job, phases=self._phases)

    def end(self, ending: Ending | None) -> Job | None:
        """With no ending, the fence stopped it. Returns the job, unless another has ended it."""
        with self._db.write() as tx:
            if not self._holds(tx):
                return None
            job = records.update(tx, self.job, phases=self._phases)
            if lost := self._lost_authority(tx):
                return records.end(tx, job, "failed", lost)
            if ending:
                state: records.State = "failed" if ending.error else "succeeded"
                return records.end(tx, job, state, ending.error, ending.result)
            if not KINDS[job.kind].repeatable:
                return records.end(tx, job, "failed", Orphaned("Its worker was shut down."))
            return records.update(tx, job, state="queued")

    def fence(self, tx: Transaction) -> None:
        if self._stopping.is_set() or not self._holds(tx) or self._lost_authority(tx):
            raise Stopped

    def _holds(self, tx: Transaction) -> bool:
        held = "SELECT 1 FROM jobs WHERE id = ? AND state = 'running' AND attempt = ?"
        return bool(tx.value(held, self.job.id, self.job.attempt))

    def _lost_authority(self, tx: Transaction) -> CitevaultError | None:
        try:
            now = records.authority(tx, self.job)
        except CitevaultError as error:
            return error
        then = self.principal
        if not then.scopes <= now.scopes or then.operator > now.operator:
            return Forbidden(f"The rights of {now.name} were narrowed while it ran.", "Retry it.")
        return None


def claim(db: Database, job_id: str, holder: str, stopping: threading.Event) -> Attempt | None:
    """DBOS delivers a running job again only when its worker is dead."""
    with db.write() as tx:
        job = records.get(tx, job_id)
        if not job or not job.is_open:
            return None
        takeovers = job.takeovers + (job.state == "running")
        try:
            if takeovers > (MOST_TAKEOVERS if KINDS[job.kind].repeatable else 0):
                raise Orphaned(f"Its worker died while it ran. Times: {takeovers}.")
            principal = records.authority(tx, job)
        except CitevaultError as error:
            records.end(tx, job, "failed", error)
            return None
        job = records.update(
            tx, job, state="running", attempt=job.attempt + 1, takeovers=takeovers, holder=holder
        )
    return Attempt(db, job, principal, stopping)


def as_it_stands(db: Database, job: Job) -> Job:
    """One that is run only once has failed when its process is gone, whether recorded or not."""
    doomed = job.is_open and not KINDS[job.kind].repeatable
    still = f"SELECT 1 FROM jobs WHERE id = ? AND {records.OPEN}"
    if doomed and job.holder and liveness.has_left(db, job.holder, still, job.id):
        return replace(job, state="failed", error=error_fields(_GONE))
    return job


def reap(db: Database, tx: Transaction) -> None:
    """Record those failures."""
    for job in records.where(tx, f"{records.OPEN} AND holder IS NOT NULL"):
        if not as_it_stands(db, job).is_open:
            records.end(tx, job, "failed", _GONE)
