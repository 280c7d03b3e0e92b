"""The stages of an answer: plan, read, compose, check, report."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, zip_longest
from typing import TYPE_CHECKING, Literal

from citevault.ask import documents, followup, row_conflicts
from citevault.ask.collect_evidence import Gathered, gather
from citevault.ask.followup import ResolvedQuestion
from citevault.ask.report import Section, report, section_of, shown
from citevault.ask.session import Session
from citevault.context import Context
from citevault.errors import InvalidCitation, InvalidInput, validate_text
from citevault.evidence.source import Claim
from citevault.index.search import QUERY_CHARS
from citevault.progress import Progress
from citevault.readers.execution.outcome import Retained
from citevault.readers.operation import Operation, ReadStatus
from citevault.readers.registry import Registry
from citevault.store import Database, versions

if TYPE_CHECKING:
    from citevault.ask.compose_llm import Writer

Status = Literal["answered", "partial", "no_evidence", "refused"]


@dataclass(frozen=True)
class Read:
    operation: str
    status: ReadStatus


@dataclass(frozen=True)
class Answer:
    status: Status
    text: str
    claims: list[Claim] = field(default_factory=list)
    reads: list[Read] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    context_tokens: int = 0
    """How much of the context budget the evidence used."""
    history_tokens: int = 0
    """How much of the history budget earlier turns used."""
    taken_as: str | None = None
    """Of a follow-up: the question that was searched for."""
    model: str | None = None
    """The language model that wrote claims for it; None if it is all quotes."""
    proposal: str | None = None
    """The id of its item in the inbox, if it was saved or has a plan."""
    retained: list[Retained] = field(default_factory=list)
    """The live reads that gave something."""
    inquiry: str | None = None
    """The id by which a deep one is resumed."""


@dataclass(frozen=True)
class AnswerContext:
    """How evidence is to become an answer."""

    context: Context
    writer: Writer | None
    session: Session | None
    budget: int
    progress: Progress


def validate(question: str, context_budget: int, history_budget: int) -> None:
    validate_text(question, "question", QUERY_CHARS)
    if context_budget < 1:
        hint = "It must be at least 1 token."
        raise InvalidInput(f"The context budget is {context_budget}.", hint)
    if history_budget < 0:
        raise InvalidInput(f"The history budget is {history_budget}.", "It cannot be negative.")


def answer(registry: Registry, how: AnswerContext, question: str) -> Answer:
    session, notes = how.session, list[str]()
    asked, planned = followup.resolve(question, None), registry.plan(question)
    if planned.instead is not None:
        return refusal(planned.instead)
    # "And the disks?" after the load is a question of its own.
    if session and not planned.reads:
        asked = session.resolve(question, notes)
        if asked.after is not None:
            planned = registry.plan(asked.text, orders=False)
    find = partial(documents.find, how.context.encoders, asked)
    got = gather(registry, planned, find, with_model=bool(how.writer))
    got.warnings[:0] = notes
    return concluded(how, question, asked, got, [*map(section_of, got.live)])


def refusal(instead: Sequence[Operation]) -> Answer:
    offers = [f"- {operation.name}: {operation.description}" for operation in instead[:5]]
    opening = (
        "This reads as an order, and asking causes no effect. Nothing was done or read.\n"
        "To look it up, ask “How do I …?”. Put any other question by itself."
    )
    close = "`citevault operations` lists what can be observed."
    lines = ["These can be observed instead:", *offers] if offers else [close]
    return Answer("refused", "\n".join([opening, *lines]))


def concluded(
    how: AnswerContext,
    question: str,
    asked: ResolvedQuestion,
    got: Gathered,
    observed: Sequence[Section],
) -> Answer:
    warnings = [*got.gaps, *row_conflicts.flagged(got.live), *got.warnings]
    by_turns = zip_longest(*(outcome.evidence for outcome in got.live))
    relevant = documents.joined(got.findings, [*filter(None, chain.from_iterable(by_turns))])
    composed = None
    if how.writer and relevant.passages:  # with no evidence, a model could only make something up
        how.progress("Writing", 0, 1)
        composed = how.writer.compose(question, how.session, relevant, how.budget, warnings)
        how.progress("Writing", 1, 1)
    composed = composed or documents.quoted(got.findings, how.budget, warnings)
    claims = _checked(how.context.db, composed.claims, warnings)
    claims = documents.with_hand_written_marked(claims, got.outcomes)

    whole = composed.whole and claims == composed.claims and not got.gaps
    whole = whole and all(outcome.is_whole for outcome in got.outcomes)
    sections = _sections(claims, observed) if got.live else [Section(None, claims)]
    room = how.budget - (0 if composed.model else composed.tokens)
    made = report(sections, warnings, whole=whole, context_budget=room)
    status: Status = "partial" if not made.whole else "answered" if made.claims else "no_evidence"
    given = Answer(
        *(status, made.text, made.claims, [Read(o.operation, o.status) for o in got.outcomes]),
        *(made.warnings, composed.tokens + (0 if composed.model else made.tokens)),
        taken_as=None if asked.after is None else asked.text,
        model=composed.model,
        retained=[outcome.retained for outcome in got.outcomes if outcome.retained],
    )
    if not (session := how.session):
        return given
    warnings = [*given.warnings, *session.record(question, asked, given.claims)]
    return replace(given, warnings=warnings, history_tokens=sum(session.used.values()))


def _sections(claims: list[Claim], observed: Sequence[Section]) -> list[Section]:
    """What a model wrote stands apart from what the documents and each live source say."""
    rows = {claim.text for section in observed for claim in section.claims}
    withheld = [claim for claim in claims if not shown([claim])]
    claims = [claim for claim in shown(claims) if claim.text not in rows]
    written = [c for c in claims if c.support == "supported" or c.kind != "observation"]
    quotes = [claim for claim in claims if claim not in written]
    return [
        *[Section("Written by a model, and checked", written)] * bool(written),
        *[Section("Documents", quotes)] * bool(quotes),
        *observed,
        Section(None, withheld),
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
