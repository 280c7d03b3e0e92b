"""Find someone else's quote in a passage. Only spacing, markup and typography may differ."""

import re
from dataclasses import dataclass, replace

from citevault.evidence import struck
from citevault.evidence.blocks import Syntax
from citevault.evidence.passage import Evidence
from citevault.evidence.source import Citation
from citevault.evidence.statements import Statement, statements_of

# Each stays one character, so that positions hold.
_TYPOGRAPHY = str.maketrans("‘’“”–—", "''\"\"--")


@dataclass(frozen=True)
class Located:
    citation: Citation
    statements: list[Statement]
    """The statements that the quote touches; none if it is in a heading.

    They are whole, since "it is safe" is also a part of "nobody says it is safe".
    """


def locate(evidence: Evidence, quote: str) -> Located | None:
    """Find a quote in a passage or its leads, and cite the whole statements that it touches."""
    if not re.search(r"\w", quote):
        return None
    return _in_text(evidence, quote) or _in_leads(evidence, quote)


def _in_text(evidence: Evidence, quote: str) -> Located | None:
    statements = statements_of(evidence)
    # The text without markup is tried first, so that a link's target or a heading does not win.
    plain_text = ""
    spans = []
    for statement in statements:
        spans.append((len(plain_text), len(plain_text) + len(statement.text)))
        plain_text += f"{statement.text} "
    span = _span(quote, plain_text)
    if not span:
        spans = [(statement.start, statement.end) for statement in statements]
        span = _current_span(quote, evidence.passage.text, evidence.passage.syntax)
    if not span:
        return None
    quote_start, quote_end = span
    touched = [
        statement
        for statement, (start, end) in zip(statements, spans, strict=True)
        if start < quote_end and quote_start < end
    ]
    if not touched:
        return Located(evidence.cite(quote_start, quote_end), [])
    return Located(evidence.cite(touched[0].start, touched[-1].end), touched)


def _in_leads(evidence: Evidence, quote: str) -> Located | None:
    passage = evidence.passage
    headers = {part.lead for part in passage.parts if part.kind == "row"}
    for at, lead in enumerate(passage.leads):
        # A writer is shown the paragraph that leads to a table or list, and may rest a claim on it.
        is_prose = at not in headers and passage.syntax not in ("code", "data")
        if is_prose and (
            found := _in_text(replace(evidence, passage=passage.of_lead(lead)), quote)
        ):
            return found
        if _current_span(quote, lead.text, passage.syntax):
            return Located(evidence.cite_lead(lead), [])
    return None


def _current_span(quote: str, text: str, syntax: Syntax) -> tuple[int, int] | None:
    """Find a quote, unless all its words are struck out."""
    current = struck.blanked(text, syntax, comments=False)
    span = _span(quote, current) or _span(quote, text)
    return span if span and re.search(r"\w", current[span[0] : span[1]]) else None


def _span(quote: str, text: str) -> tuple[int, int] | None:
    if len(quote) > 2 * len(text):
        return None
    pattern = r"\s+".join(map(re.escape, quote.translate(_TYPOGRAPHY).split()))
    match = re.search(pattern, text.translate(_TYPOGRAPHY))
    return match.span() if match else None
