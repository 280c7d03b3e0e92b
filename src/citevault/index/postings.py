"""Read what the keyword index holds of a query's terms. `segments` describes its layout."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from citevault.index import segments
from citevault.index.segments import ZONE, Segment
from citevault.store import Transaction, in_batches, marks


class Zone(NamedTuple):
    """The postings of some terms within one zone of passage ids."""

    first_id: int
    lengths: memoryview
    """By offset from `first_id`. A passage that is gone has the length 0."""
    has_removed: bool
    """Whether some places may be those of passages that are gone."""
    places: dict[str, memoryview]
    """Of each term that is here, in order."""


class Postings(NamedTuple):
    zones: list[Zone]
    """Those that have any of the terms, in order."""
    passages: int
    """In the whole index."""
    terms: int
    """The sum of all passages' lengths."""


def count_passages(tx: Transaction) -> int:
    tx.run_deferred()
    return int(tx.value("SELECT coalesce(sum(passages), 0) FROM segments"))


def read(tx: Transaction, terms: Iterable[str]) -> Postings:
    tx.run_deferred()  # so that a transaction finds the passages that it added itself
    stored = segments.in_order(tx)
    ids = [segment.first_id for segment in stored]
    term_of = {segments.key_of(term): term for term in terms}
    parts: dict[int, dict[str, list[bytes]]] = {}
    for keys in in_batches(list(term_of)):
        rows = tx.rows(
            "SELECT segment, term, places FROM postings"
            f" WHERE segment IN ({marks(ids)}) AND term IN ({marks(keys)})",
            *ids,
            *keys,
        )
        for segment, key, places in sorted(rows, key=lambda row: row[0]):
            parts.setdefault(segment // ZONE, {}).setdefault(term_of[key], []).append(places)
    return Postings(
        zones=[
            _zone(tx, [segment for segment in stored if segment.zone == number], parts[number])
            for number in sorted(parts)
        ],
        passages=sum(segment.passages for segment in stored),
        terms=sum(segment.terms for segment in stored),
    )


def _zone(tx: Transaction, own: Sequence[Segment], parts: dict[str, list[bytes]]) -> Zone:
    first_id = own[0].zone * ZONE
    return Zone(
        first_id=first_id,
        lengths=memoryview(segments.lengths_of(tx, first_id, own[-1].last_id)),
        has_removed=any(segment.removed for segment in own),
        places={term: memoryview(b"".join(each)).cast("I") for term, each in parts.items()},
    )
