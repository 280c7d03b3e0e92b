"""Weigh the signs that two assertions in different words are a conflict.

`benchmarks/conflicts_fit.py` fits the weights to planted contradictions, and prints them.
"""

from collections.abc import Mapping

Signs = Mapping[str, float]

# They give the log odds of a conflict before the entailment model has read the pair.
BEFORE_READING: Signs = {
    "constant": -10.56,
    "cosine": 2.73,
    "lead": 7.82,
    "covered": 2.99,
    "rare_terms": 1.88,
    "names_subject": 0.71,
    "other_value": 5.58,
    "one_denies": 1.8,
    "absolute": 0.99,
    "has_value": 1.44,
    "own_name": -1.73,
    "list_item": -1.21,
    "no_claim": -0.54,
}
# With its readings, a sum above zero is a conflict.
AFTER_READING: Signs = {
    "constant": -14.05,
    "likelihood": 0.6,
    "lesser_reading": 0.12,
    "greater_reading": 1.02,
    "cosine_with_headings": 1.02,
}


def weighed(signs: Signs, weights: Signs) -> float:
    return weights["constant"] + sum(weights[name] * sign for name, sign in signs.items())
