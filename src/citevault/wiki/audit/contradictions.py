"""Compare each claim with the published ones and the page's own. Part of the second pass."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from citevault.checker import conflicts
from citevault.checker.assertions import is_instruction
from citevault.context import Context
from citevault.evidence.context import without_context
from citevault.evidence.decisions import id_of
from citevault.evidence.findings import Finding, Side
from citevault.evidence.source import Claim
from citevault.evidence.terms import content_terms, shared
from citevault.index import keywords
from citevault.index.filters import Filter
from citevault.sources.track_citations import CitationTracker
from citevault.store import Transaction, marks
from citevault.wiki import disputes, pages, staleness
from citevault.wiki.audit import reworded
from citevault.wiki.pages import Page
from citevault.wiki.text import names
from citevault.wiki.text.content import Content

NEAREST_PASSAGES = 4
# The entailment model reads at most this many pairs in like words for one page.
MOST_READ = 6
_PAGES = Filter(("shared",), kind="page")


@dataclass(frozen=True)
class _PageClaim:
    """A claim with what is needed to compare it."""

    side: Side
    words: str
    """Its text without the context before it, in which a release or a date is no value."""
    terms: set[str]
    names: set[str]
    """The keys of its page's title and aliases."""


def check(
    context: Context, content: Content, page: Page | None, warnings: list[str]
) -> list[Finding]:
    """Find contradictions. A firm one of a published claim blocks, unless it is known already."""
    own = _page_claims(content, None, content.claims)
    by_meaning = reworded.passages_near(context, [one.words for one in own])
    with context.db.read() as tx:
        near = _published_near(tx, own, page, by_meaning)
        published = _current_and_alike(tx, near, own)
    published_texts = {other.side.claim.text for other in published}
    page_id = page.id if page else None
    found: dict[str | None, Finding] = {}
    comparable = [
        (one, other)
        for at, one in enumerate(own)
        for other in [*published, *own[:at]]
        if _comparable(one, other, same_page=other.side.page_id in (None, page_id))
    ]
    for one, other, conflict in _conflicts_among(context, comparable, warnings):
        may_block = one.side.claim.text not in published_texts and other.side.page_id is not None
        finding = _finding(one.side, other.side, conflict, may_block=may_block)
        if finding.id not in found or finding.blocks:
            found[finding.id] = finding
    # A page's published claims are about to be replaced, so other words for them are no dispute.
    elsewhere = [other.side for other in near if other.side.page_id != page_id]
    sides = [one.side for one in own]
    for side, rival, reason in reworded.contradictions(context, sides, elsewhere, warnings):
        finding = _finding(side, rival, conflicts.Conflict(False, reason), may_block=False)
        found.setdefault(finding.id, finding)
    with context.db.read() as tx:
        known = [_as_known(tx, finding) for finding in found.values()]
    return [finding for finding in known if finding]


def _conflicts_among(
    context: Context, pairs: list[tuple[_PageClaim, _PageClaim]], warnings: list[str]
) -> Iterator[tuple[_PageClaim, _PageClaim, conflicts.Conflict]]:
    """Yield the pairs that conflict.

    Rules compare every pair. Of those that they leave, the model reads the most alike.
    """
    read = 0
    for one, other in sorted(pairs, key=lambda pair: -shared(pair[0].terms, pair[1].terms)):
        comparison = conflicts.Comparison(one.words, other.words)
        if not comparison.may_conflict():
            continue
        conflict = comparison.by_rule()
        if not conflict and read < MOST_READ:
            read += 1
            conflict = comparison.by_model(context.encoders, warnings)
        if conflict:
            yield one, other, conflict


def _as_known(tx: Transaction, finding: Finding) -> Finding | None:
    """Adjust a finding to what is on record about its dispute. None drops it.

    A known dispute does not block. A resolved one is news only to the side that lost.
    """
    decided = disputes.decision_on(tx, finding.id)
    if not decided:
        is_open = disputes.state_of(tx, finding.id) == "open"
        return replace(finding, severity="warning") if is_open else finding
    if not decided.overruled or decided.overruled.claim.text != finding.claim:
        return None
    ruling = f"{decided.decision.by} decided for that: {decided.decision.reason}"
    return replace(finding, severity="warning", message=f"{finding.message} {ruling}")


def _page_claims(content: Content, page_id: str | None, claims: list[Claim]) -> list[_PageClaim]:
    known_as = {names.key(name) for name in (content.title, *content.aliases)}
    return [
        _PageClaim(
            side=Side(content.title, page_id, claim),
            words=words,
            terms=set(content_terms(words)),
            names=known_as,
        )
        for claim, words in zip(claims, map(without_context, claims), strict=True)
    ]


def _published_near(
    tx: Transaction, own: list[_PageClaim], page: Page | None, by_meaning: set[int]
) -> list[_PageClaim]:
    """The claims of the page itself, and of the pages that are near in words or in meaning."""
    if not tx.value("SELECT 1 FROM pages WHERE live LIMIT 1"):
        return []
    near = by_meaning | {
        passage
        for page_claim in own
        for passage in keywords.nearest(tx, sorted(page_claim.terms), _PAGES, NEAREST_PASSAGES)
    }
    holding = f"source_id IN (SELECT source_id FROM passages WHERE id IN ({marks(near)}))"
    page_id = page.id if page else None
    found = []
    for other in pages.where(tx, f"live AND (id = ? OR {holding})", page_id, *near):
        content = pages.revision(tx, other).content
        found += _page_claims(content, other.id, content.claims)
    return found


def _current_and_alike(
    tx: Transaction, published: list[_PageClaim], own: list[_PageClaim]
) -> list[_PageClaim]:
    """Keep the current claims that share most of their words with one of `own`."""
    tracker = CitationTracker(tx)
    return [
        replace(other, side=replace(other.side, claim=now))
        for other in published
        if any(conflicts.alike(other.terms, one.terms) for one in own)
        if (now := staleness.current(tracker, other.side.claim))
    ]


def _comparable(one: _PageClaim, other: _PageClaim, *, same_page: bool) -> bool:
    """Whether two claims are alike and speak of the same subject."""
    claims = one.side.claim, other.side.claim
    if one.words == other.words or not conflicts.alike(one.terms, other.terms):
        return False
    first, second = ({cited.source for cited in claim.citations} for claim in claims)
    if first == second:  # one document that says both has its reasons
        return False
    # Two procedures may well have the reader select different things at a like step.
    if all(map(_is_step, claims)) and not _differ_by_rule(one.words, other.words):
        return False
    subjects = one.names | other.names
    named = [{key for _, _, key in names.occurrences(c.words, subjects)} for c in (one, other)]
    if named[0] & named[1]:
        return True
    # Otherwise each may speak of its own page's subject, as "It meets weekly" does.
    return not any(named) and (same_page or not any(map(_needs_its_page, claims)))


def _is_step(claim: Claim) -> bool:
    """Whether its source words it as an instruction."""
    return any(is_instruction(cited.quote) for cited in claim.citations[:1])


def _differ_by_rule(one: str, other: str) -> bool:
    found = conflicts.Comparison(one, other).by_rule()
    return found is not None and found.firm


def _needs_its_page(claim: Claim) -> bool:
    """Whether only its page says what the claim is about."""
    words = without_context(claim)
    opening = words.split(" ", 1)[0]
    short = len(content_terms(words)) < 4
    return short or ": " in words or opening in ("It", "Its", "They", "This", "These", "We")


def _finding(one: Side, other: Side, conflict: conflicts.Conflict, *, may_block: bool) -> Finding:
    return Finding(
        code="contradiction",
        severity="blocking" if conflict.firm and may_block else "warning",
        message=f"{other.origin} says “{other.claim.text}” {conflict.reason}",
        page=one.page,
        claim=one.claim.text,
        id=id_of(one.claim.text, other.claim.text),
        sides=[one, other],
    )
