"""The stage that picks, from the passages that were found, the statements that answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from citevault.ask import relevance
from citevault.ask.followup import ResolvedQuestion
from citevault.ask.plan_question import Planned
from citevault.ask.question_scorer import QuestionScorer
from citevault.ask.relevance import Relevant
from citevault.ask.search_documents import Searched, as_query
from citevault.encoders import Encoders
from citevault.errors import ModelUnavailable
from citevault.evidence.passage import Evidence
from citevault.readers.operation import Passages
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

    @property
    def is_convincing(self) -> bool:
        """Whether it answers, and nothing casts doubt on that."""
        return self.answers and not self.relevant.doubt


@dataclass(frozen=True)
class Selected:
    matches: list[SubjectMatch]

    @property
    def unanswered(self) -> list[Subject]:
        return [match.subject for match in self.matches if not match.answers]


def select_quotes(encoders: Encoders, planned: Planned, searched: Searched) -> Selected:
    """Pick the statements that answer each subject that was searched for."""
    found = searched.found

    def match(subject: Subject) -> SubjectMatch:
        # The reranker reads only the first passages, so each subject gets those found for it.
        evidence = found.by_query.get(as_query(subject.text)) or _in_turns(found)
        return match_subject(
            encoders,
            question=planned.question,
            subject=subject,
            evidence=evidence,
            rarity=found.rarity,
            vault_size=found.vault_size,
        )

    matches = [match(subject) for subject in searched.subjects]
    only_documents = not planned.plan.reads
    if only_documents and len(matches) > 1 and not any(each.answers for each in matches):
        # The question may have been cut in the wrong place, so it is tried in one piece.
        matches = [match(planned.plan.whole)]
    return Selected(matches)


def _in_turns(found: Passages) -> list[Evidence]:
    """Pool the passages of all queries: the best of each, then the second of each, and so on."""
    rounds = zip_longest(*found.by_query.values())
    in_turns = [passage for passages in rounds for passage in passages if passage]
    return list(dict.fromkeys([*in_turns, *found.evidence]))


def match_subject(
    encoders: Encoders,
    question: ResolvedQuestion,
    subject: Subject,
    evidence: Sequence[Evidence],
    rarity: Mapping[str, float],
    vault_size: int,
) -> SubjectMatch:
    """Rank the statements for one subject: by the reranker if it can be used, else by keywords."""
    if not evidence:
        return SubjectMatch(subject, Relevant(statements=[], passages=[]))
    if subject.text != question.text:  # what a follow-up adds counts only for the whole question
        question = ResolvedQuestion(subject.text)
    scorer = QuestionScorer(question, rarity)
    evidence = relevance.without_look_alikes(scorer, evidence)
    if encoders.understands(question.text) and encoders.understands(evidence[0].passage.prose):
        try:
            relevant = relevance.by_model(encoders, scorer, evidence, vault_size)
            return SubjectMatch(subject, relevant)
        except ModelUnavailable as error:
            warning = f"Quotes were chosen by keywords alone. {error}"
    else:
        warning = _NOT_ENGLISH
    return SubjectMatch(subject, relevance.by_words(scorer, evidence), [warning])
