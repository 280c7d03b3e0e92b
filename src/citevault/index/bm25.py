"""Find phrases in the keyword index, and score the passages that have them by BM25."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from citevault.index import postings, segments
from citevault.index.postings import Zone
from citevault.index.segments import ZONE
from citevault.index.tally import Choice, Formula, PlainTally, Tally, Uses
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
        all_terms = {term for terms in terms_of.values() for term in terms}
        self.segments = postings.current_segments(tx)
        self.uses: dict[Tally, dict[str, Uses]] = {}
        """For each zone in order, those of each phrase."""
        self.counts: Counter[str] = Counter()
        """How many passages have each phrase."""
        for tally in _tallies(postings.read(tx, self.segments, all_terms)):
            self.uses[tally] = {}
            here = set(tally.zone.places)
            for phrase, terms in terms_of.items():
                if terms and here.issuperset(terms):
                    uses = self.uses[tally][phrase] = tally.find(terms, in_body=in_body)
                    self.counts[phrase] += len(uses.offsets)

    def having(self, phrase: str) -> list[int]:
        """The ids of the passages that have the phrase."""
        return sorted(
            tally.zone.first_id + int(offset)
            for tally, uses in self.uses.items()
            if phrase in uses
            for offset in uses[phrase].offsets
        )


class Ranking:
    """The passages that have any of some phrases, by their scores."""

    def __init__(
        self, matches: Matches, weights: Mapping[str, float], without: Iterable[int]
    ) -> None:
        """`weights` has the phrases that count, each with what its share is multiplied by."""
        self._matches = matches
        self._without = _offsets_by_zone(without)
        passages = sum(segment.passages for segment in matches.segments)
        terms = sum(segment.terms for segment in matches.segments)
        self._formula = Formula(
            weights={
                phrase: weight * (K1 + 1) * _rarity(matches.counts[phrase], passages)
                for phrase, weight in weights.items()
            },
            base=K1 * (1 - B),
            slope=K1 * B * passages / (terms or 1),
        )

    def best(self, count: int, only: Iterable[int] | None) -> dict[int, float]:
        """The highest scores by passage id, best first. Of equal ones, the lower id is first."""
        listed = None if only is None else _offsets_by_zone(only)
        best: list[tuple[float, int]] = []  # the scores are negated, so that these sort as they are
        for tally, found in self._matches.uses.items():
            first_id = tally.zone.first_id
            uses = {phrase: found[phrase] for phrase in self._formula.weights if phrase in found}
            if not uses or (listed is not None and first_id not in listed):
                continue
            choice = Choice(
                size=count,
                above=-best[-1][0] if len(best) == count else 0,
                only=listed[first_id] if listed else None,
                without=self._without.get(first_id, []),
            )
            own = tally.best(uses, self._formula, choice)
            best += [(-score, first_id + offset) for offset, score in own.items()]
            best = sorted(best)[:count]
        return {passage: -score for score, passage in best}


def is_in_more_than(tx: Transaction, term: str, passages: int) -> bool:
    """Whether more passages than this have the term. It reads no further than it must."""
    found = 0
    for own in segments.by_zone(postings.current_segments(tx)).values():
        for tally in _tallies(postings.read(tx, own, [term])):
            found += len(tally.find([term], in_body=False).offsets)
        if found > passages:
            return True
    return False


def _rarity(having: int, passages: int) -> float:
    return max(math.log((passages - having + 0.5) / (having + 0.5)), LEAST_RARITY)


def _offsets_by_zone(ids: Iterable[int]) -> dict[int, list[int]]:
    """Group passages by the first id of their zone, as offsets from it."""
    offsets: dict[int, list[int]] = {}
    for passage in ids:
        offset = passage % ZONE
        offsets.setdefault(passage - offset, []).append(offset)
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
