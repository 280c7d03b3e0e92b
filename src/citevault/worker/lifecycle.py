"""Start the worker and the watcher beside a long-running command, and stop them after it."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from citevault import logs
from citevault.store import liveness
from citevault.vault import Vault, context_of
from citevault.worker.watcher import Watcher
from citevault.worker.worker import Worker

GRACE_SECONDS = 20
# A request releases the GIL at each row it reads, and a busy job then holds the GIL this long.
SWITCH_SECONDS = 0.0002


@contextmanager
def run_in_background(
    vault: Vault,
    *,
    working: bool = True,
    watching: bool = True,
    lazily: bool = False,
    grace: float = GRACE_SECONDS,
) -> Iterator[None]:
    """Run the worker and the watcher in the background while the `with` block lasts.

    With `lazily`, the worker starts only once a job waits and no other worker is running.
    `grace` is how many seconds running jobs are given to stop.
    """
    sys.setswitchinterval(SWITCH_SECONDS)
    context = context_of(vault)
    worker = Worker(vault)
    watcher = Watcher(vault)
    if lazily:
        worker.start_when_needed()
    elif working:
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
