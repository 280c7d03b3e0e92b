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
NEAR_COPY, SURE = 0.6, 3.0
# The lean needed with all of the claim's words in the evidence, and what none of them would add.
LEAN, FOR_NEW_WORDS = 0.0, 5.0
# The model overlooks one unsupported part beside supported ones.
FOR_PARTS, PART_TERMS = 7.0, 3
# If its nearest statements leave a claim this far off, more text would only blur the matter.
SETTLED_ENTAILS, SETTLED_LEAN = -7.0, -5.0
NARROWLY = 3.0
_JOINT = re.compile(r"[,;]\s|[()]|\b(?:and|but|which|while|where|after|before|when)\b")


@dataclass(frozen=True)
class Bar:
    entails: float
    lean: float
    in_parts: bool

    @classmethod
    def of(cls, claim: str, wording: Wording, evidence: str, *, measured: bool) -> Bar:
        """A model that was not `measured` must find entailment likelier than not."""
        in_parts = _has_parts(claim)
        entails = SURE if wording.copied(evidence) >= NEAR_COPY else LEAST if measured else 0
        lean = LEAN + FOR_NEW_WORDS * (1 - wording.coverage(evidence)) + FOR_PARTS * in_parts
        return cls(entails, lean, in_parts)

    def is_cleared(self, reading: Entailment) -> bool:
        return reading.entails > self.entails and reading.lean > self.lean

    def is_narrow(self, reading: Entailment) -> bool:
        return reading.entails < 0 or reading.lean < self.lean + NARROWLY

    def is_open(self, *readings: Entailment) -> bool:
        """Whether a wider reading is worth its time and its risk."""
        return (
            not self.in_parts
            and max(reading.entails for reading in readings) > SETTLED_ENTAILS
            and max(reading.lean for reading in readings) > SETTLED_LEAN
        )


def _has_parts(claim: str) -> bool:
    sizes = [len(content_terms(piece)) for piece in _JOINT.split(claim)]
    pairs = zip(accumulate(sizes), sizes[1:], strict=False)
    return any(min(before, size) >= PART_TERMS for before, size in pairs)
