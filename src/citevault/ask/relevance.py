"""Score statements against a question, and keep those that answer it, best first."""

from collections.abc import Sequence
from typing import NamedTuple

from citevault.ask import confidence
from citevault.ask.confidence import with_context
from citevault.ask.contenders import Rate, contenders_among, reason_for_doubt, whole_comparison
from citevault.ask.outdated import outdated_among, set_back
from citevault.ask.question_scorer import QuestionScorer, Scored
from citevault.encoders import Encoders
from citevault.evidence.passage import Evidence
from citevault.evidence.statements import Statement
from citevault.evidence.terms import shared, term_set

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
ANSWERS = -4.2
MARGIN = 2.5
# A statement with none of the question's words mostly scores by its neighbours.
WORDLESS_MARGIN = 1.0
# What it is worth to have all of the question's words.
WORDS = 1.5
# A statement is reranked three ways: its passage, itself in context, and itself alone.
PASSAGE_SHARE = 0.35
FRAMED_SHARE = 0.5
ALONE_SHARE = 0.15
# A memory gives way to one with this share of its words and this much more of the question's.
LOOKS_ALIKE = 0.4
OUTDONE = 0.25
# Without the reranker, these replace ANSWERS and MARGIN. They are shares of the question's words.
COVERED = 0.48
COVERED_MARGIN = 0.12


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
    encoders: Encoders, question: QuestionScorer, evidence: Sequence[Evidence], vault_size: int
) -> Relevant:
    """Choose statements with the reranker."""
    rate = _rater(encoders, question.text)
    ranked = _rank_passages(rate, evidence)
    is_large_vault = vault_size > confidence.LARGE_VAULT
    outdated = set()
    if question.asks_about_now:
        outdated = outdated_among(evidence, ranked, is_large_vault=is_large_vault)
    ranked = set_back(ranked, outdated)
    scored = _score_statements(rate, question, ranked[:PASSAGES])
    near = _near_best(scored, ANSWERS, MARGIN)
    very_near = _near_best(scored, ANSWERS, WORDLESS_MARGIN)
    leading = [item for item in near if item in very_near or question.share(item.statement.text)]
    best = [item.statement for item in leading]
    contenders = contenders_among(rate, question, leading, evidence, outdated)
    answer = whole_comparison(question, contenders, best) or confidence.most_convincing(
        contenders, is_large_vault=is_large_vault
    )
    if answer:
        best = list(dict.fromkeys([answer, *best]))
        reason = None
    else:
        reason = reason_for_doubt(question, best, outdated)
        # The answer is then as likely to be in a statement that has other words.
        best = list(dict.fromkeys([*best, *(item.statement for item in near)]))
    # A low logit says little, so the search's first choice is shown as well.
    closest_first = [ranked[0][1], evidence[0], *(item for _, item in ranked)]
    readable = [item for logit, item in ranked if logit >= ranked[0][0] - READABLE_MARGIN]
    return Relevant(
        statements=best,
        passages=_passages_for_model(best, readable),
        candidates=_candidates(question, scored, ranked),
        closest=_closest(question, closest_first),
        doubt=_doubt(reason),
    )


def by_words(question: QuestionScorer, evidence: Sequence[Evidence]) -> Relevant:
    """Choose statements by the words that they share with the question."""
    scored = [item for passage in evidence for item in question.overlaps(passage)]
    best = [item.statement for item in _near_best(scored, COVERED, COVERED_MARGIN)]
    shortfalls = [question.requirements.shortfall(statement, best) for statement in best]
    return Relevant(
        statements=best,
        passages=_passages_for_model(best, evidence[:PASSAGES]),
        candidates=sorted(scored, key=lambda item: -item.score),
        closest=_closest(question, evidence),
        doubt=_doubt(shortfalls[0]) if best and all(shortfalls) else None,
    )


def _rater(encoders: Encoders, question: str) -> Rate:
    """Make a function that gives the reranker's logits, and has it read no text twice."""
    reranker = encoders.reranker()
    logits: dict[str, float] = {}

    def rate(texts: Sequence[str]) -> list[float]:
        new = [text for text in texts if text not in logits]
        logits.update(zip(new, reranker.score(question, new), strict=True))
        return [logits[text] for text in texts]

    return rate


def _doubt(reason: str | None) -> str | None:
    return f"These quotes may not answer the question: {reason}." if reason else None


def _candidates(
    question: QuestionScorer, scored: Sequence[Scored], passages: Sequence[tuple[float, Evidence]]
) -> list[Scored]:
    """Score the statements that the reranker did not read by their passages, and rank them all."""
    read = {item.statement for item in scored}
    lowest = min((item.score for item in scored), default=0)
    unread = [
        Scored(item.statement, min(logit + WORDS * item.score, lowest))
        for logit, passage in passages
        for item in question.overlaps(passage)
        if item.statement not in read
    ]
    return sorted([*scored, *unread], key=lambda item: -item.score)


def _closest(question: QuestionScorer, passages: Sequence[Evidence]) -> list[Statement]:
    """Find the statement with most of the question's words in each of the first few passages."""
    closest = []
    for passage in list(dict.fromkeys(passages))[:CLOSEST_PASSAGES]:
        if overlaps := question.overlaps(passage):
            closest.append(max(overlaps, key=lambda item: item.score).statement)
    return closest


def _rank_passages(rate: Rate, evidence: Sequence[Evidence]) -> list[tuple[float, Evidence]]:
    texts = [item.passage.prose for item in evidence]
    logits = list(rate(texts[:FIRST_BATCH]))
    while len(logits) < len(texts) and max(logits) < ENOUGH:
        logits += rate(texts[len(logits) : len(logits) + NEXT_BATCH])
    return sorted(zip(logits, evidence, strict=False), key=lambda pair: -pair[0])


def _score_statements(
    rate: Rate, question: QuestionScorer, passages: Sequence[tuple[float, Evidence]]
) -> list[Scored]:
    scored = []
    for logit, passage in passages:
        for item in question.overlaps(passage):
            score = PASSAGE_SHARE * logit + WORDS * item.score + question.novelty(item.statement)
            scored.append(Scored(item.statement, score + question.penalty(item.statement)))
    # Under a heading that matches, every statement scores alike; alone, some make no sense.
    scored = _leading(scored, PROMISING)[:MOST_STATEMENTS]
    framed = rate([with_context(item.statement) for item in scored])
    scored = _leading(_add_logits(scored, FRAMED_SHARE, framed), MARGIN)
    return _add_logits(scored, ALONE_SHARE, rate([item.statement.text for item in scored]))


def _add_logits(scored: Sequence[Scored], share: float, logits: Sequence[float]) -> list[Scored]:
    return [
        Scored(item.statement, item.score + share * logit)
        for item, logit in zip(scored, logits, strict=True)
    ]


def _passages_for_model(best: Sequence[Statement], others: Sequence[Evidence]) -> list[Evidence]:
    passages = dict.fromkeys([*(statement.evidence for statement in best), *others])
    return list(passages)[:READABLE_PASSAGES] if best else []


def _leading(scored: Sequence[Scored], margin: float) -> list[Scored]:
    """Keep those within `margin` of the best, best first."""
    ranked = sorted(scored, key=lambda item: -item.score)
    return [item for item in ranked if item.score >= ranked[0].score - margin]


def _near_best(scored: list[Scored], floor: float, margin: float) -> list[Scored]:
    """Keep the statements within `margin` of the best, or none if the best is below `floor`."""
    leading = _leading(scored, margin)
    return leading if leading and leading[0].score >= floor else []
