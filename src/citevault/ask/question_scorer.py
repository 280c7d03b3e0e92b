"""Measure a statement against a question by its words, with no model."""

from collections.abc import Mapping
from typing import NamedTuple

from citevault.ask.asked_for import subject_terms
from citevault.ask.confidence import Requirements, with_context
from citevault.ask.followup import ResolvedQuestion
from citevault.evidence.passage import Evidence
from citevault.evidence.statements import Statement, statements_of
from citevault.evidence.terms import term_set
from citevault.sources import dated

# These are in the reranker's logits, to which they are added.
# What it costs to lack the kind of thing that the question asks for, or a name that it gives.
WRONG_KIND = 1.5
WRONG_NAME = 2.0
# The terms that a follow-up adds weigh this many times as much as its subject's.
ADDED_TERM = 2.0
# What it is worth to have one of those terms.
FOLLOWS_UP = 2.0


class Scored(NamedTuple):
    statement: Statement
    score: float


class QuestionScorer:
    """Measures how much of one question's wording a text has."""

    def __init__(self, question: ResolvedQuestion, rarity: Mapping[str, float]) -> None:
        self.text = question.text
        self.asks_about_now = dated.asks_about_now(question.text)
        self.requirements = Requirements(question, rarity)
        self._overlaps: dict[Evidence, list[Scored]] = {}
        self._added_terms = question.added_terms
        self._last_answer = question.last_answer or ""
        self._weights = {
            term: rarity.get(term, 1.0) * (ADDED_TERM if term in question.added_terms else 1)
            for term in subject_terms(question.text)
        }

    def misses_follow_up(self, text: str) -> bool:
        """Whether this is a follow-up, and the text has nothing of what it adds."""
        return bool(self._added_terms) and self._added_terms.isdisjoint(term_set(text))

    def novelty(self, statement: Statement) -> float:
        """Score a statement for a follow-up: up if it has an added term, down if it is a repeat."""
        if self._added_terms and not self.misses_follow_up(statement.in_context):
            return FOLLOWS_UP
        return -FOLLOWS_UP if statement.text in self._last_answer else 0

    def share(self, text: str) -> float:
        """Give the share of the question's terms that the text has. Rare ones count for more."""
        present = term_set(text)
        found = sum(weight for term, weight in self._weights.items() if term in present)
        return found / (sum(self._weights.values()) or 1)

    def penalty(self, statement: Statement) -> float:
        """Give a negative score to a statement that fails one of the question's requirements."""
        penalty = 0.0
        if self.requirements.lacks_kind(statement):
            penalty -= WRONG_KIND
        if self.requirements.names_lacking(statement):
            penalty -= WRONG_NAME
        return penalty

    def overlaps(self, evidence: Evidence) -> list[Scored]:
        """Score a passage's statements by the question's share in each, its context and passage."""
        if evidence not in self._overlaps:
            around = 0.4 * self.share(evidence.passage.prose)
            self._overlaps[evidence] = [
                Scored(
                    each,
                    0.2 * self.share(each.text) + 0.4 * self.share(with_context(each)) + around,
                )
                for each in statements_of(evidence)
            ]
        return self._overlaps[evidence]
