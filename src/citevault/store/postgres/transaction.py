"""Make PostgreSQL take our SQL and give rows as SQLite does."""

import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from itertools import count
from typing import Any

import psycopg

from citevault.store.database import Actor, Row, Transaction

STREAMED_ROWS = 200
# PostgreSQL's text cannot hold NUL. This escape is reversible, and keeps the order of texts.
_ESCAPES = {"\0": "\1\1", "\1": "\1\2"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}


class PostgresTransaction(Transaction):
    is_postgres = True
    _connection: psycopg.Connection[Any]

    def __init__(self, connection: Any, actor: Actor | None, node: str) -> None:
        self.node = node
        self._is_keeper: bool | None = None
        super().__init__(connection, actor)

    def run(self, sql: str, *values: Any) -> int:
        return self._cursor().execute(_numbered(sql), _escaped(values)).rowcount

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        if escaped := list(map(_escaped, rows)):
            self._cursor().executemany(_numbered(sql), escaped)

    def insert(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        statement = f"COPY {table} ({', '.join(columns)}) FROM STDIN"
        with self._cursor().copy(statement.encode()) as copy:
            for row in rows:
                copy.write_row(_escaped(row))

    def rows(self, sql: str, *values: Any) -> list[Row]:
        cursor = self._cursor().execute(_numbered(sql), _escaped(values))
        named = _cursor_with(tuple(column.name for column in cursor.description or ()))
        return [Row(named, _unescaped(row)) for row in cursor.fetchall()]

    def stream(self, sql: str) -> Iterator[Sequence[Any]]:
        with self._connection.cursor("streamed") as cursor:
            cursor.itersize = STREAMED_ROWS
            yield from map(_unescaped, cursor.execute(sql.encode()))

    def load(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        self.insert(table, columns, rows)
        for column in columns:
            if counter := self.value("SELECT pg_get_serial_sequence(?, ?)", table, column):
                self.run(f"SELECT setval(?, max({column})) FROM {table}", counter)

    def now(self) -> float:
        return float(self.value("SELECT date_part('epoch', clock_timestamp())"))

    def keeps_files(self) -> bool:
        if self._is_keeper is None:
            self._is_keeper = bool(self.value("SELECT 1 FROM keeper WHERE node = ?", self.node))
        return self._is_keeper

    def faults(self) -> Iterator[tuple[str, str]]:
        for [index] in self.rows(
            "SELECT indexrelid::regclass::text FROM pg_index WHERE NOT indisvalid"
        ):
            yield index, "This index is not valid."

    def _cursor(self) -> psycopg.RawCursor[Any]:
        return psycopg.RawCursor(self._connection)


@lru_cache(1000)
def _numbered(sql: str) -> bytes:
    """Turn each `?` into $1, $2 and so on. Our SQL holds no values, so every `?` is one."""
    numbers = count(1)
    return re.sub(r"\?", lambda _: f"${next(numbers)}", sql).encode()


@lru_cache(1000)
def _cursor_with(names: tuple[str, ...]) -> sqlite3.Cursor:
    """Make an SQLite cursor with these columns, from which a `Row` takes its names."""
    with closing(sqlite3.connect(":memory:")) as scratch:
        return scratch.execute("SELECT " + ", ".join(f'NULL AS "{name}"' for name in names))


def _escaped(values: Iterable[Any]) -> list[Any]:
    return [
        re.sub("[\0\1]", lambda found: _ESCAPES[found[0]], value)
        if isinstance(value, str) and ("\0" in value or "\1" in value)
        else value
        for value in values
    ]


def _unescaped(row: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(
        re.sub("\1[\1\2]", lambda found: _UNESCAPES[found[0]], value)
        if type(value) is str and "\1" in value
        else value
        for value in row
    )
