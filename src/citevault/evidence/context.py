"""Show a citation's context, without what its reader sees anyway.

`governing` finds what a block comes under when a text is split, and `context_wording` puts that
into words when the block is cited.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from citevault.evidence.source import Citation, Claim
from citevault.regexes import lazy_regex

SEPARATOR = " › "
COLUMNS = " | "

_WORD = lazy_regex(r"[^\W_]+")


def worth_showing(citation: Citation, beside: str) -> list[str]:
    """A citation's context, without what its reference or the text beside it already says."""
    context = known_context(citation)
    path = PurePosixPath(citation.source)
    # A README's title is its folder's name.
    names = (citation.source, path.name, path.stem, path.parent.name)
    if context and _words(context[0]) in map(_words, names):
        context = context[1:]
    return not_repeated(context, beside)


def known_context(citation: Citation) -> list[str]:
    """A citation's context. One that was stored without any still has its headings."""
    if citation.context or not citation.section:
        return citation.context
    return citation.section.split(SEPARATOR)


def of_citation(citation: Citation, beside: str = "") -> str:
    """The line to show next to a reference, which already names a transcript's speaker."""
    return as_line(worth_showing(citation, f"{beside}\n{citation.locator or ''}"))


def of_claim(claim: Claim) -> str:
    """The line to show above a quoted claim. It is empty if the claim says it all."""
    if claim.support != "quoted" or not claim.citations:
        return ""
    return as_line(worth_showing(claim.citations[0], claim.text))


def in_groups(claims: Sequence[Claim]) -> list[tuple[str, list[Claim]]]:
    """Group the neighbouring claims that have the same line above them, to show it once."""
    groups: list[tuple[str, list[Claim]]] = []
    for claim in claims:
        line = of_claim(claim)
        if line and groups and groups[-1][0] == line and _same_source(groups[-1][1][0], claim):
            groups[-1][1].append(claim)
        else:
            groups.append((line, [claim]))
    return groups


def _same_source(one: Claim, other: Claim) -> bool:
    return one.citations[0].source == other.citations[0].source


def with_context(claim: Claim, context: Sequence[str]) -> Claim:
    """Write a context into a claim's text, for a page, where a sentence has no line above it."""
    return replace(claim, text="".join(map(_as_prefix, context)) + claim.text)


def without_context(claim: Claim) -> str:
    """A claim's own words, without what `with_context` put before them."""
    text = claim.text
    for citation in claim.citations[:1]:
        for each in citation.context:
            text = text.removeprefix(_as_prefix(each))
    return text


def endings(text: str) -> list[str]:
    """What a page's sentence may quote: all of it, or what follows some context."""
    pieces = text.split(SEPARATOR)
    return [SEPARATOR.join(pieces[at:]) for at in range(len(pieces))]


def _as_prefix(text: str) -> str:
    return text.rstrip(":：.") + SEPARATOR


def not_repeated(context: Sequence[str], beside: str) -> list[str]:
    """The strings of a context that the text beside it does not repeat word for word."""
    kept: list[str] = []
    said = _words(beside)
    for each in reversed(context):
        if _words(each) not in said and not _names_columns(each, beside):
            kept.insert(0, each)
            said += _words(each)
    return kept


def as_line(context: Sequence[str]) -> str:
    """Join a context into one line, as in `Allotment rules › Not allowed`."""
    return SEPARATOR.join(each.rstrip(":：.") for each in context)


def _names_columns(header: str, row: str) -> bool:
    """Whether this is a table's header, and the row is written with its columns' names."""
    return COLUMNS in header and any(f"{name}: " in row for name in header.split(COLUMNS))


def _words(text: str) -> str:
    return f" {' '.join(_WORD.findall(text.casefold()))} "
