"""The second pass, too: each claim against the published ones and the page's own."""

from dataclasses import dataclass, replace

from citevault.checker import conflicts
from citevault.context import Context
from citevault.evidence.findings import Finding, Side
from citevault.evidence.source import Claim, digest_of
from citevault.evidence.terms import content_terms
from citevault.index import keywords
from citevault.index.filters import Filter
from citevault.sources.track_citations import Anchors
from citevault.store import Transaction, marks
from citevault.wiki import disputes, pages, staleness
from citevault.wiki.pages import Page
from citevault.wiki.text import names
from citevault.wiki.text.content import Content

NEAREST_PASSAGES = 4
_PAGES = Filter(("shared",), kind="page")


@dataclass(frozen=True)
class _Stated:
    side: Side
    terms: set[str]
    names: set[str]
    """Of its page."""


def check(
    context: Context, content: Content, page: Page | None, warnings: list[str]
) -> list[Finding]:
    """A firm contradiction of a published claim blocks. One that is known already does not."""
    own = _stated(content, None, content.claims)
    with context.db.read() as tx:
        published = _published_near(tx, own, page)
    texts = {stated.side.claim.text for stated in published}
    found: dict[str | None, Finding] = {}
    for at, one in enumerate(own):
        for other in [*published, *own[:at]]:
            here = other.side.page_id in (None, page and page.id)
            claims = one.side.claim, other.side.claim
            if not _comparable(one, other, same_page=here):
                continue
            if conflict := conflicts.between(
                context.encoders, claims[0].text, claims[1].text, warnings
            ):
                new = claims[0].text not in texts
                finding = _finding(one.side, other.side, conflict, bool(new and other.side.page_id))
                if finding.id not in found or finding.blocks:
                    found[finding.id] = finding
    with context.db.read() as tx:
        states = {dispute: disputes.state_of(tx, dispute) for dispute in found}
    return [
        replace(finding, severity="warning") if states[dispute] == "open" else finding
        for dispute, finding in found.items()
        if states[dispute] != "resolved"
    ]


def _stated(content: Content, page_id: str | None, claims: list[Claim]) -> list[_Stated]:
    known_as = {names.key(name) for name in (content.title, *content.aliases)}
    return [
        _Stated(Side(content.title, page_id, claim), set(content_terms(claim.text)), known_as)
        for claim in claims
    ]


def _published_near(tx: Transaction, own: list[_Stated], page: Page | None) -> list[_Stated]:
    if not tx.value("SELECT 1 FROM pages WHERE live LIMIT 1"):
        return []
    near = {
        passage
        for stated in own
        for passage in keywords.nearest(tx, sorted(stated.terms), _PAGES, NEAREST_PASSAGES)
    }
    holding = f"source_id IN (SELECT source_id FROM passages WHERE id IN ({marks(near)}))"
    anchors, found = Anchors(tx), []
    for other in pages.where(tx, f"live AND (id = ? OR {holding})", page and page.id, *near):
        content = pages.revision(tx, other).content
        alike = [
            stated.side.claim
            for stated in _stated(content, other.id, content.claims)
            if any(conflicts.alike(stated.terms, one.terms) for one in own)
        ]
        current = [now for claim in alike if (now := staleness.current(anchors, claim))]
        found += _stated(content, other.id, current)
    return found


def _comparable(one: _Stated, other: _Stated, *, same_page: bool) -> bool:
    claims = one.side.claim, other.side.claim
    if claims[0].text == claims[1].text or not conflicts.alike(one.terms, other.terms):
        return False
    first, second = ({cited.source for cited in claim.citations} for claim in claims)
    if first == second:  # one document that says both has its reasons
        return False
    subjects = one.names | other.names
    named = [{key for _, _, key in names.occurrences(c.text, subjects)} for c in claims]
    if named[0] & named[1]:
        return True
    # Otherwise each may speak of its own page's subject, as "It meets weekly" does.
    return not any(named) and (same_page or not any(map(_leans_on_its_page, claims)))


def _leans_on_its_page(claim: Claim) -> bool:
    opening = claim.text.split(" ", 1)[0]
    short = len(content_terms(claim.text)) < 4
    return short or ": " in claim.text or opening in ("It", "Its", "They", "This", "These", "We")


def _finding(one: Side, other: Side, conflict: conflicts.Conflict, new: bool) -> Finding:
    return Finding(
        "contradiction",
        "blocking" if conflict.firm and new else "warning",
        f"{other.origin} says “{other.claim.text}” {conflict.reason}",
        *(one.page, one.claim.text),
        id=digest_of("\0".join(sorted([one.claim.text, other.claim.text])))[-10:],
        sides=[one, other],
    )
