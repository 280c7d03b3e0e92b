"""Count a phrase's uses in one zone of the keyword index, and add up the passages' scores.

This is the plain version, for a command that would take longer to import numpy than to search.
`tally_numpy` does the same arithmetic in the same order, so that both give the very same scores.
"""

import heapq
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from citevault.index.postings import Zone
from citevault.index.segments import CONTEXT_START, POSITION_BITS


class Uses(NamedTuple):
    """Two lists or two arrays, with an item for each passage that has a phrase."""

    offsets: Any
    counts: Any


class Formula(NamedTuple):
    """A phrase adds `weight * count / (count + base + slope * length)` to a passage's score."""

    weights: Mapping[str, float]
    base: float
    slope: float


class Choice(NamedTuple):
    """Which passages of a zone to choose: the `size` best of those that score over `above`."""

    size: int
    above: float
    only: Sequence[int] | None
    without: Sequence[int]


class Tally(Protocol):
    zone: Zone

    def find(self, terms: Sequence[str], *, in_body: bool) -> Uses:
        """Count where these terms, which the zone all has, stand in a row."""

    def best(self, uses: Mapping[str, Uses], formula: Formula, choice: Choice) -> dict[int, float]:
        """Score passages by the uses of some phrases. Of equal ones, the first are chosen."""


class PlainTally:
    def __init__(self, zone: Zone) -> None:
        self.zone = zone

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

    def best(self, uses: Mapping[str, Uses], formula: Formula, choice: Choice) -> dict[int, float]:
        scores: dict[int, float] = {}
        lengths = self.zone.lengths
        weights, base, slope = formula
        for phrase, (offsets, counts) in uses.items():
            weight = weights[phrase]
            for offset, count in zip(offsets, counts, strict=True):
                gain = weight * count / (count + (base + slope * lengths[offset]))
                scores[offset] = scores.get(offset, 0) + gain
        allowed = set(scores) if choice.only is None else scores.keys() & choice.only
        in_order = sorted(allowed.difference(choice.without))
        highest = heapq.nlargest(choice.size, in_order, key=scores.__getitem__)
        return {offset: scores[offset] for offset in highest if scores[offset] > choice.above}
