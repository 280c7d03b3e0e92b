"""Keep a child process that runs jobs and watches folders for `serve` or `mcp`.

That work is mostly pure Python. In a thread, it would take the interpreter from the requests.
"""

import json
import logging
import subprocess
import sys
import threading
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass
from typing import Literal, Self

from citevault import logs
from citevault.errors import CitevaultError
from citevault.store import liveness
from citevault.vault import Vault, context_of, queue_of

GRACE_SECONDS = 20
RESTART_SECONDS = 2
# What the parent sends on the child's standard input, and the child's one reply.
NEW_JOB = b"j"
STOP = b"s"
READY = b"r"

WhenToWork = Literal["always", "when needed", "never"]
"""With "when needed", jobs are run only once one waits and no other worker is running."""


@dataclass(frozen=True)
class Orders:
    """All that the child is told, as its one argument."""

    vault: str
    config: str | None
    work: WhenToWork
    grace: float
    log_level: int


class ChildProcess:
    """Lasts for a `with` block. A child that dies meanwhile is replaced."""

    def __init__(self, vault: Vault, *, work: WhenToWork, grace: float = GRACE_SECONDS) -> None:
        """`grace` is how many seconds running jobs are given to stop."""
        self._vault = vault
        config = context_of(vault).settings.file
        self._orders = Orders(
            vault=str(vault.path),
            config=str(config) if config else None,
            work=work,
            grace=grace,
            log_level=logs.level(),
        )
        self._stopping = threading.Event()
        self._lock = threading.Lock()
        self._supervisor = threading.Thread(target=self._supervise, name="supervisor", daemon=True)
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        db = context_of(self._vault).db
        self._cleanup.enter_context(liveness.present(db, liveness.LONG_RUNNING))
        self._child = self._start()
        self._supervisor.start()
        queue_of(self._vault).after_commit = lambda: self._send(NEW_JOB)
        return self

    def __exit__(self, *error: object) -> None:
        with self._cleanup:
            self._stopping.set()
            self._send(STOP)
            self._supervisor.join()
            with self._lock:
                self._close_pipes()

    def wait_until_ready(self) -> None:
        """Wait for the child's worker, so that no first request is told that there is none."""
        assert self._child.stdout
        if self._child.stdout.read(1) != READY:
            raise CitevaultError("The worker did not start.", "The log says why.")

    def _start(self) -> subprocess.Popen[bytes]:
        # -P keeps the current folder off the import path, since it may hold anyone's code.
        command = [sys.executable, "-P", "-m", "citevault.worker.child_main"]
        return subprocess.Popen(
            [*command, json.dumps(asdict(self._orders))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )

    def _send(self, message: bytes) -> None:
        # A child that has died needs no message: the next one looks for jobs when it starts.
        with self._lock, suppress(OSError):
            if self._child.stdin and not self._child.stdin.closed:
                self._child.stdin.write(message)

    def _supervise(self) -> None:
        while True:
            exit_code = self._child.wait()
            self._stopping.wait(RESTART_SECONDS)
            with self._lock:
                if self._stopping.is_set():
                    return
                logs.event("the worker ended, and is started again", logging.ERROR, code=exit_code)
                self._close_pipes()
                self._child = self._start()

    def _close_pipes(self) -> None:
        for pipe in (self._child.stdin, self._child.stdout):
            if pipe:
                pipe.close()
