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
# What the address does not say itself. Without these, a lost network blocks for many minutes.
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
        self._room = threading.BoundedSemaphore(size)
        self._thread = threading.local()
        self._idle: list[Connection] = []
        self._patience = 0

    def connect(self) -> Connection:
        """One that is the caller's to close. A server that was there before is waited for."""
        deadline = time.monotonic() + self._patience
        while True:
            try:
                # A prepared plan, made without its values, can scan a whole table.
                connection = psycopg.connect(
                    **self._parameters, autocommit=True, prepare_threshold=None
                )
                connection.execute(_SESSION)
            except psycopg.OperationalError:
                if time.monotonic() > deadline:
                    self._patience = 0  # until it is back, so that requests do not pile up
                    raise
                time.sleep(RETRY_SECONDS)
            else:
                self._patience = RECONNECT_SECONDS
                return connection

    @contextmanager
    def transaction(self, *, writing: bool) -> Iterator[Connection]:
        """A process has one writer at a time, which does not wait for its readers."""
        # A writer reads what was committed while it waited for its turn.
        level = "READ COMMITTED" if writing else "REPEATABLE READ READ ONLY"
        # A thread that has one gets a second at once: waiting, all threads could block each other.
        nested = getattr(self._thread, "has_one", False)
        with nullcontext() if nested or writing else self._room:
            connection = self._begun(f"BEGIN ISOLATION LEVEL {level}")
            self._thread.has_one = True
            try:
                yield connection
                # After a statement that failed unnoticed, COMMIT would undo all and say nothing.
                if connection.info.transaction_status != psycopg.pq.TransactionStatus.INTRANS:
                    raise psycopg.OperationalError("the transaction was aborted")
                connection.commit()
            finally:
                self._thread.has_one = nested
                self._give_back(connection)

    def close(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def _begun(self, begin: str) -> Connection:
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
