"""Split a text into claims, find evidence for each and judge it."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from citevault.checker.judge import Judgement, judge
from citevault.encoders import Encoders
from citevault.errors import InvalidInput, validate_text
from citevault.evidence.lines import with_lf
from citevault.evidence.passage import Evidence
from citevault.evidence.secrets.typed import masked
from citevault.evidence.source import Claim
from citevault.evidence.splitting import split_passages
from citevault.evidence.statements import statements_of
from citevault.index.search import Found
from citevault.progress import Progress
from citevault.store import Database, versions

if TYPE_CHECKING:
    from citevault.llm.roles import Models

TEXT_CHARS = 100_000
MOST_CLAIMS = 1000
PASSAGES = 8
# As an agent or `ask` writes them: [1], [2, 3] or [notes/tea.md:3-4].
_REFERENCE = re.compile(
    r" ?(?<!\w)\[(?:\d+(?:[,–-] ?\d+)*|(?=[^\[\]\n]*?\w:\d)[^\[\]\n]*+)\](?![(\[])"
)


@dataclass(frozen=True)
class Verification:
    claims: list[Claim]
    warnings: list[str]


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
    texts = claims_in(masked(text, "the text", warnings))
    if not texts:
        raise InvalidInput(
            "The text states nothing.", "Headings, questions and code are passed over."
        )
    if len(texts) > MOST_CLAIMS:
        raise InvalidInput(
            f"The text has {len(texts):,} claims; the limit is {MOST_CLAIMS:,}.",
            "Verify it in parts.",
        )
    judged: list[Judgement] = []
    for claim in texts:
        progress("Checking", len(judged), len(texts))
        found = find(claim, PASSAGES)
        warnings += found.warnings
        statements = [s for evidence in found.quotable for s in statements_of(evidence)]
        judged.append(judge(encoders, claim, statements, warnings))
    claims = [judgement.claim for judgement in judged]
    if reviewer:
        from citevault.checker import second_opinion

        claims = second_opinion.ask_reviewer(reviewer, judged, "chat", warnings)
    progress("Checking", len(texts), len(texts))
    warnings += versions.record_citations(db, "verification", claims)
    return Verification(claims, list(dict.fromkeys(warnings)))


def claims_in(text: str) -> list[str]:
    """Split a text into claims: its sentences, list items and table rows."""
    passages = split_passages(_REFERENCE.sub("", with_lf(text)), "markdown", "", ())
    return [
        statement.text
        for passage in passages
        for statement in statements_of(Evidence(passage, "", ""))
        if statement.kind not in ("code", "data") and not _asks_or_announces(statement.text)
    ]


def _asks_or_announces(text: str) -> bool:
    """Whether it is a question or a short lead-in. A long lead-in states something too."""
    return text.endswith(("?", "？")) or (text.endswith(":") and len(text.split()) <= 6)
