"""Find a cited file that was both renamed and edited while no database was there to follow it."""

from collections import Counter
from collections.abc import Collection

from citevault.evidence.statements import statements_of
from citevault.evidence.terms import term_set
from citevault.index import keywords, passages
from citevault.index.filters import Filter
from citevault.store import Transaction, marks

NEAREST_PASSAGES = 5
_FILES = Filter(("shared",), kind="file")


def follow(tx: Transaction, name: str, quotes: Collection[str]) -> None:
    """Record `name` as an earlier name of the one file that has at least half of its quotes."""
    holders = Counter(source for quote in quotes for source in _holding(tx, quote))
    likely = [source for source, found in holders.items() if 2 * found >= len(quotes)]
    if len(likely) == 1:
        tx.run(
            "INSERT INTO source_names (name, source_id) VALUES (?, ?) ON CONFLICT DO NOTHING",
            name,
            likely[0],
        )


def _holding(tx: Transaction, quote: str) -> set[int]:
    """The ids of the files that have these words as a statement."""
    near = keywords.nearest(tx, sorted(term_set(quote)), _FILES, NEAREST_PASSAGES)
    holding = [
        passage_id
        for passage_id, evidence in passages.load(tx, list(near)).items()
        for statement in statements_of(evidence)
        if quote in (statement.text, " ".join(statement.citation.quote.split()))
    ]
    rows = tx.rows(f"SELECT source_id FROM passages WHERE id IN ({marks(holding)})", *holding)
    return {row[0] for row in rows}
