"""Work out which published claims no longer rest on their sources. This is never stored."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from citevault.context import Context
from citevault.evidence.context import without_context
from citevault.evidence.findings import Change, Finding
from citevault.evidence.source import Claim
from citevault.sources import freshness
from citevault.sources.track_citations import CitationTracker
from citevault.store import Transaction, marks
from citevault.wiki import pages
from citevault.wiki.pages import Page
from citevault.wiki.text import footnotes
from citevault.wiki.text.content import Content

BATCH = 25
_CITATIONS = "FROM citations c JOIN sources s ON s.id = source_id WHERE holder"
_CITED = f"{_CITATIONS} BETWEEN 'page:' AND 'page;'"


def refresh(context: Context, only: Sequence[Page] | None = None) -> None:
    """Read again every cited file that has changed on disk."""
    cited, holders = _cited_by(only)
    with context.db.read() as tx:
        rows = tx.rows(f"SELECT DISTINCT path {cited} AND path IS NOT NULL", *holders)
    freshness.refresh(context.db, context.settings, [row[0] for row in rows])


def stale_pages(tx: Transaction, only: Sequence[Page] | None = None) -> Iterator[Page]:
    """Yield the stale pages in the order of their paths, checking a batch at a time."""
    return _pages_with(tx, only, changes=("words", "context"))


def touched_pages(tx: Transaction) -> Iterator[Page]:
    """Yield the stale pages, and those for which only a neighbour of some cited words changed."""
    return _pages_with(tx, None, changes=("words", "context", "neighbour"))


def _pages_with(
    tx: Transaction, only: Sequence[Page] | None, *, changes: Sequence[Change]
) -> Iterator[Page]:
    cited, holders = _cited_by(only)
    outdated = f"SELECT substr(holder, 6) {cited} AND (state != 'current' OR s.digest != c.digest)"
    unbound = "SELECT page_id FROM unbound_citations JOIN pages ON id = page_id WHERE live"
    suspects = pages.where(tx, f"id IN ({outdated} UNION {unbound})", *holders)
    if only is not None:
        wanted = {page.id for page in only}
        suspects = [page for page in suspects if page.id in wanted]
    tracker = CitationTracker(tx)
    for start in range(0, len(suspects), BATCH):
        batch = suspects[start : start + BATCH]
        contents = pages.contents(tx, batch)
        tracker.load(one for content in contents.values() for one in content.notes.values())
        for page in batch:
            if any(tracker.change(one) in changes for one in contents[page.id].cited.values()):
                yield page


def current(tracker: CitationTracker, claim: Claim) -> Claim | None:
    """Return the claim with its citations where they stand now, or None if it is stale."""
    cited = list(filter(None, map(tracker.current, claim.citations)))
    return replace(claim, citations=cited) if len(cited) == len(claim.citations) else None


def reanchored(tracker: CitationTracker, content: Content) -> Content:
    """Return the content with each citation that is not stale moved to where it stands now."""
    notes = {label: tracker.current(cited) or cited for label, cited in content.notes.items()}
    return replace(content, notes=notes)


def findings(tracker: CitationTracker, content: Content) -> list[Finding]:
    """Report each claim that is stale, or beside whose words something has changed."""
    found = []
    for claim in content.claims:
        finding = tracker.finding(claim.citations, page=content.title, claim=without_context(claim))
        if not finding:
            continue
        cited = finding.old
        if cited and not footnotes.is_bound(cited) and not tracker.source(cited):
            finding = replace(finding, message=f"{cited.source} is not in the vault.")
        found.append(finding)
    return found


def _cited_by(only: Sequence[Page] | None) -> tuple[str, list[str]]:
    """The SQL `FROM` clause for the citations of these pages, or of all, with its values."""
    if only is None:
        return _CITED, []
    return f"{_CITATIONS} IN ({marks(only)})", [f"page:{page.id}" for page in only]
