"""Transactions on the plain driver.

Queries are portable SQL rather than SQLAlchemy expressions, because importing SQLAlchemy takes
longer than a whole search or an idle sync. It is loaded only to migrate.
"""

import copy
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence, Sized
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from citevault.errors import StoreError
from citevault.store.actor import Actor
from citevault.store.creation import create

REVISION = "0008"
"""The newest migration."""
BUSY_SECONDS = 120
_HINTS = {
    "SQLITE_FULL": "Free some disk space and run the command again; nothing was lost.",
    "SQLITE_BUSY": "Another process has held it for minutes. Stop that one, or try again.",
    "SQLITE_NOTADB": "The file is damaged or is not a vault's. Restore it, or move it away.",
    "SQLITE_CORRUPT": "The file is damaged. Restore it from a backup.",
}

Row = sqlite3.Row


def marks(values: Sized) -> str:
    """The placeholders for an IN list."""
    return ", ".join("?" * len(values)) or "NULL"


def under(column: str, name: str) -> tuple[str, list[Any]]:
    """A condition, with its values, for `name` and all that is below it as in a folder."""
    prefix = name.rstrip("/") + "/"
    return f"substr({column} || '/', 1, ?) = ?", [len(prefix), prefix]


class Transaction:
    def __init__(self, connection: sqlite3.Connection, actor: Actor | None = None) -> None:
        self._connection = connection
        self.actor = actor
        if actor and actor.fence:
            actor.fence(self)

    def run(self, sql: str, *values: Any) -> int:
        return self._connection.execute(sql, values).rowcount

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        self._connection.executemany(sql, rows)

    def rows(self, sql: str, *values: Any) -> list[Row]:
        cursor = self._connection.execute(sql, values)
        cursor.row_factory = Row  # not on the connection, which DBOS may share
        return cursor.fetchall()

    def row(self, sql: str, *values: Any) -> Row | None:
        return next(iter(self.rows(sql, *values)), None)

    def value(self, sql: str, *values: Any) -> Any:
        row = self.row(sql, *values)
        return row[0] if row else None

    def now(self) -> float:
        """By the database's clock, which all its processes share."""
        return float(self.value("SELECT (julianday('now') - 2440587.5) * 86400"))


class Database:
    """Safe to share between threads: each transaction has a connection to itself."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.actor: Actor | None = None
        self._writing = threading.Lock()
        self.files_turn = threading.Lock()
        """Threads line up here for the outbox's file lock, which they could only poll."""
        self._idle: list[sqlite3.Connection] = []
        with self.explained():
            if not path.exists():
                create(path)
            if self._revision() != REVISION:
                from citevault.store.migrate import upgrade

                upgrade(path, BUSY_SECONDS)

    def acting(self, actor: Actor | None) -> "Database":
        """The same database and connections, on another's behalf."""
        view = copy.copy(self)
        view.actor = actor
        return view

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        """One consistent view."""
        with self._transaction("BEGIN") as transaction:
            yield transaction

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """Durable when the block ends, and undone whole if it raises."""
        with self.turn_to_write(), self._transaction("BEGIN IMMEDIATE") as transaction:
            yield transaction

    @contextmanager
    def turn_to_write(self) -> Iterator[None]:
        """SQLite's waiting writers sleep and try again, so a newcomer overtakes them all."""
        if not self._writing.acquire(timeout=BUSY_SECONDS):
            raise StoreError(f"The database {self.path} is busy.", _HINTS["SQLITE_BUSY"])
        try:
            yield
        finally:
            self._writing.release()

    def scrub(self) -> list[str]:
        """Rewrite the files so that deleted text is gone. Returns where it may still be."""
        with self._connection() as connection:
            connection.execute("VACUUM")
            busy = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        return ["The database's log, until other processes close the vault."] if busy else []

    def copy_to(self, file: Path) -> None:
        """One consistent view, with no trace of deleted text. Others may write meanwhile."""
        with self._connection() as connection:
            connection.execute("VACUUM INTO ?", [str(file)])
        with self.explained(), closing(sqlite3.connect(file)) as copied:
            copied.execute("PRAGMA journal_mode = WAL")

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _revision(self) -> Any:
        with self.read() as tx:
            if tx.value("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'"):
                return tx.value("SELECT version_num FROM alembic_version")
        return None

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Transaction]:
        with self._connection() as connection, connection:
            connection.execute(begin)
            yield Transaction(connection, self.actor)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        with self.explained():
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self.connect()
            try:
                yield connection
            finally:
                self._idle.append(connection)

    def connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path, BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.executescript(
            "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA cache_size = -8000"
        )
        return connection

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Around work on the database or the files beside it."""
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            hint = _HINTS.get(
                getattr(error, "sqlite_errorname", ""),
                "Check that its folder can be written to and that the disk has room.",
            )
            raise StoreError(f"The database {self.path} failed: {error}.", hint) from error
