"""Fit the weights and the threshold of `checker/support.py`, and cross-validate them by document.

Each claim is verified once, and the signs of its best reading are kept in a file. The weights are
a logistic regression's over all the sets together.
"""

import argparse
import json
import zlib
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean
from typing import NamedTuple
from unittest import mock

import claim_sets
import numpy as np
from claim_sets import ClaimSet
from datasets import share
from regression import Floats, fit_logistic

from citevault.checker import paraphrases
from citevault.checker.support import Signs

FOLDS = 5
RIDGE = 0.1
# How much each set's true claims count in all, and how much its others.
SET_WEIGHTS = {
    "lfqa": (200, 400),
    "scifact": (300, 200),
    "wice": (120, 160),
    "technical": (60, 60),
    "inventions": (30, 100),
}
# The fitted log odds that a claim must reach, since a false accept costs more than a refusal.
CAUTION = 0.5


class Row(NamedTuple):
    set_name: str
    document: str
    is_true: bool
    signs: list[float] | None
    """None if the weights have no say: it was quoted, or not read, or a guard objected."""
    held: bool


def observe(labelled: ClaimSet) -> list[Row]:
    """Verify each claim, and note the reading that leans most towards it."""
    readings = []
    make_reading = paraphrases.Reading

    def record(**fields: object) -> paraphrases.Reading:
        readings.append(make_reading(**fields))
        return readings[-1]

    rows = []
    with mock.patch.object(paraphrases, "Reading", record):
        for case, claims in labelled.verdicts():
            allowed = [reading.signs for reading in readings if not reading.objection]
            best = max(allowed, key=lambda signs: signs.lean, default=None)
            readings.clear()
            row = Row(
                set_name=labelled.name,
                document=case.claim if case.against == "sources" else case.against,
                is_true=case.is_true,
                signs=list(best) if best else None,
                held=bool(claims) and all(claim.holds for claim in claims),
            )
            rows.append(row)
    return rows


def fit(rows: list[Row]) -> tuple[Floats, float]:
    """Return the signs' weights and the threshold."""
    sizes = Counter((row.set_name, row.is_true) for row in rows)
    weighed = [row for row in rows if row.signs]
    counts = np.zeros(len(weighed))
    for at, row in enumerate(weighed):
        for_true, for_others = SET_WEIGHTS[row.set_name]
        counts[at] = (for_true if row.is_true else for_others) / sizes[row.set_name, row.is_true]
    weights, intercept = fit_logistic(
        signs=[row.signs for row in rows if row.signs],
        truth=[row.is_true for row in weighed],
        ridge=RIDGE,
        counts=counts,
    )
    return weights.round(3), round(CAUTION - intercept, 2)


def fold_of(row: Row) -> int:
    return zlib.crc32(row.document.encode()) % FOLDS


def cross_validate(rows: list[Row]) -> None:
    """Print each set's figures, with every claim judged by a fit that did not see its document."""
    accepted = defaultdict(list)
    for fold in range(FOLDS):
        weights, threshold = fit([row for row in rows if fold_of(row) != fold])
        for row in rows:
            if fold_of(row) == fold:
                holds = bool(weights @ row.signs > threshold) if row.signs else row.held
                accepted[row.set_name, row.is_true].append(holds)
    for name in SET_WEIGHTS:
        kept, let_through = accepted[name, True], accepted[name, False]
        print(
            f"{name}: balanced accuracy {(mean(kept) + 1 - mean(let_through)) / 2:.3f};"
            f" true claims kept {share(kept)}; false accepts {share(let_through)}"
        )


def observe_all(data: Path) -> list[Row]:
    public = [claim_sets.lfqa(data), claim_sets.scifact(data), claim_sets.wice(data)]
    sets = [*public, claim_sets.technical(), claim_sets.inventions()]
    return [row for labelled in sets for row in observe(labelled)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that docs/benchmarks.md describes")
    parser.add_argument("--cache", type=Path, help="a file that keeps the signs between runs")
    arguments = parser.parse_args()
    if arguments.cache and arguments.cache.exists():
        rows = [Row(*row) for row in json.loads(arguments.cache.read_text())]
    else:
        rows = observe_all(arguments.data)
    if arguments.cache:
        arguments.cache.write_text(json.dumps(rows))
    cross_validate(rows)
    weights, threshold = fit(rows)
    print(f"WEIGHTS = {Signs(*weights.tolist())}\nTHRESHOLD = {threshold}")


if __name__ == "__main__":
    main()
