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

_PATH_INDEXES = ".from"
REVISION = "0011"
"""The newest migration."""
KEY_CHARS = 500
"""The longest name that can be looked up: PostgreSQL's indexes hold no entry over 2,704 bytes."""
BUSY_SECONDS = 120
BUSY_HINT = "Another process has held it for minutes. Stop that one, or try again."

# The most values in one IN list, which is well within both databases' limits on parameters.
_LISTED_VALUES = 10_000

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
    work: str | None = None
    """Names work that is no job, so that an agent's tasks can be traced to it."""


def stored_path(path: str) -> str:
    """The path itself, unless it is not valid UTF-8."""
    return path.encode(errors="backslashreplace").decode()


def marks(values: Sized) -> str:
    """Return the placeholders for an IN list: "?, ?, ?"."""
    return ", ".join("?" * len(values)) or "NULL"


def in_batches(values: Sequence[Any]) -> Iterator[Sequence[Any]]:
    """Cut values into as few IN lists as will hold them."""
    for start in range(0, len(values), _LISTED_VALUES):
        yield values[start : start + _LISTED_VALUES]


def under(column: str, name: str) -> tuple[str, list[Any]]:
    """Return an SQL condition, and its values, that matches `name` and every path below it."""
    name = name.rstrip("/")
    # A range, so that an index can be used. "0" sorts straight after "/".
    condition = f"({column} >= ? AND {column} < ? AND ({column} = ? OR {column} >= ?))"
    return condition, [name, f"{name}0", name, f"{name}/"]


@contextmanager
def _refusing_invalid_unicode() -> Iterator[None]:
    """Explain a value that was not UTF-8. It holds lone surrogates, which no driver can send."""
    try:
        yield
    except UnicodeEncodeError as error:
        shown = error.object[max(error.start - 30, 0) : error.start + 30]
        raise InvalidInput(f"{shown!a} is not valid Unicode.", "Send it as UTF-8.") from error


class Transaction(ABC):
    """An open transaction. Its SQL has a `?` for each value, on both databases."""

    is_postgres: ClassVar[bool]
    node = ""
    """With PostgreSQL, the id of this vault folder among all that share the database."""

    def __init__(self, connection: Any, actor: Actor | None) -> None:
        self._connection = connection
        self._deferred: list[Callable[[Transaction], None]] = []
        self.actor = actor
        if actor and actor.fence:
            actor.fence(self)

    @abstractmethod
    def run(self, sql: str, *values: Any) -> int:
        """Execute a statement. Returns the number of rows that it changed."""

    @abstractmethod
    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        """Execute a statement once for each row of values."""

    @abstractmethod
    def insert(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        """Add rows to a table, in the database's quickest way."""

    @abstractmethod
    def rows(self, sql: str, *values: Any) -> list[Row]:
        """Return all the rows of a query."""

    def row(self, sql: str, *values: Any) -> Row | None:
        """Return the first row of a query, or None."""
        return next(iter(self.rows(sql, *values)), None)

    def value(self, sql: str, *values: Any) -> Any:
        """Return the first column of the first row, or None."""
        row = self.row(sql, *values)
        return row[0] if row else None

    def defer(self, work: Callable[[Transaction], None]) -> None:
        """Have `work` called before the commit: once, however often it is deferred."""
        if work not in self._deferred:
            self._deferred.append(work)

    def run_deferred(self) -> None:
        while self._deferred:
            self._deferred.pop(0)(self)

    @abstractmethod
    def stream(self, sql: str) -> Iterator[Sequence[Any]]:
        """Yield a query's rows, which need not fit in memory."""

    @abstractmethod
    def load(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        """Fill a table. Its rows may refer to each other in any order."""

    @abstractmethod
    def now(self) -> float:
        """Return the Unix time by the database's clock, which all its processes share."""

    @abstractmethod
    def keeps_files(self) -> bool:
        """Whether this is the node that has the added folders and the vault's Markdown."""

    @abstractmethod
    def faults(self) -> Iterator[tuple[str, str]]:
        """Run the database's own integrity checks. Yields (subject, message) pairs."""


class Liveness(Protocol):
    """Tells which processes are still running, each by a token that it holds."""

    def hold(self, token: str) -> AbstractContextManager[None]: ...

    def is_alive(self, token: str) -> bool: ...

    def any_alive(self, prefix: str) -> bool: ...


class Database(ABC):
    """A vault's database. Threads may share it: each transaction has its own connection.

    Only one transaction writes at a time, across all processes, so what a write transaction has
    read stays true until it commits.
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

    @property
    def path_indexes(self) -> Path:
        """The folder of the databases behind `ask --from`."""
        return self.path.with_name(self.path.name + _PATH_INDEXES)

    @property
    def is_path_index(self) -> bool:
        """Whether this is one of those. It shares the vault's folder, and must leave it alone."""
        return self.path.parent.suffix == _PATH_INDEXES

    def acting(self, actor: Actor | None) -> Self:
        """Return a view of this database whose transactions run on the actor's behalf."""
        view = copy.copy(self)
        view.actor = actor
        return view

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        """Open a read transaction, which sees one consistent state."""
        with _refusing_invalid_unicode(), self._transaction(writing=False) as transaction:
            yield transaction

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """Open a write transaction. It commits when the block ends, and rolls back on an error."""
        with (
            self.turn_to_write(),
            _refusing_invalid_unicode(),
            self._transaction(writing=True) as transaction,
        ):
            yield transaction
            transaction.run_deferred()

    @contextmanager
    def turn_to_write(self) -> Iterator[None]:
        """Wait until no other thread of this process is writing.

        Threads that wait here hold no connection, and later ones do not overtake them.
        """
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
    def liveness(self) -> Liveness: ...

    def optimize(self) -> None:  # noqa: B027
        """Free space and refresh statistics, after many rows were loaded or deleted."""

    @abstractmethod
    def scrub(self) -> list[str]:
        """Get rid of deleted text. Returns where it may still be."""

    @abstractmethod
    def explained(self) -> AbstractContextManager[None]:
        """Turn failures of the driver, or of the files beside the database, into `StoreError`."""

    @abstractmethod
    def engine(self) -> sqlalchemy.Engine:
        """Make an SQLAlchemy engine with connections of its own, for Alembic and DBOS."""

    @abstractmethod
    def writing_on(self, connection: sqlalchemy.Connection) -> Transaction:
        """Turn the transaction of an `engine()` connection into a write transaction of ours."""

    @abstractmethod
    def begin_upgrade(self, connection: sqlalchemy.Connection) -> None:
        """Take the write lock for a migration. Our tables may not exist yet."""

    @abstractmethod
    def _transaction(self, *, writing: bool) -> AbstractContextManager[Transaction]: ...
