"""How sure the entailment model must be of a claim, in log odds. See docs/benchmarks.md."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import accumulate
from typing import TYPE_CHECKING

from citevault.checker.premises import Wording
from citevault.evidence.terms import content_terms

if TYPE_CHECKING:
    from citevault.encoders.runtime import Entailment

# The default model calls a claim neutral whenever it is worded more broadly than its evidence,
# but still leans to the right side. Below this, the claim adds something of its own.
LEAST = -6.0
# The model is sure of a true near-copy, so any doubt means that the changed word matters.
NEAR_COPY = 0.6
SURE = 3.0
# The lean that is needed when the evidence has all of the claim's words.
LEAN = 0.0
# So much more is needed when it has none of them.
FOR_NEW_WORDS = 5.0
# And so much more for a claim of several parts: the model overlooks one that is unsupported.
FOR_PARTS = 7.0
PART_TERMS = 3
# If its nearest statements leave a claim this far off, more text would only blur the matter.
SETTLED_ENTAILS = -7.0
SETTLED_LEAN = -5.0
# A claim that passes by less than this may get a second opinion.
NARROWLY = 3.0
_JOINT = re.compile(r"[,;]\s|[()]|\b(?:and|but|which|while|where|after|before|when)\b")


@dataclass(frozen=True)
class Threshold:
    """The scores that the model must exceed for one claim."""

    entails: float
    lean: float
    in_parts: bool

    @classmethod
    def of(cls, claim: str, wording: Wording, evidence: str, *, measured: bool) -> Threshold:
        """Set the threshold. A model that was not `measured` must find entailment likely."""
        in_parts = _has_parts(claim)
        entails = LEAST if measured else 0
        if wording.copied(evidence) >= NEAR_COPY:
            entails = SURE
        lean = LEAN + FOR_NEW_WORDS * (1 - wording.coverage(evidence))
        if in_parts:
            lean += FOR_PARTS
        return cls(entails, lean, in_parts)

    def is_passed(self, reading: Entailment) -> bool:
        return reading.entails > self.entails and reading.lean > self.lean

    def is_passed_narrowly(self, reading: Entailment) -> bool:
        return reading.entails < 0 or reading.lean < self.lean + NARROWLY

    def is_worth_more_text(self, *readings: Entailment) -> bool:
        """Whether a wider reading is worth its time and its risk."""
        return (
            not self.in_parts
            and max(reading.entails for reading in readings) > SETTLED_ENTAILS
            and max(reading.lean for reading in readings) > SETTLED_LEAN
        )


def _has_parts(claim: str) -> bool:
    """Whether a comma or a conjunction divides the claim into parts that each say something."""
    sizes = [len(content_terms(piece)) for piece in _JOINT.split(claim)]
    pairs = zip(accumulate(sizes), sizes[1:], strict=False)
    return any(min(before, size) >= PART_TERMS for before, size in pairs)
