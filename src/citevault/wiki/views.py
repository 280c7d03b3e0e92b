"""Pages as users get them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from citevault.evidence.source import Claim
from citevault.review.findings import Finding
from citevault.sources.anchoring import Anchors
from citevault.sources.visibility import WITHHELD, Hidden
from citevault.store import Transaction
from citevault.store.clock import timestamp
from citevault.wiki import disputes, graph, pages, staleness, unbound, withholding
from citevault.wiki.pages import Change, Guard, Maturity, Page, Revision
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


@dataclass(frozen=True)
class Check:
    findings: list[Finding]
    warnings: list[str]


def listing(tx: Transaction, scope: str) -> list[PageEntry]:
    return entries(tx, pages.live(tx, scope), staleness.stale_pages(tx))


def entries(tx: Transaction, shown: Sequence[Page], stale: Iterable[Page]) -> list[PageEntry]:
    outdated, disputed = {page.id for page in stale}, disputes.disputed_pages(tx)
    return [_entry(page, page.id in outdated, page.id in disputed) for page in shown]


def view(tx: Transaction, page: Page, visibilities: Sequence[str], warnings: list[str]) -> PageView:
    anchors = Anchors(tx)
    claims = [
        PageClaim(**vars(now or claim), stale=not now)
        for claim in pages.revision(tx, page).content.claims
        for now in [staleness.current(anchors, claim)]
    ]
    contradictions = disputes.of_page(tx, page.id)
    return PageView(
        **vars(_entry(page, any(claim.stale for claim in claims), bool(contradictions))),
        text=pages.text_of(tx, page),
        claims=claims,
        links=sorted({target.title for target in graph.targets(tx, page.id).values()}),
        backlinks=[other.title for other in graph.backlinks(tx, page.id)],
        memories=graph.memories_of(tx, page, visibilities),
        contradictions=contradictions,
        warnings=warnings,
    )


def history(tx: Transaction, hidden: Hidden, page: Page) -> History:
    entries = [_revision_entry(hidden, page, revision) for revision in pages.history(tx, page)]
    return History(page.id, page.title, entries)


def diff(tx: Transaction, hidden: Hidden, page: Page, old: int | None, new: int | None) -> Diff:
    """A revision that is withheld from the reader is not compared."""
    after = pages.revision(tx, page, new)
    old = after.number - 1 if old is None else old
    before = pages.revision(tx, page, old) if old else None
    if withholding.is_withheld(hidden, page, after):
        return Diff(page.id, old, after.number, f"Revision {after.number}: {WITHHELD}")
    names = f"revision {old}", f"revision {after.number}"
    if before and withholding.is_withheld(hidden, page, before):
        text = f"{diffs.between(None, after.content, *names)}\nRevision {old}: {WITHHELD}"
    else:
        text = diffs.between(before.content if before else None, after.content, *names)
    return Diff(page.id, old, after.number, text)


def stale_claims(tx: Transaction) -> list[Finding]:
    anchors = Anchors(tx)
    return [
        finding
        for page in staleness.stale_pages(tx)
        for finding in staleness.findings(anchors, pages.revision(tx, page).content)
    ] + list(unbound.findings(tx))


def _entry(page: Page, stale: bool, disputed: bool) -> PageEntry:
    state: State = "stale" if stale else "disputed" if disputed else "current"
    return PageEntry(
        *(page.id, page.title, page.path, state if page.live else "archived", page.namespace),
        *(pages.maturity(page.confidence, disputed=disputed), page.confidence, page.guard),
        *(page.hash, page.revision),
    )


def _revision_entry(hidden: Hidden, page: Page, revision: Revision) -> RevisionEntry:
    made, note = revision.provenance, revision.note
    overridden = made.get("overridden", []) if revision.change == "publish" else []
    if withholding.is_withheld(hidden, page, revision):
        note, overridden = WITHHELD, []
    return RevisionEntry(
        number=revision.number,
        change=revision.change,
        actor=revision.actor,
        time=timestamp(revision.created_at),
        hash=revision.content.hash,
        note=WITHHELD if hidden.is_told_by(note) else note,
        author=made.get("author"),
        model=made.get("model"),
        passes=made.get("passes", {}),
        confidence=made.get("confidence"),
        overridden=[WITHHELD if hidden.is_told_by(text) else text for text in overridden],
    )
