"""Whether the process that wrote a row is still there.

The system drops a dead process's file locks at once, so this needs no heartbeat, and holds
across containers and restarts, where a process id would not.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from citevault.store.database import Database


@contextmanager
def present(db: Database, role: str = "caller") -> Iterator[str]:
    """A token that is alive until the block or the process ends."""
    token = f"{role}-{secrets.token_hex(12)}"
    lock = FileLock(_file(db, token))
    with db.explained():
        lock.acquire()
    try:
        yield token
    finally:
        lock.release()
        _file(db, token).unlink(missing_ok=True)


def is_alive(db: Database, token: str) -> bool:
    with db.explained():
        try:
            FileLock(_file(db, token), blocking=False).acquire().lock.release()
        except Timeout:
            return True
        _file(db, token).unlink(missing_ok=True)
    return False


def has_left(db: Database, token: str, unfinished: str, *values: object) -> bool:
    """Whether it is gone with its work undone. The query is made afresh, since the holder may
    have finished after the caller's own view was taken."""
    if is_alive(db, token):
        return False
    with db.acting(None).read() as tx:
        return bool(tx.value(unfinished, *values))


def any_alive(db: Database, role: str) -> bool:
    return any(is_alive(db, file.name) for file in _file(db, role).parent.glob(f"{role}-*"))


def _file(db: Database, token: str) -> Path:
    return db.path.with_name(f"{db.path.name}.live") / token
