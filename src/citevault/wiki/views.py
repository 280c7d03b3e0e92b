"""The records in which pages, their history and their differences are returned to users."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from citevault.evidence.context import without_context
from citevault.evidence.decisions import Decided
from citevault.evidence.findings import Finding
from citevault.evidence.source import Claim
from citevault.sources.track_citations import CitationTracker
from citevault.store import Transaction
from citevault.store.clock import timestamp
from citevault.wiki import decisions, disputes, graph, pages, staleness
from citevault.wiki.pages import Change, Guard, Maturity, Page
from citevault.wiki.text import diffs

State = Literal["current", "stale", "disputed", "archived"]


@dataclass(frozen=True)
class PageEntry:
    id: str
    title: str
    path: str
    state: State
    namespace: str
    maturity: Maturity
    confidence: float
    guard: Guard
    hash: str
    revision: int


@dataclass(frozen=True)
class PageList:
    pages: list[PageEntry]
    warnings: list[str]


@dataclass(frozen=True, kw_only=True)
class PageClaim(Claim):
    stale: bool


@dataclass(frozen=True)
class PageView(PageEntry):
    text: str
    claims: list[PageClaim]
    """A current claim's citations are where its lines stand now."""
    links: list[str]
    backlinks: list[str]
    memories: list[str]
    """The ids of those that name it."""
    contradictions: list[Finding]
    decisions: list[Decided]
    """Its resolved disputes, and the resolved conflicts whose losing side it cites."""
    warnings: list[str]


@dataclass(frozen=True)
class RevisionEntry:
    number: int
    change: Change
    actor: str
    time: str
    hash: str
    note: str | None
    author: str | None
    model: str | None
    passes: dict[str, str]
    confidence: float | None
    overridden: list[str]
    """The blocking findings that a person overrode. The note is their reason."""


@dataclass(frozen=True)
class History:
    id: str
    title: str
    revisions: list[RevisionEntry]


@dataclass(frozen=True)
class Diff:
    id: str
    old: int
    new: int
    diff: str


def listing(tx: Transaction, scope: str) -> list[PageEntry]:
    return entries(tx, pages.live(tx, scope), staleness.stale_pages(tx))


def entries(tx: Transaction, shown: Sequence[Page], stale: Iterable[Page]) -> list[PageEntry]:
    """Summarise the `shown` pages, given those that are stale."""
    stale_ids = {page.id for page in stale}
    disputed_ids = disputes.disputed_pages(tx)
    return [
        _entry(page, stale=page.id in stale_ids, disputed=page.id in disputed_ids) for page in shown
    ]


def view(tx: Transaction, page: Page, visibilities: Sequence[str], warnings: list[str]) -> PageView:
    tracker = CitationTracker(tx)
    content = pages.revision(tx, page).content
    claims = []
    for claim in content.claims:
        current = staleness.current(tracker, claim)
        shown = PageClaim(**vars(current or claim), stale=current is None)
        claims.append(replace(shown, text=without_context(claim)))
    is_stale = any(claim.stale for claim in claims)
    contradictions = disputes.of_page(tx, page.id)
    return PageView(
        **vars(_entry(page, stale=is_stale, disputed=bool(contradictions))),
        text=pages.text_of(tx, page),
        claims=claims,
        links=sorted({target.title for target in graph.targets(tx, page.id).values()}),
        backlinks=[other.title for other in graph.backlinks(tx, page.id)],
        memories=graph.memories_of(tx, page, visibilities),
        contradictions=contradictions,
        decisions=decisions.of_page(tx, page.id, content),
        warnings=warnings,
    )


def history(tx: Transaction, page: Page) -> History:
    return History(page.id, page.title, list(map(_revision_entry, pages.history(tx, page))))


def _revision_entry(revision: pages.Revision) -> RevisionEntry:
    provenance = revision.provenance
    return RevisionEntry(
        number=revision.number,
        change=revision.change,
        actor=revision.actor,
        time=timestamp(revision.created_at),
        hash=revision.content.hash,
        note=revision.note,
        author=provenance.get("author"),
        model=provenance.get("model"),
        passes=provenance.get("passes", {}),
        confidence=provenance.get("confidence"),
        overridden=provenance.get("overridden", []) if revision.change == "publish" else [],
    )


def diff(tx: Transaction, page: Page, old: int | None, new: int | None) -> Diff:
    after = pages.revision(tx, page, new)
    old = after.number - 1 if old is None else old
    before = pages.revision(tx, page, old).content if old else None
    text = diffs.between(before, after.content, f"revision {old}", f"revision {after.number}")
    return Diff(id=page.id, old=old, new=after.number, diff=text)


def stale_claims(tx: Transaction) -> list[Finding]:
    tracker = CitationTracker(tx)
    return [
        finding for page in staleness.touched_pages(tx) for finding in _findings(tx, tracker, page)
    ]


def _findings(tx: Transaction, tracker: CitationTracker, page: Page) -> list[Finding]:
    """Report a page's claims, each with its place in the page's file."""
    content, text = pages.revision(tx, page).content, pages.text_of(tx, page)
    lines = {
        without_context(sentence.claim): text.count("\n", 0, sentence.start) + 1
        for sentence in reversed(content.sentences_in(text))
    }
    return [
        replace(finding, file=page.path, line=lines.get(finding.claim or ""))
        for finding in staleness.findings(tracker, content)
    ]


def _entry(page: Page, *, stale: bool, disputed: bool) -> PageEntry:
    state: State = "current"
    if not page.live:
        state = "archived"
    elif stale:
        state = "stale"
    elif disputed:
        state = "disputed"
    return PageEntry(
        id=page.id,
        title=page.title,
        path=page.path,
        state=state,
        namespace=page.namespace,
        maturity=pages.maturity(page.confidence, disputed=disputed),
        confidence=page.confidence,
        guard=page.guard,
        hash=page.hash,
        revision=page.revision,
    )
