"""For an assertion, find the few of other sources that may be about the same thing."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from citevault.checker.assertions import Assertion

BY_TERMS = 8
BY_MEANING = 4
# An assertion's terms are looked up, rarest first, until this many others have been seen.
MOST_SEEN = 400


class Candidates:
    """An index of assertions. A look-up costs the same however many there are."""

    def __init__(self, assertions: Sequence[Assertion]) -> None:
        self._with_term: dict[str, list[Assertion]] = defaultdict(list)
        for assertion in assertions:
            for term in assertion.terms:
                self._with_term[term].append(assertion)
        self._weights = {
            term: math.log(1 + len(assertions) / len(having)) ** 2
            for term, having in self._with_term.items()
        }
        self._lengths = {each: math.sqrt(self._weight(each.terms)) or 1 for each in assertions}

    def of(self, one: Assertion, near: Sequence[Assertion]) -> list[Assertion]:
        """Choose among those that share its rarest terms, and those that are `near` in meaning."""
        with_like_value = [
            other
            for other in near
            if any(mine.is_like(theirs) for mine in one.values for theirs in other.values)
        ]
        found = [
            *self._closest(one, self._sharing_terms(one), BY_TERMS),
            *self._closest(one, near, BY_MEANING),
            *self._closest(one, with_like_value, BY_MEANING),
        ]
        return list(dict.fromkeys(found))

    def _sharing_terms(self, one: Assertion) -> list[Assertion]:
        scores: dict[Assertion, float] = defaultdict(float)
        room = MOST_SEEN
        for term in sorted(one.terms, key=lambda term: (-self._weights[term], term)):
            having = self._with_term[term][:room]
            room -= len(having)
            for other in having:
                scores[other] += self._weights[term] / self._lengths[other]
        others = (other for other in scores if other.source != one.source)
        return heapq.nlargest(4 * BY_TERMS, others, key=scores.__getitem__)

    def _closest(self, one: Assertion, others: Sequence[Assertion], count: int) -> list[Assertion]:
        """Rank by the cosine of their terms. One document that says both has its reasons."""
        distinct = {
            other.text: other
            for other in reversed(others)
            if other.text != one.text and other.source != one.source
        }
        return heapq.nlargest(
            count,
            distinct.values(),
            key=lambda other: self._weight(one.terms & other.terms) / self._lengths[other],
        )

    def _weight(self, terms: Iterable[str]) -> float:
        return math.fsum(map(self._weights.__getitem__, terms))
