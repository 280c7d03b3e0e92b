"""Score passages by BM25 in SQLite's FTS5."""

import math
from collections.abc import Sequence
from itertools import accumulate

from citevault.index.filters import Filter, Sql
from citevault.store import Transaction, marks

# With no more uses of its terms than this, a query is quicker done in one step.
FEW = 1000
K1 = 1.2
_MATCHING = "FROM passage_terms WHERE passage_terms MATCH ?"


def bm25(
    tx: Transaction, phrases: Sequence[str], within: Filter, limit: int, among: Sequence[int] = ()
) -> dict[int, float]:
    return _scores(tx, phrases, within, limit, (marks(among), [*among]) if among else None)


def leading(
    tx: Transaction, terms: Sequence[str], within: Filter, limit: int, sure: int
) -> dict[int, float]:
    """Score the passages that can be among the first `sure`, and skip the rest.

    Scoring costs 25 times as much as counting, so the passages with a rare term go first. Their
    scores show which terms are too common to bring a passage that high, even all together.
    """
    uses = {term: tx.value(f"SELECT count(*) {_MATCHING}", f'"{term}"') for term in terms}
    if sum(uses.values()) <= FEW:
        return bm25(tx, terms, within, limit)
    rarest_first = sorted(terms, key=uses.__getitem__)
    running_uses = accumulate(uses[term] for term in rarest_first)
    rare = rarest_first[: 1 + sum(count < 2 * sure for count in running_uses)]
    scores = _scores(tx, terms, within, limit, _selecting(_any(rare)))
    score_to_beat = list(scores.values())[sure - 1] if len(scores) >= sure else 0
    common = rarest_first[len(rare) :][::-1]
    total = size(tx)
    ceilings = accumulate(_highest_score(uses[term], total) for term in common)
    needed = [
        term for term, ceiling in zip(common, ceilings, strict=True) if ceiling >= score_to_beat
    ]
    if needed:
        rest = _selecting(f"({_any(needed)}) NOT ({_any(rare)})")
        scores |= _scores(tx, common, within, limit, rest)
    return dict(sorted(scores.items(), key=lambda item: (-item[1], item[0]))[:limit])


def in_body(phrases: Sequence[str]) -> Sql:
    return _selecting(f"body : ({_any(phrases)})")


def having(term: str) -> Sql:
    return _selecting(_any([term]))


def known(tx: Transaction, terms: Sequence[str]) -> list[str]:
    return [term for term in terms if tx.row(f"SELECT 1 {_MATCHING} LIMIT 1", _any([term]))]


def size(tx: Transaction) -> int:
    """Estimate the number of passages. Counting them takes longer than a search."""
    return int(tx.value("SELECT coalesce(max(id), 0) FROM passages"))


def _scores(
    tx: Transaction, phrases: Sequence[str], within: Filter, limit: int, among: Sql | None
) -> dict[int, float]:
    condition, values = within.sql("+rowid")  # the plus keeps FTS5 from searching once per id
    if among:
        select, among_values = among
        condition = f"+rowid IN ({select}) AND {condition}"
        values = [*among_values, *values]
    rows = tx.rows(
        f"SELECT rowid, -bm25(passage_terms) AS score {_MATCHING} AND {condition}"
        " ORDER BY score DESC, rowid LIMIT ?",
        _any(phrases),
        *values,
        limit,
    )
    return {row[0]: row[1] for row in rows}


def _highest_score(uses: int, total: int) -> float:
    """The most that a term can add to a score, however often a passage repeats it."""
    return (K1 + 1) * max(math.log((total - uses + 0.5) / (uses + 0.5)), 1e-6)


def _selecting(expression: str) -> Sql:
    return f"SELECT rowid {_MATCHING}", [expression]


def _any(phrases: Sequence[str]) -> str:
    return " OR ".join(f'"{phrase}"' for phrase in phrases)
