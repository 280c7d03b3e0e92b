"""Tell which processes on this machine are running, by a file lock that each one holds.

The system drops a dead process's file locks at once, so this needs no heartbeat, and holds
across containers and restarts, where a process id would not.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import Timeout

from citevault.store import permissions
from citevault.store.database import Database


class FileLocks:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._folder = db.path.with_name(f"{db.path.name}.live")

    @contextmanager
    def hold(self, token: str) -> Iterator[None]:
        with self._db.explained():
            lock = permissions.lock(self._folder / token)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
            (self._folder / token).unlink(missing_ok=True)

    def is_alive(self, token: str) -> bool:
        with self._db.explained():
            lock = permissions.lock(self._folder / token, blocking=False)
            try:
                lock.acquire()
            except Timeout:
                return True
            lock.release()
            (self._folder / token).unlink(missing_ok=True)
        return False

    def any_alive(self, prefix: str) -> bool:
        return any(self.is_alive(file.name) for file in self._folder.glob(f"{prefix}*"))
