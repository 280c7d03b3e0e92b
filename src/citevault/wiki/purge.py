"""Erase a purged source from pages, their history, drafts and disputes."""

import json
from collections.abc import Collection
from dataclasses import replace

from citevault.evidence.markup import plain
from citevault.evidence.quotations import Quotations
from citevault.evidence.source import TOMBSTONE, Citation
from citevault.llm import ledger
from citevault.review import items
from citevault.store import Transaction, marks, versions
from citevault.wiki import drafts, pages
from citevault.wiki.publish import Batch, Edit
from citevault.wiki.redaction import headings_over
from citevault.wiki.text.content import PURGED, Content, key_of, marks_of


def erase(
    tx: Transaction, actor: str, source_ids: Collection[int], quotations: Quotations
) -> list[str]:
    """Erase the sentences that cite the sources. Returns where something of them may be left.

    It runs in the purge's transaction. The sentences are added to `quotations`, by which their
    copies are found.
    """
    ids = marks(source_ids)
    rows = tx.rows(
        "SELECT name, digest FROM source_names JOIN versions USING (source_id)"
        f" WHERE source_id IN ({ids})",
        *source_ids,
    )
    purged = {(name, digest) for name, digest in rows}
    tx.run(f"DELETE FROM sightings WHERE source_id IN ({ids})", *source_ids)
    _erase_from_drafts(tx, actor, purged, quotations)
    holders = f"SELECT substr(holder, 9) FROM citations WHERE source_id IN ({ids})"
    batch, titles = Batch(tx, actor), []
    for page in pages.where(tx, f"id IN ({holders} AND holder LIKE 'history:%')", *source_ids):
        titles.append(page.title)
        for revision in pages.history(tx, page):
            tx.run(
                "UPDATE revisions SET content = ?, provenance = ?, raw = NULL"
                " WHERE page_id = ? AND number = ?",
                json.dumps(_erased(revision.content, purged, quotations).to_json()),
                json.dumps(revision.provenance | {"overridden": []}),
                page.id,
                revision.number,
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
    _erase_from_decisions(tx, batch, quotations)
    batch.close()
    return [f"The title, aliases and hand-written text of the page {title}." for title in titles]


def _erase_from_decisions(tx: Transaction, batch: Batch, quotations: Quotations) -> None:
    """Erase quotations from the reasons for decisions.

    The reason for a decision may quote any source, and both pages' files show it.
    """
    for row in tx.rows("SELECT * FROM contradictions WHERE reason IS NOT NULL"):
        if quotations.are_in(row["reason"]):
            reason = quotations.erased_from(row["reason"])
            tx.run("UPDATE contradictions SET reason = ? WHERE id = ?", reason, row["id"])
            for page in pages.where(tx, "id IN (?, ?)", row["page_id"], row["other_id"]):
                _forget_files(tx, page)
                batch.rerender({page.id})


def _forget_files(tx: Transaction, page: pages.Page) -> None:
    """Erase the page's earlier files, and the model calls that were shown them."""
    ledger.erase(tx, page.source_id)
    versions.erase(tx, page.source_id)


def _erase_from_drafts(
    tx: Transaction, actor: str, purged: set[tuple[str, str]], quotations: Quotations
) -> None:
    for item in items.of_kind(tx, drafts.KIND):
        content = drafts.Draft.of(item).content
        sides = [side for finding in item.findings for side in finding.sides]
        citations = [*content.notes.values(), *(c for side in sides for c in side.claim.citations)]
        if any(_is_purged(cited, purged) for cited in citations):
            why = "A source behind it was purged."
            if items.close(tx, item, "superseded", by=actor, reason=why):
                drafts.withdraw(tx, item)
            payload = item.payload | {"content": _erased(content, purged, quotations).to_json()}
            closed = items.get(tx, item.id) or item
            # A reviewer's reason speaks of the draft's text, in any words.
            reason = TOMBSTONE if item.reason else closed.reason
            items.rewrite(tx, replace(closed, payload=payload, findings=[], reason=reason))


def _is_purged(citation: Citation, purged: set[tuple[str, str]]) -> bool:
    return (citation.source, citation.digest) in purged


def _erased(content: Content, purged: set[tuple[str, str]], quotations: Quotations) -> Content:
    """Return the content with a tombstone for each sentence that cites a purged version."""
    notes = {label: cited for label, cited in content.notes.items() if _is_purged(cited, purged)}
    if not notes:
        return content
    sentences = [
        sentence
        for text in (content.body, content.generated)
        for sentence in content.sentences_in(text)
        if any(label in notes for label in sentence.labels)
    ]
    quotations.add(sentence.claim.text for sentence in sentences)
    quotations.add(cited.quote for cited in notes.values())
    tombstones = {}
    verdicts = dict(content.verdicts)
    for sentence in sentences:
        labels = tuple(label for label in sentence.labels if label in notes)
        tombstones[sentence.key] = TOMBSTONE + marks_of(labels)
        verdicts[key_of(TOMBSTONE, labels)] = PURGED
    # Headings are the source's words too.
    headings = {name for cited in notes.values() for name in (cited.section or "").split(" › ")}
    headings |= _headings_over_only(content, notes.keys())
    erased = content.with_sentences(tombstones)
    erased = erased.with_headings(dict.fromkeys(headings - {content.title}, TOMBSTONE))
    emptied = {
        label: replace(cited, quote="", section=None, context=[]) for label, cited in notes.items()
    }
    return replace(
        erased, notes=content.notes | emptied, verdicts=verdicts, mentions=[], checksums=[]
    ).trimmed()


def _headings_over_only(content: Content, labels: Collection[str]) -> set[str]:
    """The generated headings under which everything cites these footnotes, such as "From …"."""
    text = content.generated
    sentences = content.sentences_in(text)
    purged = [each for each in sentences if any(label in labels for label in each.labels)]
    spans = headings_over(text, content, sentences, purged)
    return {plain(text[start:end], "markdown") for start, end, _ in spans}
