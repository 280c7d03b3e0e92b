"""A process's shared access to the job queues. DBOS is slow to import, so it loads on first use."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from citevault.store import Database

if TYPE_CHECKING:
    from citevault.jobs.delivery import DbosClient, EnqueueTransaction


class Queue:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._client: DbosClient | None = None
        self._lock = threading.Lock()
        self.after_commit: Callable[[], None] = lambda: None
        """Set by whoever can tell a worker of a new job before its next poll."""

    @property
    def client(self) -> DbosClient:
        from citevault.jobs.delivery import DbosClient

        with self._lock:
            self._client = self._client or DbosClient(self._db)
            return self._client

    @contextmanager
    def write(self, db: Database) -> Iterator[EnqueueTransaction]:
        """Open a write transaction that can also enqueue jobs."""
        with self.client.write(db) as enqueue:
            yield enqueue
        self.after_commit()

    def close(self) -> None:
        if self._client:
            self._client.close()
