"""BM25 over the terms of passages. A query is only ever terms, so it has no syntax to break."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Protocol

from citevault.evidence.terms import indexed, is_pair
from citevault.index import bm25_postgres, bm25_sqlite
from citevault.index.filters import Filter, Sql
from citevault.store import Transaction, marks

# What two of the query's terms gain by standing side by side, against a term of their own.
PAIR_WEIGHT = 0.3
LEAST_DEPTH = 200
LEAST_SURE = 20
# With fewer passages, scoring all of them costs little.
LARGE = 5000


class _Engine(Protocol):
    def bm25(
        self,
        tx: Transaction,
        phrases: Sequence[str],
        within: Filter,
        limit: int,
        among: Sequence[int] = (),
    ) -> dict[int, float]:
        """`among` are passages that the filter has let through."""

    def leading(
        self, tx: Transaction, terms: Sequence[str], within: Filter, limit: int, sure: int
    ) -> dict[int, float]:
        """The same, but after the first `sure` some may be missing."""

    def in_body(self, phrases: Sequence[str]) -> Sql:
        """Selects the passages that have one of these in their own text."""

    def having(self, term: str) -> Sql: ...

    def size(self, tx: Transaction) -> int: ...


def ranked(
    tx: Transaction, terms: Sequence[str], within: Filter, limit: int, *, sure: int
) -> dict[int, float]:
    """Scores by passage id, best first. A passage needs only one of the terms.

    After the first `sure`, those that have only the commonest terms may be missing.
    """
    engine, depth = _engine(tx), max(limit, LEAST_DEPTH)
    telling = _telling(tx, terms)
    scores = engine.leading(tx, telling, within, depth, max(sure, LEAST_SURE)) if telling else {}
    if not scores and len(telling) < len(terms):
        scores = _bm25(tx, terms, within, depth)
    if scores and (pairs := [" ".join(pair) for pair in pairwise(terms)]):
        for passage, score in engine.bm25(tx, pairs, within, depth, among=[*scores]).items():
            scores[passage] += PAIR_WEIGHT * score
    return dict(sorted(scores.items(), key=lambda item: -item[1])[:limit])


def nearest(tx: Transaction, terms: Sequence[str], within: Filter, limit: int) -> dict[int, float]:
    """The same by single terms alone, which is cheaper."""
    return _bm25(tx, terms, within, limit)


def naming(tx: Transaction, names: Sequence[str], within: Filter, limit: int) -> dict[int, float]:
    """The same for passages that have one of these names whole."""
    return _bm25(tx, [phrase for name in names if (phrase := indexed(name))], within, limit)


def memories_naming(
    tx: Transaction, names: Sequence[str], visibilities: Sequence[str]
) -> list[str]:
    """The source names of the live memories that have one of these names whole."""
    if not (phrases := [phrase for name in names if (phrase := indexed(name))]):
        return []
    select, values = _engine(tx).in_body(phrases)
    rows = tx.rows(
        "SELECT DISTINCT name FROM passages p CROSS JOIN sources s"
        f" WHERE p.id IN ({select}) AND s.id = source_id AND kind = 'memory'"
        f" AND state = 'current' AND visibility IN ({marks(visibilities)})",
        *(*values, *visibilities),
    )
    return [row[0] for row in rows]


def rarity(tx: Transaction, terms: Sequence[str]) -> dict[str, float]:
    """Inverse document frequency, which is highest for a term that no passage has."""
    total = tx.value("SELECT count(*) FROM passages")
    weights = {}
    for term in terms:
        select, values = _engine(tx).having(term)
        uses = tx.value(f"SELECT count(*) FROM ({select}) AS found", *values)
        # A pair of characters that nothing has most likely straddles two words.
        trust = 0.3 if not uses and is_pair(term) else 1
        weights[term] = trust * math.log(1 + (total + 1) / (uses + 1))
    return weights


def has(tx: Transaction, term: str, more_than: int = 0) -> bool:
    """Whether more than so many passages have it."""
    select, values = _engine(tx).having(term)
    return bool(tx.row(f"{select} LIMIT 1 OFFSET ?", *values, more_than))


def _telling(tx: Transaction, terms: Sequence[str]) -> Sequence[str]:
    """BM25 gives a term that over half of the passages have no weight, yet would score them all."""
    total = _engine(tx).size(tx)
    return terms if total < LARGE else [term for term in terms if not has(tx, term, total // 2)]


def _bm25(tx: Transaction, phrases: Sequence[str], within: Filter, limit: int) -> dict[int, float]:
    return _engine(tx).bm25(tx, phrases, within, limit) if phrases else {}


def _engine(tx: Transaction) -> _Engine:
    return bm25_postgres if tx.is_postgres else bm25_sqlite
