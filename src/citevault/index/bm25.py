"""Find phrases in the keyword index, and score the passages that have them by BM25."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping

from citevault.index import postings
from citevault.index.postings import Zone
from citevault.index.segments import ZONE
from citevault.index.tally import PlainTally, Tally, Uses
from citevault.store import Transaction

K1 = 1.2
B = 0.75
# The weight of a phrase that half of the passages have, or more.
LEAST_RARITY = 1e-6
# With fewer places in a zone, plain Python is as quick as numpy.
FEW_PLACES = 500
# Plain Python gets through this many places in the time that it takes to import numpy.
PLACES_PER_IMPORT = 200_000

_places_read = 0
"""By this process."""


class Matches:
    """The passages that have some phrases. A phrase is one or more terms, with spaces between."""

    def __init__(self, tx: Transaction, phrases: Iterable[str], *, in_body: bool = False) -> None:
        """With `in_body`, a passage's path and headings do not count."""
        terms_of = {phrase: phrase.split() for phrase in phrases}
        self._postings = postings.read(tx, {term for terms in terms_of.values() for term in terms})
        self._tallies = _tallies(self._postings.zones)
        self._uses: dict[str, list[tuple[Tally, Uses]]] = {
            phrase: [
                (tally, tally.find(terms, in_body=in_body))
                for tally in self._tallies
                if terms and all(term in tally.zone.places for term in terms)
            ]
            for phrase, terms in terms_of.items()
        }

    def count(self, phrase: str) -> int:
        """How many passages have the phrase."""
        return sum(len(uses.offsets) for _, uses in self._uses[phrase])

    def having(self, phrase: str) -> list[int]:
        """The ids of the passages that have the phrase."""
        return sorted(
            tally.zone.first_id + int(offset)
            for tally, uses in self._uses[phrase]
            for offset in uses.offsets
        )

    def score(self, weights: Mapping[str, float], without: Collection[int]) -> None:
        """Score the passages for `best`. Each phrase's share is multiplied by its weight."""
        if not self._postings.passages:
            return
        slope = K1 * B * self._postings.passages / self._postings.terms
        for phrase, weight in weights.items():
            full_weight = weight * (K1 + 1) * self._rarity(phrase)
            for tally, uses in self._uses[phrase]:
                tally.add(uses, weight=full_weight, base=K1 * (1 - B), slope=slope)
        for tally, offsets in self._by_zone(without).items():
            tally.drop(offsets)

    def best(self, count: int, only: Collection[int] | None) -> dict[int, float]:
        """The highest scores by passage id, best first. Of equal ones, the lower id is first."""
        listed = self._by_zone(only or ())
        best: list[tuple[int, float]] = []
        for tally in self._tallies:
            to_beat = best[-1][1] if len(best) == count else 0
            own = tally.best(count, to_beat, None if only is None else listed[tally])
            best += [(tally.zone.first_id + offset, own[offset]) for offset in sorted(own)]
            best = sorted(best, key=lambda item: -item[1])[:count]
        return dict(best)

    def _rarity(self, phrase: str) -> float:
        having = self.count(phrase)
        lacking = self._postings.passages - having
        return max(math.log((lacking + 0.5) / (having + 0.5)), LEAST_RARITY)

    def _by_zone(self, ids: Iterable[int]) -> dict[Tally, list[int]]:
        """Turn passage ids into offsets. Those of zones that have none of the terms are dropped."""
        tallies = {tally.zone.first_id // ZONE: tally for tally in self._tallies}
        offsets = defaultdict(list)
        for passage in ids:
            if tally := tallies.get(passage // ZONE):
                offsets[tally].append(passage % ZONE)
        return offsets


def _tallies(zones: list[Zone]) -> list[Tally]:
    """Use numpy once this process has read enough to pay for importing it."""
    global _places_read
    places = sum(len(own) for zone in zones for own in zone.places.values())
    _places_read += places
    make: Callable[[Zone], Tally] = PlainTally
    if places > FEW_PLACES * len(zones) and _places_read > PLACES_PER_IMPORT:
        from citevault.index.tally_numpy import NumpyTally

        make = NumpyTally
    return [make(zone) for zone in zones]
