"""Count a phrase's uses in one zone of the keyword index, and add up the passages' scores.

This is the plain version, for a command that would take longer to import numpy than to search.
`tally_numpy` does the same arithmetic in the same order, so that both give the very same scores.
"""

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from citevault.index.postings import Zone
from citevault.index.segments import CONTEXT_START, POSITION_BITS


class Uses(NamedTuple):
    """Two lists or two arrays, with an item for each passage that has a phrase."""

    offsets: Any
    counts: Any


class Tally(Protocol):
    zone: Zone

    def find(self, terms: Sequence[str], *, in_body: bool) -> Uses:
        """Count where these terms, which the zone all has, stand in a row."""

    def add(self, uses: Uses, *, weight: float, base: float, slope: float) -> None:
        """Add `weight * count / (count + base + slope * length)` to each passage's score."""

    def drop(self, offsets: Iterable[int]) -> None:
        """Take these passages' scores away."""

    def best(self, count: int, above: float, only: Sequence[int] | None) -> dict[int, float]:
        """The highest scores over `above`, by offset. Of equal ones, the first are chosen."""


class PlainTally:
    def __init__(self, zone: Zone) -> None:
        self.zone = zone
        self._scores: dict[int, float] = {}

    def find(self, terms: Sequence[str], *, in_body: bool) -> Uses:
        places: Iterable[int] = self.zone.places[terms[0]]
        for term in terms[1:]:
            places = {place + 1 for place in places}.intersection(self.zone.places[term])
        if in_body:
            places = [place for place in places if not place & CONTEXT_START]
        counts = Counter([place >> POSITION_BITS for place in places])
        if self.zone.has_removed:
            for gone in [offset for offset in counts if not self.zone.lengths[offset]]:
                del counts[gone]
        return Uses(list(counts), list(counts.values()))

    def add(self, uses: Uses, *, weight: float, base: float, slope: float) -> None:
        scores, lengths = self._scores, self.zone.lengths
        for offset, count in zip(uses.offsets, uses.counts, strict=True):
            gain = weight * count / (count + (base + slope * lengths[offset]))
            scores[offset] = scores.get(offset, 0) + gain

    def drop(self, offsets: Iterable[int]) -> None:
        for offset in offsets:
            self._scores.pop(offset, None)

    def best(self, count: int, above: float, only: Sequence[int] | None) -> dict[int, float]:
        scores = self._scores
        offsets = sorted(scores if only is None else scores.keys() & only)
        highest = heapq.nlargest(count, offsets, key=scores.__getitem__)
        return {offset: scores[offset] for offset in highest if scores[offset] > above}
