"""Open a vault's PostgreSQL database, and say what its failures mean."""

from __future__ import annotations

import os
import re
import secrets
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import psycopg
from filelock import FileLock
from psycopg.conninfo import conninfo_to_dict

from citevault.errors import InvalidSettings, StoreError
from citevault.settings.schema import StoreSettings
from citevault.store.database import (
    BUSY_HINT,
    BUSY_SECONDS,
    REVISION,
    Database,
    Disconnected,
    Transaction,
)
from citevault.store.postgres.liveness import Leases
from citevault.store.postgres.pool import Pool
from citevault.store.postgres.transaction import PostgresTransaction

if TYPE_CHECKING:
    import sqlalchemy

WRITE_LOCK = int.from_bytes(b"citevlt")
"""The key of the advisory lock that each write transaction takes first."""
LEAST_PGVECTOR = [0, 8]
"""Earlier ones cannot go on with an index scan when a filter has dropped its rows."""
_CONNECTION_HINT = (
    "Check that the server runs, and the address, user, password and database's name."
)
_EXTENSION_HINT = (
    "Install pgvector 0.8 or later there, and as a superuser run CREATE EXTENSION vector."
)
_HINTS = {
    "42501": "Make this user the owner of the database.",  # insufficient_privilege
    "53100": "Free some disk space on its server, and try again; nothing was lost.",  # disk_full
    "55P03": BUSY_HINT,  # lock_not_available
    "25006": "Name the primary server, and not a replica.",  # read_only_sql_transaction
}
_CONNECTION_FAILED = "08"
_SERVER_STOPPED = "57P"
_IDLE_TOO_LONG = "25P03"


class Postgres(Database):
    def __init__(self, url: str, path: Path, settings: StoreSettings, to_fill: bool) -> None:
        super().__init__(path, _display_name(url))
        self._lease_seconds = settings.lease_seconds
        self._pool = Pool(url, settings.connections)
        self._leases = Leases(self, self._pool, settings.lease_seconds)
        try:
            with self.explained():
                self._node = _node_id(path.with_name("node"))
            self._prepare(to_fill)
        except BaseException:
            self.close()
            raise

    @property
    def liveness(self) -> Leases:
        return self._leases

    def close(self) -> None:
        self._leases.close()
        self._pool.close()

    def scrub(self) -> list[str]:
        self.optimize()
        return [
            "PostgreSQL's free pages, until VACUUM FULL; and its log, replicas and backups.",
            "The files of former keepers; and the keeper's, until it has caught up.",
        ]

    def optimize(self) -> None:
        with self.read() as tx:
            tables = tx.value(
                "SELECT string_agg(tablename, ', ') FROM pg_tables"
                " WHERE schemaname = current_schema"
            )
        with self.explained(), closing(self._pool.connect()) as connection:
            connection.execute(f"VACUUM (ANALYZE, SKIP_LOCKED) {tables}".encode())

    def engine(self) -> sqlalchemy.Engine:
        import sqlalchemy

        def connect() -> psycopg.Connection[Any]:
            connection = self._pool.connect()
            # So that a paused worker does not keep the queue's rows locked.
            limit = f"SET idle_in_transaction_session_timeout = '{self._lease_seconds}s'"
            connection.execute(limit.encode())
            connection.autocommit = False
            return connection

        # DBOS connects by this address to make its tables, and reads fewer forms than libpq.
        with self.explained(), closing(self._pool.connect()) as connection:
            info = connection.info
            query = {
                key: value
                for key, value in info.get_parameters().items()
                if key not in ("user", "dbname")
            }
            query |= {"host": info.host, "port": str(info.port)}
            url = sqlalchemy.URL.create(
                "postgresql+psycopg",
                username=info.user,
                password=info.password or None,
                database=info.dbname,
                query=query,
            )
        return sqlalchemy.create_engine(url, creator=connect, pool_size=3, pool_pre_ping=True)

    def writing_on(self, connection: sqlalchemy.Connection) -> Transaction:
        return self._writing_on(connection.connection.driver_connection)

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except psycopg.Error as error:
            state = error.sqlstate or _CONNECTION_FAILED  # the driver's own errors have no state
            cause = error.diag.message_primary or str(error).partition("\n")[0]
            message = f"The database {self.name} failed: {cause.rstrip('.')}."
            is_lost = isinstance(error, psycopg.OperationalError) and state.startswith(
                (_CONNECTION_FAILED, _SERVER_STOPPED)
            )
            if is_lost or state == _IDLE_TOO_LONG:
                raise Disconnected(message, _CONNECTION_HINT) from error
            hint = _HINTS.get(state, "Its server's log may say more.")
            raise StoreError(message, hint) from error
        except OSError as error:
            message = f"The folder {self.path.parent} cannot be used: {error.strerror}."
            raise StoreError(message, "Check that it can be written to.") from error

    @contextmanager
    def _transaction(self, *, writing: bool) -> Iterator[Transaction]:
        with self.explained(), self._pool.transaction(writing=writing) as connection:
            yield self._writing_on(connection) if writing else self._wrap(connection)

    def _wrap(self, connection: Any) -> Transaction:
        return PostgresTransaction(connection, self.actor, self._node)

    def _writing_on(self, connection: Any) -> Transaction:
        """Take the write lock, and check that no other node has upgraded the schema."""
        arguments = [WRITE_LOCK, self._lease_seconds, BUSY_SECONDS]
        [revision] = connection.execute("SELECT take_turn(%s, %s, %s)", arguments).fetchone()
        if revision != REVISION:
            message = f"The database {self.name} now has schema {revision}, from a newer citevault."
            raise StoreError(message, "Upgrade citevault here, and start it again.")
        return self._wrap(connection)

    def _prepare(self, to_fill: bool) -> None:
        """Migrate the database if needed, and become its keeper if it has none."""
        revision = None
        with self.read() as tx:
            if tx.value("SELECT to_regclass('alembic_version')"):
                revision = tx.value("SELECT version_num FROM alembic_version")
        if revision != REVISION:
            from citevault.store.migrate import upgrade

            upgrade(self)
        with self.read() as tx:
            has_keeper = tx.value("SELECT 1 FROM keeper")
        if has_keeper or to_fill:
            return
        if self.path.exists():  # its pages' files would be taken for hand-written ones
            message = f"The database {self.name} is empty, and this vault has {self.path}."
            raise StoreError(message, "Go back to that, and run `citevault migrate --to URL`.")
        with self.write() as tx:
            tx.run(
                "INSERT INTO keeper (node, name) SELECT ?, ? WHERE NOT EXISTS (SELECT FROM keeper)",
                self._node,
                socket.gethostname(),
            )

    def begin_upgrade(self, connection: sqlalchemy.Connection) -> None:
        run = connection.exec_driver_sql
        run("SET LOCAL idle_in_transaction_session_timeout = 0")
        run(f"SELECT pg_advisory_xact_lock({WRITE_LOCK})")
        if (encoding := run("SHOW server_encoding").scalar()) != "UTF8":
            message = f"The database {self.name} has the encoding {encoding}."
            raise StoreError(message, "Make one with ENCODING 'UTF8'.")
        [version, is_created] = run(
            "SELECT coalesce(installed_version, default_version), installed_version IS NOT NULL"
            " FROM pg_available_extensions WHERE name = 'vector'"
        ).first() or ("0", False)
        may_create = run("SHOW is_superuser").scalar() == "on"
        is_too_old = [int(part) for part in version.split(".")] < LEAST_PGVECTOR
        if is_too_old or not (is_created or may_create):
            raise StoreError(
                f"The database {self.name} lacks the extension vector.", _EXTENSION_HINT
            )


def _display_name(url: str) -> str:
    """Return the address without its user and password, for messages.

    A password with an unescaped / or @ spills into the other parts, so such an address is refused.
    """
    with suppress(psycopg.Error, ValueError):
        parts = conninfo_to_dict(url)
        host, port, name = (str(parts.get(key, "")) for key in ("host", "port", "dbname"))
        if "@" not in host + name and re.fullmatch(r"[\d,]*", port):
            return f"postgresql://{':'.join(filter(None, (host, port)))}/{name}"
    hint = "Write it as postgresql://USER:PASSWORD@HOST/NAME, with %40 for an @ and %2F for a /."
    raise InvalidSettings("The database's address cannot be read.", hint)


def _node_id(file: Path) -> str:
    """Return this folder's id, which `file` holds, making one if it has none.

    A second file records where the first one was. If it is still there too, this folder is a copy
    and gets a new id, so that it cannot be a second keeper. A folder that was moved keeps its id.
    """
    place_file = file.with_name(f"{file.name}.place")
    with FileLock(f"{file}.lock"):
        last_place = Path(os.fsdecode(place_file.read_bytes())) if place_file.exists() else None
        node_id = file.read_text(encoding="ascii") if file.exists() else ""
        if not node_id or (last_place and last_place.exists() and not last_place.samefile(file)):
            node_id = secrets.token_hex(16)
            file.write_text(node_id, encoding="ascii")
        if last_place != file:
            place_file.write_bytes(os.fsencode(file))
        return node_id
