"""Pair assertions that differ, and rank the pairs by how likely they are to be conflicts."""

import heapq
import math
import re
import statistics
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from citevault.checker.assertions import Assertion, Difference, difference, focused
from citevault.checker.candidates import Candidates
from citevault.checker.likeness import Likeness
from citevault.checker.weights import BEFORE_READING, Signs, weighed
from citevault.evidence.terms import shared, term_set

# Below this cosine, two texts are about different things.
RELATED = 0.4
# An assertion is paired with this many of its neighbours, the nearest in meaning.
NEAREST = 12
# A neighbour's lead is its cosine above that of the runners-up: this many, after the nearest.
RUNNERS_UP = 5
# A small vault has no close runners-up, which says nothing for the nearest.
LEAST_USUAL = 0.45
# With no model, two texts need this share of their terms in common.
RELATED_WORDS = 0.5
# From this share of common terms on, two assertions have one wording.
ONE_WORDING = 0.65
# With no model, an assertion keeps this many of its pairs.
MOST_PAIRS = 6
# In log odds. The weights are fitted only to reworded pairs of two sources.
IN_ONE_WORDING = 2.0
IN_ONE_SOURCE = -2.5
# They are fitted to a vault of this many assertions. In a smaller one, fewer pairs look alike by
# chance, so each is likelier a conflict: by at most `IN_A_SMALL_VAULT`.
FITTED_SIZE = 6000
IN_A_SMALL_VAULT = 4.0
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
    """The log odds that it is a conflict, before the entailment model has read it."""

    @property
    def shared_terms(self) -> float:
        """The share of their terms that both have, besides those that differ."""
        differing = term_set(f"{self.difference.one} {self.difference.other}")
        return shared(self.one.terms - differing, self.other.terms - differing)

    @property
    def is_reworded(self) -> bool:
        return self.shared_terms < ONE_WORDING

    @property
    def are_sentences(self) -> bool:
        """Whether both end as sentences do, unlike a caption, a cell or a line of minutes."""
        return all(each.text.endswith((".", "!", "。")) for each in self.whole)

    @property
    def is_copy(self) -> bool:
        """Whether the words in one place are all that differs."""
        return self.difference.kind == "wording" and self.shared_terms == 1

    @property
    def is_match(self) -> bool:
        """Whether a value is all that differs, which needs no model."""
        return self.difference.kind == "value" and self.shared_terms == 1


def pair_of(one: Assertion, other: Assertion) -> Pair | None:
    """Pair two assertions. None if nothing in their words could make them disagree."""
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


def _added_for_size(index: Candidates) -> float:
    """The log odds that each pair gains from the vault being small."""
    times_smaller = max(1, FITTED_SIZE / (index.size or 1))
    return min(IN_A_SMALL_VAULT, 0.85 * math.log(times_smaller))


def without_size(pair: Pair, index: Candidates) -> Pair:
    """Take that back. A small vault's pairs are not to get the benefit of the doubt twice."""
    return pair._replace(likelihood=pair.likelihood - _added_for_size(index))


def likeliest_first(neighbours: Neighbours, index: Candidates, likeness: Likeness) -> list[Pair]:
    for_size = _added_for_size(index)
    found = [
        pair._replace(likelihood=likelihood(pair, signs, BEFORE_READING) + for_size)
        for pair, signs in with_signs(neighbours, index, likeness)
    ]
    return list(_distinct(sorted(found, key=lambda pair: pair.likelihood, reverse=True)))


def with_signs(
    neighbours: Neighbours, index: Candidates, likeness: Likeness
) -> Iterator[tuple[Pair, Signs]]:
    """Pair each assertion with its nearest neighbours, and measure the signs of a conflict."""
    paired = {each for one, others in neighbours.items() if others for each in (one, *others)}
    likeness.prepare(list({text for each in paired for text in (each.text, each.subject_text)}))
    for one, others in neighbours.items():
        to_each = likeness.to_each(
            one.text,
            others=[other.text for other in others],
            subjects=[other.subject_text for other in others],
        )
        cosines = dict(zip(others, to_each, strict=True))
        nearest = heapq.nlargest(NEAREST, cosines, key=cosines.__getitem__)
        runners_up = [cosines[other] for other in nearest[1 : 1 + RUNNERS_UP]]
        usual = max(LEAST_USUAL, statistics.fmean(runners_up or [0]))
        for other in nearest:
            if cosines[other] >= RELATED and (pair := pair_of(one, other)):
                of_meaning = {"cosine": cosines[other], "lead": cosines[other] - usual}
                yield pair, of_meaning | _signs_in_words(pair, index)


def likelihood(pair: Pair, signs: Signs, weights: Signs) -> float:
    odds = weighed(signs, weights)
    if not pair.is_reworded:
        return odds + IN_ONE_WORDING
    return odds + IN_ONE_SOURCE if pair.one.source == pair.other.source else odds


def _signs_in_words(pair: Pair, index: Candidates) -> dict[str, float]:
    one, other = pair.one, pair.other
    mine, theirs = one.terms | one.subject, other.terms | other.subject
    in_both = (one.terms & theirs) | (other.terms & mine)
    return {
        "covered": min(index.share(one.terms, theirs), index.share(other.terms, mine)),
        "rare_terms": index.weight(in_both) / 20,  # scaled to about 1, like the other signs
        "rarest_term": max((index.weight([term]) for term in in_both), default=0) / 5,
        "length": math.log(1 + max(len(one.terms), len(other.terms))),
        "other_value": pair.difference.kind == "value",
        "one_denies": bool(one.denied) != bool(other.denied),
        "denies_the_other": pair.difference.kind == "denial",
        "absolute": bool(_ABSOLUTE.search(f"{one.text} {other.text}")),
        "has_value": bool(one.values or other.values),
        "own_name": bool(((one.names - theirs) | (other.names - mine)) - index.common),
        "list_item": "item" in (one.statement.kind, other.statement.kind),
        "no_claim": not (one.is_claim and other.is_claim),
    }


def _distinct(pairs: Sequence[Pair]) -> Iterator[Pair]:
    seen = set()
    for pair in pairs:
        if frozenset(pair.whole) not in seen:
            seen.add(frozenset(pair.whole))
            yield pair
