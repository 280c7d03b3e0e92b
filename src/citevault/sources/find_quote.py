"""Find the lines of a quote that an author gives with a source's name."""

from collections.abc import Sequence
from dataclasses import dataclass

from citevault.context import Context
from citevault.errors import InvalidCitation, validate_text
from citevault.evidence.locating import Located, locate
from citevault.evidence.source import Citation
from citevault.index import passages
from citevault.sources import resolve_name
from citevault.sources.track_citations import CitationTracker
from citevault.store import Transaction

QUOTE_CHARS = 3000


@dataclass(frozen=True)
class Quote:
    source: str
    quote: str


def find(context: Context, given: Quote, what: str) -> Located:
    """Locate a quote in its source as that is now. `what` names the quote in an error."""
    validate_text(given.quote, what, QUOTE_CHARS)
    visibilities = context.principal.visibilities
    name = resolve_name.resolve_afresh(context.db, context.settings, given.source, visibilities)
    with context.db.read() as tx:
        source = tx.value("SELECT id FROM sources WHERE name = ? AND state = 'current'", name)
        for evidence in passages.of_source(tx, source):
            place = locate(evidence, given.quote)
            if place and place.statements:
                return place
    raise missing(what, name)


def again(tx: Transaction, citations: Sequence[Citation]) -> list[Located]:
    """Where all of these stand now, or nothing if one is not in the index."""
    tracker = CitationTracker(tx)
    found = []
    for citation in citations:
        now = tracker.current(citation)
        if not now:
            return []
        places = (locate(evidence, now.quote) for evidence in passages.holding(tx, now))
        place = next(filter(None, places), None)
        if not place:
            return []
        found.append(place)
    return found


def missing(what: str, name: str) -> InvalidCitation:
    return InvalidCitation(
        f"The {what} is not among the current statements of {name}.",
        "Copy it letter for letter, from one paragraph or list.",
    )
