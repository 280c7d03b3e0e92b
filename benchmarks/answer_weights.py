"""Fit the weights and the threshold of `ask/confidence.py`, and cross-validate them.

Each question is asked once, and the signs of its best statements are kept in a file. The weights
are a logistic regression's. Each threshold is the lowest that keeps false `answered` replies
under a limit: WikiQA's for small vaults, and the large handbooks' for large ones.
"""

import argparse
import pickle
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np
import question_sets
from question_sets import QuestionSet
from regression import Floats, fit_logistic

from citevault.ask import confidence
from citevault.ask.confidence import Signs

FOLDS = 5
RIDGE = 1.0
# The share of WikiQA's questions without an answer that may be `answered`.
MOST_UNEARNED = 0.18
# The share of all questions in a large vault that may be `answered` without the answer.
MOST_MISLEADING = 0.055
# Only one in this many of SQuAD's questions is asked.
SQUAD_STEP = 6


class Weighed(NamedTuple):
    signs: list[float]
    is_right: bool


class Row(NamedTuple):
    set_name: str
    is_large_vault: bool
    has_answer: bool
    is_shown: bool
    """Whether the reply quotes the answer anywhere."""
    contenders: list[Weighed]
    """Empty if the reply would not be `answered` whatever the weights."""


def observe(labelled: QuestionSet) -> list[Row]:
    """Ask each question, and note the statements that were weighed."""
    rows = []
    with labelled.vault as vault:
        for question in labelled.questions:
            real = confidence.most_convincing
            with mock.patch.object(confidence, "most_convincing", wraps=real) as choosing:
                answer = vault.ask(question.text)
            contenders = []
            for statement, signs in choosing.call_args.args[0] if choosing.called else []:
                quoted = f"{statement.text} {confidence.announced_by(statement)}"
                contenders.append(Weighed(list(signs), question.is_answered_in(quoted)))
            row = Row(
                set_name=labelled.name,
                is_large_vault=choosing.called and choosing.call_args.kwargs["is_large_vault"],
                has_answer=bool(question.answers),
                is_shown=question.is_answered_by(answer.claims),
                contenders=contenders,
            )
            rows.append(row)
    return rows


class Fit(NamedTuple):
    weights: Floats
    threshold: float
    large_vault_threshold: float

    def is_answered(self, row: Row) -> bool:
        threshold = self.large_vault_threshold if row.is_large_vault else self.threshold
        return score(row, self.weights) >= threshold


def fit(rows: list[Row]) -> Fit:
    """Fit the signs' weights, and then choose the thresholds."""
    weighed = [each for row in rows for each in row.contenders]
    weights, _ = fit_logistic(  # the threshold takes the place of the intercept
        signs=[each.signs for each in weighed],
        truth=[each.is_right for each in weighed],
        ridge=RIDGE,
    )
    weights = weights.round(2)

    unanswerable = [row for row in rows if row.set_name == "wikiqa" and not row.has_answer]
    large = [row for row in rows if row.is_large_vault]
    misleading = [row for row in large if not row.is_shown]
    return Fit(
        weights=weights,
        threshold=_letting_pass(int(MOST_UNEARNED * len(unanswerable)), unanswerable, weights),
        large_vault_threshold=_letting_pass(int(MOST_MISLEADING * len(large)), misleading, weights),
    )


def _letting_pass(count: int, rows: list[Row], weights: Floats) -> float:
    """Give the threshold that only so many of the rows pass."""
    scores = sorted((score(row, weights) for row in rows), reverse=True)
    return round((scores[count - 1] + scores[count]) / 2, 2)


def score(row: Row, weights: Floats) -> float:
    return max((float(weights @ each.signs) for each in row.contenders), default=-np.inf)


def cross_validate(rows: list[Row]) -> None:
    """Print each set's figures, with every question judged by a fit that did not see it."""
    answered = []
    for fold in range(FOLDS):
        fitted = fit([row for at, row in enumerate(rows) if at % FOLDS != fold])
        for row in rows[fold::FOLDS]:
            if fitted.is_answered(row):
                chosen = max(row.contenders, key=lambda each: fitted.weights @ each.signs)
                answered.append(row._replace(contenders=[chosen]))
    for name in dict.fromkeys(row.set_name for row in rows):
        asked = [row for row in rows if row.set_name == name]
        given = [row for row in answered if row.set_name == name]
        right = sum(row.contenders[0].is_right for row in given)
        answerable = sum(row.has_answer for row in asked)
        unearned = sum(not row.has_answer for row in given)
        print(
            f"{name}: precision {right / len(given):.2f}; recall {right / answerable:.2f};"
            f" answered with no answer {unearned} of {len(asked) - answerable};"
            f" answered without the answer {sum(not row.is_shown for row in given)} of {len(asked)}"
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
        rows = pickle.loads(arguments.cache.read_bytes())
    else:
        rows = observe_all(arguments.data)
    if arguments.cache:
        arguments.cache.write_bytes(pickle.dumps(rows))
    cross_validate(rows)
    fitted = fit(rows)
    print(f"WEIGHTS = {Signs(*fitted.weights.tolist())}")
    print(f"THRESHOLD = {fitted.threshold}")
    print(f"LARGE_VAULT_THRESHOLD = {fitted.large_vault_threshold}")


if __name__ == "__main__":
    main()
