"""Change pages in one transaction: revisions, links, index, files to write and the live pack."""

import json
import secrets
from collections.abc import Container
from dataclasses import dataclass, field, replace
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
    """What a new revision says, and how it came about."""

    change: Change
    content: Content
    provenance: dict[str, Any] = field(default_factory=dict)
    note: str | None = None
    raw: bytes | None = None
    """The bytes of an outside edit."""
    text: str | None = None
    """Their text. The file is then left as it is."""


class Batch:
    """Saves revisions of pages. `close` must follow the changes, in the same transaction."""

    def __init__(self, tx: Transaction, actor: str) -> None:
        self._tx = tx
        self._actor = actor
        # By the id of each saved page: the text of its file if that was edited outside.
        self._saved_texts: dict[str, str | None] = {}
        self._changed_names: set[str] = set()
        self._to_rerender: set[str] = set()

    def new_page(
        self, namespace: str, title: str, path: str | None = None, page_id: str | None = None
    ) -> Page:
        """Add a page that has no revision yet. It must then be given to `save`."""
        path = path or self.free_path(namespace, title)
        source_id = self._tx.value(
            "INSERT INTO sources (name, kind, visibility, namespace, doc_type, state, digest)"
            " VALUES (?, 'page', 'shared', ?, 'notes', 'current', '') RETURNING id",
            path,
            pages.scope_of(namespace),
        )
        subject = pages.subject_of(namespace, title)
        page = Page(
            id=page_id or secrets.token_hex(5),
            source_id=source_id,
            namespace=namespace,
            title=title,
            path=path,
            subject=subject,
        )
        row = vars(page)
        self._tx.run(f"INSERT INTO pages ({', '.join(row)}) VALUES ({marks(row)})", *row.values())
        return replace(page, live=True)

    def free_path(self, namespace: str, title: str, own: str = "") -> str:
        """Reserve a file name for a title. `own` is the page's present path, which it may keep."""
        taken = self._taken_paths - {names.fold(own)} if own else self._taken_paths
        path = names.file_path(f"wiki/{namespace}", title, taken)
        self._taken_paths.add(names.fold(path))
        return path

    def revived(self, page: Page) -> Page:
        """Return the page as a live one, with a free path if it was archived."""
        if page.live:
            return page
        return replace(page, live=True, path=self.free_path(page.namespace, page.title))

    def save(self, wanted: Page, edit: Edit) -> Page:
        """Add a revision. `wanted` has the page's path, guard and `live` as they are to be."""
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
        tx.run(f"UPDATE pages SET {columns} WHERE id = ?", *vars(page).values(), page.id)
        tx.run(
            "INSERT INTO revisions"
            " (page_id, number, change, actor, created_at, note, content, provenance, raw)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            page.id,
            page.revision,
            edit.change,
            self._actor,
            tx.now(),
            edit.note,
            json.dumps(content.to_json()),
            json.dumps(edit.provenance),
            edit.raw,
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
        self._changed_names |= graph.register(tx, page, content)
        self._saved_texts[page.id] = edit.text
        return page

    def rerender(self, page_ids: set[str]) -> None:
        """Write these pages again, with no new revision."""
        self._to_rerender |= page_ids

    def close(self, *, checked_out: Container[str] | None = None) -> None:
        """Link and index the pages, and queue their files and the live pack.

        Given the paths that are `checked_out`, no other page is written, and the pack is written
        only if every page is among them.
        """
        tx = self._tx
        setting_checksums = SettingChecksums(tx)
        relinked = graph.reconnect(tx, self._saved_texts, self._changed_names)
        for page_id in self._saved_texts:
            self._to_rerender |= disputes.recheck(tx, page_id)
        changed = self._saved_texts.keys() | self._to_rerender
        for page_id in sorted(changed | relinked):
            [page] = pages.where(tx, "id = ?", page_id)
            revision = pages.revision(tx, page)
            edited_text = self._saved_texts.get(page_id)
            if not page.live:
                catalog.retire(tx, page.source_id)
            elif edited_text is not None:
                tx.run("DELETE FROM outbox WHERE path = ?", page.path)
                _index(tx, page, revision.content, edited_text)
            elif checked_out is not None and page.path not in checked_out:
                continue
            # A file that a person edited last is not written again only to change its links.
            elif page_id in changed or revision.change != "outside":
                text = render(tx, page, revision, setting_checksums)
                outbox.put(tx, page.path, text)
                _index(tx, page, revision.content, text)
        has_all = checked_out is None or all(page.path in checked_out for page in pages.live(tx))
        if changed and has_all:
            current.update(tx)

    @cached_property
    def _taken_paths(self) -> set[str]:
        rows = self._tx.rows("SELECT path FROM pages WHERE live UNION SELECT path FROM vault_files")
        return {row[0].lower() if row[0].isascii() else names.fold(row[0]) for row in rows}

    def _vacate(self, path: str, *, outside: bool) -> None:
        if outside:  # the file is gone already, and another may have its name
            self._tx.run("DELETE FROM outbox WHERE path = ?", path)
        else:
            outbox.put(self._tx, path, None)


def render(
    tx: Transaction, page: Page, revision: Revision, setting_checksums: SettingChecksums
) -> str:
    """Return the text of a page's file, with its front matter, links and dispute notices."""
    content, provenance = revision.content, revision.provenance
    found = graph.targets(tx, page.id)

    def targets(wanted: list[str]) -> dict[str, str]:
        known = [name for name in wanted if names.fold(name) in found]
        return {name: graph.target_of(found[names.fold(name)], page.namespace) for name in known}

    front = {
        "id": page.id,
        "hash": page.hash,
        "revision": revision.number,
        "maturity": pages.maturity(page.confidence, disputed=bool(disputes.of_page(tx, page.id))),
        "confidence": page.confidence,
        "guard": None if page.guard == "open" else page.guard,
        "sources": sorted({cited.source for cited in content.cited.values()}),
        "origin": provenance.get("origin"),
        "concept": provenance.get("concept") if provenance.get("concept") != page.title else None,
        **{
            key: provenance.get(key)
            for key in ("author", "model", "model_digest", "template_version", "template_digest")
        },
        "audit": [f"{name} {result}" for name, result in provenance.get("passes", {}).items()],
        "approver": provenance.get("approver"),
        "time": timestamp(revision.created_at),
        "related": [f"[[{target}]]" for target in targets(content.related).values()],
    }
    mentioned = targets(content.mentions)
    body = linking.linked(content, mentioned)
    linked = {link.target for link in links_in(body)}
    unlinked = [checksums.of_mention(name) for name, to in mentioned.items() if to not in linked]
    notices = disputes.notices(tx, page.id)
    return pagefile.render(
        content, front, body, notices, [*setting_checksums.of(content), *unlinked]
    )


def _index(tx: Transaction, page: Page, content: Content, text: str) -> None:
    """Keep a page's file as a source like any other. Only its body is searched."""
    source = Source(page.path, text, "page")
    versions.retire(tx, page.source_id)
    tx.run(
        "UPDATE sources SET name = ?, namespace = ?, digest = ?, state = 'current' WHERE id = ?",
        page.path,
        pages.scope_of(page.namespace),
        source.digest,
        page.source_id,
    )
    versions.retain(tx, page.source_id, source)
    entries = [
        passages.entry(passage, " ".join(content.aliases))
        for skipped, part in pagefile.prose(text, content)
        for passage in split_passages("\n" * skipped + part, "markdown", page.title, ())
    ]
    passages.replace(tx, page.source_id, entries, tags_of(text))


def _summary(content: Content) -> str:
    """Choose a whole early sentence or nothing, since half of one may say the opposite."""
    fitting = (c.text for c in content.claims[:3] if c.holds and len(c.text) <= SUMMARY_CHARS)
    return next((text for text in fitting if not text.endswith(":")), "")
