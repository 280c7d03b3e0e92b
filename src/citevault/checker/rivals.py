"""Decide which pairs of assertions cannot both be true, whatever their wording.

The entailment model is slow, so it reads only the likeliest pairs, as many as the caller allows.
"""

from collections.abc import Sequence
from typing import NamedTuple

from citevault.checker import pairs
from citevault.checker.apart import are_apart
from citevault.checker.assertions import Assertion
from citevault.checker.candidates import Candidates
from citevault.checker.conflicts import Comparison
from citevault.checker.likeness import Likeness, SameWords
from citevault.checker.pairs import Neighbours, Pair
from citevault.encoders import Encoders
from citevault.errors import ModelUnavailable
from citevault.evidence.language import is_english
from citevault.evidence.source import JudgedBy

# The entailment model reads no pair below this `likelihood`.
LIKELY = 0.8
# In log odds that, given the same value, one assertion would follow from the other.
ENTAILS = 0.0
# In log odds of a contradiction, in both directions, between two texts of one wording.
CONTRADICTS = 2.5
# The model calls much unrelated text a contradiction. So for reworded texts its log odds must reach
# this, less their `_nearness`. It never gives more than `SUREST`.
REWORDED_CONTRADICTS = 7.5
SUREST = 8.5
# They must reach this in any case, if neither text denies the other's words.
MEANING_CONTRADICTS = 7.0
# Unlike headings, as "Handbook" and "Welcome" are, lower a cosine by no more than this.
MOST_LOST_BY_HEADINGS = 0.08
# Reworded values need this `_nearness`.
NEAR_VALUES = -3.0
# With no model, two assertions need this share of their other terms in common.
SAME_WORDS = 0.8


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

    def __init__(
        self, encoders: Encoders, warnings: list[str], *, fetches_sparingly: bool = False
    ) -> None:
        """With `fetches_sparingly`, the entailment model is not fetched for unlikely pairs."""
        self._encoders = encoders
        self._fetches_sparingly = fetches_sparingly
        self._warnings = warnings
        self._likeness = Likeness(encoders)
        self._readings: dict[tuple[str, str], tuple[float, float]] = {}
        self.has_models = True
        """False once a small model has turned out to be missing."""

    def among(self, neighbours: Neighbours, index: Candidates, *, most_read: int) -> list[Rivals]:
        """Compare each assertion with its neighbours. The model reads `most_read` pairs at most."""
        if self.has_models:
            understands = self._encoders.understands
            readable = {one: near for one, near in neighbours.items() if understands(one.text)}
            foreign = {one: near for one, near in neighbours.items() if one not in readable}
            try:
                return self._by_models(readable, index, most_read) + self._by_words(foreign, index)
            except ModelUnavailable as error:
                self._do_without(error)
        return self._by_words(neighbours, index)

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

    def _by_words(self, neighbours: Neighbours, index: Candidates) -> list[Rivals]:
        return [
            _rivals(pair, "match", pair.shared_terms)
            for pair in pairs.in_like_words(neighbours)
            if pair.shared_terms >= SAME_WORDS
            # Only English denials are known, so a translation would seem to lack one.
            and (
                pair.difference.kind == "value" or is_english(f"{pair.one.text} {pair.other.text}")
            )
            and Comparison(pair.one.text, pair.other.text).by_rule()
            and not are_apart(pair, index.common, SameWords(self._encoders))
        ]

    def _by_models(self, neighbours: Neighbours, index: Candidates, most_read: int) -> list[Rivals]:
        found: list[Rivals] = []
        to_read: list[Pair] = []
        for pair in pairs.likeliest_first(neighbours, index, self._likeness):
            is_match = pair.difference.kind == "value" and pair.shared_terms == 1
            if not is_match and (len(to_read) == most_read or pair.likelihood < LIKELY):
                continue
            if are_apart(pair, index.common, self._likeness):
                continue
            if is_match:
                found.append(_rivals(pair, "match", pair.likelihood))
            elif self._could_disagree(pair, index) and not self._is_cleared(pair, index):
                to_read.append(pair)
        if self._fetches_sparingly and not self._is_worth_fetching(to_read, index):
            return found
        # The first readings are made together, on all cores. They clear most pairs.
        self._read([_readings_of(pair)[0] for pair in to_read])
        return found + [
            _rivals(pair, "entailment", pair.likelihood)
            for pair in to_read
            if self._disagree(pair, index)
        ]

    def _is_worth_fetching(self, to_read: list[Pair], index: Candidates) -> bool:
        """Whether the model is here already, or some pair is likelier than not about one thing."""
        return bool(self._encoders.digest("entail")) or any(
            not pair.is_reworded or self._nearness(pair, index) > 0 for pair in to_read
        )

    def _is_cleared(self, pair: Pair, index: Candidates) -> bool:
        """Whether the model has already read it and found nothing, in an earlier call."""
        return _readings_of(pair)[0] in self._readings and not self._disagree(pair, index)

    def _could_disagree(self, pair: Pair, index: Candidates) -> bool:
        if pair.difference.kind == "value":
            return not pair.is_reworded or self._nearness(pair, index) >= NEAR_VALUES
        return self._least_contradiction(pair, index) <= SUREST

    def _disagree(self, pair: Pair, index: Candidates) -> bool:
        first, second = _readings_of(pair)
        if pair.difference.kind == "value":
            return self._entails(first) > ENTAILS or self._entails(second) > ENTAILS
        if self._contradicts(first) < CONTRADICTS:
            return False
        if not pair.is_reworded:
            return self._contradicts(second) >= CONTRADICTS
        least = self._least_contradiction(pair, index)
        one, other = pair.one.with_subject, pair.other.with_subject
        return self._contradicts((one, other)) >= least and self._contradicts((other, one)) >= least

    def _least_contradiction(self, pair: Pair, index: Candidates) -> float:
        if not pair.is_reworded:
            return CONTRADICTS
        floor = MEANING_CONTRADICTS if pair.difference.kind == "meaning" else CONTRADICTS
        return max(floor, REWORDED_CONTRADICTS - self._nearness(pair, index))

    def _nearness(self, pair: Pair, index: Candidates) -> float:
        """How surely both are about one thing, given their headings. In log odds, around zero.

        "You need not restart" under "Snippets" says nothing against "Restart" under "Sync".
        """
        one, other = pair.one, pair.other
        cosine = max(
            self._likeness.between(one.with_subject, other.with_subject),
            self._likeness.between(one.text, other.text) - MOST_LOST_BY_HEADINGS,
        )
        names_subject = max(
            index.share(one.subject, other.terms | other.subject),
            index.share(other.subject, one.terms | one.subject),
        )
        return 20 * (cosine - 0.7) + 3 * names_subject + 3 * pair.shared_terms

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


def _rivals(pair: Pair, judged_by: JudgedBy, strength: float) -> Rivals:
    one, other = pair.whole
    return Rivals(
        one=one, other=other, reason=pair.difference.reason, judged_by=judged_by, strength=strength
    )
