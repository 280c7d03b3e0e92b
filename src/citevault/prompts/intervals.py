"""Means and shares with 95% intervals. A case is the unit, since its claims fail together."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

_Z = 1.96
FEWEST_FOR_A_MEAN = 5
"""With fewer cases, their spread says too little to give a mean an interval."""


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float | None
    high: float | None

    @property
    def excludes_zero(self) -> bool:
        return self.low is not None and self.high is not None and not self.low <= 0 <= self.high


def mean(values: Sequence[float], *, least: float = -math.inf) -> Estimate:
    """Student's interval. `least` is the smallest value that there can be."""
    centre = statistics.fmean(values)
    if len(values) < FEWEST_FOR_A_MEAN:
        return Estimate(centre, None, None)
    freedom = len(values) - 1
    # Fisher's expansion of Student's quantile, which is right to 0.01 from four degrees on.
    quantile = _Z + 2.372 / freedom + 2.823 / freedom**2 + 2.556 / freedom**3
    margin = quantile * statistics.stdev(values) / math.sqrt(len(values))
    return Estimate(centre, max(centre - margin, least), centre + margin)


def share(flags: Sequence[float]) -> Estimate:
    """Wilson's interval, which stays wide when all of a few cases went one way."""
    count = len(flags)
    hits = sum(flags)
    centre = (hits + _Z**2 / 2) / (count + _Z**2)
    margin = _Z * math.sqrt(hits * (count - hits) / count + _Z**2 / 4) / (count + _Z**2)
    return Estimate(hits / count, max(centre - margin, 0), min(centre + margin, 1))


def change_of_share(changes: Sequence[float]) -> Estimate:
    """Bonett and Price's interval for paired shares. Each change is -1, 0 or 1."""
    count = len(changes) + 2
    gained = (changes.count(1) + 1) / count
    lost = (changes.count(-1) + 1) / count
    centre = gained - lost
    margin = _Z * math.sqrt((gained + lost - centre**2) / count)
    return Estimate(statistics.fmean(changes), max(centre - margin, -1), min(centre + margin, 1))
