"""Tell which processes on any machine are running, by a lease that each one renews.

A process that dies loses its connection, so it is known to be gone at once. One that is paused or
cut off counts as gone when its lease runs out, by the database's clock.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psycopg

from citevault.errors import StoreError
from citevault.store.database import Database
from citevault.store.postgres.pool import Connection, Pool

RENEWALS_PER_LEASE = 5
# After the server's restart, each process has one lease's time to come back.
_ALIVE = """
    CASE WHEN renewed_at < pg_postmaster_start_time()
    THEN clock_timestamp() < pg_postmaster_start_time() + lasts
    ELSE clock_timestamp() < renewed_at + lasts AND EXISTS (SELECT FROM pg_stat_get_activity(pid))
    END
"""
_RENEW = """
    WITH dropped AS (
        DELETE FROM leases WHERE token = ANY(%(ended)s) OR renewed_at < now() - interval '1 day'
        AND token != ALL(%(held)s)
    )
    INSERT INTO leases (token, pid, renewed_at, lasts)
    SELECT unnest(%(held)s::text[]), pg_backend_pid(), now(), make_interval(secs => %(seconds)s)
    ON CONFLICT (token) DO UPDATE SET pid = excluded.pid, renewed_at = excluded.renewed_at
"""


class Leases:
    def __init__(self, db: Database, pool: Pool, seconds: int) -> None:
        self._db = db
        self._pool = pool
        self._seconds = seconds
        self._held: set[str] = set()
        self._ended: set[str] = set()
        self._lock = threading.Lock()
        self._connection: Connection | None = None
        self._closed: threading.Event | None = None

    @contextmanager
    def hold(self, token: str) -> Iterator[None]:
        try:
            with self._lock:
                self._held.add(token)
                self._renew()
                if not self._closed:
                    self._closed = threading.Event()
                    threading.Thread(
                        target=self._keep_renewing, args=[self._closed], name="leases", daemon=True
                    ).start()
            yield
        finally:
            with self._lock, suppress(StoreError):  # the next renewal tries again
                self._held.discard(token)
                self._ended.add(token)
                self._renew()

    def is_alive(self, token: str) -> bool:
        return token in self._held or self._any("token = ?", token)

    def any_alive(self, prefix: str) -> bool:
        return self._any("starts_with(token, ?)", prefix)

    def close(self) -> None:
        with self._lock:
            if self._closed:
                self._closed.set()
            if self._connection:
                self._connection.close()
            self._closed = None
            self._connection = None

    def _any(self, condition: str, value: str) -> bool:
        with self._db.read() as tx:
            return bool(tx.value(f"SELECT 1 FROM leases WHERE {condition} AND {_ALIVE}", value))

    def _keep_renewing(self, closed: threading.Event) -> None:
        while not closed.wait(self._seconds / RENEWALS_PER_LEASE):
            with self._lock, suppress(StoreError):
                if not closed.is_set() and (self._held or self._ended):
                    self._renew()

    def _renew(self) -> None:
        """Renew held leases and delete ended ones, on a connection that waits for no writer."""
        values = {"held": [*self._held], "ended": [*self._ended], "seconds": self._seconds}
        with self._db.explained():
            if self._connection:
                with suppress(psycopg.OperationalError):
                    self._connection.execute(_RENEW, values)
            if not self._connection or self._connection.closed:
                self._connection = self._pool.connect()
                self._connection.execute(_RENEW, values)
        self._ended.clear()
