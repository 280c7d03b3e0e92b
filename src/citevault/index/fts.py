"""Phrases of terms in SQLite's FTS5."""

from collections.abc import Sequence

from citevault.index.filters import Filter, Sql
from citevault.store import Transaction

_MATCHING = "FROM passage_terms WHERE passage_terms MATCH ?"


def bm25(tx: Transaction, phrases: Sequence[str], within: Filter, limit: int) -> dict[int, float]:
    condition, values = within.sql("+rowid")  # the plus keeps FTS5 from searching once per id
    rows = tx.rows(
        f"SELECT rowid, -bm25(passage_terms) AS score {_MATCHING} AND {condition}"
        " ORDER BY score DESC, rowid LIMIT ?",
        *(" OR ".join(f'"{phrase}"' for phrase in phrases), *values, limit),
    )
    return {row[0]: row[1] for row in rows}


def in_body(phrases: Sequence[str]) -> Sql:
    return f"SELECT rowid {_MATCHING}", [" OR ".join(f'body : "{phrase}"' for phrase in phrases)]


def having(term: str) -> Sql:
    return f"SELECT rowid {_MATCHING}", [f'"{term}"']


def size(tx: Transaction) -> int:
    """Roughly, since counting takes longer than a search."""
    return int(tx.value("SELECT coalesce(max(id), 0) FROM passages"))
