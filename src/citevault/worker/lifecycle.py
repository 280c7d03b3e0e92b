"""Start the worker and the watcher beside a door, and shut them down after it."""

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
# A request gives up Python's lock at each row it reads, and a busy job then keeps it this long.
SWITCH_SECONDS = 0.0002


@contextmanager
def behind(
    vault: Vault,
    *,
    working: bool = True,
    watching: bool = True,
    lazily: bool = False,
    grace: float = GRACE_SECONDS,
) -> Iterator[None]:
    """`lazily` leaves DBOS unloaded until there is a job."""
    sys.setswitchinterval(SWITCH_SECONDS)
    context = context_of(vault)
    worker, watcher = Worker(vault), Watcher(vault)
    if lazily:
        worker.stand_by()
    elif working:
        worker.start()
    if watching and context.settings.watch.enabled:
        watcher.start()
    try:
        with liveness.present(context.db, liveness.LASTING):
            yield
    finally:
        watcher.stop()
        worker.stop()
        logs.event("stopping")
        if not (worker.ended(grace) and watcher.ended(min(grace, 2))):
            # Python would wait for that thread. To the next worker, this is as a crash.
            logs.event("stopped, with work left to take over", logging.WARNING)
            os._exit(0)
        logs.event("stopped")
