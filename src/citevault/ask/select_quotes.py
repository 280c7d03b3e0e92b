"""The stage that picks, from the passages that were found, the statements that answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from citevault.ask import relevance
from citevault.ask.followup import ResolvedQuestion
from citevault.ask.plan_question import Planned
from citevault.ask.relevance import Relevant
from citevault.ask.search_documents import Searched
from citevault.encoders import Encoders
from citevault.errors import ModelUnavailable
from citevault.evidence.passage import Evidence
from citevault.readers.routing.plan import Subject

_NOT_ENGLISH = (
    "The small models know English only, so quotes were chosen by keywords."
    " Set multilingual = true under [encoders] for other languages."
)


@dataclass(frozen=True)
class SubjectMatch:
    """What the documents say about one subject."""

    subject: Subject
    relevant: Relevant
    warnings: Sequence[str] = ()

    @property
    def answers(self) -> bool:
        return bool(self.relevant.statements)


@dataclass(frozen=True)
class Selected:
    matches: list[SubjectMatch]
    warnings: list[str]

    @property
    def unanswered(self) -> list[Subject]:
        return [match.subject for match in self.matches if not match.answers]


def select_quotes(encoders: Encoders, planned: Planned, searched: Searched) -> Selected:
    """Pick the statements that answer each subject that was searched for."""
    found = searched.found

    def match(subject: Subject) -> SubjectMatch:
        return match_subject(encoders, planned.question, subject, found.evidence, found.rarity)

    matches = [match(subject) for subject in searched.subjects]
    only_documents = not planned.plan.reads
    if only_documents and len(matches) > 1 and not any(each.answers for each in matches):
        # The question may have been cut in the wrong place, so it is tried in one piece.
        matches = [match(planned.plan.whole)]
    return Selected(matches, [warning for each in matches for warning in each.warnings])


def match_subject(
    encoders: Encoders,
    question: ResolvedQuestion,
    subject: Subject,
    evidence: Sequence[Evidence],
    rarity: Mapping[str, float],
) -> SubjectMatch:
    """Rank the statements for one subject: by the reranker if it can be used, else by keywords."""
    if not evidence:
        return SubjectMatch(subject, Relevant(statements=[], unmatched=[], passages=[]))
    if subject.text != question.text:  # what a follow-up adds counts only for the whole question
        question = ResolvedQuestion(subject.text)
    scorer = relevance.QuestionScorer(question, rarity)
    evidence = relevance.without_look_alikes(scorer, evidence)
    if encoders.understands(question.text) and encoders.understands(evidence[0].passage.prose):
        try:
            return SubjectMatch(subject, relevance.by_model(encoders, scorer, evidence))
        except ModelUnavailable as error:
            warning = f"Quotes were chosen by keywords alone. {error}"
    else:
        warning = _NOT_ENGLISH
    return SubjectMatch(subject, relevance.by_words(scorer, evidence), [warning])
