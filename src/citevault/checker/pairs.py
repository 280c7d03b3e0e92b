"""Pair assertions that differ, and rank the pairs by how likely they are to be conflicts."""

import heapq
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from citevault.checker.assertions import Assertion, Difference, difference, focused
from citevault.checker.candidates import Candidates
from citevault.checker.likeness import Likeness
from citevault.evidence.terms import shared, term_set

# Below this cosine, two texts are about different things.
RELATED = 0.45
# With no model, two texts need this share of their terms in common.
RELATED_WORDS = 0.5
# From this share of common terms on, two assertions have one wording.
ONE_WORDING = 0.65
# An assertion keeps this many of its pairs.
MOST_PAIRS = 6
# What each kind of difference adds to a pair's cosine. Few pairs differ in a value.
_OF_KIND = {"value": 0.6, "denial": 0.3, "wording": 0.15, "meaning": 0.0}
# What holds always or only in one case is more easily contradicted.
_ABSOLUTE = re.compile(r"\b(?:only|all|always|every|any|must|default)\b", re.IGNORECASE)

Neighbours = Mapping[Assertion, Sequence[Assertion]]


class Pair(NamedTuple):
    one: Assertion
    other: Assertion
    """Of a row or a sentence with several values, each is only the part that is compared."""
    difference: Difference
    whole: tuple[Assertion, Assertion]
    likelihood: float = 0.0
    """On the scale of a cosine, raised by other signs of a conflict."""

    @property
    def shared_terms(self) -> float:
        """The share of their terms that both have, besides those that differ."""
        differing = term_set(f"{self.difference.one} {self.difference.other}")
        return shared(self.one.terms - differing, self.other.terms - differing)

    @property
    def is_reworded(self) -> bool:
        return self.shared_terms < ONE_WORDING


def pair_of(one: Assertion, other: Assertion) -> Pair | None:
    """None if nothing in their words could make them disagree."""
    mine, theirs = focused(one, other), focused(other, one)
    found = difference(mine, theirs)
    return Pair(one=mine, other=theirs, difference=found, whole=(one, other)) if found else None


def in_like_words(neighbours: Neighbours) -> list[Pair]:
    """The pairs that have most of their terms in common. It needs no model."""
    found = []
    for one, others in neighbours.items():
        alike = [other for other in others if shared(one.terms, other.terms) >= RELATED_WORDS]
        pairs = [pair for other in alike if (pair := pair_of(one, other))]
        found += heapq.nlargest(MOST_PAIRS, pairs, key=lambda pair: pair.shared_terms)
    return list(_distinct(found))


def likeliest_first(neighbours: Neighbours, index: Candidates, likeness: Likeness) -> list[Pair]:
    texts = {each.text for one, others in neighbours.items() if others for each in (one, *others)}
    likeness.prepare(list(texts))
    found = []
    for one, others in neighbours.items():
        pairs = [
            pair._replace(likelihood=cosine + _other_signs(pair, index))
            for other in others
            if (cosine := likeness.between(one.text, other.text)) >= RELATED
            if (pair := pair_of(one, other))
        ]
        found += heapq.nlargest(MOST_PAIRS, pairs, key=lambda pair: pair.likelihood)
    return list(_distinct(sorted(found, key=lambda pair: pair.likelihood, reverse=True)))


def _other_signs(pair: Pair, index: Candidates) -> float:
    """The weights are rounded from a logistic fit to planted contradictions."""
    one, other = pair.one, pair.other
    covered = min(
        index.share(one.terms, other.terms | other.subject),
        index.share(other.terms, one.terms | one.subject),
    )
    signs = covered / 2 + _OF_KIND[pair.difference.kind]
    if pair.difference.kind == "meaning" and (one.denied or other.denied):
        signs += 0.18
    if _ABSOLUTE.search(one.text) or _ABSOLUTE.search(other.text):
        signs += 0.07
    if one.source == other.source:
        signs -= 0.15
    if one.needs_its_document or other.needs_its_document:
        signs -= 0.1
    if "item" in (one.statement.kind, other.statement.kind):
        signs -= 0.1
    return signs


def _distinct(pairs: Sequence[Pair]) -> Iterator[Pair]:
    seen = set()
    for pair in pairs:
        if frozenset(pair.whole) not in seen:
            seen.add(frozenset(pair.whole))
            yield pair
