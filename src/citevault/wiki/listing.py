"""Pages as the web shows them: a screenful of the list, and one page sentence by sentence."""

from dataclasses import dataclass
from itertools import islice

from citevault.context import Context
from citevault.evidence.decisions import Decided
from citevault.evidence.findings import Finding
from citevault.evidence.source import Claim
from citevault.sources.track_citations import CitationTracker
from citevault.sources.visibility import Hidden
from citevault.store import Transaction
from citevault.wiki import decisions, disputes, files, graph, pages, staleness, views, withhold
from citevault.wiki.pages import Page
from citevault.wiki.text import names, pagefile
from citevault.wiki.text.content import Content, Sentence


@dataclass(frozen=True)
class PageListing:
    """One screenful of the list of pages."""

    pages: list[tuple[views.PageEntry, str]]
    """Each with its summary."""
    has_more: bool
    warnings: list[str]


@dataclass(frozen=True)
class Marked:
    """A sentence of a page, as it stands today."""

    sentence: Sentence
    own_labels: set[str]
    """Of the footnotes that a person wrote, which cite nothing."""
    claim: Claim
    """With its citations where they stand now; or, if it is stale, as they were."""
    stale: bool
    disputed: bool
    overruled: bool


@dataclass(frozen=True)
class Opened:
    """A page with all that its screen shows."""

    entry: views.PageEntry
    body: str
    sentences: list[Marked]
    targets: dict[str, Page]
    """By folded name."""
    backlinks: list[Page]
    stale: list[Finding]
    contradictions: list[Finding]
    decisions: list[Decided]
    successor: Page | None
    """The live page that has taken an archived one's title, which then cannot be restored."""
    warnings: list[str]


@dataclass(frozen=True)
class Compared:
    history: views.History
    diff: views.Diff
    restorable: list[int]
    """The numbers of the revisions that a rollback would change the page to."""


def list_pages(context: Context, words: str, state: str, offset: int, limit: int) -> PageListing:
    """List the pages with those words in a name. `state` is "stale", "disputed" or "archived"."""
    context.principal.require("read")
    if state == "stale":  # as far as the server's watcher has seen
        with context.db.read() as tx:
            stale = list(islice(staleness.stale_pages(tx), offset, offset + limit + 1))
            return _screenful(views.entries(tx, stale, stale), stale, limit, [])
    warnings = files.refresh(context)
    if state == "archived":
        with context.db.read() as tx:
            hidden = Hidden(tx, context.principal.visibilities)
            archived = _archived(tx, hidden, words)[offset : offset + limit + 1]
            return _screenful(views.entries(tx, archived, stale=[]), archived, limit, warnings)
    with context.db.read() as tx:
        shown = _window(tx, words, state == "disputed", offset, limit + 1)
    staleness.refresh(context, shown)
    with context.db.read() as tx:
        entries = views.entries(tx, shown, staleness.stale_pages(tx, shown))
    return _screenful(entries, shown, limit, warnings)


def history(context: Context, typed: str, old: int | None, new: int | None) -> Compared:
    """Return a page's revisions, and the difference between two of them."""
    context.principal.require("read")
    files.refresh(context)
    with context.db.read() as tx:
        hidden = Hidden(tx, context.principal.visibilities)
        found = withhold.find(tx, hidden, typed)
        return Compared(
            history=withhold.history(tx, hidden, found),
            diff=withhold.diff(tx, hidden, found, old, new),
            restorable=[] if _successor(tx, found) else withhold.restorable(tx, hidden, found),
        )


def with_others(context: Context, typed: str) -> tuple[Page, list[Page]]:
    """Return a page that the reader may change, and the live pages that it can be merged into."""
    context.principal.require("read")
    context.principal.require("review")
    files.refresh(context)
    with context.db.read() as tx:
        found = withhold.find(tx, Hidden(tx, context.principal.visibilities), typed)
        others = [other for other in pages.live(tx) if other.id != found.id]
    return found, sorted(others, key=_by_title)


def page(context: Context, typed: str) -> Opened:
    """Open a page, with its stale and its disputed sentences marked."""
    context.principal.require("read")
    warnings = files.refresh(context)
    with context.db.read() as tx:
        found = withhold.find(tx, Hidden(tx, context.principal.visibilities), typed)
    staleness.refresh(context, [found])
    with context.db.read() as tx:
        found = pages.get(tx, found.id) or found
        content = pages.revision(tx, found).content
        tracker = CitationTracker(tx)
        tracker.load(content.cited.values())
        text = pages.text_of(tx, found) if found.live else ""
        body = "\n\n".join(part for _, part in pagefile.prose(text or content.body, content))
        contradictions = disputes.of_page(tx, found.id)
        sides = [side for finding in contradictions for side in finding.sides]
        disputed = {side.claim.text for side in sides if side.page_id == found.id}
        decided = decisions.of_page(tx, found.id, content)
        overruled = set(disputes.overruled_claims(decided, found.id))
        sentences = _marked(tracker, content, body, disputed, overruled)
        is_stale = any(sentence.stale for sentence in sentences)
        changes = staleness.findings(tracker, content) if is_stale else []
        stale = [finding for finding in changes if finding.blocks]
        [entry] = views.entries(tx, [found], stale=[found] if stale else [])
        return Opened(
            entry=entry,
            body=body,
            sentences=sentences,
            targets=graph.targets(tx, found.id),
            backlinks=graph.backlinks(tx, found.id),
            stale=stale,
            contradictions=contradictions,
            decisions=decided,
            successor=_successor(tx, found),
            warnings=warnings,
        )


def _marked(
    tracker: CitationTracker, content: Content, body: str, disputed: set[str], overruled: set[str]
) -> list[Marked]:
    marked = []
    for sentence in content.sentences_in(body):
        current = staleness.current(tracker, sentence.claim)
        marked.append(
            Marked(
                sentence=sentence,
                own_labels=content.own_labels,
                claim=current or sentence.claim,
                stale=current is None,
                disputed=sentence.claim.text in disputed,
                overruled=sentence.claim.text in overruled,
            )
        )
    return marked


def _screenful(
    entries: list[views.PageEntry], found: list[Page], limit: int, warnings: list[str]
) -> PageListing:
    rows = [(entry, page.summary) for entry, page in zip(entries, found, strict=True)]
    return PageListing(rows[:limit], len(rows) > limit, warnings)


def _window(tx: Transaction, words: str, disputed: bool, offset: int, limit: int) -> list[Page]:
    conditions, values = ["live"], []
    if words:
        named = "SELECT page_id FROM page_names WHERE instr(name, ?) > 0 AND name NOT LIKE '%/%'"
        conditions.append(f"id IN ({named})")
        values.append(names.fold(words))
    if disputed:
        sides = (
            "SELECT 1 FROM contradictions WHERE state = 'open' AND pages.id IN (page_id, other_id)"
        )
        conditions.append(f"EXISTS ({sides})")
    ids = f"SELECT id FROM pages WHERE {' AND '.join(conditions)} ORDER BY lower(title), id"
    found = pages.where(tx, f"id IN ({ids} LIMIT ? OFFSET ?)", *values, limit, offset)
    return sorted(found, key=_by_title)


def _archived(tx: Transaction, hidden: Hidden, words: str) -> list[Page]:
    withheld = hidden.holders("history:")
    found = [
        page
        for page in pages.where(tx, "NOT live")
        if page.id not in withheld and names.fold(words) in names.fold(page.title)
    ]
    return sorted(found, key=_by_title)


def _successor(tx: Transaction, page: Page) -> Page | None:
    other = None if page.live else pages.titled(tx, page.namespace, page.title)
    return other if other and other.live else None


def _by_title(page: Page) -> tuple[str, str]:
    return page.title.lower(), page.id
