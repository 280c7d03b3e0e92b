"""BM25 over the terms of passages. A query is only ever terms, so it has no syntax to break."""

import math
from collections.abc import Sequence
from itertools import pairwise

from citevault.evidence.terms import indexed, is_pair
from citevault.index.filters import Filter
from citevault.store import Transaction, marks

# What two of the query's terms gain by standing side by side, against a term of their own.
PAIR_WEIGHT = 0.3
LEAST_DEPTH = 200
# With fewer passages, scoring all of them costs little.
LARGE = 5000


def ranked(tx: Transaction, terms: Sequence[str], within: Filter, limit: int) -> dict[int, float]:
    """Scores by passage id, best first. A passage needs only one of the terms."""
    depth = max(limit, LEAST_DEPTH)
    telling = _telling(tx, terms)
    scores = _bm25(tx, telling, within, depth)
    if not scores and len(telling) < len(terms):
        scores = _bm25(tx, terms, within, depth)
    pairs = _bm25(tx, [" ".join(pair) for pair in pairwise(terms)], within, depth)
    for passage in scores.keys() & pairs.keys():
        scores[passage] += PAIR_WEIGHT * pairs[passage]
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
    phrases = [f'body : "{phrase}"' for name in names if (phrase := indexed(name).strip())]
    rows = tx.rows(
        "SELECT DISTINCT name FROM passage_terms t CROSS JOIN passages p CROSS JOIN sources s"
        " WHERE passage_terms MATCH ? AND p.id = t.rowid AND s.id = source_id AND kind = 'memory'"
        f" AND state = 'current' AND visibility IN ({marks(visibilities)})",
        *(" OR ".join(phrases) or '""', *visibilities),
    )
    return [row[0] for row in rows]


def _telling(tx: Transaction, terms: Sequence[str]) -> Sequence[str]:
    """BM25 gives a term that over half of the passages have no weight, yet would score them all."""
    total = tx.value("SELECT coalesce(max(id), 0) FROM passages")
    if total < LARGE:
        return terms
    beyond = "SELECT 1 FROM passage_terms WHERE passage_terms MATCH ? LIMIT 1 OFFSET ?"
    return [term for term in terms if not tx.value(beyond, f'"{term}"', total // 2)]


def _bm25(tx: Transaction, phrases: Sequence[str], within: Filter, limit: int) -> dict[int, float]:
    if not phrases:
        return {}
    condition, values = within.sql("+rowid")  # the plus keeps FTS5 from searching once per id
    rows = tx.rows(
        "SELECT rowid, -bm25(passage_terms) AS score FROM passage_terms"
        f" WHERE passage_terms MATCH ? AND {condition} ORDER BY score DESC, rowid LIMIT ?",
        *(" OR ".join(f'"{phrase}"' for phrase in phrases), *values, limit),
    )
    return {row[0]: row[1] for row in rows}


def rarity(tx: Transaction, terms: Sequence[str]) -> dict[str, float]:
    """Inverse document frequency, which is highest for a term that no passage has."""
    total = tx.value("SELECT count(*) FROM passages")
    weights = {}
    for term in terms:
        uses = tx.value(
            "SELECT count(*) FROM passage_terms WHERE passage_terms MATCH ?", f'"{term}"'
        )
        # A pair of characters that nothing has most likely straddles two words.
        trust = 0.3 if not uses and is_pair(term) else 1
        weights[term] = trust * math.log(1 + (total + 1) / (uses + 1))
    return weights


def has(tx: Transaction, term: str) -> bool:
    select = "SELECT 1 FROM passage_terms WHERE passage_terms MATCH ? LIMIT 1"
    return bool(tx.value(select, f'"{term}"'))
