"""Start the worker and the watcher in this process, and stop them when it is to end."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager

from citevault import logs
from citevault.store import liveness
from citevault.vault import Vault, context_of
from citevault.worker.child_process import GRACE_SECONDS, WhenToWork
from citevault.worker.watcher import Watcher
from citevault.worker.worker import Worker


@contextmanager
def run_in_background(
    vault: Vault, *, work: WhenToWork, watching: bool, grace: float = GRACE_SECONDS
) -> Iterator[None]:
    """Run the worker and the watcher in threads while the `with` block lasts.

    `grace` is how many seconds running jobs are given to stop.
    """
    context = context_of(vault)
    worker = Worker(vault)
    watcher = Watcher(vault)
    if work == "when needed":
        worker.start_when_needed()
    elif work == "always":
        worker.start()
    if watching and context.settings.watch.enabled:
        watcher.start()
    try:
        with liveness.present(context.db, liveness.LONG_RUNNING):
            yield
    finally:
        watcher.stop()
        worker.stop()
        logs.event("stopping")
        if not (worker.wait_until_stopped(grace) and watcher.wait_until_stopped(min(grace, 2))):
            # A normal exit would wait for the busy thread. The next worker treats this as a crash.
            logs.event("stopped, with work left to take over", logging.WARNING)
            os._exit(0)
        logs.event("stopped")
