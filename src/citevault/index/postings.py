"""Read what the keyword index holds of a query's terms. `segments` describes its layout."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from citevault.index import segments
from citevault.index.segments import ZONE, Segment
from citevault.store import Transaction, in_batches, marks


class Zone:
    """The postings of some terms within one zone of passage ids."""

    def __init__(
        self, tx: Transaction, own: Sequence[Segment], places: dict[str, memoryview]
    ) -> None:
        self._tx = tx
        self._last_id = own[-1].last_id
        self.first_id = own[0].zone * ZONE
        self.places = places
        """Of each term that is here, in order."""
        self.has_removed = any(segment.removed for segment in own)
        """Whether some places may be those of passages that are gone."""

    @cached_property
    def lengths(self) -> memoryview:
        """By offset from `first_id`. A passage that is gone has the length 0."""
        return memoryview(segments.lengths_of(self._tx, self.first_id, self._last_id))


def current_segments(tx: Transaction) -> list[Segment]:
    tx.run_deferred()  # so that a transaction finds the passages that it added itself
    return segments.in_order(tx)


def count_passages(tx: Transaction) -> int:
    return sum(segment.passages for segment in current_segments(tx))


def read(tx: Transaction, stored: Sequence[Segment], terms: Iterable[str]) -> list[Zone]:
    """Read the terms' places in these segments. A zone that has none of them is left out."""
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
    return [
        Zone(
            tx,
            own,
            {term: memoryview(b"".join(each)).cast("I") for term, each in parts[number].items()},
        )
        for number, own in segments.by_zone(stored).items()
        if number in parts
    ]
