"""The stages of an answer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from citevault.ask import followup, quoting, relevance
from citevault.ask.composition import Composition
from citevault.ask.followup import Asked
from citevault.ask.operation import Observation, Operation, ReadStatus
from citevault.ask.report import render
from citevault.ask.session import Session
from citevault.encoders import Encoders
from citevault.errors import InvalidCitation, InvalidInput, ModelUnavailable
from citevault.evidence import tokens
from citevault.evidence.source import BY_HAND, Claim
from citevault.index.search import QUERY_CHARS, admit_text
from citevault.progress import Progress
from citevault.store import Database, versions

if TYPE_CHECKING:
    from citevault.ask.writing import Writer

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
    history_tokens: int
    """How much of the history budget earlier turns used."""
    taken_as: str | None
    """Of a follow-up: the question that was searched for."""
    model: str | None
    """The language model that wrote claims for it; None if it is all quotes."""
    proposal: str | None = None
    """The id of its item in the inbox, if it was saved."""


def admit(question: str, context_budget: int, history_budget: int) -> None:
    admit_text(question, "question", QUERY_CHARS)
    if context_budget < 1:
        hint = "It must be at least 1 token."
        raise InvalidInput(f"The context budget is {context_budget}.", hint)
    if history_budget < 0:
        raise InvalidInput(f"The history budget is {history_budget}.", "It cannot be negative.")


def answer(
    db: Database,
    encoders: Encoders,
    operations: Sequence[Operation],
    writer: Writer | None,
    question: str,
    session: Session | None,
    budget: int,
    progress: Progress,
) -> Answer:
    warnings: list[str] = []
    asked = session.resolve(question, warnings) if session else followup.resolve(question, None)
    observed = {operation.name: operation.read(asked.text) for operation in operations}
    warnings += [warning for seen in observed.values() for warning in seen.warnings]

    relevant = _relevant(encoders, asked, list(observed.values()), warnings)
    composed = None
    if writer and relevant.statements:  # with no evidence, a model could only make something up
        progress("Writing", 0, 1)
        composed = writer.compose(question, session, relevant, budget, warnings)
        progress("Writing", 1, 1)
    composed = composed or _quoted(asked.text, relevant, budget, warnings)
    claims = _checked(db, composed.claims, warnings)

    claims = _with_hand_written_marked(claims, list(observed.values()))
    reads = [Read(name, seen.status) for name, seen in observed.items()]
    whole = composed.whole and claims == composed.claims
    whole = whole and all(read.status in ("ok", "empty") for read in reads)
    status: Status = "partial" if not whole else "answered" if claims else "no_evidence"
    warnings += session.record(question, asked, claims) if session else []
    return Answer(
        *(status, render(claims, whole), claims, reads, list(dict.fromkeys(warnings))),
        *(composed.tokens, sum(session.used.values()) if session else 0),
        *(None if asked.after is None else asked.text, composed.model),
    )


def _relevant(
    encoders: Encoders, question: Asked, observed: list[Observation], warnings: list[str]
) -> relevance.Relevant:
    evidence = [item for seen in observed for item in seen.evidence]
    if not evidence:
        return relevance.Relevant([], [], [])
    rarity = {term: weight for seen in observed for term, weight in seen.rarity.items()}
    asked = relevance.Question(question, rarity)
    evidence = relevance.without_look_alikes(asked, evidence)
    if encoders.understands(question.text) and encoders.understands(evidence[0].passage.prose):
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


def _quoted(
    question: str, relevant: relevance.Relevant, budget: int, warnings: list[str]
) -> Composition:
    """Whole claims, best first. A worse one never takes the place of one that did not fit."""
    claims = quoting.quote(question, relevant.statements)
    if relevant.unmatched:
        words = ", ".join(f"“{word}”" for word in relevant.unmatched)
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
    return Composition(kept, not left_out and not relevant.unmatched, _tokens(kept))


def _tokens(claims: list[Claim]) -> int:
    quotes = ["\n".join(citation.quote for citation in claim.citations) for claim in claims]
    return sum(
        max(tokens.estimate(claim.text), tokens.estimate(quote))
        for claim, quote in zip(claims, quotes, strict=True)
    )


def _with_hand_written_marked(claims: list[Claim], observed: list[Observation]) -> list[Claim]:
    """A page is evidence only for what a person wrote into it, which rests on no source."""
    pages = {e.source for seen in observed for e in seen.evidence if e.kind == "page"}
    return [
        replace(claim, support="unchecked", reason=BY_HAND)
        if claim.holds and any(citation.source in pages for citation in claim.citations)
        else claim
        for claim in claims
    ]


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
