"""Rank passages by BM25. A query is only ever a list of terms, so it has no syntax to break."""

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
# The most ids in one statement, which is well within both databases' limits on parameters.
BATCH = 10_000


class _Engine(Protocol):
    """What `bm25_sqlite` and `bm25_postgres` each provide."""

    def bm25(
        self,
        tx: Transaction,
        phrases: Sequence[str],
        within: Filter,
        limit: int,
        among: Sequence[int] = (),
    ) -> dict[int, float]:
        """Score passages, best first. `among` limits it to some that passed the filter before."""

    def leading(
        self, tx: Transaction, terms: Sequence[str], within: Filter, limit: int, sure: int
    ) -> dict[int, float]:
        """As `bm25`, but after the first `sure` passages some may be missing."""

    def in_body(self, phrases: Sequence[str]) -> Sql:
        """Selects the passages that have one of these in their own text."""

    def having(self, term: str) -> Sql:
        """Selects the passages that have the term."""

    def known(self, tx: Transaction, terms: Sequence[str]) -> list[str]:
        """Those of the terms that any passage has."""

    def size(self, tx: Transaction) -> int:
        """About how many passages there are."""


def ranked(
    tx: Transaction, terms: Sequence[str], within: Filter, limit: int, *, sure: int
) -> dict[int, float]:
    """Scores by passage id, best first. A passage needs only one of the terms.

    After the first `sure`, those that have only the commonest terms may be missing.
    """
    engine = _engine(tx)
    depth = max(limit, LEAST_DEPTH)
    useful = _without_commonest(tx, terms)
    scores = engine.leading(tx, useful, within, depth, max(sure, LEAST_SURE)) if useful else {}
    if not scores and len(useful) < len(terms):
        scores = _bm25(tx, terms, within, depth)
    pairs = [" ".join(pair) for pair in pairwise(terms)]
    if scores and pairs:
        for passage, score in engine.bm25(tx, pairs, within, depth, among=[*scores]).items():
            scores[passage] += PAIR_WEIGHT * score
    return dict(sorted(scores.items(), key=lambda item: -item[1])[:limit])


def nearest(tx: Transaction, terms: Sequence[str], within: Filter, limit: int) -> dict[int, float]:
    """Score passages by single terms alone, which is cheaper than `ranked`."""
    return _bm25(tx, terms, within, limit)


def naming(tx: Transaction, names: Sequence[str], within: Filter, limit: int) -> dict[int, float]:
    """Score the passages that have one of these names whole."""
    return _bm25(tx, _phrases(names), within, limit)


def count_sources_naming(tx: Transaction, names: Sequence[str]) -> int:
    """Count the files whose text has one of these names whole."""
    phrases = _phrases(names)
    if not phrases:
        return 0
    select, values = _engine(tx).in_body(phrases)
    return int(
        tx.value(
            "SELECT count(DISTINCT source_id) FROM passages p CROSS JOIN sources s"
            f" WHERE p.id IN ({select}) AND s.id = source_id AND kind = 'file'",
            *values,
        )
    )


def memories_naming(
    tx: Transaction, names: Sequence[str], visibilities: Sequence[str]
) -> list[str]:
    """The source names of the live memories that have one of these names whole."""
    phrases = _phrases(names)
    if not phrases:
        return []
    select, values = _engine(tx).in_body(phrases)
    rows = tx.rows(
        "SELECT DISTINCT name FROM passages p CROSS JOIN sources s"
        f" WHERE p.id IN ({select}) AND s.id = source_id AND kind = 'memory'"
        f" AND state = 'current' AND visibility IN ({marks(visibilities)})",
        *values,
        *visibilities,
    )
    return [row[0] for row in rows]


def count_passages(tx: Transaction) -> int:
    return int(tx.value("SELECT count(*) FROM passages"))


def rarity(tx: Transaction, terms: Sequence[str]) -> dict[str, float]:
    """Inverse document frequency, which is highest for a term that no passage has."""
    total = count_passages(tx)
    weights = {}
    for term in terms:
        select, values = _engine(tx).having(term)
        uses = tx.value(f"SELECT count(*) FROM ({select}) AS found", *values)
        # A pair of characters that nothing has most likely straddles two words.
        trust = 0.3 if not uses and is_pair(term) else 1
        weights[term] = trust * math.log(1 + (total + 1) / (uses + 1))
    return weights


def has(tx: Transaction, term: str, more_than: int = 0) -> bool:
    """Whether the term is in more than `more_than` passages."""
    select, values = _engine(tx).having(term)
    return bool(tx.row(f"{select} LIMIT 1 OFFSET ?", *values, more_than))


def sources_having(
    tx: Transaction, terms: Sequence[str], within: Filter, limit: int
) -> dict[str, list[int]]:
    """List the sources of each term's passages. A term that `limit` passages have is left out."""
    engine = _engine(tx)
    having = {}
    for term in engine.known(tx, terms):
        select, values = engine.having(term)
        ids = [row[0] for row in tx.rows(f"{select} LIMIT ?", *values, limit)]
        if len(ids) < limit:
            having[term] = ids
    everyone = sorted({passage for ids in having.values() for passage in ids})
    condition, values = within.joined("own.id")
    sources: dict[int, int] = {}
    for start in range(0, len(everyone), BATCH):
        batch = everyone[start : start + BATCH]
        select = f"SELECT id, source_id FROM passages own WHERE id IN ({marks(batch)})"
        sources |= {row[0]: row[1] for row in tx.rows(f"{select} AND {condition}", *batch, *values)}
    return {
        term: [sources[passage] for passage in ids if passage in sources]
        for term, ids in having.items()
    }


def _phrases(names: Sequence[str]) -> list[str]:
    return list(filter(None, map(indexed, names)))


def _without_commonest(tx: Transaction, terms: Sequence[str]) -> Sequence[str]:
    """Drop the terms that over half of the passages have: they cost time and have no weight."""
    total = _engine(tx).size(tx)
    if total < LARGE:
        return terms
    return [term for term in terms if not has(tx, term, total // 2)]


def _bm25(tx: Transaction, phrases: Sequence[str], within: Filter, limit: int) -> dict[int, float]:
    return _engine(tx).bm25(tx, phrases, within, limit) if phrases else {}


def _engine(tx: Transaction) -> _Engine:
    return bm25_postgres if tx.is_postgres else bm25_sqlite
