"""Decide which pairs of assertions cannot both be true, whatever their wording.

The cheap tests come first, so that the entailment model reads few pairs.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from citevault.checker.assertions import Assertion, Difference, denied_share, difference
from citevault.checker.conflicts import ALIKE, SURE, Comparison
from citevault.checker.likeness import Likeness, SameWords
from citevault.checker.same_subject import (
    ALIKE_NOUNS,
    Topic,
    are_apart_unasked,
    exchange_a_word,
    narrows,
)
from citevault.encoders import Encoders
from citevault.errors import ModelUnavailable
from citevault.evidence.source import JudgedBy
from citevault.evidence.terms import content_terms, shared, term_set

# The entailment model reads a pair only from this `closeness` on.
CLOSE = {"value": 0.6, "denial": 1.0, "wording": 0.75, "meaning": 1.1}
# It reads at most this many pairs for one assertion.
MOST_READ = 3
# In log odds that, given the same value, one assertion would follow from the other.
ENTAILS = 0.0
# In log odds of a contradiction, in both directions. The model calls much unrelated text one, so
# it must be surer of any but a `VERY_CLOSE` denial.
CONTRADICTS = 2.0
SURELY_CONTRADICTS = 6.0
VERY_CLOSE = 1.2
# A denial that is less close must have this share of the other's terms, which else speaks of more.
COVERED = 0.6
# With no model, two assertions need this share of their other terms in common.
SAME_WORDS = 0.8


class Pair(NamedTuple):
    one: Assertion
    other: Assertion
    difference: Difference

    @property
    def shared_terms(self) -> float:
        """The share of their terms that both have, besides those that differ."""
        differing = term_set(f"{self.difference.one} {self.difference.other}")
        return shared(self.one.terms - differing, self.other.terms - differing)


class Rivals(NamedTuple):
    """Two assertions that disagree."""

    one: Assertion
    other: Assertion
    reason: str
    judged_by: JudgedBy
    strength: float
    """For ranking only."""


class RivalFinder:
    """It remembers the vectors and readings of the texts that it has seen."""

    def __init__(self, encoders: Encoders, warnings: list[str]) -> None:
        self._encoders = encoders
        self._warnings = warnings
        self._likeness = Likeness(encoders)
        self._readings: dict[tuple[str, str], tuple[float, float]] = {}
        self.has_models = True
        """False once a small model has turned out to be missing."""

    def among(self, candidates: Iterable[tuple[Assertion, Assertion]]) -> list[Rivals]:
        pairs = [
            Pair(one, other, found)
            for one, other in candidates
            if (found := difference(one, other))
        ]
        pairs = [pair for pair in pairs if _have_one_subject(pair)]
        readable = [pair for pair in pairs if self._is_readable(pair)]
        if readable and self.has_models:
            try:
                foreign = [pair for pair in pairs if not self._is_readable(pair)]
                return self._by_models(readable) + self._by_words(foreign)
            except ModelUnavailable as error:
                self._do_without(error)
        return self._by_words(pairs)

    def load_models(self) -> None:
        """Find out now whether the models can be had. Otherwise each is loaded when needed."""
        try:
            self._encoders.embedder()
            self._encoders.reranker()
            self._encoders.entailer()
        except ModelUnavailable as error:
            self._do_without(error)

    def _do_without(self, error: ModelUnavailable) -> None:
        self.has_models = False
        self._warnings.append(f"Only statements in nearly the same words were compared. {error}")

    def _is_readable(self, pair: Pair) -> bool:
        return all(map(self._encoders.understands, (pair.one.text, pair.other.text)))

    def _by_words(self, pairs: Sequence[Pair]) -> list[Rivals]:
        return [
            _rivals(pair, "match", pair.shared_terms)
            for pair in pairs
            if pair.shared_terms >= SAME_WORDS
            and Comparison(pair.one.text, pair.other.text).by_rule()
            and not _are_apart(pair, SameWords(self._encoders))
        ]

    def _by_models(self, pairs: Sequence[Pair]) -> list[Rivals]:
        pairs = [pair for pair in pairs if not _are_apart(pair, self._likeness)]
        self._likeness.prepare([side.text for pair in pairs for side in (pair.one, pair.other)])
        found, to_read = [], []
        read: Counter[Assertion] = Counter()
        for pair in sorted(pairs, key=self._closeness, reverse=True):
            if pair.difference.kind == "value" and pair.shared_terms == 1:
                found.append(_rivals(pair, "match", self._closeness(pair)))
            elif self._is_worth_reading(pair) and read[pair.one] < MOST_READ:
                read[pair.one] += 1
                to_read.append(pair)
        # The first readings are made together, on all cores. They clear most pairs.
        self._read([_readings_of(pair)[0] for pair in to_read])
        return found + [
            _rivals(pair, "entailment", self._closeness(pair))
            for pair in to_read
            if self._disagree(pair)
        ]

    def _is_worth_reading(self, pair: Pair) -> bool:
        closeness = self._closeness(pair)
        if closeness < CLOSE[pair.difference.kind]:
            return False
        if pair.difference.kind != "denial" or closeness >= VERY_CLOSE:
            return True
        denying, affirming = (pair.one, pair.other) if pair.one.denied else (pair.other, pair.one)
        covered = affirming.terms & Topic(denying.statement, "").terms
        return len(covered) >= COVERED * len(affirming.terms)

    def _closeness(self, pair: Pair) -> float:
        """The cosine of the two texts, raised by the terms that they share."""
        closeness = self._likeness.between(pair.one.text, pair.other.text) + pair.shared_terms / 2
        if pair.difference.kind == "denial":
            closeness += denied_share(pair.one, pair.other) / 2
        return closeness

    def _disagree(self, pair: Pair) -> bool:
        first, second = _readings_of(pair)
        if pair.difference.kind == "value":
            return self._entails(first) > ENTAILS or self._entails(second) > ENTAILS
        if pair.difference.kind == "wording":
            least = SURE
        elif pair.difference.kind == "denial" and self._closeness(pair) >= VERY_CLOSE:
            least = CONTRADICTS
        else:
            least = SURELY_CONTRADICTS
        if self._contradicts(first) < least or self._contradicts(second) < least:
            return False
        return self._contradicts(first) + self._contradicts(second) > 2 * SURE

    def _entails(self, texts: tuple[str, str]) -> float:
        self._read([texts])
        return self._readings[texts][0]

    def _contradicts(self, texts: tuple[str, str]) -> float:
        self._read([texts])
        return self._readings[texts][1]

    def _read(self, texts: Sequence[tuple[str, str]]) -> None:
        if new := [each for each in texts if each not in self._readings]:
            self._readings.update(zip(new, self._encoders.entailer().judge(new), strict=True))


def _readings_of(pair: Pair) -> tuple[tuple[str, str], tuple[str, str]]:
    """The premise and the claim for the model, in both directions.

    The model calls any two figures a contradiction. So it is asked instead whether the assertions
    would say the same if they had the same figure.
    """
    one, other = pair.one.text, pair.other.text
    if pair.difference.kind != "value":
        return (one, other), (other, one)
    mine, theirs = pair.difference.one, pair.difference.other
    return (
        (pair.one.statement.in_context, other.replace(theirs, mine)),
        (pair.other.statement.in_context, one.replace(mine, theirs)),
    )


def _have_one_subject(pair: Pair) -> bool:
    """Where a row's first cell or a document's title is the subject, the other must have it."""
    for own, other in ((pair.one, pair.other), (pair.other, pair.one)):
        if not own.needs_its_document:
            continue
        subject = set(content_terms("".join(own.statement.evidence.passage.headings[:1])))
        if own.statement.kind == "row" and other.statement.kind != "row":
            subject = own.row_subject
        if not subject <= Topic(other.statement, "").terms:
            return False
    return True


def _are_apart(pair: Pair, likeness: Likeness) -> bool:
    one = Topic(pair.one.statement, pair.difference.one)
    other = Topic(pair.other.statement, pair.difference.other)
    if pair.difference.kind in ("wording", "meaning"):
        # Each says of its own subject what the other says of another.
        mine, theirs = (set(content_terms(words)) for words in pair.difference[1:3])
        if mine & term_set(one.title) and theirs & term_set(other.title):
            return True
    # A narrower rule may be an exception. But what is denied outright holds in no narrower form.
    is_denial = pair.difference.kind == "denial"
    for assertion, own, wider in ((pair.one, one, other), (pair.other, other, one)):
        if (assertion.denied or not is_denial) and narrows(own, wider):
            return True
    if are_apart_unasked(one, other, likeness):
        return True
    # Reworded values exchange many words. Whether those mean the same is left to the model.
    is_reworded_value = pair.difference.kind == "value" and pair.shared_terms < ALIKE
    if not is_reworded_value and exchange_a_word(one, other, likeness):
        return True
    nouns = pair.difference.counted
    return nouns is not None and likeness.between(*nouns) < ALIKE_NOUNS


def _rivals(pair: Pair, judged_by: JudgedBy, strength: float) -> Rivals:
    if pair.difference.kind == "denial" and judged_by == "entailment":
        strength -= denied_share(pair.one, pair.other) / 2  # so that the kinds rank alike
    return Rivals(
        one=pair.one,
        other=pair.other,
        reason=pair.difference.reason,
        judged_by=judged_by,
        strength=strength,
    )
