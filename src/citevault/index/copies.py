"""Keep near-copies of a passage, such as one clause in many contracts, from filling the hits."""

from collections.abc import Collection, Iterator, Sequence

from citevault.evidence.spellings import is_year
from citevault.evidence.terms import shared
from citevault.index import passages
from citevault.index.passages import Terms
from citevault.store import Transaction

# Near-copies have this share of their terms in common.
ALIKE = 0.8
# A shorter passage, such as "Agreed.", means something else in each place.
FEWEST_TERMS = 10
# This many keep their scores. With two, a reader sees that there are copies.
KEPT = 2
# The scores of the others are multiplied by this.
WEIGHT = 0.3
# No more passages than this are compared, since each is compared with all that are kept.
DEPTH = 200


def surplus(tx: Transaction, ranked: Sequence[int], asked: Collection[str], limit: int) -> set[int]:
    """Find the passages that repeat better ones, until `limit` others have been seen."""
    kept: list[Terms] = []
    found = set()
    for passage, terms in _in_batches(tx, ranked[:DEPTH], limit):
        if sum(_is_copy(terms, other, asked) for other in kept) >= KEPT:
            found.add(passage)
        else:
            kept.append(terms)
            if len(kept) == limit:
                break
    return found


def _in_batches(tx: Transaction, ranked: Sequence[int], size: int) -> Iterator[tuple[int, Terms]]:
    for start in range(0, len(ranked), size):
        batch = ranked[start : start + size]
        terms = passages.terms(tx, batch)
        yield from ((passage, terms[passage]) for passage in batch)


def _is_copy(terms: Terms, better: Terms, asked: Collection[str]) -> bool:
    """One that has another figure, or more of the query's terms, is no copy. Another year is."""
    fewer, more = sorted([len(terms.body), len(better.body)])
    if fewer < max(FEWEST_TERMS, ALIKE * more) or shared(terms.body, better.body) < ALIKE:
        return False
    has_new_figure = any(
        term[0].isdigit() and not is_year(term) for term in terms.body - better.body
    )
    return not has_new_figure and (terms.all - better.all).isdisjoint(asked)
