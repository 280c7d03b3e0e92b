"""Fit the weights and the threshold of `ask/confidence.py`, and cross-validate them.

Each question is asked once, and the signs of its best statement are kept in a file. The weights
are a logistic regression's. The threshold is the lowest that keeps WikiQA's false `answered`
replies under a limit.
"""

import argparse
import json
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np
import question_sets
from numpy.typing import NDArray
from question_sets import QuestionSet

from citevault.ask import confidence
from citevault.ask.confidence import Signs

FOLDS = 5
RIDGE = 0.3
NEWTON_STEPS = 25
# The share of WikiQA's questions without an answer that may be `answered`.
MOST_UNEARNED = 0.19
# Only one in this many of SQuAD's questions is asked.
SQUAD_STEP = 6
# The handbooks have few questions, but are most like what people keep, so each counts for more.
HANDBOOK_WEIGHT = 4.0
SET_WEIGHTS = {"wikiqa": 1.0, "squad": 1.0}

Floats = NDArray[np.float64]


class Row(NamedTuple):
    set_name: str
    has_answer: bool
    is_right: bool
    """Whether the first claim quotes the answer."""
    signs: list[float] | None
    """None if the reply would not be `answered` whatever the weights."""


def observe(labelled: QuestionSet) -> list[Row]:
    """Ask each question with every statement convincing, and note what would have been weighed."""
    rows = []
    with labelled.vault as vault:
        for question in labelled.questions:
            with mock.patch.object(confidence, "convinces", return_value=True) as convinces:
                answer = vault.ask(question.text)
            is_weighed = answer.status == "answered" and convinces.called
            row = Row(
                set_name=labelled.name,
                has_answer=bool(question.answers),
                is_right=question.is_answered_first(answer),
                signs=list(convinces.call_args.args[0]) if is_weighed else None,
            )
            rows.append(row)
    return rows


def fit(rows: list[Row]) -> tuple[Floats, float]:
    """Return the signs' weights and the threshold."""
    weighed = [row for row in rows if row.signs]
    signs = np.array([[*row.signs, 1] for row in rows if row.signs])
    right = np.array([row.is_right for row in weighed], float)
    counts = np.array([SET_WEIGHTS.get(row.set_name, HANDBOOK_WEIGHT) for row in weighed])
    weights = np.zeros(signs.shape[1])
    for _ in range(NEWTON_STEPS):
        chance = 1 / (1 + np.exp(-signs @ weights))
        slope = signs.T @ (counts * (chance - right)) + RIDGE * weights
        curve = (signs.T * (counts * chance * (1 - chance))) @ signs + RIDGE * np.eye(len(weights))
        weights -= np.linalg.solve(curve, slope)
    weights = weights[:-1].round(2)  # the threshold takes the place of the intercept

    unanswerable = [row for row in rows if row.set_name == "wikiqa" and not row.has_answer]
    scores = sorted((score(row, weights) for row in unanswerable), reverse=True)
    allowed = int(MOST_UNEARNED * len(unanswerable))
    return weights, round((scores[allowed - 1] + scores[allowed]) / 2, 2)


def score(row: Row, weights: Floats) -> float:
    return float(weights @ row.signs) if row.signs else -np.inf


def cross_validate(rows: list[Row]) -> None:
    """Print each set's figures, with every question judged by a fit that did not see it."""
    answered = []
    for fold in range(FOLDS):
        weights, threshold = fit([row for at, row in enumerate(rows) if at % FOLDS != fold])
        answered += [row for row in rows[fold::FOLDS] if score(row, weights) >= threshold]
    for name in dict.fromkeys(row.set_name for row in rows):
        asked = [row for row in rows if row.set_name == name]
        given = [row for row in answered if row.set_name == name]
        right = sum(row.is_right for row in given)
        answerable = sum(row.has_answer for row in asked)
        unearned = sum(not row.has_answer for row in given)
        print(
            f"{name}: precision {right / len(given):.2f}; recall {right / answerable:.2f};"
            f" answered with no answer {unearned} of {len(asked) - answerable}"
        )


def observe_all(data: Path) -> list[Row]:
    squad = question_sets.squad(data)
    squad = squad._replace(questions=squad.questions[::SQUAD_STEP])
    sets = [question_sets.wikiqa(data), squad, *question_sets.handbooks(data)]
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
