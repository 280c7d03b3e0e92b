"""The stages of an answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from citevault.ask import quoting, relevance
from citevault.ask.operation import Observation, Operation, ReadStatus
from citevault.ask.report import render
from citevault.encoders import Encoders
from citevault.errors import InvalidCitation, InvalidInput, ModelUnavailable
from citevault.evidence.source import Claim
from citevault.index.search import QUERY_CHARS, admit_text
from citevault.store import Database, versions

Status = Literal["answered", "partial", "no_evidence", "refused"]


@dataclass(frozen=True)
class Read:
    operation: str
    status: ReadStatus


@dataclass(frozen=True)
class Answer:
    status: Status
    text: str
    claims: list[Claim]
    reads: list[Read]
    warnings: list[str]
    context_tokens: int
    """How much of the context budget the evidence used."""


def answer(
    db: Database, encoders: Encoders, operations: Sequence[Operation], question: str, budget: int
) -> Answer:
    admit_text(question, "question", QUERY_CHARS)
    if budget < 1:
        raise InvalidInput(f"The context budget is {budget}.", "It must be at least 1 token.")
    observed = {operation.name: operation.read(question) for operation in operations}
    warnings = [warning for seen in observed.values() for warning in seen.warnings]

    relevant = _relevant(encoders, question, list(observed.values()), warnings)
    composed = quoting.quote(question, relevant.statements)
    if relevant.unmatched:
        words = ", ".join(f"“{word}”" for word in relevant.unmatched)
        warnings.append(
            f"These quotes are only the nearest: their passages do not mention {words}."
        )
    claims = _checked(db, _within(budget, composed, warnings), warnings)

    reads = [Read(name, seen.status) for name, seen in observed.items()]
    whole = claims == composed and not relevant.unmatched
    whole = whole and all(read.status in ("ok", "empty") for read in reads)
    status: Status = "partial" if not whole else "answered" if claims else "no_evidence"
    return Answer(status, render(claims, whole), claims, reads, warnings, sum(map(tokens, claims)))


def tokens(claim: Claim) -> int:
    """More than most tokenisers count: one for every three bytes."""
    quoted = sum(len(citation.quote.encode()) for citation in claim.citations)
    return -(-max(quoted, len(claim.text.encode())) // 3)


def _relevant(
    encoders: Encoders, question: str, observed: list[Observation], warnings: list[str]
) -> relevance.Relevant:
    evidence = [item for seen in observed for item in seen.evidence]
    if not evidence:
        return relevance.Relevant([], [])
    rarity = {term: weight for seen in observed for term, weight in seen.rarity.items()}
    asked = relevance.Question(question, rarity)
    if encoders.understands(question) and encoders.understands(evidence[0].passage.prose):
        try:
            return relevance.by_model(encoders, asked, evidence)
        except ModelUnavailable as error:
            warnings.append(f"Quotes were chosen by keywords alone. {error}")
    else:
        warnings.append(
            "The small models know English only, so quotes were chosen by keywords."
            " Set multilingual = true under [encoders] for other languages."
        )
    return relevance.by_words(asked, evidence)


def _within(budget: int, claims: list[Claim], warnings: list[str]) -> list[Claim]:
    """Whole claims, best first. A worse one never takes the place of one that did not fit."""
    kept = list(claims)
    while sum(map(tokens, kept)) > budget:
        kept.pop()
    if left_out := len(claims) - len(kept):
        warnings.append(
            f"The context budget of {budget} tokens left out {left_out} of {len(claims)} quotes;"
            f" all of them need {sum(map(tokens, claims))}."
        )
    return kept


def _checked(db: Database, claims: list[Claim], warnings: list[str]) -> list[Claim]:
    """Those whose citations open in the retained text, which from now on is kept for good."""
    kept = []
    with db.read() as tx:
        for claim in claims:
            try:
                for citation in claim.citations:
                    versions.resolve(tx, citation)
                kept.append(claim)
            except InvalidCitation as error:
                warnings.append(f"A quote was withheld. {error}")
    warnings += versions.hold(db, "answer", kept)
    return kept
