"""Turn footnotes that were read from a file into citations, once their sources are in the vault.

One that cannot be bound is tried again when its source changes.
"""

import json
from collections import defaultdict

from citevault.context import Context
from citevault.evidence.source import digest_of
from citevault.sources import freshness
from citevault.store import Transaction, versions
from citevault.wiki import moved_sources, pages
from citevault.wiki.binder import Binder, Candidates
from citevault.wiki.text import footnotes
from citevault.wiki.text.content import Content


def bind_due(context: Context) -> None:
    """Bind the footnotes whose sources have arrived or changed since they were last tried."""
    with context.db.read() as tx:
        paths = {row["path"] for row in _candidates(tx).values() if row["path"]}
    freshness.refresh(context.db, context.settings, paths)
    with context.db.read() as tx:
        if not _due(tx, _candidates(tx)):
            return
    with context.db.write() as tx:
        due = _due(tx, _candidates(tx))
        _follow_moved(tx, due)
        binder = Binder(tx, _candidates(tx))
        tried = _states(tx, binder.candidates)
        for page_id in sorted({*due, *_due(tx, binder.candidates)}):
            _bind_page(tx, binder, page_id, tried)


def note_unbound(tx: Transaction, page_id: str, content: Content) -> None:
    """Record the footnotes of a new revision that `bind_due` is to try."""
    tx.run_many(
        "INSERT INTO unbound_citations (page_id, source, digest) VALUES (?, ?, ?)"
        " ON CONFLICT (page_id, source, digest) DO UPDATE SET tried = NULL",
        [(page_id, name, digest) for name, digest in _unbound(content)],
    )


def bound_draft(tx: Transaction, content: Content) -> Content | None:
    """A draft's content with its footnotes bound. None while a source is not in the vault."""
    wanted = _unbound(content)
    candidates = _sources_for(tx, wanted)
    return Binder(tx, candidates).bound(content) if wanted <= candidates.keys() else None


def without_source(tx: Transaction) -> set[tuple[str, str]]:
    """The path of each page that cites a source which the vault has never had, with its name."""
    candidates = _candidates(tx)
    found = set()
    for page in pages.where(tx, "live AND id IN (SELECT page_id FROM unbound_citations)"):
        for cited in pages.revision(tx, page).content.cited.values():
            # A purge leaves a footnote without a quote, whose source is not meant to come back.
            awaited = cited.quote and not footnotes.is_bound(cited)
            if awaited and (cited.source, cited.digest) not in candidates:
                found.add((page.path, cited.source))
    return found


def _bind_page(
    tx: Transaction, binder: Binder, page_id: str, tried: dict[tuple[str, str], str]
) -> None:
    """In all its revisions, since a purge and a rollback reach the earlier ones too."""
    [page] = pages.where(tx, "id = ?", page_id)
    left = set()
    for revision in pages.history(tx, page):
        if not _unbound(revision.content):
            continue
        content = binder.bound(revision.content)
        left |= _unbound(content)
        tx.run(
            "UPDATE revisions SET content = ? WHERE page_id = ? AND number = ?",
            json.dumps(content.to_json()),
            page.id,
            revision.number,
        )
        versions.bind(tx, f"history:{page.id}", content.notes.values())
        if page.live and revision.number == page.revision:
            versions.release(tx, f"page:{page.id}")
            versions.bind(tx, f"page:{page.id}", content.cited.values())
    tx.run("DELETE FROM unbound_citations WHERE page_id = ?", page.id)
    tx.run_many(
        "INSERT INTO unbound_citations (page_id, source, digest, tried) VALUES (?, ?, ?, ?)",
        [(page.id, *key, tried[key]) for key in left],
    )


def _unbound(content: Content) -> set[tuple[str, str]]:
    return {(c.source, c.digest) for c in content.notes.values() if not footnotes.is_bound(c)}


def _follow_moved(tx: Transaction, page_ids: list[str]) -> None:
    candidates, quotes = _candidates(tx), defaultdict(set)
    for page in filter(None, (pages.get(tx, page_id) for page_id in page_ids)):
        for cited in pages.revision(tx, page).content.cited.values():
            is_lost = (cited.source, cited.digest) not in candidates
            if is_lost and cited.quote and not footnotes.is_bound(cited):
                quotes[cited.source].add(cited.quote)
    for name, quoted in quotes.items():
        moved_sources.follow(tx, name, quoted)


def _due(tx: Transaction, candidates: Candidates) -> list[str]:
    now = _states(tx, candidates)
    rows = tx.rows("SELECT page_id, source, digest, tried FROM unbound_citations")
    return sorted({page_id for page_id, name, digest, tried in rows if now[name, digest] != tried})


def _states(tx: Transaction, candidates: Candidates) -> dict[tuple[str, str], str]:
    """For each footnote, what must change before it is worth trying again: its source, or any."""
    states = {key: f"{s['id']} {s['state']} {s['digest']}" for key, s in candidates.items()}
    if lost := _waiting(tx) - states.keys():
        files = "SELECT digest FROM sources WHERE kind = 'file' AND state = 'current' ORDER BY id"
        states |= dict.fromkeys(lost, digest_of(" ".join(row[0] for row in tx.rows(files))))
    return states


def _waiting(tx: Transaction) -> set[tuple[str, str]]:
    rows = tx.rows("SELECT DISTINCT source, digest FROM unbound_citations")
    return {(name, digest) for name, digest in rows}


def _candidates(tx: Transaction) -> Candidates:
    return _sources_for(tx, _waiting(tx))


def _sources_for(tx: Transaction, wanted: set[tuple[str, str]]) -> Candidates:
    """The source of that name; but one with that very text if the file was moved."""
    citable = "visibility = 'shared' AND kind != 'page' AND state != 'purged'"
    found: Candidates = {}
    for name, digest in wanted:
        if row := tx.row(
            "SELECT s.* FROM source_names n JOIN sources s ON s.id = n.source_id"
            f" WHERE n.name = ? AND {citable}"
            " ORDER BY state = 'current' DESC, s.name = n.name DESC, s.id DESC LIMIT 1",
            name,
        ):
            found[name, digest] = row
    elsewhere = defaultdict(list)
    for key in wanted:
        if key not in found or not found[key]["digest"].startswith(key[1]):
            elsewhere[key[1]].append(key)
    if elsewhere:
        current = f"SELECT id, digest FROM sources WHERE state = 'current' AND {citable}"
        for source_id, digest in tx.rows(f"{current} ORDER BY id"):
            for key in elsewhere.pop(digest[: footnotes.SHORT_DIGEST], ()):
                [found[key]] = tx.rows("SELECT * FROM sources WHERE id = ?", source_id)
    return found
