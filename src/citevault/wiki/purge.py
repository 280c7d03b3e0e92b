"""A purge reaches pages, their history, drafts and contradictions, in the purge's transaction."""

import json
from collections.abc import Collection
from dataclasses import replace

from citevault.evidence.quotations import Quotations
from citevault.evidence.source import TOMBSTONE, Citation
from citevault.llm import ledger
from citevault.review import items
from citevault.store import Transaction, marks, versions
from citevault.wiki import drafts, pages
from citevault.wiki.publish import Batch, Edit
from citevault.wiki.text.content import Content, Verdict, key_of, marks_of


def erase(
    tx: Transaction, actor: str, source_ids: Collection[int], quotations: Quotations
) -> list[str]:
    """Erase the sentences that cite the sources, and add them to `quotations`, by which their
    copies are found. Returns the places where something of the sources may still be."""
    ids = marks(source_ids)
    rows = tx.rows(
        "SELECT name, digest FROM source_names JOIN versions USING (source_id)"
        f" WHERE source_id IN ({ids})",
        *source_ids,
    )
    gone = {(name, digest) for name, digest in rows}
    tx.run(f"DELETE FROM sightings WHERE source_id IN ({ids})", *source_ids)
    _from_items(tx, actor, gone, quotations)
    holders = f"SELECT substr(holder, 9) FROM citations WHERE source_id IN ({ids})"
    batch, titles = Batch(tx, actor), []
    for page in pages.where(tx, f"id IN ({holders} AND holder LIKE 'history:%')", *source_ids):
        titles.append(page.title)
        for revision in pages.history(tx, page):
            tx.run(
                "UPDATE revisions SET content = ?, provenance = ?, raw = NULL"
                " WHERE page_id = ? AND number = ?",
                json.dumps(_erased(revision.content, gone, quotations).to_json()),
                json.dumps(revision.provenance | {"overridden": []}),
                *(page.id, revision.number),
            )
        for other in tx.rows(
            "DELETE FROM contradictions WHERE ? IN (page_id, other_id) RETURNING page_id, other_id",
            page.id,
        ):
            batch.rerender(set(other))
            for side in pages.where(tx, "id IN (?, ?)", *other):  # its notices quote both
                _forget_files(tx, side)
        _forget_files(tx, page)
        latest = pages.revision(tx, page)
        batch.save(page, Edit("purge", latest.content, latest.provenance))
    batch.close()
    return [f"The title, aliases and hand-written text of the page {title}." for title in titles]


def _forget_files(tx: Transaction, page: pages.Page) -> None:
    """The page's earlier files, and the calls that were shown them."""
    ledger.erase(tx, page.source_id)
    versions.erase(tx, page.source_id)


def _from_items(
    tx: Transaction, actor: str, gone: set[tuple[str, str]], quotations: Quotations
) -> None:
    for item in items.of_kind(tx, drafts.KIND):
        content = drafts.Draft.of(item).content
        quoted = [c for f in item.findings for side in f.sides for c in side.claim.citations]
        cites = any(_is_gone(cited, gone) for cited in content.notes.values())
        if cites or any(_is_gone(cited, gone) for cited in quoted):
            if items.close(tx, item, "superseded", actor, "A source behind it was purged."):
                drafts.withdraw(tx, item)
            payload = item.payload | {"content": _erased(content, gone, quotations).to_json()}
            closed = items.get(tx, item.id) or item
            # A reviewer's reason speaks of the draft's text, in any words.
            reason = TOMBSTONE if item.reason else closed.reason
            items.rewrite(tx, replace(closed, payload=payload, findings=[], reason=reason))


def _is_gone(citation: Citation, gone: set[tuple[str, str]]) -> bool:
    return (citation.source, citation.digest) in gone


def _erased(content: Content, gone: set[tuple[str, str]], quotations: Quotations) -> Content:
    labels = {label for label, cited in content.notes.items() if _is_gone(cited, gone)}
    if not labels:
        return content
    hit = [
        sentence
        for text in (content.body, content.generated)
        for sentence in content.sentences_in(text)
        if labels & set(sentence.labels)
    ]
    quotations.add(sentence.claim.text for sentence in hit)
    quotations.add(content.notes[label].quote for label in labels)
    left = {s.key: tuple(label for label in s.labels if label in labels) for s in hit}
    erased = content.with_sentences({key: TOMBSTONE + marks_of(own) for key, own in left.items()})
    # Headings are the source's words too.
    theirs = {name for n in labels for name in (content.notes[n].section or "").split(" › ")}
    erased = erased.with_headings(dict.fromkeys(theirs - {content.title}, TOMBSTONE))
    verdict = Verdict("unchecked", reason="Its source was purged.")
    tombstones = {n: replace(content.notes[n], quote="", section=None) for n in labels}
    return replace(
        erased,
        notes=content.notes | tombstones,
        verdicts=content.verdicts | {key_of(TOMBSTONE, own): verdict for own in left.values()},
        mentions=[],
        checksums=[],
    ).trimmed()
