"""Score statements against a question, and keep those that answer it, best first."""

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

# Scores are in the reranker's logits, unless a comment says otherwise.

# Statements are taken from this many of the best passages.
PASSAGES = 5
# This many are shown when none of them answers.
CLOSEST_PASSAGES = 3
# A language model is shown up to this many passages, which may be this far behind the best.
READABLE_PASSAGES = 10
READABLE_MARGIN = 8.0
# The reranker takes nearly all of an answer's time. So it reads a first batch of passages, and
# then small batches only until some passage scores enough.
FIRST_BATCH = 12
NEXT_BATCH = 4
ENOUGH = 3.0
# For the same reason it reads only this many statements, and only those this near the best.
MOST_STATEMENTS = 24
PROMISING = 2.0
# What the best statement must score, and how far behind it another may be.
ANSWERS = -3.5
MARGIN = 2.5
# A statement with none of the question's words mostly scores by its neighbours.
WORDLESS_MARGIN = 1.0
# Below this, a match that lacks some of the question's words is only a partial answer.
CONVINCES = 1.0
# What it is worth to have all of the question's words.
WORDS = 3.0
# What it costs to lack the number or time that the question asks for.
RIGHT_KIND = 1.5
# The terms that a follow-up adds weigh this many times as much as its subject's.
ADDED_TERM = 2.0
# What it is worth to have one of those terms.
FOLLOWS_UP = 2.0
# A statement is reranked three ways: its passage, itself in context, and itself alone.
PASSAGE_SHARE = 0.5
FRAMED_SHARE = 0.35
ALONE_SHARE = 0.15
# A memory gives way to one with this share of its words and this much more of the question's.
LOOKS_ALIKE = 0.4
OUTDONE = 0.25
# Without the reranker, these replace ANSWERS and MARGIN. They are shares of the question's words.
COVERED = 0.48
COVERED_MARGIN = 0.12

_ASKS_AMOUNT = re.compile(r"\bhow (?:many|much|long|old|often|far|big)\b", re.IGNORECASE)
_ASKS_TIME = re.compile(r"^when\b|\bwhat (?:time|day|date|year)\b", re.IGNORECASE)

_Rate = Callable[[Sequence[str]], Sequence[float]]


class Scored(NamedTuple):
    statement: Statement
    score: float


class Relevant(NamedTuple):
    statements: list[Statement]
    passages: list[Evidence]
    """For a model to read: those of the statements, then others that may bear on the question."""
    candidates: Sequence[Scored] = ()
    """Every statement of the passages that were read, best first, whether it answers or not."""
    closest: Sequence[Statement] = ()
    """The best statement of each of the closest passages."""
    doubt: str | None = None
    """Why the statements may not be the answer, as a sentence for the reader."""


class QuestionScorer:
    """Measures how much of one question's wording a text has."""

    def __init__(self, question: ResolvedQuestion, rarity: Mapping[str, float]) -> None:
        self.text = question.text
        self._added_terms = question.added_terms
        self._last_answer = question.last_answer or ""
        self._weights = {
            term: rarity.get(term, 1.0) * (ADDED_TERM if term in question.added_terms else 1)
            for term in content_terms(question.text)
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

    def lacking(self, text: str) -> list[str]:
        """List the question's words that the text does not have."""
        absent = self._weights.keys() - term_set(text)
        return [word for word in re.findall(r"\w+", self.text) if term_set(word) & absent]

    def kind_penalty(self, statement: Statement) -> float:
        """Give a negative score if a number or a time is asked for and the statement has none."""
        asks_time = _ASKS_TIME.search(self.text)
        if not asks_time and not _ASKS_AMOUNT.search(self.text):
            return 0
        if asks_time and calendar_names(statement.text):
            return 0
        return 0 if amounts(statement.text) else -RIGHT_KIND

    def overlap(self, statement: Statement, passage_share: float) -> float:
        """Mix the question's shares in the statement, its context and its passage."""
        own = 0.2 * self.share(statement.text) + 0.4 * self.share(statement.in_context)
        return own + 0.4 * passage_share


def without_look_alikes(question: QuestionScorer, evidence: Sequence[Evidence]) -> list[Evidence]:
    """Drop each memory that resembles another which matches the question better.

    The reranker scores the port of another service almost as high as the one that was asked for.
    """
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
    """Choose statements with the reranker."""
    rate = partial(encoders.reranker().score, question.text)
    ranked = _rank_passages(rate, evidence)
    scored = _score_statements(rate, question, ranked[:PASSAGES])
    very_near = _near_best(scored, ANSWERS, WORDLESS_MARGIN)
    best = [
        statement
        for statement in _near_best(scored, ANSWERS, MARGIN)
        if statement in very_near or question.share(statement.text)
    ]
    doubt = None
    if best:
        their_passages = " ".join(statement.evidence.passage.prose for statement in best)
        top_score = max(item.score for item in scored)
        words = ", ".join(f"“{word}”" for word in question.lacking(their_passages))
        if words and (top_score < CONVINCES or question.misses_follow_up(their_passages)):
            doubt = f"These quotes may not answer the question: they do not mention {words}."
    readable = [item for logit, item in ranked if logit >= ranked[0][0] - READABLE_MARGIN]
    return Relevant(
        statements=best,
        passages=_passages_for_model(best, readable),
        candidates=_candidates(question, scored, ranked),
        # A low logit says little, so the search's first choice is shown as well.
        closest=_closest(question, [ranked[0][1], evidence[0], *(item for _, item in ranked)]),
        doubt=doubt,
    )


def by_words(question: QuestionScorer, evidence: Sequence[Evidence]) -> Relevant:
    """Choose statements by the words that they share with the question."""
    scored = [scored for item in evidence for scored in _overlaps(question, item)]
    best = _near_best(scored, COVERED, COVERED_MARGIN)
    return Relevant(
        statements=best,
        passages=_passages_for_model(best, evidence[:PASSAGES]),
        candidates=sorted(scored, key=lambda item: -item.score),
        closest=_closest(question, evidence),
    )


def _candidates(
    question: QuestionScorer, scored: Sequence[Scored], passages: Sequence[tuple[float, Evidence]]
) -> list[Scored]:
    """Score the statements that the reranker did not read by their passages, and rank them all."""
    scores = {}
    for logit, passage in passages:
        for statement, overlap in _overlaps(question, passage):
            guess = logit + WORDS * overlap + question.kind_penalty(statement)
            scores[statement] = min(guess, min((item.score for item in scored), default=guess))
    scores.update(scored)
    return sorted((Scored(*pair) for pair in scores.items()), key=lambda item: -item.score)


def _closest(question: QuestionScorer, passages: Sequence[Evidence]) -> list[Statement]:
    """Find the statement with most of the question's words in each of the first few passages."""
    closest = []
    for passage in list(dict.fromkeys(passages))[:CLOSEST_PASSAGES]:
        if overlaps := _overlaps(question, passage):
            closest.append(max(overlaps, key=lambda item: item.score).statement)
    return closest


def _rank_passages(rate: _Rate, evidence: Sequence[Evidence]) -> list[tuple[float, Evidence]]:
    texts = [item.passage.prose for item in evidence]
    logits = [*rate(texts[:FIRST_BATCH])]
    while len(logits) < len(texts) and max(logits) < ENOUGH:
        logits += rate(texts[len(logits) : len(logits) + NEXT_BATCH])
    return sorted(zip(logits, evidence, strict=False), key=lambda pair: -pair[0])


def _score_statements(
    rate: _Rate, question: QuestionScorer, passages: Sequence[tuple[float, Evidence]]
) -> list[Scored]:
    scored = []
    for logit, passage in passages:
        for statement, overlap in _overlaps(question, passage):
            score = PASSAGE_SHARE * logit + WORDS * overlap + question.kind_penalty(statement)
            scored.append(Scored(statement, score + question.novelty(statement)))
    # Under a heading that matches, every statement scores alike; alone, some make no sense.
    scored = _leading(scored, PROMISING)[:MOST_STATEMENTS]
    framed = rate([item.statement.in_context for item in scored])
    scored = _leading(_add_logits(scored, FRAMED_SHARE, framed), MARGIN)
    return _add_logits(scored, ALONE_SHARE, rate([item.statement.text for item in scored]))


def _add_logits(scored: Sequence[Scored], share: float, logits: Sequence[float]) -> list[Scored]:
    pairs = zip(scored, logits, strict=True)
    return [Scored(statement, score + share * logit) for (statement, score), logit in pairs]


def _passages_for_model(best: Sequence[Statement], others: Sequence[Evidence]) -> list[Evidence]:
    passages = dict.fromkeys([*(statement.evidence for statement in best), *others])
    return list(passages)[:READABLE_PASSAGES] if best else []


def _overlaps(question: QuestionScorer, evidence: Evidence) -> list[Scored]:
    around = question.share(evidence.passage.prose)
    return [Scored(s, question.overlap(s, around)) for s in statements_of(evidence)]


def _leading(scored: Sequence[Scored], margin: float) -> list[Scored]:
    """Keep those within `margin` of the best, best first."""
    ranked = sorted(scored, key=lambda item: -item.score)
    return [item for item in ranked if item.score >= ranked[0].score - margin]


def _near_best(scored: list[Scored], floor: float, margin: float) -> list[Statement]:
    """Keep the statements within `margin` of the best, or none if the best is below `floor`."""
    leading = _leading(scored, margin)
    return [item.statement for item in leading] if leading and leading[0].score >= floor else []
