"""A process's way into the queues, shared by all who act in it. DBOS loads at its first use."""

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
        self._courier: DbosClient | None = None
        self._lock = threading.Lock()
        self.after_commit: Callable[[], None] = lambda: None
        """A worker in this process sets it, so as not to wait for its next poll."""

    @property
    def courier(self) -> DbosClient:
        from citevault.jobs.delivery import DbosClient

        with self._lock:
            self._courier = self._courier or DbosClient(self._db)
            return self._courier

    @contextmanager
    def write(self, db: Database) -> Iterator[EnqueueTransaction]:
        with self.courier.write(db) as dispatch:
            yield dispatch
        self.after_commit()

    def close(self) -> None:
        if self._courier:
            self._courier.close()
