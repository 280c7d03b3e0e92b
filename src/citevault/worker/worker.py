"""Run jobs in this process. DBOS allows one worker per process, and is imported at `start`."""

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
from citevault.worker.assist_compile import CompileAssistant
from citevault.worker.handlers import HANDLERS

if TYPE_CHECKING:
    from dbos import WorkflowStatus

# Jobs from this process start at once. Polling finds those from other processes.
POLL_SECONDS = 2
BUSY_SECONDS = 0.25
PATROL_SECONDS = 0.02
TAKEOVER_SECONDS = 2
TIDY_SECONDS = 600
MOST_ENQUEUED_AGAIN = 100


class Worker:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._db = context_of(vault).db
        self._queue = queue_of(vault)
        self._stopping = threading.Event()
        self._wake_up = threading.Event()
        self._lanes: list[str] = []
        self._running: set[Attempt] = set()
        self._lock = threading.Lock()
        self._dbos_cleanup: ExitStack | None = None
        self._holder = ""
        self._assistant = CompileAssistant(vault, self._stopping)
        self._queue.after_commit = self._wake_up.set

    def start(self) -> None:
        with self._lock:
            if not self._stopping.is_set():
                self._dbos_cleanup = self._launch()

    def start_when_needed(self) -> None:
        """Start only once a job is waiting and no other worker is running.

        A process that may end at any moment should leave the jobs to a server.
        """

        def wait() -> None:
            while not (self._dbos_cleanup or self._stopping.is_set()):
                try:
                    with self._db.read() as tx:
                        waiting = records.any_open(tx)
                    if waiting and not liveness.any_alive(self._db, WORKER):
                        self.start()
                        return
                except Exception as error:
                    logs.failure("the worker did not start", error)
                self._wake_up.wait(POLL_SECONDS)
                self._wake_up.clear()

        threading.Thread(target=wait, name="stand-by", daemon=True).start()

    def stop(self) -> None:
        """Ask the worker to stop. Each job goes back to its queue at its next transaction."""
        self._stopping.set()
        self._wake_up.set()

    def wait_until_stopped(self, grace: float) -> bool:
        """Wait up to `grace` seconds for the jobs to stop, then shut DBOS down. False if not."""
        deadline = time.monotonic() + grace
        while (self._running or self._assistant.is_busy) and time.monotonic() < deadline:
            time.sleep(PATROL_SECONDS)
        if self._running or self._assistant.is_busy:
            return False
        with self._lock:
            cleanup = self._dbos_cleanup
        if cleanup:
            cleanup.close()
        return True

    def _launch(self) -> ExitStack:
        """Start DBOS and the patrol thread. Closing the returned stack stops both."""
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
                    "system_database_engine": self._queue.client.engine,
                    "serializer": DBOSPortableJSONSerializer(),
                    "log_level": "WARNING",
                    "enable_otlp": False,
                    "use_listen_notify": False,
                }
            )
            stack.callback(DBOS.destroy, destroy_registry=True)

            @DBOS.workflow(name=delivery.WORKFLOW)
            def run_job(job_id: str) -> None:
                DBOS.run_step({"name": "attempt"}, self._run_job, job_id)

            keeps_files = self._db.keeps_files()
            self._lanes = [lane.name for lane in LANES if keeps_files or lane != FOLDERS]
            DBOS.listen_queues(self._lanes)
            DBOS.launch()
            for lane in LANES:
                DBOS.register_queue(
                    lane.name,
                    worker_concurrency=lane.per_worker,
                    global_concurrency=lane.per_vault,
                    polling_interval_sec=60,  # the patrol wakes it, at far less cost
                    on_conflict="always_update",
                )
            patrol = threading.Thread(target=self._patrol, name="patrol", daemon=True)
            patrol.start()
            stack.callback(patrol.join)
            return stack.pop_all()

    def _run_job(self, job_id: str) -> None:
        """Run a delivered job. Returning, or raising an Exception, ends its delivery in DBOS."""
        while not self._stopping.is_set():
            try:
                claimed = attempt.claim(self._db, job_id, self._holder, self._stopping)
                job = self._run_attempt(claimed) if claimed else None
            except StoreError as error:
                logs.event("job stalled", logging.ERROR, job=job_id, error=error.message)
                self._stopping.wait(TAKEOVER_SECONDS)
                continue
            self._wake_up.set()
            if not (job and job.is_open):
                return
        # The delivery stays with this worker, so another takes it over once this one is gone.
        raise Stopped

    def _run_attempt(self, claimed: Attempt) -> Job | None:
        self._running.add(claimed)
        try:
            job = claimed.end(self._call_handler(claimed))
        finally:
            self._running.discard(claimed)
        if job:
            logs.event(
                f"job {job.state}",
                job=job.id,
                kind=job.kind,
                principal=job.principal,
                attempt=job.attempt,
                error=job.error["code"] if job.error else None,
            )
        return job

    def _call_handler(self, claimed: Attempt) -> Ending | None:
        """Do the job's work. Returns None if it was stopped part-way."""
        job = claimed.job
        try:
            try:
                settings = job.settings_from(context_of(self._vault).settings)
                vault = acting(self._vault, claimed.principal, claimed.actor, settings=settings)
                return HANDLERS[job.kind](vault, job, claimed.progress)
            finally:
                # Submitted before the ingest ends, so that a crash cannot lose the embed job.
                if job.kind == "ingest":
                    automatic_jobs.embed_soon(self._vault)
        except (Stopped, Disconnected):  # it goes back to its queue
            return None
        except CitevaultError as error:
            return Ending(error=error)
        except Exception as error:
            logs.failure("job crashed", error, job=job.id)
            return Ending(error=unexpected(error))

    def _patrol(self) -> None:
        """Keep the queues moving. When idle, this makes one query every two seconds."""
        from dbos import DBOS

        pause = PATROL_SECONDS
        recovered_at = tidied_at = -math.inf
        busy = False
        while not self._stopping.is_set():
            now = time.monotonic()
            try:
                with self._db.read() as tx:
                    busy = records.any_open(tx)
                if busy:
                    if now > recovered_at + TAKEOVER_SECONDS:
                        recovered_at = now
                        self._take_over()
                        self._enqueue_missing()
                    if not self._is_running_wiki_job():
                        self._assistant.help_if_wanted()
                    for lane in self._lanes:
                        DBOS.wake_queue(lane)
                if now > tidied_at + TIDY_SECONDS:
                    tidied_at = now
                    DBOS.delete_workflows([done.workflow_id for done in _deliveries("SUCCESS")])
            except StoreError as error:
                logs.event("patrol failed", logging.ERROR, error=error.message)
            except Exception as error:
                logs.failure("patrol failed", error)
            was_woken = self._wake_up.wait(pause)
            self._wake_up.clear()
            # DBOS frees a job's place a moment after the job ends, so the pause grows gradually.
            longest_pause = BUSY_SECONDS if busy else POLL_SECONDS
            pause = PATROL_SECONDS if was_woken else min(2 * pause, longest_pause)

    def _is_running_wiki_job(self) -> bool:
        running = list(self._running)  # a copy, since other threads change the set
        return any(KINDS[claimed.job.kind].lane == WIKI for claimed in running)

    def _take_over(self) -> None:
        """Fail the run-once jobs of dead processes, and redeliver dead workers' other jobs."""
        from dbos import DBOS

        with self._db.write() as tx:
            attempt.reap(self._db, tx)
        workers = {taken.executor_id for taken in _deliveries("PENDING") if taken.executor_id}
        if dead := [worker for worker in workers if not liveness.is_alive(self._db, worker)]:
            model_queue.sweep(self._db)
            DBOS.recover_workflows(dead)
            logs.event("took over from workers that are gone", workers=len(dead))
            self._wake_up.set()

    def _enqueue_missing(self) -> None:
        """Enqueue open jobs that DBOS does not know. Copying a vault does not copy its queues."""
        from dbos import DBOS

        with self._db.read() as tx:
            oldest = records.where_without_results(
                tx, f"{records.OPEN} ORDER BY created_at LIMIT {MOST_ENQUEUED_AGAIN}"
            )
        missing = {job.id: job for job in oldest if job.needs_worker}
        if not missing:
            return
        for delivery in DBOS.list_workflows(workflow_ids=list(missing), load_output=False):
            if delivery.status in ("ENQUEUED", "PENDING"):
                del missing[delivery.workflow_id]
        if missing:
            DBOS.delete_workflows(list(missing))
            with self._queue.write(self._db) as enqueue:
                for job in missing.values():
                    enqueue.deliver(job)


def _deliveries(status: str) -> "list[WorkflowStatus]":
    from dbos import DBOS

    return DBOS.list_workflows(status=status, limit=10_000, load_input=False, load_output=False)
