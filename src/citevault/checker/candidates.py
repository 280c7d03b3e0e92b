"""For an assertion, find the few others that may be about the same thing."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set

from citevault.checker.assertions import Assertion
from citevault.evidence.terms import shared

# How many are taken from each group. An assertion's groups are given by `_groups`.
BY_TERMS = 40
# An assertion's terms are looked up, rarest first, until this many others have been seen.
MOST_SEEN = 400
# One that opens with the same words may be a copy, if it has this share of the terms too.
COPIED = 0.5
# A term is common if this share of the assertions have it, and at least this many.
COMMON_SHARE = 0.1
COMMON_COUNT = 30


class Candidates:
    """An index of assertions. A look-up costs the same however many there are."""

    def __init__(self, assertions: Sequence[Assertion]) -> None:
        self._by_group_and_term: dict[tuple[str, str], list[Assertion]] = defaultdict(list)
        self._by_opening: dict[tuple[str, ...], list[Assertion]] = defaultdict(list)
        # A sentence that many files repeat would crowd out all others.
        for assertion in {(each.text, each.subject): each for each in assertions}.values():
            self._by_opening[assertion.opening].append(assertion)
            for group in _groups(assertion):
                for term in assertion.terms | assertion.subject:
                    self._by_group_and_term[group, term].append(assertion)
        counts = Counter(term for each in assertions for term in each.terms | each.subject)
        self._weights = {term: math.log(1 + len(assertions) / n) for term, n in counts.items()}
        self._lengths = {each: math.sqrt(self.weight(each.terms)) or 1 for each in assertions}
        self.size = len(assertions)
        least = max(COMMON_COUNT, COMMON_SHARE * len(assertions))
        self.common = {term for term, count in counts.items() if count >= least}
        """Terms such as the name of the product that all the text is about."""

    def of(self, one: Assertion, near: Iterable[Assertion] = ()) -> list[Assertion]:
        """Those that share its rarest terms, its copies, and those `near` it in its groups."""
        groups = _groups(one)
        found = [other for group in sorted(groups) for other in self._sharing_terms(one, group)]
        same_opening = self._by_opening.get(one.opening, [])[:MOST_SEEN]
        copies = [other for other in same_opening if shared(one.terms, other.terms) >= COPIED]
        found += copies[:BY_TERMS]
        found += [other for other in near if groups & _groups(other)]
        return [other for other in dict.fromkeys(found) if other.text != one.text]

    def share(self, terms: Set[str], others: Set[str]) -> float:
        """The share of the terms that are among the others. Rare ones count for more."""
        return self.weight(terms & others) / (self.weight(terms) or 1)

    def _sharing_terms(self, one: Assertion, group: str) -> list[Assertion]:
        scores: dict[Assertion, float] = defaultdict(float)
        room = MOST_SEEN
        for term in sorted(one.terms, key=lambda term: (-self._weights.get(term, 0), term)):
            having = self._by_group_and_term.get((group, term), [])[:room]
            room -= len(having)
            for other in having:
                scores[other] += self._weights[term] ** 2 / self._lengths[other]
        return heapq.nlargest(BY_TERMS, scores, key=scores.__getitem__)

    def weight(self, terms: Iterable[str]) -> float:
        """How much the terms say together. Rare ones count for more."""
        return math.fsum(self._weights.get(term, 0) for term in terms)


def _groups(assertion: Assertion) -> set[str]:
    """Name the groups that an assertion is in: "claim", and the kind of each of its values.

    Two assertions can disagree only if they share a group.
    """
    groups = {value.kind for value in assertion.values}
    if assertion.is_claim:
        groups.add("claim")
    return groups
