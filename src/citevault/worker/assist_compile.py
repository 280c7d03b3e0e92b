"""Help with another worker's compile while this worker has none of its own."""

import logging
import threading

from citevault import logs
from citevault.errors import CitevaultError
from citevault.jobs import records, shared_steps
from citevault.jobs.attempt import Attempt
from citevault.store import Stopped, Transaction, liveness
from citevault.vault import Vault, acting, context_of


class CompileAssistant:
    def __init__(self, vault: Vault, stopping: threading.Event) -> None:
        self._vault = vault
        self._db = context_of(vault).db
        self._stopping = stopping
        self._thread: threading.Thread | None = None
        self._last_step: shared_steps.Step | None = None

    @property
    def is_busy(self) -> bool:
        return bool(self._thread and self._thread.is_alive())

    def help_if_wanted(self) -> None:
        """Join a step that wants help, in a new thread. The step last joined is passed over."""
        if self.is_busy:
            return
        with self._db.read() as tx:
            steps = [step for step in shared_steps.wanting_help(tx) if step != self._last_step]
        if steps:
            self._last_step = steps[0]
            self._thread = threading.Thread(
                target=self._join, name="helper", args=[steps[0]], daemon=True
            )
            self._thread.start()

    def _join(self, step: shared_steps.Step) -> None:
        try:
            with liveness.present(self._db, "helper") as holder:
                self._help(shared_steps.Helper(step, holder))
        except Stopped:
            pass
        except CitevaultError as error:
            logs.event("helping failed", logging.WARNING, job=step.job, error=error.message)
        except Exception as error:
            logs.failure("helping crashed", error, job=step.job)

    def _help(self, helper: shared_steps.Helper) -> None:
        from citevault.wiki.compile import run
        from citevault.wiki.compile.report import Options

        with self._db.read() as tx:
            job = records.get(tx, helper.step.job)
            if not job or job.attempt != helper.step.attempt:
                return
            joined = Attempt(self._db, job, records.authority(tx, job), self._stopping)

        def fence(tx: Transaction) -> None:
            joined.fence(tx)
            helper.fence(tx)

        logs.event("helping", job=job.id, step=helper.step.name)
        actor = joined.actor._replace(fence=fence)
        settings = job.settings_from(context_of(self._vault).settings)
        vault = acting(self._vault, joined.principal, actor, settings=settings)
        run.assist(context_of(vault), Options(**job.options), helper)
