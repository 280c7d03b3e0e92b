"""Logistic regression, for the scripts that fit the product's weights."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

NEWTON_STEPS = 25

Floats = NDArray[np.float64]


def fit_logistic(
    signs: ArrayLike, truth: ArrayLike, *, ridge: float, counts: Floats | float = 1.0
) -> tuple[Floats, float]:
    """Return the signs' weights and the intercept. `counts` says how much each row counts."""
    outcomes = np.array(truth, float)
    rows = np.column_stack([np.array(signs, float), np.ones(len(outcomes))])
    weights = np.zeros(rows.shape[1])
    for _ in range(NEWTON_STEPS):
        chance = 1 / (1 + np.exp(-rows @ weights))
        slope = rows.T @ (counts * (chance - outcomes)) + ridge * weights
        curve = (rows.T * (counts * chance * (1 - chance))) @ rows + ridge * np.eye(len(weights))
        weights -= np.linalg.solve(curve, slope)
    return weights[:-1], float(weights[-1])
