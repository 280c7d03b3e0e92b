"""Split a text into claims, find evidence for each and judge it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from citevault.checker.draft import Sentence, Skipped, count_claims, read_draft, statements_in
from citevault.checker.judge import Judgement, judge
from citevault.encoders import Encoders
from citevault.errors import InvalidInput, validate_text
from citevault.evidence.secrets.typed import masked
from citevault.evidence.source import Claim
from citevault.evidence.statements import Statement, statements_of
from citevault.index.search import QUERY_CHARS, Found
from citevault.progress import Progress
from citevault.store import Database, versions

if TYPE_CHECKING:
    from citevault.llm.roles import Models

TEXT_CHARS = 100_000
MOST_CLAIMS = 1000
PASSAGES = 8
# This many more are sought with the words around a claim, which say what "it" is.
PASSAGES_BY_CONTEXT = 4
# Of a long heading or sentence, only this much is sought, or it would drown the claim.
CONTEXT_CHARS = 200


@dataclass(frozen=True)
class Verification:
    claims: list[Claim]
    warnings: list[str]
    skipped: list[Skipped] = field(default_factory=list)
    """The sentences that state nothing, such as greetings and questions."""


def verify(
    db: Database,
    encoders: Encoders,
    find: Callable[[str, int], Found],
    text: str,
    reviewer: Models | None,
    progress: Progress,
) -> Verification:
    """Judge each claim of a text by the passages that `find` returns for it."""
    validate_text(text, "text", TEXT_CHARS)
    warnings: list[str] = []
    statements = statements_in(masked(text, "the text", warnings))
    if len(statements) > MOST_CLAIMS:  # so that a long text is refused before the slow part
        _require_few(count_claims(encoders, statements))
    draft = read_draft(encoders, statements)
    count = len(draft.claims)
    _require_few(count)
    if not count:
        raise InvalidInput(
            "The text states nothing.", "Headings, questions and code are passed over."
        )
    judged: list[Judgement] = []
    for sentence in draft.claims:
        progress("Checking", len(judged), count)
        judgement = judge(
            encoders,
            sentence.text,
            evidence_for(sentence, find, warnings),
            warnings,
            headings=sentence.headings,
            before=sentence.before,
        )
        judged.append(judgement)
    claims = [judgement.claim for judgement in judged]
    if reviewer:
        from citevault.checker import second_opinion

        claims = second_opinion.ask_reviewer(reviewer, judged, "chat", warnings)
    claims = [
        replace(claim, line=sentence.line)
        for claim, sentence in zip(claims, draft.claims, strict=True)
    ]
    progress("Checking", count, count)
    warnings += versions.record_citations(db, "verification", claims)
    return Verification(claims, list(dict.fromkeys(warnings)), draft.skipped)


def evidence_for(
    sentence: Sentence, find: Callable[[str, int], Found], warnings: list[str]
) -> list[Statement]:
    """Find the statements that match the sentence, and then those that match it in its context."""
    searches = [find(sentence.text[:QUERY_CHARS], PASSAGES)]
    if context := [*sentence.headings[-2:], *sentence.before[-2:]]:
        query = " ".join([*(each[:CONTEXT_CHARS] for each in context), sentence.text])
        searches.append(find(query[:QUERY_CHARS], PASSAGES_BY_CONTEXT))
    warnings += [warning for found in searches for warning in found.warnings]
    passages = dict.fromkeys(passage for found in searches for passage in found.quotable)
    return [statement for passage in passages for statement in statements_of(passage)]


def _require_few(count: int) -> None:
    if count > MOST_CLAIMS:
        raise InvalidInput(
            f"The text has {count:,} claims; the limit is {MOST_CLAIMS:,}.", "Verify it in parts."
        )
