"""Commit a run with its job, and then run it here or leave it to a worker."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace

from citevault.access import tokens
from citevault.cases import run_roles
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
"""It writes what the run needs. For a replay, it gives just the case's id."""


@dataclass(frozen=True)
class Launcher:
    context: Context
    queue: Queue | None
    """None runs it in this process."""
    progress: Progress

    def launch(self, commit: Commit) -> str:
        db = self.context.db
        if self.queue:
            with self.queue.write(db) as dispatch:
                case, job = self._committed(dispatch.tx, commit, None)
                if job:
                    dispatch.deliver(job)
            return case
        with liveness.present(db) as holder:
            with db.write() as tx:
                case, job = self._committed(tx, commit, holder)
            if claimed := job and attempt.claim(db, job.id, holder, threading.Event()):
                self._attend(claimed)
        return case

    def _committed(
        self, tx: Transaction, commit: Commit, holder: str | None
    ) -> tuple[str, jobs.Job | None]:
        principal = self.context.principal
        tokens.revalidate(tx, principal)
        attempt.reap(self.context.db, tx)
        if isinstance(run := commit(tx), str):
            return run, None
        who = (principal.name, principal.generation, jobs.rights_of(principal))
        job = jobs.add(
            tx, jobs.Job("investigate", {"case": run.case}, run.case, "normal", *who, holder=holder)
        )
        insert = "INSERT INTO case_runs VALUES (?, ?, ?, ?, NULL)"
        tx.run(insert, run.case, run.number, job.id, run.deadline)
        return run.case, job

    def _attend(self, claimed: attempt.Attempt) -> None:
        db, name = self.context.db.acting(claimed.actor), claimed.principal.name
        fenced = replace(self.context, db=db, models=lambda: self.context.models().acting(db, name))

        def progress(step: str, done: int, total: int) -> None:
            claimed.progress(step, done, total)
            self.progress(step, done, total)

        try:
            ending = run_roles.run(fenced, claimed.job, progress)
        except Stopped:
            ending = None
        except CitevaultError as error:
            ending = attempt.Ending(error=error)
        except KeyboardInterrupt:
            with self.context.db.write() as tx:
                if (job := jobs.get(tx, claimed.job.id)) and job.is_open:
                    jobs.end(tx, job, "cancelled", Cancelled(f"{name} interrupted it."))
            raise
        claimed.end(ending)
