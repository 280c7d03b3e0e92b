"""The default database: one file, for the processes of one machine."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from citevault.errors import StoreError
from citevault.store.create_sqlite import create
from citevault.store.database import (
    BUSY_HINT,
    BUSY_SECONDS,
    REVISION,
    Database,
    Liveness,
    Row,
    Transaction,
    marks,
)

if TYPE_CHECKING:
    import sqlalchemy

# With less than this left, a failed write is put down to the disk being full.
_FULL_DISK_BYTES = 64 * 1024
# A statement costs more than a short row does.
_INSERTED_AT_ONCE = 50
_HINTS = {
    "SQLITE_FULL": "Free some disk space and run the command again; nothing was lost.",
    "SQLITE_BUSY": BUSY_HINT,
    "SQLITE_NOTADB": "The file is damaged or is not a vault's. Restore it, or move it away.",
    "SQLITE_CORRUPT": "The file is damaged. Restore it from a backup.",
}


class SqliteTransaction(Transaction):
    is_postgres = False
    _connection: sqlite3.Connection

    def run(self, sql: str, *values: Any) -> int:
        return self._connection.execute(sql, values).rowcount

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        self._connection.executemany(sql, rows)

    def insert(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        insert = f"INSERT INTO {table} ({', '.join(columns)}) VALUES "
        one = f"({marks(columns)})"
        waiting = iter(rows)
        while len(batch := list(islice(waiting, _INSERTED_AT_ONCE))) == _INSERTED_AT_ONCE:
            self.run(insert + ", ".join([one] * len(batch)), *chain.from_iterable(batch))
        self.run_many(insert + one, batch)

    def rows(self, sql: str, *values: Any) -> list[Row]:
        cursor = self._connection.execute(sql, values)
        cursor.row_factory = Row  # not on the connection, which DBOS may share
        return cursor.fetchall()

    def stream(self, sql: str) -> Iterator[Sequence[Any]]:
        return self._connection.execute(sql)

    def load(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        self.run("PRAGMA defer_foreign_keys = ON")
        # One at a time, since a row may hold a whole file.
        self.run_many(f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({marks(columns)})", rows)

    def now(self) -> float:
        return float(self.value("SELECT (julianday('now') - 2440587.5) * 86400"))

    def keeps_files(self) -> bool:
        return True

    def faults(self) -> Iterator[tuple[str, str]]:
        for [fault] in self.rows("PRAGMA integrity_check(10)"):
            if fault != "ok":
                yield "database", fault
        for table in sorted({row[0] for row in self.rows("PRAGMA foreign_key_check")}):
            yield table, "Some of its rows refer to rows that are gone."


class Sqlite(Database):
    def __init__(self, path: Path) -> None:
        """Open the file. A missing one is made from schema.sql, and an older one is migrated."""
        super().__init__(path, str(path))
        self._idle: list[sqlite3.Connection] = []
        with self.explained():
            if not path.exists():
                create(path)
            if self._revision() != REVISION:
                from citevault.store.migrate import upgrade

                upgrade(self)

    @property
    def liveness(self) -> Liveness:
        from citevault.store.liveness_sqlite import FileLocks

        return FileLocks(self)

    def keeps_files(self) -> bool:
        return True

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def scrub(self) -> list[str]:
        with self._connection() as connection:
            connection.execute("VACUUM")
            busy = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        if busy:
            return ["The database's log, until other processes close the vault."]
        return []

    def engine(self) -> sqlalchemy.Engine:
        import sqlalchemy

        def connect() -> sqlite3.Connection:
            connection = self._connect()
            connection.isolation_level = "IMMEDIATE"  # as DBOS sets its own
            return connection

        url = sqlalchemy.URL.create("sqlite", database=str(self.path))
        return sqlalchemy.create_engine(url, creator=connect, max_overflow=-1)

    def writing_on(self, connection: sqlalchemy.Connection) -> Transaction:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        return SqliteTransaction(connection.connection.driver_connection, self.actor)

    def begin_upgrade(self, connection: sqlalchemy.Connection) -> None:
        connection.exec_driver_sql("PRAGMA foreign_keys = OFF")  # a table may have to be rebuilt
        connection.exec_driver_sql("BEGIN IMMEDIATE")  # the driver opens none for DDL

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            name = getattr(error, "sqlite_errorname", "")
            cause = str(error)
            # With no room for the log's index, SQLite says only "disk I/O error".
            if name.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN")) and self._is_disk_full():
                name = "SQLITE_FULL"
                cause = "its disk is full"
            hint = _HINTS.get(
                name, "Check that its folder can be written to and that the disk has room."
            )
            raise StoreError(f"The database {self.path} failed: {cause}.", hint) from error

    def _is_disk_full(self) -> bool:
        import shutil

        with suppress(OSError):
            return shutil.disk_usage(self.path.parent).free < _FULL_DISK_BYTES
        return False

    def _revision(self) -> Any:
        with self.read() as tx:
            if tx.value("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'"):
                return tx.value("SELECT version_num FROM alembic_version")
        return None

    @contextmanager
    def _transaction(self, *, writing: bool) -> Iterator[Transaction]:
        # Entering the connection itself is what commits or rolls back.
        with self._connection() as connection, connection:
            connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield SqliteTransaction(connection, self.actor)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        with self.explained():
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self._connect()
            try:
                yield connection
            finally:
                self._idle.append(connection)

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.executescript(
            "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA cache_size = -8000"
        )
        return connection
