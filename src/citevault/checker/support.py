"""Weigh the signs that a premise supports a claim.

The entailment model alone is too strict: it calls a claim neutral whenever that is worded more
broadly than its evidence. `benchmarks/checker_weights.py` fits the weights and the threshold.
"""

from __future__ import annotations

import math
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from citevault.checker.premises import Wording
from citevault.evidence.terms import content_terms, term_set
from citevault.regexes import lazy_regex

if TYPE_CHECKING:
    from citevault.encoders.runtime import Entailment

# In log odds of entailment. Below this, a claim mostly adds something of its own.
DOUBTFUL = -5.0
# A part of a claim says something if it has this many terms.
PART_TERMS = 3
_JOINT = lazy_regex(r"[,;]\s|[()]|\b(?:and|but|which|while|where|after|before|when)\b")


class Signs(NamedTuple):
    lean: float
    """How far the model is from contradiction towards entailment, in log odds."""
    doubt: float
    """How far its log odds of entailment are below `DOUBTFUL`."""
    new_terms: float
    """How many of the claim's terms the evidence lacks."""
    relevance: float
    """The reranker's logit for the best statement."""
    length: float
    """The logarithm of the claim's number of terms. A long one may have a few new ones."""
    in_parts: float
    """1 if the claim has several parts, since the model overlooks one that is unsupported."""


WEIGHTS = Signs(
    lean=0.167, doubt=-0.416, new_terms=-0.371, relevance=0.098, length=1.645, in_parts=-0.843
)
# What the weighted signs must add up to.
THRESHOLD = 3.15


def signs_of(entailment: Entailment, wording: Wording, evidence: str, relevance: float) -> Signs:
    return Signs(
        lean=entailment.lean,
        doubt=max(DOUBTFUL - entailment.entails, 0),
        new_terms=len(wording.terms - term_set(evidence)),
        relevance=relevance,
        length=math.log(len(wording.terms) or 1),
        in_parts=float(has_parts(wording.claim)),
    )


def margin(signs: Signs) -> float:
    """How far the signs are above the threshold. They show support if it is positive."""
    return sum(weight * sign for weight, sign in zip(WEIGHTS, signs, strict=True)) - THRESHOLD


def has_parts(claim: str) -> bool:
    """Whether a comma or a conjunction divides the claim into parts that each say something."""
    sizes = [len(content_terms(piece)) for piece in _JOINT.split(claim)]
    pairs = zip(accumulate(sizes), sizes[1:], strict=False)
    return any(min(before, size) >= PART_TERMS for before, size in pairs)
