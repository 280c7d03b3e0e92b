"""The `sql` reader: fixed queries with bound arguments, on a database opened read-only."""

import math
import sqlite3
import time
from functools import partial
from pathlib import Path
from typing import Any

from citevault.readers.builtin.http_get import secret
from citevault.readers.builtin.user_defined import allowed_rows, declared_operation
from citevault.readers.operation import Observed, Operation, ReadFailed, Request
from citevault.settings.readers import CALLER, Query, Sql

# A file that is open read-only can still attach, or be copied into, another.
_READING = {
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
}
_PRAGMAS_OF_FULL_TEXT = ("data_version", "page_size")


def operations(reader: Sql) -> list[Operation]:
    return [
        declared_operation(name, query, partial(_read, reader, query))
        for name, query in reader.operations.items()
    ]


def _read(reader: Sql, query: Query, request: Request) -> Observed:
    from sqlalchemy import NullPool, create_engine, exc, text

    owner = reader.owners.get(request.caller, request.caller)
    values = dict.fromkeys(query.parameters) | dict(request.arguments) | {CALLER: owner}
    if reader.path:
        dialect = "sqlite"
        connect = partial(_sqlite, reader.path, request)
    else:
        dialect = "postgresql+psycopg"
        connect = partial(_postgres, reader, request)
    # Streamed through a cursor, which PostgreSQL makes only for one statement that is a query.
    engine = create_engine(f"{dialect}://", creator=connect, poolclass=NullPool)
    try:
        with engine.connect() as connection:
            if reader.path:
                driver: Any = connection.connection.driver_connection
                driver.set_authorizer(_only_reading)
            streaming = connection.execution_options(stream_results=True, max_row_buffer=100)
            with streaming.execute(text(query.query), values) as result:
                rows: Any = result.mappings()
                return allowed_rows(query, rows, request, owner)
    except exc.DBAPIError as error:
        message = str(error.orig).partition("\n")[0].rstrip(".")
        raise ReadFailed("unavailable", f"The database says: {message}.") from error


def _only_reading(action: int, name: str | None, value: str | None, *details: object) -> int:
    """Allow reads, and what SQLite asks for by itself when it opens a virtual table.

    It prepares writes to the schema then, but does not run them.
    The file is open read-only, so no such write could succeed.
    """
    if action == sqlite3.SQLITE_PRAGMA:
        allowed = name in _PRAGMAS_OF_FULL_TEXT and value is None
    else:
        allowed = action in _READING or (
            action == sqlite3.SQLITE_UPDATE and name == "sqlite_master"
        )
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def _sqlite(path: Path, request: Request) -> sqlite3.Connection:
    connection = sqlite3.connect(f"{path.as_uri()}?mode=ro", request.seconds, uri=True)
    deadline = time.monotonic() + request.seconds
    connection.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
    connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, request.max_bytes)
    return connection


def _postgres(reader: Sql, request: Request) -> Any:
    import psycopg
    from psycopg.conninfo import conninfo_to_dict

    address = secret(reader.url_env or "")
    limits = (
        f"-c default_transaction_read_only=on -c statement_timeout={request.seconds * 1000:.0f}"
    )
    try:
        # The limits come last, so that they win over the address's own options.
        options = f"{conninfo_to_dict(address).get('options', '')} {limits}"
        connection = psycopg.connect(
            address, connect_timeout=math.ceil(request.seconds), options=options
        )
    except psycopg.ProgrammingError as error:  # its message repeats a part of the address
        raise ReadFailed("unavailable", "url_env names no PostgreSQL address.") from error
    connection.read_only = True
    return connection
