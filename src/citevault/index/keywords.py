"""Rank passages by BM25. A query is only ever a list of terms, so it has no syntax to break."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from citevault.evidence.terms import indexed, is_pair
from citevault.index import allowed, postings
from citevault.index.bm25 import Matches, Ranking
from citevault.index.filters import Filter
from citevault.store import Transaction, in_batches, marks

# What two of the query's terms gain by standing side by side, against a term of their own.
PAIR_WEIGHT = 0.3


class Ranker:
    """Ranks passages for any of a few queries. What they have in common is read only once."""

    def __init__(self, tx: Transaction, *queries: Sequence[str]) -> None:
        self._tx = tx
        self._matches = Matches(tx, {phrase for terms in queries for phrase in _with_pairs(terms)})

    def ranked(self, terms: Sequence[str], within: Filter, limit: int) -> dict[int, float]:
        """Scores by passage id, best first. A passage needs only one of the terms."""
        return _best(self._tx, self._matches, _with_pairs(terms), within, limit)


def nearest(tx: Transaction, terms: Sequence[str], within: Filter, limit: int) -> dict[int, float]:
    """Score passages by single terms alone, for terms that are in no telling order."""
    return _best(tx, Matches(tx, terms), Counter(terms), within, limit)


def naming(tx: Transaction, names: Sequence[str], within: Filter, limit: int) -> dict[int, float]:
    """Score the passages that have one of these names whole."""
    phrases = Counter(map(indexed, names))
    return _best(tx, Matches(tx, phrases), phrases, within, limit)


def count_sources_naming(tx: Transaction, names: Sequence[str]) -> int:
    """Count the files whose text has one of these names whole."""
    files = allowed.sources_of(tx, _with_in_body(tx, names), Filter((), kind="file"))
    return len(set(files.values()))


def memories_naming(
    tx: Transaction, names: Sequence[str], visibilities: Sequence[str]
) -> list[str]:
    """The source names of the live memories that have one of these names whole."""
    found = [
        row[0]
        for ids in in_batches(_with_in_body(tx, names))
        for row in tx.rows(
            "SELECT name FROM passages p CROSS JOIN sources s"
            f" WHERE p.id IN ({marks(ids)}) AND s.id = source_id AND kind = 'memory'"
            f" AND state = 'current' AND visibility IN ({marks(visibilities)}) ORDER BY p.id",
            *ids,
            *visibilities,
        )
    ]
    return list(dict.fromkeys(found))


def count_passages(tx: Transaction) -> int:
    return postings.count_passages(tx)


def rarity(tx: Transaction, terms: Sequence[str]) -> dict[str, float]:
    """Inverse document frequency, which is highest for a term that no passage has."""
    total = count_passages(tx)
    counts = Matches(tx, terms).counts
    weights = {}
    for term in terms:
        uses = counts[term]
        # A pair of characters that nothing has most likely straddles two words.
        trust = 0.3 if not uses and is_pair(term) else 1
        weights[term] = trust * math.log(1 + (total + 1) / (uses + 1))
    return weights


def sources_having(
    tx: Transaction, terms: Sequence[str], within: Filter, limit: int
) -> dict[str, list[int]]:
    """List the sources of each term's passages. A term that `limit` passages have is left out."""
    matches = Matches(tx, terms)
    having = {term: matches.having(term) for term in terms if 0 < matches.counts[term] < limit}
    if not having:
        return {}
    everyone = {passage for ids in having.values() for passage in ids}
    visible = sorted(everyone.difference(allowed.hidden(tx, within)))
    sources = allowed.sources_of(tx, visible, within)
    return {
        term: [sources[passage] for passage in ids if passage in sources]
        for term, ids in having.items()
    }


def _with_pairs(terms: Sequence[str]) -> dict[str, float]:
    """The weights of a query's terms, and of each two that stand side by side."""
    pairs = {" ".join(pair): PAIR_WEIGHT for pair in pairwise(terms)}
    return dict.fromkeys(terms, 1.0) | pairs


def _best(
    tx: Transaction, matches: Matches, weights: Mapping[str, float], within: Filter, limit: int
) -> dict[int, float]:
    ranking = Ranking(matches, weights, without=allowed.hidden(tx, within))
    return allowed.best(tx, within, ranking.best, limit)


def _with_in_body(tx: Transaction, names: Sequence[str]) -> list[int]:
    """The ids of the passages whose own text has one of these names whole."""
    phrases = list(map(indexed, names))
    matches = Matches(tx, phrases, in_body=True)
    return sorted({passage for phrase in phrases for passage in matches.having(phrase)})
