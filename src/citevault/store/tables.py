"""The tables that both databases have, and a digest of a table's rows that both agree on."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import Any

from citevault.store.create_sqlite import SCHEMA

# A new database has the first two already. Shares are of one run, and sketches are made again.
_NOT_COPIED = ("alembic_version", "index_state", "shares", "sketches")


@dataclass
class Tally:
    """A count and a digest of rows, which do not depend on the rows' order."""

    rows: int = 0
    digest: int = 0

    def counting(self, rows: Iterable[Sequence[Any]]) -> Iterator[Sequence[Any]]:
        """Yield the rows unchanged, adding each to the tally."""
        for row in rows:
            plain = [int(value) if isinstance(value, bool) else value for value in row]
            self.rows += 1
            self.digest += int.from_bytes(hashlib.sha256(repr(plain).encode()).digest())
            yield row


def columns() -> dict[str, list[str]]:
    """Return the columns of each table to copy. A table comes after those that it refers to."""
    all_tables = "SELECT name FROM sqlite_master WHERE type = 'table'"
    parents = 'SELECT "table" FROM pragma_foreign_key_list(?1) WHERE "table" != ?1'
    with closing(sqlite3.connect(":memory:")) as empty:
        empty.executescript(SCHEMA.read_text(encoding="utf-8"))

        def names(select: str, *values: str) -> list[str]:
            return [name for (name,) in empty.execute(select, values)]

        order = TopologicalSorter({table: names(parents, table) for table in names(all_tables)})
        return {
            table: names("SELECT name FROM pragma_table_info(?)", table)
            for table in order.static_order()
            if table not in _NOT_COPIED
        }
