"""Store a case's run together with its job, then run it here or leave it to a worker."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace

from citevault.access import tokens
from citevault.cases import role_models, run_roles
from citevault.context import Context
from citevault.errors import CitevaultError
from citevault.jobs import attempt
from citevault.jobs import records as jobs
from citevault.jobs.api import Cancelled
from citevault.jobs.queue import Queue
from citevault.progress import Progress
from citevault.store import Stopped, Transaction, liveness


@dataclass(frozen=True)
class NewRun:
    case: str
    number: int
    deadline: float


Commit = Callable[[Transaction], NewRun | str]
"""Writes the rows that a run needs. For a repeated request it returns only the case's id."""


@dataclass(frozen=True)
class Launcher:
    context: Context
    queue: Queue | None
    """None means that the case runs in this process."""
    progress: Progress

    def launch(self, commit: Commit) -> str:
        """Call `commit` and add the run's job in one transaction, then start it. Returns the id."""
        db = self.context.db
        if self.queue:
            with self.queue.write(db) as enqueue:
                case_id, job = self._store_run(enqueue.tx, commit, holder=None)
                if job:
                    enqueue.deliver(job)
            return case_id
        with liveness.present(db) as holder:
            with db.write() as tx:
                case_id, job = self._store_run(tx, commit, holder)
            if job:
                claimed = attempt.claim(db, job.id, holder, threading.Event())
                if claimed:
                    self._run_here(claimed)
        return case_id

    def _store_run(
        self, tx: Transaction, commit: Commit, holder: str | None
    ) -> tuple[str, jobs.Job | None]:
        """Return the case's id and the new job. A repeated request gets no job."""
        principal = self.context.principal
        tokens.revalidate(tx, principal)
        attempt.reap(self.context.db, tx)
        run = commit(tx)
        if isinstance(run, str):
            return run, None
        agents = jobs.agents_of(self.context.settings, *role_models.ROLES.values())
        job = jobs.Job(
            kind="investigate",
            arguments={"case": run.case} | agents,
            fingerprint=run.case,
            priority="normal",
            principal=principal.name,
            generation=principal.generation,
            rights=jobs.rights_of(principal),
            holder=holder,
        )
        job = jobs.add(tx, job)
        insert = "INSERT INTO case_runs (case_id, number, job, deadline) VALUES (?, ?, ?, ?)"
        tx.run(insert, run.case, run.number, job.id, run.deadline)
        return run.case, job

    def _run_here(self, claimed: attempt.Attempt) -> None:
        db = self.context.db.acting(claimed.actor)
        name = claimed.principal.name
        job_context = replace(
            self.context, db=db, models=lambda: self.context.models().acting(db, name)
        )

        def progress(step: str, done: int, total: int) -> None:
            claimed.progress(step, done, total)
            self.progress(step, done, total)

        try:
            ending = run_roles.run(job_context, claimed.job, progress)
        except Stopped:
            ending = None
        except CitevaultError as error:
            ending = attempt.Ending(error=error)
        except KeyboardInterrupt:
            with self.context.db.write() as tx:
                job = jobs.get(tx, claimed.job.id)
                if job and job.is_open:
                    jobs.end(tx, job, "cancelled", Cancelled(f"{name} interrupted it."))
            raise
        claimed.end(ending)
