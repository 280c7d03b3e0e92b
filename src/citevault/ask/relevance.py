"""Which statements answer the question, best first. None, if the evidence does not know."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from citevault.ask.followup import ResolvedQuestion
from citevault.checker.quantities import amounts, calendar_names
from citevault.encoders import Encoders
from citevault.evidence.passage import Evidence
from citevault.evidence.statements import Statement, statements_of
from citevault.evidence.terms import content_terms, shared, term_set

PASSAGES = 5
# A model is also shown passages that are this far behind the best, in the reranker's logits.
READABLE_PASSAGES, READABLE_MARGIN = 10, 8.0
# The reranker is nearly all of an answer's time. It reads the first passages, then a few more at
# a time until one has this logit; and only the statements that are this near the most promising.
FIRST, MORE, ENOUGH = 12, 4, 3.0
MOST_STATEMENTS, PROMISING = 24, 2.0
# In the reranker's logits: what the best statement needs, and how far behind another may be.
ANSWERS = -3.5
MARGIN = 2.5
# A statement with none of the question's words mostly scores by its neighbours.
WORDLESS_MARGIN = 1.0
# Below this, a match that lacks some of the question's words is only a partial answer.
CONVINCES = 1.0
# What having all of the question's words is worth, in logits.
WORDS = 3.0
# And having the number or time that it asks for.
RIGHT_KIND = 1.5
# A follow-up's own terms weigh this much more than its subject's, and are worth this in logits.
OWN_TERM, FOLLOWS_UP = 2.0, 2.0
PASSAGE_SHARE, FRAMED_SHARE, ALONE_SHARE = 0.5, 0.35, 0.15
# A memory gives way to one with this share of its words and this much more of the question's.
LOOKS_ALIKE, OUTDONE = 0.4, 0.25
# Without the reranker, the same two limits as shares of the question's words.
COVERED = 0.48
COVERED_MARGIN = 0.12

_ASKS_AMOUNT = re.compile(r"\bhow (?:many|much|long|old|often|far|big)\b", re.IGNORECASE)
_ASKS_TIME = re.compile(r"^when\b|\bwhat (?:time|day|date|year)\b", re.IGNORECASE)

_Rate = Callable[[Sequence[str]], Sequence[float]]


class _Scored(NamedTuple):
    statement: Statement
    score: float


class Relevant(NamedTuple):
    statements: list[Statement]
    unmatched: list[str]
    """Words of the question that a weak match lacks, so that it may be about something else."""
    passages: list[Evidence]
    """For a model to read: those of the statements, then others that may bear on the question."""


class QuestionScorer:
    def __init__(self, asked: ResolvedQuestion, rarity: Mapping[str, float]) -> None:
        self.text, self._own, self._after = asked.text, asked.own, asked.after or ""
        self._weights = {
            term: rarity.get(term, 1.0) * (OWN_TERM if term in asked.own else 1)
            for term in content_terms(asked.text)
        }

    def is_evaded_by(self, text: str) -> bool:
        """Whether this is a follow-up, and the text has nothing of what it adds."""
        return bool(self._own) and self._own.isdisjoint(term_set(text))

    def novelty(self, statement: Statement) -> float:
        """A follow-up shares most of its words with the last answer, and does not want it again."""
        if self._own and not self.is_evaded_by(statement.in_context):
            return FOLLOWS_UP
        return -FOLLOWS_UP if statement.text in self._after else 0

    def share(self, text: str) -> float:
        """Of the question's words, the rare ones counting for more."""
        present = term_set(text)
        found = sum(weight for term, weight in self._weights.items() if term in present)
        return found / (sum(self._weights.values()) or 1)

    def lacking(self, text: str) -> list[str]:
        absent = self._weights.keys() - term_set(text)
        return [word for word in re.findall(r"\w+", self.text) if term_set(word) & absent]

    def fit(self, statement: Statement) -> float:
        """A penalty if a number or a time is asked for and the statement has none."""
        timed = _ASKS_TIME.search(self.text)
        if not (timed or _ASKS_AMOUNT.search(self.text)) or (
            timed and calendar_names(statement.text)
        ):
            return 0
        return 0 if amounts(statement.text) else -RIGHT_KIND

    def overlap(self, statement: Statement, passage_share: float) -> float:
        own = 0.2 * self.share(statement.text) + 0.4 * self.share(statement.in_context)
        return own + 0.4 * passage_share


def without_look_alikes(question: QuestionScorer, evidence: Sequence[Evidence]) -> list[Evidence]:
    """The reranker scores the port of another service almost as the port that was asked for."""
    memories = {
        item: (term_set(item.passage.text), question.share(item.passage.prose))
        for item in evidence
        if item.kind == "memory"
    }
    outdone = {
        item
        for item, (terms, share) in memories.items()
        for others, better in memories.values()
        if better >= share + OUTDONE and shared(terms, others) >= LOOKS_ALIKE
    }
    return [item for item in evidence if item not in outdone]


def by_model(
    encoders: Encoders, question: QuestionScorer, evidence: Sequence[Evidence]
) -> Relevant:
    rate = partial(encoders.reranker().score, question.text)
    ranked = _passages(rate, evidence)
    scored = _statements(rate, question, ranked[:PASSAGES])
    close = _near_best(scored, ANSWERS, WORDLESS_MARGIN)
    near = _near_best(scored, ANSWERS, MARGIN)
    best_ones = [s for s in near if s in close or question.share(s.text)]
    around = " ".join(statement.evidence.passage.prose for statement in best_ones)
    weak = best_ones and (max(s.score for s in scored) < CONVINCES or question.is_evaded_by(around))
    others = [item for logit, item in ranked if logit >= ranked[0][0] - READABLE_MARGIN]
    return Relevant(best_ones, question.lacking(around) if weak else [], _read(best_ones, others))


def by_words(question: QuestionScorer, evidence: Sequence[Evidence]) -> Relevant:
    scored = [scored for item in evidence for scored in _overlaps(question, item)]
    best = _near_best(scored, COVERED, COVERED_MARGIN)
    return Relevant(best, [], _read(best, evidence[:PASSAGES]))


def _passages(rate: _Rate, evidence: Sequence[Evidence]) -> list[tuple[float, Evidence]]:
    texts = [item.passage.prose for item in evidence]
    logits = [*rate(texts[:FIRST])]
    while len(logits) < len(texts) and max(logits) < ENOUGH:
        logits += rate(texts[len(logits) : len(logits) + MORE])
    return sorted(zip(logits, evidence, strict=False), key=lambda pair: -pair[0])


def _statements(
    rate: _Rate, question: QuestionScorer, passages: Sequence[tuple[float, Evidence]]
) -> list[_Scored]:
    scored = [
        _Scored(s, PASSAGE_SHARE * logit + WORDS * overlap + question.fit(s) + question.novelty(s))
        for logit, item in passages
        for s, overlap in _overlaps(question, item)
    ]
    # Under a heading that matches, every statement scores alike; alone, some make no sense.
    scored = _leading(scored, PROMISING)[:MOST_STATEMENTS]
    framed = rate([item.statement.in_context for item in scored])
    scored = _leading(_plus(scored, FRAMED_SHARE, framed), MARGIN)
    return _plus(scored, ALONE_SHARE, rate([item.statement.text for item in scored]))


def _plus(scored: Sequence[_Scored], share: float, logits: Sequence[float]) -> list[_Scored]:
    pairs = zip(scored, logits, strict=True)
    return [_Scored(statement, score + share * logit) for (statement, score), logit in pairs]


def _read(best: Sequence[Statement], others: Sequence[Evidence]) -> list[Evidence]:
    passages = dict.fromkeys([*(statement.evidence for statement in best), *others])
    return list(passages)[:READABLE_PASSAGES] if best else []


def _overlaps(question: QuestionScorer, evidence: Evidence) -> list[_Scored]:
    around = question.share(evidence.passage.prose)
    return [_Scored(s, question.overlap(s, around)) for s in statements_of(evidence)]


def _leading(scored: Sequence[_Scored], margin: float) -> list[_Scored]:
    ranked = sorted(scored, key=lambda item: -item.score)
    return [item for item in ranked if item.score >= ranked[0].score - margin]


def _near_best(scored: list[_Scored], floor: float, margin: float) -> list[Statement]:
    leading = _leading(scored, margin)
    return [item.statement for item in leading] if leading and leading[0].score >= floor else []
