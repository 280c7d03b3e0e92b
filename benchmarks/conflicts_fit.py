"""Fit the weights in `citevault.checker.weights`, and test them on each set left out in turn.

All the sets are planted in one vault. Pairs of the handbook's own statements count as no conflicts.
A sentence that two sets have counts only for the later one.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from conflicts import PLANTED, Row, copy_of, plant, vault_of
from datasets import records

from citevault.checker import pairs, rivals
from citevault.checker.apart import are_apart
from citevault.checker.candidates import Candidates
from citevault.checker.likeness import Likeness
from citevault.checker.weights import Signs, weighed
from citevault.conflicts import records as stored
from citevault.conflicts.scan import ASSERTIONS_A_READ, Corpus
from citevault.context import Context
from citevault.index import embedding
from citevault.index.vectors import Vectors

HELD_OUT = "eighth"
# It pulls the weights towards zero, since there are few contradictions to learn from.
PENALTY = 0.3
# In log odds: how far a finding must be above the handbook's own likeliest pair.
# The models give slightly different figures from run to run.
MARGIN = 0.45
# So many of the handbook's own pairs may be listed as doubtful.
MOST_DOUBTFUL = 8


class Example(NamedTuple):
    pair: pairs.Pair
    signs: Signs
    row: Row | None
    """The contradiction that it is, if any."""


def fitted(examples: Sequence[Example], left_out: str | None) -> dict[str, float]:
    """A logistic regression, by Newton's method."""
    kept = [each for each in examples if not each.row or each.row["set"] != left_out]
    signs = np.array([[1, *each.signs.values()] for each in kept], dtype=float)
    is_planted = np.array([each.row is not None for each in kept])
    penalty = np.diag([0] + [PENALTY] * len(kept[0].signs))
    weights = np.zeros(len(penalty))
    for _ in range(50):
        chance = 1 / (1 + np.exp(-signs @ weights))
        slope = signs.T @ (chance - is_planted) + penalty @ weights
        step = np.linalg.solve((signs.T * chance * (1 - chance)) @ signs + penalty, slope)
        weights -= step / max(1, abs(step).max() / 2)
    return dict(zip(["constant", *kept[0].signs], weights.round(2).tolist(), strict=True))


def fit(context: Context, rows: dict[str, Row]) -> None:
    """`rows` has each planted sentence's row."""
    with context.db.read() as tx:
        passages = stored.passages(tx)
        vectors = Vectors.of_kind(tx, embedding.model_key(context.encoders), "file")
    corpus = Corpus(context, passages, vectors, lambda *_: None)
    finder = rivals.RivalFinder(context.encoders, [])
    # One set's sentences must not crowd out what another set contradicts.
    neighbours = {
        one: [other for other in others if other.text not in rows]
        for one, others in corpus.neighbours(passages, finder).items()
    }
    likeness = Likeness(context.encoders)
    examples = []
    for pair, signs in pairs.with_signs(neighbours, corpus.index, likeness):
        row = rows.get(pair.whole[0].text)
        if not row or row["words"] in pair.whole[1].text:
            examples.append(Example(pair, signs, row))
    examples = [
        each for each in examples if not are_apart(each.pair, corpus.index.common, likeness)
    ]
    for left_out in [*dict.fromkeys(row["set"] for row in rows.values()), None]:
        trial(finder, corpus.index, examples, len(neighbours) // ASSERTIONS_A_READ, left_out)


def trial(
    finder: rivals.RivalFinder,
    index: Candidates,
    examples: list[Example],
    most_read: int,
    left_out: str | None,
) -> None:
    """Fit without one set, and count what is found of it. With none left out, print the weights."""
    reworded = [
        each
        for each in examples
        if each.pair.is_reworded and each.pair.one.source != each.pair.other.source
    ]
    before = fitted(reworded, left_out)
    ranked = [
        Example(pair._replace(likelihood=pairs.likelihood(pair, signs, before)), signs, row)
        for pair, signs, row in examples
    ]
    ranked.sort(key=lambda each: -each.pair.likelihood)
    seen, read, found, doubtful = set(), [], [], []
    for pair, _, row in ranked:
        if len(seen) == most_read or pair.likelihood < rivals.LIKELY:
            break
        if not row:
            if frozenset(pair.whole) in seen:
                continue
            seen.add(frozenset(pair.whole))
        is_weighed = pair.is_reworded and pair.difference.kind != "value"
        if not is_weighed and (pair.is_match or finder.disagree(pair)):
            found.append(row)
        elif pair.are_sentences and finder.is_doubtful_by_rule(pair, index):
            doubtful.append(row)
        elif pair.is_reworded and (signs := finder.signs_after_reading(pair)):
            read.append(Example(pair, signs, row))
    after = fitted(read, left_out)
    own_pairs = sorted((weighed(each.signs, after) for each in read if not each.row), reverse=True)
    threshold = own_pairs[0] + MARGIN
    after["constant"] = round(after["constant"] - threshold, 2)
    least = round((own_pairs[MOST_DOUBTFUL - 1] + own_pairs[MOST_DOUBTFUL]) / 2 - threshold, 2)
    for pair, signs, row in read:
        if weighed(signs, after) > 0 and pair.difference.kind != "value":
            found.append(row)
        elif weighed(signs, after) > least and pair.are_sentences:
            doubtful.append(row)
    if left_out is None:
        print(f"BEFORE_READING = {before}\nAFTER_READING = {after}\nDOUBTFUL = {least}")
        print(f"With no planted side: {found.count(None)}, and {doubtful.count(None)} doubtful")
        return
    sure = {str(row) for row in found if row and row["set"] == left_out}
    own = {
        str(row): "reworded" in row for row in found + doubtful if row and row["set"] == left_out
    }
    print(
        f"conflicts, {left_out} left out: {len(own)} found, {sum(own.values())} of them reworded,"
        f" {len(own) - len(sure)} doubtful"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path, help="the folder that docs/benchmarks.md describes")
    with copy_of(parser.parse_args().data / "vaults" / "obsidian-help") as folder:
        planted = [row for row in records(PLANTED) if row["set"] != HELD_OUT]
        sentences = plant(folder, planted)
        with vault_of(folder) as vault:
            fit(vault.conflicts._context, dict(zip(sentences, planted, strict=True)))
