"""On whose behalf a transaction runs, and the fence that keeps stopped work from committing."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from citevault.store.database import Transaction


class Stopped(BaseException):
    """The work may not go on. Like Ctrl-C, it passes the handlers that carry on after a failure."""


class Actor(NamedTuple):
    name: str
    generation: int | None = None
    job: str | None = None
    attempt: int | None = None
    fence: Callable[[Transaction], None] | None = None
    """Called first in each transaction, to raise `Stopped`."""
