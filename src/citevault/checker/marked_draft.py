"""Set the verdicts back into the draft that they are of, for a person to read."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from citevault.checker.draft import as_read, statements_in
from citevault.evidence.blocks import Span
from citevault.evidence.lines import split_lines
from citevault.evidence.source import Claim
from citevault.evidence.terms import term_set


def pieces(draft: str, claims: Sequence[Claim]) -> list[tuple[str, int | None]]:
    """Cut a whole draft into pieces, each with the position in `claims` of the claim that it is."""
    text = as_read(draft)
    line_starts = [0, *accumulate(map(len, split_lines(text)))]
    # A claim's text has no markup, so it is looked for as its statement was written.
    written = defaultdict(list)
    for statement in statements_in(draft):
        cited = statement.citation
        for line in range(cited.start_line, cited.end_line + 1):
            written[line].append((statement.text, cited.quote))
    found: list[tuple[str, int | None]] = []
    position = 0
    for at, claim in enumerate(claims):
        line = claim.line or 1
        forms = [quote for said, quote in written[line] if said == claim.text] + [claim.text]
        lines = max(position, line_starts[line - 1]), line_starts[line]
        if span := _first_of(forms, text, lines):
            start, end = span
            found += [(text[position:start], None), (text[start:end], at)]
            position = end
    return [*found, (text[position:], None)]


def closest_first(claim: Claim) -> Claim:
    """Put first the citation with most of the claim's words. Others only give its setting."""
    terms = term_set(claim.text)
    ordered = sorted(claim.citations, key=lambda cited: -len(terms & term_set(cited.quote)))
    return replace(claim, citations=ordered)


def _first_of(forms: Sequence[str], text: str, begins_in: Span) -> Span | None:
    first, last = begins_in
    places = [(text.find(form, first, last + len(form)), len(form)) for form in forms]
    found = [(start, start + length) for start, length in places if start >= 0]
    # The written form may hold the plain one, and then begins before it.
    return min(found, key=lambda span: (span[0], -span[1]), default=None)
