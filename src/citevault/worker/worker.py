"""Run jobs in this process. DBOS allows one worker to a process, and is loaded at `start`."""

import logging
import math
import threading
import time
from contextlib import ExitStack
from typing import TYPE_CHECKING

from citevault import logs
from citevault.errors import CitevaultError, StoreError, unexpected
from citevault.jobs import attempt, records
from citevault.jobs.api import WORKER
from citevault.jobs.attempt import Attempt, Ending
from citevault.jobs.kinds import FOLDERS, KINDS, LANES, WIKI
from citevault.jobs.records import Job
from citevault.llm import queue as model_queue
from citevault.store import Stopped, liveness
from citevault.store.database import Disconnected
from citevault.vault import Vault, acting, context_of, queue_of
from citevault.worker import automatic_jobs
from citevault.worker.assist_compile import Helping
from citevault.worker.handlers import WORK

if TYPE_CHECKING:
    from dbos import WorkflowStatus

# Jobs from this process start at once; this is for those from others.
POLL_SECONDS = 2
BUSY_SECONDS = 0.25
PATROL_SECONDS = 0.02
TAKEOVER_SECONDS = 2
TIDY_SECONDS = 600
STRAYS = 100


class Worker:
    def __init__(self, vault: Vault) -> None:
        self._vault, self._db, self._queue = vault, context_of(vault).db, queue_of(vault)
        self._stopping, self._stirred = threading.Event(), threading.Event()
        self._running: set[Attempt] = set()
        self._lock = threading.Lock()
        self._launched: ExitStack | None = None
        self._holder = ""
        self._helping = Helping(vault, self._stopping)
        self._queue.after_commit = self._stirred.set

    def start(self) -> None:
        with self._lock:
            if not self._stopping.is_set():
                self._launched = self._launch()

    def stand_by(self) -> None:
        """Start only once there is a job and no other worker. A process that may end at any
        moment should leave the jobs to a server."""

        def wait() -> None:
            while not (self._launched or self._stopping.is_set()):
                try:
                    with self._db.read() as tx:
                        waiting = records.any_open(tx)
                    if waiting and not liveness.any_alive(self._db, WORKER):
                        self.start()
                        return
                except Exception as error:
                    logs.failure("the worker did not start", error)
                self._stirred.wait(POLL_SECONDS)
                self._stirred.clear()

        threading.Thread(target=wait, name="stand-by", daemon=True).start()

    def stop(self) -> None:
        """Each job goes back to its queue at its next transaction."""
        self._stopping.set()
        self._stirred.set()

    def ended(self, grace: float) -> bool:
        deadline = time.monotonic() + grace
        while (self._running or self._helping.is_busy) and time.monotonic() < deadline:
            time.sleep(PATROL_SECONDS)
        if self._running or self._helping.is_busy:
            return False
        with self._lock:
            launched = self._launched
        if launched:
            launched.close()
        return True

    def _launch(self) -> ExitStack:
        from dbos import DBOS, DBOSPortableJSONSerializer

        from citevault.jobs import delivery

        with ExitStack() as stack:
            # New each time, since two processes with one id would both run a job.
            self._holder = stack.enter_context(liveness.present(self._db, WORKER))
            DBOS(
                config={
                    "name": delivery.APPLICATION,
                    "application_version": delivery.VERSION,
                    "executor_id": self._holder,
                    "system_database_engine": self._queue.courier.engine,
                    "serializer": DBOSPortableJSONSerializer(),
                    "log_level": "WARNING",
                    "enable_otlp": False,
                    "use_listen_notify": False,
                }
            )
            stack.callback(DBOS.destroy, destroy_registry=True)

            @DBOS.workflow(name=delivery.WORKFLOW)
            def run_job(job_id: str) -> None:
                DBOS.run_step({"name": "attempt"}, self._run, job_id)

            keeps_files = self._db.keeps_files()
            self._lanes = [lane.name for lane in LANES if keeps_files or lane != FOLDERS]
            DBOS.listen_queues(self._lanes)
            DBOS.launch()
            for lane in LANES:
                DBOS.register_queue(
                    lane.name,
                    worker_concurrency=lane.per_worker,
                    global_concurrency=lane.in_all,
                    polling_interval_sec=60,  # the patrol wakes it, at far less cost
                    on_conflict="always_update",
                )
            patrol = threading.Thread(target=self._patrol, name="patrol", daemon=True)
            patrol.start()
            stack.callback(patrol.join)
            return stack.pop_all()

    def _run(self, job_id: str) -> None:
        """To return, or to raise an Exception, tells DBOS that the job needs no more delivery."""
        while not self._stopping.is_set():
            try:
                claimed = attempt.claim(self._db, job_id, self._holder, self._stopping)
                job = claimed and self._attend(claimed)
            except StoreError as error:
                logs.event("job stalled", logging.ERROR, job=job_id, error=error.message)
                self._stopping.wait(TAKEOVER_SECONDS)
                continue
            self._stirred.set()
            if not (job and job.is_open):
                return
        raise Stopped  # it stays this worker's, and so is taken over once this one is gone

    def _attend(self, claimed: Attempt) -> Job | None:
        self._running.add(claimed)
        try:
            job = claimed.end(self._work(claimed))
        finally:
            self._running.discard(claimed)
        if job:
            told = {"kind": job.kind, "principal": job.principal, "attempt": job.attempt}
            logs.event(
                f"job {job.state}", job=job.id, **told, error=job.error and job.error["code"]
            )
        return job

    def _work(self, claimed: Attempt) -> Ending | None:
        job = claimed.job
        try:
            try:
                vault = acting(self._vault, claimed.principal, claimed.actor)
                return WORK[job.kind](vault, job, claimed.progress)
            finally:
                if job.kind == "ingest":  # before its end commits, so a crash cannot part them
                    automatic_jobs.embed_soon(self._vault)
        except (Stopped, Disconnected):  # it goes back to its queue
            return None
        except CitevaultError as error:
            return Ending(error=error)
        except Exception as error:
            logs.failure("job crashed", error, job=job.id)
            return Ending(error=unexpected(error))

    def _patrol(self) -> None:
        """Keep the queues moving. Idle, this makes one query in two seconds."""
        from dbos import DBOS

        pause, looked, tidied, busy = PATROL_SECONDS, -math.inf, -math.inf, False
        while not self._stopping.is_set():
            now = time.monotonic()
            try:
                with self._db.read() as tx:
                    busy = records.any_open(tx)
                if busy and now > looked + TAKEOVER_SECONDS:
                    looked = now
                    self._take_over()
                    self._deliver_strays()
                if busy and all(KINDS[one.job.kind].lane != WIKI for one in [*self._running]):
                    self._helping.offer()
                for lane in self._lanes if busy else ():
                    DBOS.wake_queue(lane)
                if now > tidied + TIDY_SECONDS:
                    tidied = now
                    DBOS.delete_workflows([done.workflow_id for done in _deliveries("SUCCESS")])
            except StoreError as error:
                logs.event("patrol failed", logging.ERROR, error=error.message)
            except Exception as error:
                logs.failure("patrol failed", error)
            # DBOS frees a job's place a moment after its end commits, hence the further looks.
            stirred = self._stirred.wait(pause)
            self._stirred.clear()
            pause = (
                PATROL_SECONDS
                if stirred
                else min(2 * pause, BUSY_SECONDS if busy else POLL_SECONDS)
            )

    def _take_over(self) -> None:
        from dbos import DBOS

        with self._db.write() as tx:
            attempt.reap(self._db, tx)
        workers = {taken.executor_id for taken in _deliveries("PENDING") if taken.executor_id}
        if dead := [worker for worker in workers if not liveness.is_alive(self._db, worker)]:
            model_queue.sweep(self._db)
            DBOS.recover_workflows(dead)
            logs.event("took over from workers that are gone", workers=len(dead))
            self._stirred.set()

    def _deliver_strays(self) -> None:
        """Deliveries are not copied with a vault's rows, so its open jobs arrive without them."""
        from dbos import DBOS

        with self._db.read() as tx:
            oldest = records.briefly(tx, f"{records.OPEN} ORDER BY created_at LIMIT {STRAYS}")
        jobs = {job.id: job for job in oldest if KINDS[job.kind].repeatable or not job.holder}
        for delivery in (
            DBOS.list_workflows(workflow_ids=[*jobs], load_output=False) if jobs else ()
        ):
            if delivery.status in ("ENQUEUED", "PENDING"):
                del jobs[delivery.workflow_id]
        if jobs:
            DBOS.delete_workflows([*jobs])
            with self._queue.write(self._db) as dispatch:
                for job in jobs.values():
                    dispatch.deliver(job)


def _deliveries(status: str) -> "list[WorkflowStatus]":
    from dbos import DBOS

    return DBOS.list_workflows(status=status, limit=10_000, load_input=False, load_output=False)
