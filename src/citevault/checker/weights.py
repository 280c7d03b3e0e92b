"""Weigh the signs that two assertions in different words are a conflict.

`benchmarks/conflicts_fit.py` fits the weights to planted contradictions, and prints them.
"""

from collections.abc import Mapping

Signs = Mapping[str, float]

# They give the log odds of a conflict before the entailment model has read the pair.
BEFORE_READING: Signs = {
    "constant": -11.82,
    "cosine": 5.0,
    "lead": 7.28,
    "covered": 1.55,
    "rare_terms": 1.36,
    "rarest_term": 2.49,
    "length": -0.6,
    "other_value": 5.41,
    "one_denies": 1.33,
    "denies_the_other": 1.17,
    "absolute": 1.14,
    "has_value": 1.45,
    "own_name": -1.51,
    "list_item": -1.44,
    "no_claim": -0.25,
}
# With its readings, a sum above zero is a conflict.
AFTER_READING: Signs = {
    "constant": -7.17,
    "likelihood": 0.82,
    "lesser_reading": 0.44,
    "greater_reading": 0.52,
    "cosine_with_headings": 0.37,
}
# Above this, it is a doubtful one.
DOUBTFUL = -2.18


def weighed(signs: Signs, weights: Signs) -> float:
    """Add up the weighted signs, as log odds."""
    return weights["constant"] + sum(weights[name] * sign for name, sign in signs.items())
