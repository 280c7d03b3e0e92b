"""Find someone else's quote in a passage. Only spacing, markup and typography may differ."""

import re
from dataclasses import dataclass

from citevault.evidence.passage import Evidence
from citevault.evidence.source import Citation
from citevault.evidence.statements import Statement, statements_of

# Each stays one character, so that positions hold.
_TYPOGRAPHY = str.maketrans("‘’“”–—", "''\"\"--")


@dataclass(frozen=True)
class Located:
    citation: Citation
    statements: list[Statement]
    """Whole, since "it is safe" also stands in "nobody says it is safe". None for a heading."""


def locate(evidence: Evidence, quote: str) -> Located | None:
    if not re.search(r"\w", quote):
        return None
    statements = statements_of(evidence)
    # As a reader sees it first: there a quote cannot be found in a link's target or a heading.
    text, spans = "", []
    for statement in statements:
        spans.append((len(text), len(text) + len(statement.text)))
        text += f"{statement.text} "
    if not (span := _span(quote, text)):
        spans = [(statement.start, statement.end) for statement in statements]
        span = _span(quote, evidence.passage.text)
    if not span:
        leads = [lead for lead in evidence.passage.leads if _span(quote, lead.text)]
        return Located(evidence.cite_at(*leads[0]), []) if leads else None
    touched = [
        s for s, (a, b) in zip(statements, spans, strict=True) if a < span[1] and span[0] < b
    ]
    return Located(
        evidence.cite(*((touched[0].start, touched[-1].end) if touched else span)), touched
    )


def _span(quote: str, text: str) -> tuple[int, int] | None:
    if len(quote) > 2 * len(text):
        return None
    pattern = r"\s+".join(map(re.escape, quote.translate(_TYPOGRAPHY).split()))
    match = re.search(pattern, text.translate(_TYPOGRAPHY))
    return match.span() if match else None
