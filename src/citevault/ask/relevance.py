"""Which statements answer the question, best first. None, if the evidence does not know."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from citevault.encoders import Encoders
from citevault.evidence.passage import Evidence
from citevault.evidence.statements import Statement, statements_of
from citevault.evidence.terms import content_terms, term_set

PASSAGES = 5
MOST_STATEMENTS = 48
# In the reranker's logits: what the best statement needs, and how far behind another may be.
ANSWERS = -2.5
MARGIN = 2.5
# What having all of the question's words is worth, in logits.
WORDS = 3.0
# Without the reranker, the same two limits as shares of the question's words.
COVERED = 0.48
COVERED_MARGIN = 0.12


class _Scored(NamedTuple):
    statement: Statement
    score: float


class Question:
    def __init__(self, text: str, rarity: Mapping[str, float]) -> None:
        self.text = text
        self._weights = {term: rarity.get(term, 1.0) for term in content_terms(text)}

    def share(self, text: str) -> float:
        """Of the question's words, the rare ones counting for more."""
        present = term_set(text)
        found = sum(weight for term, weight in self._weights.items() if term in present)
        return found / (sum(self._weights.values()) or 1)

    def overlap(self, statement: Statement, passage_share: float) -> float:
        own = 0.2 * self.share(statement.text) + 0.4 * self.share(statement.in_context)
        return own + 0.4 * passage_share


def by_model(
    encoders: Encoders, question: Question, evidence: Sequence[Evidence]
) -> list[Statement]:
    reranker = encoders.reranker()
    logits = reranker.score(question.text, [item.passage.prose for item in evidence])
    best = sorted(zip(logits, evidence, strict=True), key=lambda pair: -pair[0])[:PASSAGES]
    # A statement's score is half its passage's and half its own.
    started = [
        _Scored(statement, logit / 2 + WORDS * overlap)
        for logit, item in best
        for statement, overlap in _overlaps(question, item)
    ]
    started = sorted(started, key=lambda item: -item.score)[:MOST_STATEMENTS]
    own = reranker.score(question.text, [item.statement.in_context for item in started])
    scored = [_Scored(s, score + logit / 2) for (s, score), logit in zip(started, own, strict=True)]
    return _near_best(scored, ANSWERS, MARGIN)


def by_words(question: Question, evidence: Sequence[Evidence]) -> list[Statement]:
    scored = [scored for item in evidence for scored in _overlaps(question, item)]
    return _near_best(scored, COVERED, COVERED_MARGIN)


def _overlaps(question: Question, evidence: Evidence) -> list[_Scored]:
    around = question.share(evidence.passage.prose)
    return [_Scored(s, question.overlap(s, around)) for s in statements_of(evidence)]


def _near_best(scored: list[_Scored], floor: float, margin: float) -> list[Statement]:
    ranked = sorted(scored, key=lambda item: -item.score)
    if not ranked or ranked[0].score < floor:
        return []
    return [item.statement for item in ranked if item.score >= ranked[0].score - margin]
