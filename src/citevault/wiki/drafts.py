"""Store drafts. A draft is a page as it would be, waiting as an item in the inbox."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from citevault.context import Context
from citevault.errors import Conflict
from citevault.evidence.findings import Finding
from citevault.review import items
from citevault.review.items import Item
from citevault.store import Transaction, outbox, versions
from citevault.store.edits import File
from citevault.wiki import pages, scoring
from citevault.wiki.audit import passes
from citevault.wiki.folders import DRAFTS
from citevault.wiki.pages import Page
from citevault.wiki.text import footnotes, names, pagefile
from citevault.wiki.text.content import Content

KIND = "page"


class Overtaken(Conflict):
    """Someone drafted, edited or decided the same subject while this draft was being written."""


@dataclass(frozen=True)
class Draft:
    """A proposed page, and the page that it would replace."""

    namespace: str
    content: Content
    page_id: str | None
    page_hash: str | None
    """Of the page that it replaces. None if there is none, or it is archived."""
    provenance: dict[str, Any]
    """`origin`, `author`, `by_person`, `authored`, the model's digests and the audit's result."""

    @classmethod
    def of(cls, item: Item) -> "Draft":
        return replace(cls(**item.payload), content=Content.from_json(item.payload["content"]))

    @classmethod
    def replacing(
        cls, page: Page | None, namespace: str, content: Content, provenance: dict[str, Any]
    ) -> "Draft":
        """Make a draft that is to take the place of a page, or with None to be a new one."""
        return cls(
            namespace=namespace,
            content=content,
            page_id=page.id if page else None,
            page_hash=hash_of(page),
            provenance=provenance,
        )

    def page(self, tx: Transaction) -> Page | None:
        """Find the page that approval would change. A live page with its title comes first."""
        same_title = pages.titled(tx, self.namespace, self.content.title)
        if same_title and same_title.live:
            return same_title
        return pages.get(tx, self.page_id) if self.page_id else same_title


def hash_of(page: Page | None) -> str | None:
    """Return a page's hash, or None if it is absent or archived."""
    return page.hash if page and page.live else None


def add(
    context: Context,
    draft: Draft,
    findings: Sequence[Finding],
    superseding: Sequence[Item],
    warnings: list[str],
    *,
    compiled: bool = False,
    taken_from: File | None = None,
) -> Item:
    """Audit a draft and put it into the inbox, in place of the `superseding` items.

    `findings` are those from writing it. A subject has one `compiled` draft at a time, since after
    one was approved a second never could be. The file that it was `taken_from` is deleted, unless
    it has been saved again.
    """
    with context.db.read() as tx:
        page = draft.page(tx)
    draft, findings = _audited(context, draft, page, findings, warnings)
    title = draft.content.title
    author = context.principal.name
    subject = pages.subject_of(draft.namespace, title, page)
    with context.db.write() as tx:
        _refuse_purged(tx, draft.content)
        for earlier in superseding:
            _refuse_decided(tx, earlier, compiled=compiled)
        if compiled:
            _refuse_second_compiled(tx, subject, superseding)
        item = items.add(
            tx,
            kind=KIND,
            title=title,
            subject=subject,
            author=author,
            payload=vars(draft) | {"content": draft.content.to_json()},
            findings=findings,
            digest=draft.content.hash,
        )
        for earlier in superseding:
            reason = "It was edited or redrafted."
            items.close(tx, earlier, "superseded", by=author, reason=reason, successor=item.id)
            withdraw(tx, earlier)
        if taken_from:
            outbox.record_seen(tx, taken_from.path, taken_from.hash, taken_from.signature)
            outbox.put(tx, taken_from.path, None)
        versions.bind(tx, f"draft:{item.id}", draft.content.notes.values())
        outbox.put(tx, path_of(item), text_of(item))
    return item


def pending(tx: Transaction) -> list[Item]:
    return [item for item in items.pending(tx) if item.kind == KIND]


def is_compiled(context: Context, item_id: str) -> bool:
    """Whether an item is a draft that a compile made, and so one that a compile makes again."""
    with context.db.read() as tx:
        item = items.get(tx, item_id)
    return bool(item and item.kind == KIND and "concept" in item.payload["provenance"])


def withdraw(tx: Transaction, item: Item) -> None:
    """Release a decided draft's citations, and queue its file to be deleted."""
    versions.release(tx, f"draft:{item.id}")
    outbox.put(tx, path_of(item), None)


def path_of(item: Item) -> str:
    return names.file_path(DRAFTS, item.title, ()).removesuffix(".md") + f" {item.id}.md"


def text_of(item: Item) -> str:
    """Render a draft's file."""
    draft = Draft.of(item)
    front = {
        "draft": item.id,
        "hash": draft.content.hash,
        "namespace": draft.namespace,
        "origin": draft.provenance.get("origin"),
        "concept": draft.provenance.get("concept"),
    }
    if draft.provenance.get("edited_by"):  # without a hash, it is known as edited in any database
        del front["hash"]
    return pagefile.render(draft.content, front, draft.content.body)


def _audited(
    context: Context, draft: Draft, page: Page | None, given: Sequence[Finding], warnings: list[str]
) -> tuple[Draft, list[Finding]]:
    """Return the draft with its audit's result in its provenance, and all its findings."""
    subject = passes.Subject(
        namespace=draft.namespace,
        content=draft.content,
        page=page,
        provenance=draft.provenance,
    )
    outcome = passes.run(context, subject, given, warnings)
    findings = list(outcome.findings)
    threshold = context.settings.wiki.threshold
    if outcome.score < threshold and not any(finding.blocks for finding in findings):
        message = f"Its score of {outcome.score:g} is under the threshold of {threshold:g}."
        message = " ".join([message, *scoring.shortcomings(draft.content, findings)])
        # That nobody could check a claim is for the reviewer to weigh, and does not block.
        is_low_anyway = scoring.score(draft.content, findings, at_best=True) < threshold
        findings.append(
            Finding(
                code="low_score",
                severity="blocking" if is_low_anyway else "warning",
                message=message,
                page=draft.content.title,
            )
        )
    provenance = draft.provenance | {"passes": outcome.passes, "confidence": outcome.score}
    return replace(draft, provenance=provenance), findings


def _refuse_decided(tx: Transaction, earlier: Item, *, compiled: bool) -> None:
    """Refuse to replace an item that someone else decided or edited first."""
    try:
        items.require_pending(tx, earlier)
    except Conflict as conflict:
        if compiled:
            raise Overtaken(conflict.message) from conflict
        raise


def _refuse_second_compiled(tx: Transaction, subject: str, superseding: Sequence[Item]) -> None:
    known = {item.id for item in superseding}
    for item in items.about(tx, subject):
        is_new = item.state == "pending" and item.id not in known
        if is_new and "concept" in Draft.of(item).provenance:
            raise Overtaken(f"Draft {item.id} was made meanwhile.")


def _refuse_purged(tx: Transaction, content: Content) -> None:
    """Refuse a draft that quotes a source which was purged while it was being written."""
    bound = [cited for cited in content.notes.values() if footnotes.is_bound(cited)]
    for name, digest in {(cited.source, cited.digest) for cited in bound if cited.quote}:
        source = versions.source_of(tx, name, digest)
        if not source or source["state"] == "purged":
            raise Conflict(f"{name} was purged meanwhile.", "Try again.")
