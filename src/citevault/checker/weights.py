"""Weigh the signs that two assertions in different words are a conflict.

`benchmarks/conflicts_fit.py` fits the weights to planted contradictions, and prints them.
"""

from collections.abc import Mapping

Signs = Mapping[str, float]

# They give the log odds of a conflict before the entailment model has read the pair.
BEFORE_READING: Signs = {
    "constant": -11.72,
    "cosine": 4.99,
    "lead": 7.16,
    "covered": 1.96,
    "rare_terms": 1.44,
    "rarest_term": 2.34,
    "length": -0.7,
    "other_value": 5.76,
    "one_denies": 1.36,
    "denies_the_other": 1.27,
    "absolute": 1.0,
    "has_value": 1.23,
    "own_name": -1.43,
    "list_item": -1.32,
    "no_claim": -0.35,
}
# With its readings, a sum above zero is a conflict.
AFTER_READING: Signs = {
    "constant": -9.8,
    "likelihood": 0.88,
    "lesser_reading": 0.35,
    "greater_reading": 0.64,
    "cosine_with_headings": 0.64,
}
# Above this, it is a doubtful one.
DOUBTFUL = -2.68


def weighed(signs: Signs, weights: Signs) -> float:
    return weights["constant"] + sum(weights[name] * sign for name, sign in signs.items())
