"""Transactions on the plain driver, alike for SQLite and PostgreSQL.

Queries are portable SQL rather than SQLAlchemy expressions, because importing SQLAlchemy takes
longer than a whole search or an idle sync. It is loaded only to migrate, and for jobs.
"""

from __future__ import annotations

import copy
import sqlite3
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol, Self

from citevault.errors import InvalidInput, StoreError

if TYPE_CHECKING:
    import sqlalchemy

REVISION = "0011"
"""The newest migration."""
KEY_CHARS = 500
"""Of a name that is looked up: PostgreSQL's indexes hold no entry over 2,704 bytes."""
BUSY_SECONDS = 120
BUSY_HINT = "Another process has held it for minutes. Stop that one, or try again."

Row = sqlite3.Row


class Disconnected(StoreError):
    """The transaction may or may not have committed, and the next one will connect afresh."""


class Stopped(BaseException):
    """Ends work that was cancelled. Like Ctrl-C, it is not caught by `except Exception`."""


class Actor(NamedTuple):
    """On whose behalf a transaction runs."""

    name: str
    generation: int | None = None
    job: str | None = None
    attempt: int | None = None
    fence: Callable[[Transaction], None] | None = None
    """Called at the start of each transaction. It raises `Stopped` if the work may not go on."""


def marks(values: Sized) -> str:
    """The placeholders for an IN list."""
    return ", ".join("?" * len(values)) or "NULL"


def under(column: str, name: str) -> tuple[str, list[Any]]:
    """A condition, with its values, for `name` and all that is below it as in a folder."""
    prefix = name.rstrip("/") + "/"
    return f"substr({column} || '/', 1, length(?)) = ?", [prefix, prefix]


@contextmanager
def _whole_characters() -> Iterator[None]:
    """An argument that was not UTF-8 holds halves of surrogate pairs, which no driver can send."""
    try:
        yield
    except UnicodeEncodeError as error:
        shown = error.object[max(error.start - 30, 0) : error.start + 30]
        raise InvalidInput(f"{shown!a} is not valid Unicode.", "Send it as UTF-8.") from error


class Transaction(ABC):
    is_postgres: ClassVar[bool]
    node = ""
    """What tells this folder from the others on the database."""

    def __init__(self, connection: Any, actor: Actor | None) -> None:
        self._connection = connection
        self.actor = actor
        if actor and actor.fence:
            actor.fence(self)

    @abstractmethod
    def run(self, sql: str, *values: Any) -> int: ...

    @abstractmethod
    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None: ...

    @abstractmethod
    def rows(self, sql: str, *values: Any) -> list[Row]: ...

    def row(self, sql: str, *values: Any) -> Row | None:
        return next(iter(self.rows(sql, *values)), None)

    def value(self, sql: str, *values: Any) -> Any:
        row = self.row(sql, *values)
        return row[0] if row else None

    @abstractmethod
    def stream(self, sql: str) -> Iterator[Sequence[Any]]:
        """For more rows than fit in memory."""

    @abstractmethod
    def load(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        """Fill a table. Its rows may refer to each other in any order."""

    @abstractmethod
    def now(self) -> float:
        """By the database's clock, which all its processes share."""

    @abstractmethod
    def keeps_files(self) -> bool:
        """Whether this is the node that has the added folders and the vault's Markdown."""

    @abstractmethod
    def faults(self) -> Iterator[tuple[str, str]]:
        """What the database itself finds wrong, each with its subject."""


class Presences(Protocol):
    def hold(self, token: str) -> AbstractContextManager[None]: ...

    def is_alive(self, token: str) -> bool: ...

    def any_alive(self, prefix: str) -> bool: ...


class Database(ABC):
    """Safe to share between threads: each transaction has a connection to itself.

    One writes at a time, in all processes, so what a transaction has read holds until it commits.
    """

    def __init__(self, path: Path, name: str) -> None:
        self.path = path
        """SQLite's file. With any database, this node's lock files lie beside it."""
        self.name = name
        """For messages. It holds no password."""
        self.actor: Actor | None = None
        self.files_turn = threading.Lock()
        """Threads line up here for the outbox's file lock, which they could only poll."""
        self._writing = threading.Lock()

    def acting(self, actor: Actor | None) -> Self:
        """The same database and connections, on another's behalf."""
        view = copy.copy(self)
        view.actor = actor
        return view

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        """One consistent view."""
        with _whole_characters(), self._transaction(writing=False) as transaction:
            yield transaction

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """Durable when the block ends, and undone whole if it raises."""
        with self.turn_to_write(), _whole_characters(), self._transaction(writing=True) as tx:
            yield tx

    @contextmanager
    def turn_to_write(self) -> Iterator[None]:
        """Threads line up here, where they hold no connection and no newcomer overtakes them."""
        if not self._writing.acquire(timeout=BUSY_SECONDS):
            raise StoreError(f"The database {self.name} is busy.", BUSY_HINT)
        try:
            yield
        finally:
            self._writing.release()

    def keeps_files(self) -> bool:
        with self.read() as tx:
            return tx.keeps_files()

    @abstractmethod
    def close(self) -> None: ...

    @property
    @abstractmethod
    def presences(self) -> Presences: ...

    def optimize(self) -> None:  # noqa: B027
        """After many rows were loaded or deleted."""

    @abstractmethod
    def scrub(self) -> list[str]:
        """Get rid of deleted text. Returns where it may still be."""

    @abstractmethod
    def explained(self) -> AbstractContextManager[None]:
        """Around work on the database or the files beside it."""

    @abstractmethod
    def engine(self) -> sqlalchemy.Engine:
        """For Alembic and DBOS, with connections of its own."""

    @abstractmethod
    def writing_on(self, connection: sqlalchemy.Connection) -> Transaction:
        """Make that engine's transaction a write transaction of ours."""

    @abstractmethod
    def begin_upgrade(self, connection: sqlalchemy.Connection) -> None:
        """The same, for a database that may not have our tables yet."""

    @abstractmethod
    def _transaction(self, *, writing: bool) -> AbstractContextManager[Transaction]: ...
