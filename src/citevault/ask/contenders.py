"""Measure the few statements that could be the answer, and say why none is."""

import math
from collections.abc import Callable, Sequence

from citevault.ask.confidence import Contender, Signs, context_of, with_context
from citevault.ask.front_matter import is_unasked_field
from citevault.ask.question_form import form_of
from citevault.ask.question_scorer import QuestionScorer, Scored
from citevault.evidence.passage import Evidence
from citevault.evidence.statements import Statement, statements_of

# The answer must be among this many of the best.
JUDGED = 4

Rate = Callable[[Sequence[str]], Sequence[float]]
"""Gives the reranker's logit for each text."""


def contenders_among(
    rate: Rate,
    question: QuestionScorer,
    leading: Sequence[Scored],
    hits: Sequence[Evidence],
    outdated: set[Evidence],
) -> list[Contender]:
    """Measure those of the leading statements that meet the question's requirements."""
    requirements = question.requirements
    best = [item.statement for item in leading]
    form = form_of(question.text)
    # A note's alias has the question's words and says nothing, unless nothing else was found.
    asked_for = [item for item in leading if not is_unasked_field(item.statement, form, best)]
    candidates = asked_for or leading
    contenders = []
    for statement, score in candidates[:JUDGED]:
        if (
            requirements.shortfall(statement, best)
            or requirements.misses_the_point(statement, best)
            or question.misses_follow_up(statement.evidence.passage.prose)
        ):
            continue
        in_context, context_alone = rate([with_context(statement), context_of(statement)])
        signs = Signs(
            in_context=in_context,
            context_alone=context_alone,
            position=math.log(statements_of(statement.evidence).index(statement) + 1),
            behind=candidates[0].score - score,
            search_rank=math.log(hits.index(statement.evidence) + 1),
            passage_length=math.log1p(len(statement.evidence.passage.prose)),
            is_dated=statement.evidence in outdated,
            asks_for_fact=requirements.asks_for_fact,
        )
        contenders.append(Contender(statement, signs))
    return contenders


def whole_comparison(
    question: QuestionScorer, contenders: Sequence[Contender], best: Sequence[Statement]
) -> Statement | None:
    """Give the first statement of a comparison, if the best ones together have all its words.

    No one statement answers a comparison, so the reranker is never sure of any.
    """
    if not question.requirements.is_comparison or not contenders:
        return None
    first = contenders[0].statement
    return first if question.requirements.has_all_words(first, best) else None


def reason_for_doubt(
    question: QuestionScorer, best: Sequence[Statement], outdated: set[Evidence]
) -> str | None:
    """Say why the first of the statements is not taken for the answer. None if there are none."""
    if not best:
        return None
    if shortfall := question.requirements.shortfall(best[0], best):
        return shortfall
    if best[0].evidence in outdated:
        return "the best of them is from a dated record"
    return question.requirements.weakness(best[0], best)
