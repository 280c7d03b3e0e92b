"""Turn footnotes that were read from a file into citations, once their sources are in the vault.

One that cannot be bound is tried again when its source changes.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Collection

from citevault.context import Context
from citevault.evidence.anchors import says_the_like
from citevault.evidence.context import endings
from citevault.evidence.source import SHORT_DIGEST, digest_of
from citevault.evidence.statements import statements_of
from citevault.evidence.terms import term_set
from citevault.index import keywords, passages
from citevault.index.filters import Filter
from citevault.sources import freshness
from citevault.store import Row, Transaction, marks, versions
from citevault.wiki import pages
from citevault.wiki.binder import Binder, Candidates
from citevault.wiki.text import footnotes
from citevault.wiki.text.content import Content

NEAREST_PASSAGES = 5
_FILES = Filter(("shared",), kind="file")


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
        moved = _follow_moved(tx, due)
        by_name = _candidates(tx)
        binder = Binder(tx, by_name | moved)
        tried = _states(tx, by_name)
        for page_id in sorted({*due, *_due(tx, by_name)}):
            _bind_page(tx, binder, page_id, tried)


def note_unbound(tx: Transaction, page_id: str, content: Content) -> None:
    """Record the footnotes of a new revision that `bind_due` is to try."""
    tx.run_many(
        "INSERT INTO unbound_citations (page_id, source, digest) VALUES (?, ?, ?)"
        " ON CONFLICT (page_id, source, digest) DO UPDATE SET tried = NULL",
        [(page_id, name, digest) for name, digest in _unbound(content)],
    )


def bound_draft(tx: Transaction, content: Content) -> Content | None:
    """Return a draft's content with its footnotes bound, or None while a source is missing."""
    wanted = _unbound(content)
    candidates = _sources_for(tx, wanted)
    return Binder(tx, candidates).bound(content) if wanted <= candidates.keys() else None


def without_source(tx: Transaction) -> set[tuple[str, str]]:
    """Return the path and source name of each citation whose source the vault never had."""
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
    """Bind a page's footnotes in every revision, since a purge or a rollback reaches them all."""
    [page] = pages.where(tx, "id = ?", page_id)
    still_unbound = set()
    for revision in pages.history(tx, page):
        if not _unbound(revision.content):
            continue
        content = binder.bound(revision.content)
        still_unbound |= _unbound(content)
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
        [(page.id, *key, tried[key]) for key in still_unbound],
    )


def _unbound(content: Content) -> set[tuple[str, str]]:
    """The source name and short digest of each footnote that is not bound."""
    return {(c.source, c.digest) for c in content.notes.values() if not footnotes.is_bound(c)}


def _follow_moved(tx: Transaction, page_ids: list[str]) -> Candidates:
    """Find the cited files that were renamed and edited while no database followed them.

    Another file may have taken the name since.
    """
    candidates = _candidates(tx)
    quotes_by_name = defaultdict(set)
    for page_id in page_ids:
        [page] = pages.where(tx, "id = ?", page_id)
        for cited in pages.revision(tx, page).content.cited.values():
            named = candidates.get((cited.source, cited.digest))
            is_that_version = named and named["digest"].startswith(cited.digest)
            if cited.quote and not footnotes.is_bound(cited) and not is_that_version:
                quotes_by_name[cited.source].add(cited.quote)
    moved: Candidates = {}
    waiting = _waiting(tx)
    for name, quotes in quotes_by_name.items():
        keys = [key for key in waiting if key[0] == name]
        namesakes = [candidates[key] for key in keys if key in candidates]
        if source := _record_earlier_name(tx, name, quotes, namesakes):
            moved |= dict.fromkeys(keys, source)
    return moved


def _due(tx: Transaction, candidates: Candidates) -> list[str]:
    """The ids of the pages with a footnote whose source has changed since it was tried."""
    states = _states(tx, candidates)
    rows = tx.rows("SELECT page_id, source, digest, tried FROM unbound_citations")
    return sorted(
        {page_id for page_id, name, digest, tried in rows if states[name, digest] != tried}
    )


def _states(tx: Transaction, candidates: Candidates) -> dict[tuple[str, str], str]:
    """Stamp each footnote with the state of its source, or of all files if it has none.

    The footnote is tried again once that stamp changes.
    """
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
    """Find each footnote's source by its name, or by its digest if the file was moved."""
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
    for name, digest in wanted:
        named = found.get((name, digest))
        if not named or not named["digest"].startswith(digest):
            elsewhere[digest].append((name, digest))
    if elsewhere:
        current = f"SELECT id, digest FROM sources WHERE state = 'current' AND {citable}"
        for source_id, digest in tx.rows(f"{current} ORDER BY id"):
            for key in elsewhere.pop(digest[:SHORT_DIGEST], ()):
                [found[key]] = tx.rows("SELECT * FROM sources WHERE id = ?", source_id)
    return found


def _record_earlier_name(
    tx: Transaction, name: str, quotes: Collection[str], namesakes: list[Row]
) -> Row | None:
    """Record `name` as an earlier name of the one file that has at least half of its quotes.

    A file that has the name keeps it if it says anything like them, since it was then only edited.
    """
    for namesake in namesakes:
        text = versions.text_of(tx, namesake["id"], namesake["digest"])
        if text is None or says_the_like(text, quotes):
            return None
    holders = Counter(source for quote in quotes for source in _files_saying(tx, quote))
    likely = [source for source, found in holders.items() if 2 * found >= len(quotes)]
    if len(likely) != 1:
        return None
    tx.run(
        "INSERT INTO source_names (name, source_id) VALUES (?, ?) ON CONFLICT DO NOTHING",
        name,
        likely[0],
    )
    return tx.row("SELECT * FROM sources WHERE id = ?", likely[0])


def _files_saying(tx: Transaction, quote: str) -> set[int]:
    """The ids of the files that have these words as a statement."""
    near = keywords.nearest(tx, sorted(term_set(endings(quote)[-1])), _FILES, NEAREST_PASSAGES)
    holding = [
        passage_id
        for passage_id, evidence in passages.load(tx, list(near)).items()
        for statement in statements_of(evidence)
        if statement.text in endings(quote) or quote == " ".join(statement.citation.quote.split())
    ]
    rows = tx.rows(f"SELECT source_id FROM passages WHERE id IN ({marks(holding)})", *holding)
    return {row[0] for row in rows}
