"""A process's connections: bounded, reused, and made again after the server has restarted."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.types.numeric import IntLoader

Connection = psycopg.Connection[Any]

RECONNECT_SECONDS = 30
RETRY_SECONDS = 0.2
# Used unless the address sets them. Without these, a lost network blocks for many minutes.
_DEFAULTS = {
    "application_name": "citevault",
    "connect_timeout": 10,
    "keepalives_idle": 30,
    "tcp_user_timeout": 60_000,
}
_SESSION = "SET jit = off; SET work_mem = '32MB'; SET client_encoding = 'UTF8'"


class Pool:
    def __init__(self, url: str, size: int) -> None:
        self._parameters: dict[str, Any] = _DEFAULTS | conninfo_to_dict(url)
        self._reader_slots = threading.BoundedSemaphore(size)
        self._thread = threading.local()
        self._idle: list[Connection] = []
        # Zero until the first connection, so that a wrong address fails at once.
        self._reconnect_seconds = 0

    def connect(self) -> Connection:
        """Open a connection that the caller must close. Wait for a server that is restarting."""
        deadline = time.monotonic() + self._reconnect_seconds
        while True:
            try:
                # A prepared plan, made without its values, can scan a whole table.
                connection = psycopg.connect(
                    **self._parameters, autocommit=True, prepare_threshold=None
                )
                connection.execute(_SESSION)
            except psycopg.OperationalError:
                if time.monotonic() > deadline:
                    self._reconnect_seconds = 0  # until it is back, so that requests do not pile up
                    raise
                time.sleep(RETRY_SECONDS)
            else:
                self._reconnect_seconds = RECONNECT_SECONDS
                return connection

    @contextmanager
    def transaction(self, *, writing: bool) -> Iterator[Connection]:
        """Lend a connection inside a transaction, which commits when the block ends.

        Only readers are limited to the pool's size. A process has one writer at a time, and it
        does not wait for them.
        """
        # A writer reads what was committed while it waited for its turn.
        level = "READ COMMITTED" if writing else "REPEATABLE READ READ ONLY"
        # A nested transaction never waits: if every thread held one slot and wanted another, all
        # would wait forever.
        nested = getattr(self._thread, "in_transaction", False)
        with nullcontext() if nested or writing else self._reader_slots:
            connection = self._begin(f"BEGIN ISOLATION LEVEL {level}")
            self._thread.in_transaction = True
            try:
                yield connection
                # After a statement that failed unnoticed, COMMIT would undo all and say nothing.
                if connection.info.transaction_status != psycopg.pq.TransactionStatus.INTRANS:
                    raise psycopg.OperationalError("the transaction was aborted")
                connection.commit()
            finally:
                self._thread.in_transaction = nested
                self._give_back(connection)

    def close(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def _begin(self, begin: str) -> Connection:
        """Run `begin` on an idle connection, or on a new one if none is idle or alive."""
        with suppress(IndexError):
            connection = self._idle.pop()
            with suppress(psycopg.OperationalError):
                connection.execute(begin.encode())
                return connection
            connection.close()
            self.close()  # the others will have been lost too
        connection = self.connect()
        connection.adapters.register_loader("numeric", IntLoader)  # the sum of whole numbers
        connection.execute(begin.encode())
        return connection

    def _give_back(self, connection: Connection) -> None:
        try:
            connection.rollback()
        except psycopg.Error:
            connection.close()
        else:
            self._idle.append(connection)
