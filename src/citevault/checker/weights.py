"""Weigh the signs that two assertions in different words are a conflict.

`benchmarks/conflicts_fit.py` fits the weights to planted contradictions, and prints them.
"""

from collections.abc import Mapping

Signs = Mapping[str, float]

# They give the log odds of a conflict before the entailment model has read the pair.
BEFORE_READING: Signs = {
    "constant": -10.55,
    "cosine": 2.72,
    "lead": 7.83,
    "covered": 3.0,
    "rare_terms": 1.88,
    "names_subject": 0.71,
    "other_value": 5.57,
    "one_denies": 1.8,
    "absolute": 0.99,
    "has_value": 1.45,
    "own_name": -1.73,
    "list_item": -1.2,
    "no_claim": -0.54,
}
# With its readings, a sum above zero is a conflict.
AFTER_READING: Signs = {
    "constant": -13.98,
    "likelihood": 0.57,
    "lesser_reading": 0.12,
    "greater_reading": 1.03,
    "cosine_with_headings": 0.95,
}


def weighed(signs: Signs, weights: Signs) -> float:
    return weights["constant"] + sum(weights[name] * sign for name, sign in signs.items())
