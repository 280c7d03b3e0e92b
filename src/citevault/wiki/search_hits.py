"""Handle pages among search results: mark their stale sentences, or go on to their sources."""

from collections.abc import Iterator
from dataclasses import replace

from citevault.context import Context
from citevault.evidence.context import without_context
from citevault.evidence.passage import Evidence
from citevault.evidence.source import BY_HAND, Claim
from citevault.evidence.terms import content_terms, term_set
from citevault.index import passages
from citevault.index.search import Found, Match
from citevault.sources import track_citations
from citevault.sources.track_citations import CitationTracker
from citevault.store import Transaction
from citevault.wiki import decisions, disputes, graph, pages, staleness
from citevault.wiki.text.content import Sentence

# How many pages lend their neighbours, and how many claims all those add.
LEADING_PAGES = 2
NEIGHBOUR_CLAIMS = 3
# Where among the results those claims' sources are put.
NEIGHBOUR_RANK = 8
CLAIMS_A_PASSAGE = 2


def marked(context: Context, found: Found) -> Found:
    """Give each hit in a page the lists of its stale and its unchecked sentences."""
    with context.db.read() as tx:
        claims_by_match = [
            [s.claim for s in _sentences(tx, match.evidence)] for match in found.matches
        ]
    cited = [
        citation for claims in claims_by_match for claim in claims for citation in claim.citations
    ]
    track_citations.refresh(context.db, context.settings, cited)
    matches, warnings = [], list(found.warnings)
    with context.db.read() as tx:
        tracker = CitationTracker(tx)
        for match, claims in zip(found.matches, claims_by_match, strict=True):
            stale = [without_context(c) for c in claims if not staleness.current(tracker, c)]
            unchecked = [claim.text for claim in claims if not claim.holds]
            state = "stale" if stale else match.state
            matches.append(replace(match, state=state, stale=stale, unchecked=unchecked))
            if stale:
                warnings.append(f"{match.evidence.source} has statements whose sources changed.")
            if claims:
                warnings += _overruled(tx, match.evidence.source, claims)
    return replace(found, matches=matches, warnings=list(dict.fromkeys(warnings)))


def _overruled(tx: Transaction, path: str, claims: list[Claim]) -> Iterator[str]:
    """Warn of each of a page's claims that a person decided against."""
    for page in pages.where(tx, "live AND path = ?", path):
        decided = decisions.of_page(tx, page.id, pages.revision(tx, page).content)
        overruled = disputes.overruled_claims(decided, page.id)
        for claim in claims:
            if found := overruled.get(claim.text):
                by, reason = found.decision.by, found.decision.reason
                yield f"In {path}, {by} overruled “{claim.text}” {reason}"


def through(context: Context, found: Found, query: str, *, hand_written: bool) -> Found:
    """Replace each hit in a page by the sources of its nearest current claims.

    What a person wrote in a page has no source but the page, and stays only if `hand_written`.
    """
    terms = set(content_terms(query))
    matches: dict[Evidence, Match] = {}
    leading = dict.fromkeys(m.evidence.source for m in found.matches if m.evidence.kind == "page")
    with context.db.read() as tx:
        tracker = CitationTracker(tx)
        for match in found.matches:
            evidence = [match.evidence]
            if match.evidence.kind == "page":
                sentences = _sentences(tx, match.evidence)
                claims = _nearest([s.claim for s in sentences], terms)[:CLAIMS_A_PASSAGE]
                evidence = [*_sources(tx, tracker, claims)]
                if hand_written:
                    evidence += _by_hand(tracker, match.evidence, sentences)
            for item in evidence:
                matches.setdefault(item, replace(match, evidence=item))
        around = [c for path in list(leading)[:LEADING_PAGES] for c in _neighbours(tx, path)]
        near = [claim for claim in around if len(terms & term_set(claim.text)) > 1]
        extra = list(_sources(tx, tracker, _nearest(near, terms)[:NEIGHBOUR_CLAIMS]))
    ranked = list(matches.values())
    ranked[NEIGHBOUR_RANK:NEIGHBOUR_RANK] = [
        Match(item, 0.0) for item in dict.fromkeys(extra) if item not in matches
    ]
    return replace(found, matches=ranked)


def _sentences(tx: Transaction, evidence: Evidence) -> list[Sentence]:
    """Return the sentences of a page's passage, with their positions in the passage."""
    if evidence.kind != "page":
        return []
    found = pages.where(tx, "live AND path = ?", evidence.source)
    if not found:
        return []
    page = found[0]
    passage = evidence.passage
    text = pages.text_of(tx, page)
    line_start = sum(len(line) + 1 for line in text.split("\n")[: passage.start_line - 1])
    start = text.find(passage.text, line_start)
    if start < 0:
        return []
    end = start + len(passage.text)
    return [
        replace(
            sentence, start=max(sentence.start, start) - start, end=min(sentence.end, end) - start
        )
        for sentence in pages.revision(tx, page).content.sentences_in(text)
        if sentence.end > start and sentence.start < end
    ]


def _nearest(claims: list[Claim], terms: set[str]) -> list[Claim]:
    """Return the claims that hold, those with most of the terms first."""
    held = [claim for claim in claims if claim.holds]
    return sorted(held, key=lambda claim: -len(terms & term_set(claim.text)))


def _sources(tx: Transaction, tracker: CitationTracker, claims: list[Claim]) -> Iterator[Evidence]:
    for claim in filter(None, (staleness.current(tracker, claim) for claim in claims)):
        for citation in claim.citations:
            yield from passages.holding(tx, citation)[:1]


def _by_hand(
    tracker: CitationTracker, evidence: Evidence, sentences: list[Sentence]
) -> list[Evidence]:
    """Make each hand-written sentence a passage, so that no quote runs into the next."""
    passage = evidence.passage
    return [
        replace(evidence, passage=passage.cut(s.start, s.end))
        for s in sentences
        if s.claim.reason == BY_HAND and staleness.current(tracker, s.claim)
    ]


def _neighbours(tx: Transaction, path: str) -> Iterator[Claim]:
    """Yield the claims of the pages that a page links to, and of some that link to it."""
    for page in pages.where(tx, "live AND path = ?", path):
        linked = {*graph.targets(tx, page.id).values(), *graph.backlinks(tx, page.id)[:10]}
        # In a fixed order, since it decides between claims that match a question equally well.
        for other in sorted(linked, key=lambda other: other.path):
            yield from pages.revision(tx, other).content.claims
