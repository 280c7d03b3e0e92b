"""Change pages in one transaction: revisions, links, index, files to write and the live pack."""

import json
import secrets
from collections.abc import Container
from dataclasses import astuple, dataclass, field, replace
from functools import cached_property
from typing import Any

from citevault.evidence.links import links_in
from citevault.evidence.source import Source
from citevault.evidence.splitting import split_passages
from citevault.index import passages
from citevault.sources import catalog
from citevault.sources.formats.markdown import tags_of
from citevault.store import Transaction, activity_log, marks, outbox, versions
from citevault.store.clock import timestamp
from citevault.wiki import disputes, footnote_binding, graph, pages
from citevault.wiki.binder import SettingChecksums
from citevault.wiki.packs import current
from citevault.wiki.pages import Change, Page, Revision
from citevault.wiki.text import checksums, linking, names, pagefile
from citevault.wiki.text.content import Content

SUMMARY_CHARS = 240


@dataclass(frozen=True)
class Edit:
    change: Change
    content: Content
    provenance: dict[str, Any] = field(default_factory=dict)
    note: str | None = None
    raw: bytes | None = None
    """The bytes of an outside edit."""
    text: str | None = None
    """Their text. The file is then left as it is."""


class Batch:
    """`close` must follow the changes, in the same transaction."""

    def __init__(self, tx: Transaction, actor: str) -> None:
        self._tx, self._actor = tx, actor
        self._saved: dict[str, str | None] = {}
        self._names: set[str] = set()
        self._stirred: set[str] = set()

    def new_page(
        self, namespace: str, title: str, path: str | None = None, page_id: str | None = None
    ) -> Page:
        """To be given to `save`."""
        path = path or self.free_path(namespace, title)
        source_id = self._tx.value(
            "INSERT INTO sources (name, kind, visibility, namespace, doc_type, state, digest)"
            " VALUES (?, 'page', 'shared', ?, 'notes', 'current', '') RETURNING id",
            *(path, pages.scope_of(namespace)),
        )
        subject = pages.subject_of(namespace, title)
        page = Page(page_id or secrets.token_hex(5), source_id, namespace, title, path, subject)
        self._tx.run(f"INSERT INTO pages VALUES ({marks(astuple(page))})", *astuple(page))
        return replace(page, live=True)

    def free_path(self, namespace: str, title: str, own: str = "") -> str:
        taken = self._taken - {names.fold(own)} if own else self._taken
        path = names.file_path(f"wiki/{namespace}", title, taken)
        self._taken.add(names.fold(path))
        return path

    def revived(self, page: Page) -> Page:
        if page.live:
            return page
        return replace(page, live=True, path=self.free_path(page.namespace, page.title))

    def save(self, wanted: Page, edit: Edit) -> Page:
        """A new revision. `wanted` has the page's path, guard and liveness as they are to be."""
        tx, content = self._tx, edit.content
        [before] = pages.where(tx, "id = ?", wanted.id)
        page = replace(
            wanted,
            title=content.title,
            revision=before.revision + 1,
            hash=content.hash,
            confidence=edit.provenance.get("confidence", 0.0),
            summary=_summary(content),
        )
        columns = ", ".join(f"{column} = ?" for column in vars(page))
        tx.run(f"UPDATE pages SET {columns} WHERE id = ?", *astuple(page), page.id)
        tx.run(
            "INSERT INTO revisions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(page.id, page.revision, edit.change, self._actor, tx.now(), edit.note),
            *(json.dumps(content.to_json()), json.dumps(edit.provenance), edit.raw),
        )
        if edit.change == "publish":  # also by a policy, which the actor's work set off
            activity_log.record(tx, "published", page.id, content.hash)
        else:
            activity_log.record(
                tx, f"revised ({edit.change})", page.id, content.hash, by=self._actor
            )
        versions.bind(tx, f"history:{page.id}", content.notes.values())
        footnote_binding.note_unbound(tx, page.id, content)
        versions.release(tx, f"page:{page.id}")
        if page.live:
            versions.bind(tx, f"page:{page.id}", content.cited.values())
        if before.live and (before.path != page.path or not page.live):
            self._vacate(before.path, outside=edit.change == "outside")
        self._names |= graph.register(tx, page, content)
        self._saved[page.id] = edit.text
        return page

    def rerender(self, page_ids: set[str]) -> None:
        """Write these pages again, with no new revision."""
        self._stirred |= page_ids

    def close(self, *, checked_out: Container[str] | None = None) -> None:
        """Link and index the pages, and queue their files and the live pack.

        Given the paths that are `checked_out`, no other page is written, and the pack is written
        only if every page is among them.
        """
        tx, settings = self._tx, SettingChecksums(self._tx)
        relinked = graph.reconnect(tx, self._saved, self._names)
        for page_id in self._saved:
            self._stirred |= disputes.review(tx, page_id)
        for page_id in sorted({*self._saved, *self._stirred, *relinked}):
            [page] = pages.where(tx, "id = ?", page_id)
            revision = pages.revision(tx, page)
            if not page.live:
                catalog.retire(tx, page.source_id)
            elif (text := self._saved.get(page_id)) is not None:
                tx.run("DELETE FROM outbox WHERE path = ?", page.path)
                _index(tx, page, revision.content, text)
            elif checked_out is not None and page.path not in checked_out:
                continue
            elif page_id in self._saved or page_id in self._stirred or revision.change != "outside":
                text = render(tx, page, revision, settings)
                outbox.put(tx, page.path, text)
                _index(tx, page, revision.content, text)
        whole = checked_out is None or all(page.path in checked_out for page in pages.live(tx))
        if whole and (self._saved or self._stirred):
            current.update(tx)

    @cached_property
    def _taken(self) -> set[str]:
        rows = self._tx.rows("SELECT path FROM pages WHERE live UNION SELECT path FROM vault_files")
        return {row[0].lower() if row[0].isascii() else names.fold(row[0]) for row in rows}

    def _vacate(self, path: str, *, outside: bool) -> None:
        if outside:  # the file is gone already, and another may have its name
            self._tx.run("DELETE FROM outbox WHERE path = ?", path)
        else:
            outbox.put(self._tx, path, None)


def render(tx: Transaction, page: Page, revision: Revision, settings: SettingChecksums) -> str:
    content, made = revision.content, revision.provenance
    found = graph.targets(tx, page.id)

    def targets(wanted: list[str]) -> dict[str, str]:
        known = [name for name in wanted if names.fold(name) in found]
        return {name: graph.target_of(found[names.fold(name)], page.namespace) for name in known}

    notices = [
        pagefile.notice(dispute.id or "", own.claim.text, other.origin, other.claim.text)
        for dispute in disputes.of_page(tx, page.id)
        for own, other in [sorted(dispute.sides, key=lambda side: side.page_id != page.id)]
    ]
    front = {
        "id": page.id,
        "hash": page.hash,
        "revision": revision.number,
        "maturity": pages.maturity(page.confidence, disputed=bool(notices)),
        "confidence": page.confidence,
        "guard": None if page.guard == "open" else page.guard,
        "sources": sorted({cited.source for cited in content.cited.values()}),
        "origin": made.get("origin"),
        "concept": made.get("concept") if made.get("concept") != page.title else None,
        **{key: made.get(key) for key in ("author", "model", "model_digest", "template_digest")},
        "audit": [f"{name} {result}" for name, result in made.get("passes", {}).items()],
        "approver": made.get("approver"),
        "time": timestamp(revision.created_at),
        "related": [f"[[{target}]]" for target in targets(content.related).values()],
    }
    mentioned = targets(content.mentions)
    body = linking.linked(content, mentioned)
    linked = {link.target for link in links_in(body)}
    unlinked = [checksums.of_mention(name) for name, to in mentioned.items() if to not in linked]
    return pagefile.render(content, front, body, notices, [*settings.of(content), *unlinked])


def _index(tx: Transaction, page: Page, content: Content, text: str) -> None:
    """A page is a source like any other, but only its body is searched."""
    source = Source(page.path, text, "page")
    versions.retire(tx, page.source_id)
    tx.run(
        "UPDATE sources SET name = ?, namespace = ?, digest = ?, state = 'current' WHERE id = ?",
        *(page.path, pages.scope_of(page.namespace), source.digest, page.source_id),
    )
    versions.retain(tx, page.source_id, source)
    entries = [
        passages.entry(passage, " ".join(content.aliases))
        for skipped, part in pagefile.prose(text, content)
        for passage in split_passages("\n" * skipped + part, "markdown", page.title, ())
    ]
    passages.replace(tx, page.source_id, entries, tags_of(text))


def _summary(content: Content) -> str:
    """A whole sentence or nothing, since half of one may say the opposite."""
    fitting = (c.text for c in content.claims[:3] if c.holds and len(c.text) <= SUMMARY_CHARS)
    return next((text for text in fitting if not text.endswith(":")), "")
