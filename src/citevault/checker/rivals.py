"""Decide which pairs of assertions cannot both be true, whatever their wording.

The entailment model is slow, so it reads only the likeliest pairs, as many as the caller allows.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from citevault.checker import pairs
from citevault.checker.apart import are_apart
from citevault.checker.assertions import Assertion
from citevault.checker.candidates import Candidates
from citevault.checker.conflicts import Comparison
from citevault.checker.likeness import Likeness, SameWords
from citevault.checker.pairs import Neighbours, Pair
from citevault.checker.weights import AFTER_READING, DOUBTFUL, Signs, weighed
from citevault.encoders import Encoders
from citevault.errors import ModelUnavailable
from citevault.evidence.language import is_english
from citevault.evidence.source import JudgedBy

if TYPE_CHECKING:
    from citevault.encoders.runtime import Entailment, Floats

# The entailment model reads no pair below this `likelihood`.
LIKELY = -4.8
# It is a large download, which a reworded pair is worth only from this one on.
WORTH_FETCHING = 4.0
# In log odds that, given the same value, one assertion would follow from the other.
ENTAILS = 0.0
# In log odds of a contradiction, in both directions, between two texts of nearly one wording.
CONTRADICTS = 2.5
# A copy with one change needs this on average. Below it, one reading clears a reworded pair.
MAY_CONTRADICT = 0.8
# A copy below this `likelihood` is a stock phrase, such as a step that many procedures have.
LIKELY_COPY = -1.5
# The model misses some opposites, such as "left" and "right". So from this `likelihood` on, a copy
# is doubtful if neither text follows from the other.
CLOSE_COPY = 1.0
# Below these log odds, one text does not follow from the other; and surely does not.
DOES_NOT_FOLLOW = -2.5
CANNOT_FOLLOW = -4.5
# For reworded values, that and the pair's `likelihood` must reach this together.
REWORDED_ENTAILS = 3.0
# With no model, two assertions need this share of their other terms in common.
SAME_WORDS = 0.8

Readings = tuple[tuple[str, str], tuple[str, str]]


class Rivals(NamedTuple):
    """Two assertions that disagree."""

    one: Assertion
    other: Assertion
    reason: str
    judged_by: JudgedBy
    strength: float
    """For ranking only."""
    is_doubtful: bool
    """Whether the signs are too weak to say more than that a person should look."""


class RivalFinder:
    """Finds assertions that disagree. It remembers the vectors and readings of its texts."""

    def __init__(
        self, encoders: Encoders, warnings: list[str], *, fetches_sparingly: bool = False
    ) -> None:
        """With `fetches_sparingly`, the entailment model is not fetched for unlikely pairs."""
        self._encoders = encoders
        self._fetches_sparingly = fetches_sparingly
        self._warnings = warnings
        self._likeness = Likeness(encoders)
        self._readings: dict[tuple[str, str], Entailment] = {}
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

    def vectors_of(self, assertions: Sequence[Assertion]) -> "Floats | None":
        """Give a row for each, or None if there is no model."""
        try:
            if self.has_models:
                return self._likeness.vectors([each.text for each in assertions])
        except ModelUnavailable as error:
            self._do_without(error)
        return None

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
            if not pair.is_match and (len(to_read) == most_read or pair.likelihood < LIKELY):
                continue
            if are_apart(pair, index.common, self._likeness):
                continue
            if pair.is_match:
                found.append(_rivals(pair, "match", pair.likelihood))
            elif not self._is_cleared(pair, index):
                to_read.append(pair)
        if self._fetches_sparingly and not self._is_worth_fetching(to_read):
            return found
        # The first readings are made together, on all cores. They clear most pairs.
        self._read([_readings_of(pair)[0] for pair in to_read])
        for pair in to_read:
            if self.disagree(pair):
                found.append(_rivals(pair, "entailment", pair.likelihood))
            elif self.may_disagree(pair, index):
                found.append(_rivals(pair, "entailment", pair.likelihood, is_doubtful=True))
        return found

    def signs_after_reading(self, pair: Pair) -> Signs | None:
        """Measure a reworded pair with the entailment model. None if a reading clears it.

        The model calls much unrelated text a contradiction, so it does not decide alone.
        """
        if pair.difference.kind == "value" and self._follows(_readings_of(pair)) < CANNOT_FOLLOW:
            return None
        first, second = _as_written(pair)
        if self._contradicts(first) < MAY_CONTRADICT:
            return None
        lesser, greater = sorted((self._contradicts(first), self._contradicts(second)))
        # "You need not restart" under "Snippets" says nothing against "Restart" under "Sync".
        cosine = self._likeness.between(pair.one.with_subject, pair.other.with_subject)
        return {
            "likelihood": pair.likelihood,
            "lesser_reading": max(lesser, 0),
            "greater_reading": greater,
            "cosine_with_headings": 10 * cosine,  # scaled like the readings
        }

    def _is_worth_fetching(self, to_read: list[Pair]) -> bool:
        """Whether the model is here already, or some pair is very likely a conflict."""
        return bool(self._encoders.digest("entail")) or any(
            not pair.is_reworded or pair.likelihood > WORTH_FETCHING for pair in to_read
        )

    def _is_cleared(self, pair: Pair, index: Candidates) -> bool:
        """Whether the model has already read it and found nothing, in an earlier call."""
        if _readings_of(pair)[0] not in self._readings:
            return False
        return not self.disagree(pair) and not self.may_disagree(pair, index)

    def disagree(self, pair: Pair) -> bool:
        """Whether the entailment model's readings show that the two cannot both be true."""
        readings = _readings_of(pair)
        if pair.difference.kind == "value":
            least = ENTAILS
            if pair.is_reworded:
                least = max(least, REWORDED_ENTAILS - pair.likelihood)
            return any(self._entails(texts) > least for texts in readings)
        if pair.is_copy and pair.likelihood > LIKELY_COPY:
            first, second = readings
            if self._contradicts(first) < 0:
                return False
            return (self._contradicts(first) + self._contradicts(second)) / 2 >= MAY_CONTRADICT
        if not pair.is_reworded:
            return all(self._contradicts(texts) >= CONTRADICTS for texts in readings)
        signs = self.signs_after_reading(pair)
        return signs is not None and weighed(signs, AFTER_READING) > 0

    def may_disagree(self, pair: Pair, index: Candidates) -> bool:
        """Whether a pair that fell short of `disagree` is still worth a person's look."""
        # The model finds that any two jottings with figures contradict each other.
        if not pair.are_sentences:
            return False
        if self.is_doubtful_by_rule(pair, index):
            return True
        if not pair.is_reworded:
            return False
        signs = self.signs_after_reading(pairs.without_size(pair, index))
        return signs is not None and weighed(signs, AFTER_READING) > DOUBTFUL

    def is_doubtful_by_rule(self, pair: Pair, index: Candidates) -> bool:
        """Whether it is a copy that says something else, or nearly one claim with two values."""
        if pair.is_copy and pair.likelihood > CLOSE_COPY:
            return self._follows(_as_written(pair)) < DOES_NOT_FOLLOW
        if pair.is_reworded and pair.difference.kind == "value":
            least = max(ENTAILS, -pairs.without_size(pair, index).likelihood)
            return self._follows(_readings_of(pair)) > least
        return False

    def _follows(self, readings: Readings) -> float:
        """The log odds that one text follows from the other, in the likelier direction."""
        return max(map(self._entails, readings))

    def _entails(self, texts: tuple[str, str]) -> float:
        self._read([texts])
        return self._readings[texts].entails

    def _contradicts(self, texts: tuple[str, str]) -> float:
        self._read([texts])
        return self._readings[texts].contradicts

    def _read(self, texts: Sequence[tuple[str, str]]) -> None:
        if new := [each for each in texts if each not in self._readings]:
            self._readings.update(zip(new, self._encoders.entailer().judge(new), strict=True))


def _as_written(pair: Pair) -> Readings:
    """Pair the texts both ways. The longer is the first premise, as the likelier to decide."""
    shorter, longer = sorted((pair.one.text, pair.other.text), key=lambda text: (len(text), text))
    return (longer, shorter), (shorter, longer)


def _readings_of(pair: Pair) -> Readings:
    """The premise and the claim for the model, in both directions.

    The model calls any two figures a contradiction. So it is asked instead whether the assertions
    would say the same if they had the same figure.
    """
    if pair.difference.kind != "value":
        return _as_written(pair)
    one, other = pair.one.text, pair.other.text
    mine, theirs = pair.difference.one, pair.difference.other
    return (
        (pair.one.statement.in_context, other.replace(theirs, mine)),
        (pair.other.statement.in_context, one.replace(mine, theirs)),
    )


def _rivals(
    pair: Pair, judged_by: JudgedBy, strength: float, *, is_doubtful: bool = False
) -> Rivals:
    one, other = pair.whole
    return Rivals(
        one=one,
        other=other,
        reason=pair.difference.reason,
        judged_by=judged_by,
        strength=strength,
        is_doubtful=is_doubtful,
    )
