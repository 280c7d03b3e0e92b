"""Tell whether the process that wrote a row is still running."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from citevault.store.database import Database

LONG_RUNNING = "lasting"
"""The role of each `serve`, `worker` and `mcp`."""
WATCHER = "watcher"
ADDING = "adding"
"""The role of whoever is reading the folders that they have just added."""


@contextmanager
def present(db: Database, role: str = "caller") -> Iterator[str]:
    """Yield a new token, which counts as alive until the block or the process ends."""
    token = f"{role}-{secrets.token_hex(12)}"
    with db.liveness.hold(token):
        yield token


def is_alive(db: Database, token: str) -> bool:
    return db.liveness.is_alive(token)


def has_left(db: Database, token: str, unfinished: str, *values: object) -> bool:
    """Whether the token's holder is gone and left its work unfinished.

    `unfinished` is a query that finds that work. It runs in a new transaction, since the holder
    may have finished after the caller's own transaction began.
    """
    if is_alive(db, token):
        return False
    with db.acting(None).read() as tx:
        return bool(tx.value(unfinished, *values))


def any_alive(db: Database, role: str) -> bool:
    """Whether any process with this role is running."""
    return db.liveness.any_alive(f"{role}-")
