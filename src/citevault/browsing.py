"""What the web pages read: one window of a list, or one page, in a fixed number of queries."""

import json
from dataclasses import dataclass
from itertools import islice

from citevault.context import Context
from citevault.evidence.source import Claim
from citevault.index import embedding
from citevault.review.findings import Finding
from citevault.sources.anchoring import Anchors
from citevault.store import Row, Transaction, marks
from citevault.store.clock import timestamp
from citevault.wiki import disputes, files, graph, pages, staleness, views
from citevault.wiki.pages import Page
from citevault.wiki.text import names, pagefile
from citevault.wiki.text.content import Sentence

RECENT_UPLOADS = 10


@dataclass(frozen=True)
class Waiting:
    id: str
    kind: str
    title: str
    author: str
    time: str
    blocking: int
    noted: int
    conflicts: bool
    """Approving it supersedes a memory that it does not name."""


@dataclass(frozen=True)
class Shelf:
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


@dataclass(frozen=True)
class Opened:
    entry: views.PageEntry
    body: str
    sentences: list[Marked]
    targets: dict[str, Page]
    """By folded name."""
    backlinks: list[Page]
    stale: list[Finding]
    contradictions: list[Finding]
    warnings: list[str]


@dataclass(frozen=True)
class Files:
    files: list[Row]
    """With a name, state, reason and digest. Those that need attention come first."""
    matching: int
    counts: dict[str, int]
    passages: int
    pending_vectors: int


def waiting(context: Context, offset: int, limit: int) -> list[Waiting]:
    """An edit of an item's file is taken in when the item is opened or approved."""
    condition, values = _pending(context)
    with context.db.read() as tx:
        rows = tx.rows(
            f"SELECT id, kind, title, author, created_at, findings FROM items WHERE {condition}"
            " ORDER BY created_at, title LIMIT ? OFFSET ?",
            *(*values, limit, offset),
        )
    found = []
    for item, kind, title, author, created, findings in rows:
        listed = json.loads(findings)
        blocks = [finding["severity"] == "blocking" for finding in listed]
        conflicts = any(finding["code"] == "conflict" for finding in listed)
        counts = blocks.count(True), blocks.count(False)
        found.append(Waiting(item, kind, title, author, timestamp(created), *counts, conflicts))
    return found


def count_waiting(context: Context) -> int:
    condition, values = _pending(context)
    with context.db.read() as tx:
        return int(tx.value(f"SELECT count(*) FROM items WHERE {condition}", *values))


def has_sources(context: Context) -> bool:
    with context.db.read() as tx:
        return bool(tx.value("SELECT 1 FROM passages LIMIT 1"))


def source_files(context: Context, words: str, state: str, offset: int, limit: int) -> Files:
    context.principal.require("read")
    visible = context.principal.visibilities
    named = (
        "FROM files f LEFT JOIN sources s ON s.id = source_id"
        f" WHERE coalesce(visibility, 'shared') IN ({marks(visible)})"
        " AND instr(lower(f.name), lower(?)) > 0"
    )
    with context.db.read() as tx:
        grouped = tx.rows(f"SELECT f.state, count(*) {named} GROUP BY f.state", *visible, words)
        window = tx.rows(
            f"SELECT f.name, f.state, reason, digest {named} AND ? IN ('', f.state)"
            " ORDER BY f.state NOT IN ('failed', 'unavailable'), f.name LIMIT ? OFFSET ?",
            *(*visible, words, state, limit, offset),
        )
        passages = tx.value("SELECT count(*) FROM passages")
        pending = embedding.pending(tx, embedding.model_key(context.encoders))
    counts = dict(map(tuple, grouped))
    matching = counts.get(state, 0) if state else sum(counts.values())
    return Files(window, matching, counts, passages, pending)


def dropped_uploads(context: Context) -> list[dict[str, str]]:
    """An upload that cannot be read is not kept, so only its job knows of it."""
    with context.db.read() as tx:
        rows = tx.rows(
            "SELECT result FROM jobs WHERE principal = coalesce(?, principal)"
            " AND result IS NOT NULL AND arguments LIKE '%\"uploads\":%'"
            " ORDER BY created_at DESC LIMIT ?",
            *(context.principal.confined_to, RECENT_UPLOADS),
        )
    latest = {file["source"]: file for [row] in rows[::-1] for file in json.loads(row)["files"]}
    return [file for file in latest.values() if file["status"] in ("failed", "skipped")]


def shelf(context: Context, words: str, state: str, offset: int, limit: int) -> Shelf:
    """The pages with those words in a title; if a state is given, the stale or disputed ones."""
    context.principal.require("read")
    if state == "stale":  # as far as the server's watcher has seen
        with context.db.read() as tx:
            stale = list(islice(staleness.stale_pages(tx), offset, offset + limit + 1))
            return _shelf(views.entries(tx, stale, stale), stale, limit, [])
    warnings = files.settle(context)
    with context.db.read() as tx:
        shown = _window(tx, words, state == "disputed", offset, limit + 1)
    staleness.refresh(context, shown)
    with context.db.read() as tx:
        entries = views.entries(tx, shown, staleness.stale_pages(tx, shown))
    return _shelf(entries, shown, limit, warnings)


def history(
    context: Context, typed: str, old: int | None, new: int | None
) -> tuple[views.History, views.Diff]:
    context.principal.require("read")
    files.settle(context)
    with context.db.read() as tx:
        found = pages.find(tx, typed)
        return views.history(tx, found), views.diff(tx, found, old, new)


def page(context: Context, typed: str) -> Opened:
    context.principal.require("read")
    warnings = files.settle(context)
    with context.db.read() as tx:
        found = pages.find(tx, typed)
    staleness.refresh(context, [found])
    with context.db.read() as tx:
        found = pages.get(tx, found.id) or found
        content, anchors = pages.revision(tx, found).content, Anchors(tx)
        anchors.load(content.cited.values())
        text = (found.live and pages.text_of(tx, found)) or content.body
        body = "\n\n".join(part for _, part in pagefile.prose(text, content))
        contradictions = disputes.of_page(tx, found.id)
        contested = {s.claim.text for f in contradictions for s in f.sides if s.page_id == found.id}
        sentences = [
            Marked(
                sentence,
                content.own_labels,
                now or sentence.claim,
                not now,
                sentence.claim.text in contested,
            )
            for sentence in content.sentences_in(body)
            for now in [staleness.current(anchors, sentence.claim)]
        ]
        stale = staleness.findings(anchors, content) if any(s.stale for s in sentences) else []
        [entry] = views.entries(tx, [found], [found] * bool(stale))
        links = graph.targets(tx, found.id), graph.backlinks(tx, found.id)
    return Opened(entry, body, sentences, *links, stale, contradictions, warnings)


def _shelf(
    entries: list[views.PageEntry], found: list[Page], limit: int, warnings: list[str]
) -> Shelf:
    rows = [*zip(entries, (page.summary for page in found), strict=True)]
    return Shelf(rows[:limit], len(rows) > limit, warnings)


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
    return sorted(found, key=lambda page: (page.title.lower(), page.id))


def _pending(context: Context) -> tuple[str, list[str | None]]:
    """As `inbox.is_visible` has it, for anyone but the owner of the files."""
    principal = context.principal
    seen = f"visibility IN ({marks(principal.visibilities)})"
    author = None if "review" in principal.scopes else principal.name
    return f"state = 'pending' AND {seen} AND author = coalesce(?, author)", [
        *principal.visibilities,
        author,
    ]
