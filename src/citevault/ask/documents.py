"""The part of an answer that rests on the vault's own text."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from citevault.ask import compose_quotes, relevance
from citevault.ask.composition import Composition
from citevault.ask.followup import ResolvedQuestion
from citevault.ask.relevance import Relevant
from citevault.encoders import Encoders
from citevault.errors import ModelUnavailable
from citevault.evidence import token_estimate
from citevault.evidence.passage import Evidence
from citevault.evidence.source import BY_HAND, Claim
from citevault.readers.execution.outcome import ReadOutcome
from citevault.readers.routing.plan import Subject


class SubjectMatch(NamedTuple):
    subject: Subject
    relevant: Relevant

    @property
    def answers(self) -> bool:
        return bool(self.relevant.statements)


def find(
    encoders: Encoders,
    whole: ResolvedQuestion,
    subject: Subject,
    found: ReadOutcome,
    warnings: list[str],
) -> SubjectMatch:
    if not found.evidence:
        return SubjectMatch(subject, Relevant([], [], []))
    own = whole if subject.text == whole.text else ResolvedQuestion(subject.text, "", "")
    asked = relevance.QuestionScorer(own, found.rarity)
    evidence = relevance.without_look_alikes(asked, found.evidence)
    if encoders.understands(own.text) and encoders.understands(evidence[0].passage.prose):
        try:
            return SubjectMatch(subject, relevance.by_model(encoders, asked, evidence))
        except ModelUnavailable as error:
            warnings.append(f"Quotes were chosen by keywords alone. {error}")
    else:
        warnings.append(
            "The small models know English only, so quotes were chosen by keywords."
            " Set multilingual = true under [encoders] for other languages."
        )
    return SubjectMatch(subject, relevance.by_words(asked, evidence))


def joined(findings: Sequence[SubjectMatch], live: Sequence[Evidence]) -> Relevant:
    """For a model: the passages that answer, then the live reads, then the other passages."""
    statements = [statement for _, found in findings for statement in found.statements]
    others = [passage for _, found in findings for passage in found.passages]
    passages = [*(statement.evidence for statement in statements), *live, *others]
    return Relevant(statements, [], list(dict.fromkeys(passages)))


def quoted(findings: Sequence[SubjectMatch], budget: int, warnings: list[str]) -> Composition:
    """Whole claims, best first. A worse one never takes the place of one that did not fit."""
    claims: list[Claim] = []
    for subject, found in findings:
        claims += [
            c for c in compose_quotes.quote(subject.text, found.statements) if c not in claims
        ]
    if unmatched := [word for _, found in findings for word in found.unmatched]:
        words = ", ".join(f"“{word}”" for word in unmatched)
        warnings.append(
            f"These quotes are only the nearest: their passages do not mention {words}."
        )
    kept = list(claims)
    while _tokens(kept) > budget:
        kept.pop()
    if left_out := len(claims) - len(kept):
        warnings.append(
            f"The context budget of {budget} tokens left out {left_out} of {len(claims)} quotes;"
            f" all of them need {_tokens(claims)}."
        )
    return Composition(kept, not left_out and not unmatched, _tokens(kept))


def with_hand_written_marked(claims: list[Claim], outcomes: Sequence[ReadOutcome]) -> list[Claim]:
    """A page is evidence only for what a person wrote into it, which rests on no source."""
    pages = {e.source for outcome in outcomes for e in outcome.evidence if e.kind == "page"}
    return [
        replace(claim, support="unchecked", reason=BY_HAND)
        if claim.holds and any(citation.source in pages for citation in claim.citations)
        else claim
        for claim in claims
    ]


def _tokens(claims: list[Claim]) -> int:
    quotes = ["\n".join(citation.quote for citation in claim.citations) for claim in claims]
    return sum(
        max(token_estimate.estimate(claim.text), token_estimate.estimate(quote))
        for claim, quote in zip(claims, quotes, strict=True)
    )
