"""Whether the process that wrote a row is still there."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from citevault.store.database import Database

LASTING = "lasting"
"""The role of each `serve`, `worker` and `mcp`."""
WATCHER = "watcher"


@contextmanager
def present(db: Database, role: str = "caller") -> Iterator[str]:
    """A token that is alive until the block or the process ends."""
    token = f"{role}-{secrets.token_hex(12)}"
    with db.presences.hold(token):
        yield token


def is_alive(db: Database, token: str) -> bool:
    return db.presences.is_alive(token)


def has_left(db: Database, token: str, unfinished: str, *values: object) -> bool:
    """Whether it is gone with its work undone. The query is made afresh, since the holder may
    have finished after the caller's own view was taken."""
    if is_alive(db, token):
        return False
    with db.acting(None).read() as tx:
        return bool(tx.value(unfinished, *values))


def any_alive(db: Database, role: str) -> bool:
    return db.presences.any_alive(f"{role}-")
