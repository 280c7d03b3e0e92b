"""Pages in search and ask: hits are marked, and evidence leads through to the sources."""

from collections.abc import Iterator
from dataclasses import replace

from citevault.context import Context
from citevault.evidence.passage import Evidence
from citevault.evidence.source import BY_HAND, Claim
from citevault.evidence.terms import content_terms, term_set
from citevault.index import passages
from citevault.index.search import Found, Match
from citevault.sources import track_citations
from citevault.sources.track_citations import Anchors
from citevault.store import Transaction
from citevault.wiki import graph, pages, staleness
from citevault.wiki.text.content import Sentence

# How many pages lend their neighbours, and how many claims all those add.
LEADING_PAGES, NEIGHBOUR_CLAIMS = 2, 3
CLAIMS_A_PASSAGE = 2


def marked(context: Context, found: Found) -> Found:
    """Each hit in a page names its stale and its unchecked sentences."""
    with context.db.read() as tx:
        said = [[s.claim for s in _sentences(tx, match.evidence)] for match in found.matches]
    cited = [citation for claims in said for claim in claims for citation in claim.citations]
    track_citations.refresh(context.db, context.settings, cited)
    matches, warnings = [], list(found.warnings)
    with context.db.read() as tx:
        anchors = Anchors(tx)
        for match, claims in zip(found.matches, said, strict=True):
            stale = [claim.text for claim in claims if not staleness.current(anchors, claim)]
            unchecked = [claim.text for claim in claims if not claim.holds]
            state = "stale" if stale else match.state
            matches.append(replace(match, state=state, stale=stale, unchecked=unchecked))
            if stale:
                warnings.append(f"{match.evidence.source} has statements whose sources changed.")
    return replace(found, matches=matches, warnings=list(dict.fromkeys(warnings)))


def through(context: Context, found: Found, query: str, *, hand_written: bool) -> Found:
    """With the sources of each page's nearest current claims in the page's place.

    What a person wrote in a page has no source but the page, and stays only if `hand_written`.
    """
    if not found.has("page"):
        return found
    terms = set(content_terms(query))
    matches: dict[Evidence, Match] = {}
    leading = dict.fromkeys(m.evidence.source for m in found.matches if m.evidence.kind == "page")
    with context.db.read() as tx:
        anchors = Anchors(tx)
        for match in found.matches:
            evidence = [match.evidence]
            if match.evidence.kind == "page":
                sentences = _sentences(tx, match.evidence)
                claims = _nearest([s.claim for s in sentences], terms)[:CLAIMS_A_PASSAGE]
                evidence = [*_sources(tx, anchors, claims)]
                evidence += _by_hand(anchors, match.evidence, sentences) if hand_written else []
            for item in evidence:
                matches.setdefault(item, replace(match, evidence=item))
        around = [c for path in list(leading)[:LEADING_PAGES] for c in _neighbours(tx, path)]
        near = [claim for claim in around if len(terms & term_set(claim.text)) > 1]
        extra = list(_sources(tx, anchors, _nearest(near, terms)[:NEIGHBOUR_CLAIMS]))
    ranked = list(matches.values())
    ranked[8:8] = [Match(item, 0.0) for item in dict.fromkeys(extra) if item not in matches]
    return replace(found, matches=ranked)


def _sentences(tx: Transaction, evidence: Evidence) -> list[Sentence]:
    """Those of a passage, with their positions in it."""
    named = "live AND path = ?"
    for page in pages.where(tx, named, evidence.source) if evidence.kind == "page" else []:
        text, passage = pages.text_of(tx, page), evidence.passage
        before = sum(len(line) + 1 for line in text.split("\n")[: passage.start_line - 1])
        start = text.find(passage.text, before)
        return [
            replace(s, start=max(s.start - start, 0), end=min(s.end - start, len(passage.text)))
            for s in pages.revision(tx, page).content.sentences_in(text)
            if start >= 0 and s.end > start and s.start < start + len(passage.text)
        ]
    return []


def _nearest(claims: list[Claim], terms: set[str]) -> list[Claim]:
    held = [claim for claim in claims if claim.holds]
    return sorted(held, key=lambda claim: -len(terms & term_set(claim.text)))


def _sources(tx: Transaction, anchors: Anchors, claims: list[Claim]) -> Iterator[Evidence]:
    for claim in filter(None, (staleness.current(anchors, claim) for claim in claims)):
        for citation in claim.citations:
            yield from passages.holding(tx, citation)[:1]


def _by_hand(anchors: Anchors, evidence: Evidence, sentences: list[Sentence]) -> list[Evidence]:
    """Each such sentence as a passage of its own, so that no quote runs on into its neighbour."""
    passage = evidence.passage
    return [
        replace(evidence, passage=passage.cut(s.start, s.end))
        for s in sentences
        if s.claim.reason == BY_HAND and staleness.current(anchors, s.claim)
    ]


def _neighbours(tx: Transaction, path: str) -> Iterator[Claim]:
    for page in pages.where(tx, "live AND path = ?", path):
        for other in {*graph.targets(tx, page.id).values(), *graph.backlinks(tx, page.id)[:10]}:
            yield from pages.revision(tx, other).content.claims
