"""What the child process of `serve` or `mcp` runs. See `child_process`."""

import json
import logging
import os
import sys
import threading

from citevault import logs
from citevault.errors import CitevaultError
from citevault.vault import Vault, queue_of
from citevault.worker.child_process import NEW_JOB, READY, STOP, Orders
from citevault.worker.lifecycle import run_in_background
from citevault.worker.signals import until_signalled, wait_for

# Requests get about three quarters of a core that both processes want.
NICENESS = 5


def main(orders: Orders) -> None:
    stopping = until_signalled()
    if sys.platform != "win32":
        os.nice(NICENESS)
    with Vault.open(orders.vault, config=orders.config) as vault:
        threading.Thread(target=_listen, args=[vault, stopping], name="parent", daemon=True).start()
        with run_in_background(vault, work=orders.work, watching=True, grace=orders.grace):
            os.write(1, READY)
            os.dup2(2, 1)  # nobody reads the pipe from here on, so a stray print could fill it
            wait_for(stopping)


def _listen(vault: Vault, stopping: threading.Event) -> None:
    while message := os.read(0, 1):
        if message == NEW_JOB:
            queue_of(vault).after_commit()
        elif message == STOP:
            stopping.set()
    # The parent was killed. Whoever did that meant to end its work too, and at once.
    os._exit(1)


if __name__ == "__main__":
    given = Orders(**json.loads(sys.argv[1]))
    logs.start(given.log_level)
    try:
        main(given)
    except CitevaultError as error:
        logs.event("the worker failed", logging.ERROR, error=error.message)
        sys.exit(1)
