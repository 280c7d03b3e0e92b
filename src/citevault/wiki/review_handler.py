"""Review a page's draft: check it, apply edits to it, and publish it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from citevault.context import Context
from citevault.errors import Conflict, InvalidInput, UnreadableFile, validate_text
from citevault.evidence.findings import Finding
from citevault.evidence.lines import with_lf
from citevault.evidence.links import links_in
from citevault.evidence.markup import plain
from citevault.evidence.secrets import without_credentials
from citevault.evidence.source import Support
from citevault.review.handler import Approver, Detail, Published
from citevault.review.items import Item
from citevault.sources import track_citations
from citevault.sources.track_citations import CitationTracker
from citevault.store import Transaction, edits, git, outbox, versions
from citevault.wiki import (
    case_patches,
    disputes,
    drafts,
    files,
    footnote_binding,
    graph,
    pages,
    policy,
    redaction,
    staleness,
    stray_drafts,
)
from citevault.wiki.audit import support
from citevault.wiki.audit.published import find_disputes
from citevault.wiki.drafts import Draft
from citevault.wiki.publish import Batch, Edit
from citevault.wiki.text import diffs, names, outline, pagefile
from citevault.wiki.text.content import Content, Verdict

# The findings that a new audit of a draft would not find again.
_FROM_WRITING = ("credential", "edit_conflict", "left_out", "repaired", "withheld")

OriginObjections = Callable[[Transaction, Mapping[str, Any]], list[str]]
"""Given a draft's provenance, says what the feature that made it (a case) has against it."""


class PageHandler:
    """The inbox's `Handler` for pages."""

    def __init__(
        self, context: Context, of_origin: OriginObjections = lambda tx, provenance: []
    ) -> None:
        self._context = context
        self._of_origin = of_origin

    def is_outdated(self, tx: Transaction, pending: Sequence[Item]) -> bool:
        vault = self._context.settings.vault
        is_edited = any(edits.has_changed(tx, vault, drafts.path_of(item)) for item in pending)
        return is_edited or bool(stray_drafts.paths(tx, vault))

    def prepare(self, batch: Sequence[Item]) -> list[str]:
        context = self._context
        warnings = files.refresh(context) + stray_drafts.recover(context)
        waiting = [item for item in batch if item.state == "pending"]
        cited = [one for item in waiting for one in Draft.of(item).content.cited.values()]
        track_citations.refresh(context.db, context.settings, cited)
        edited = [item for item in waiting if self._import_edit(item, warnings)]
        if edited:
            warnings += files.flush(context)
        return warnings

    def detail(self, item: Item) -> Detail:
        draft = Draft.of(item)
        with self._context.db.read() as tx:
            page = draft.page(tx)
            before = pages.revision(tx, page).content if page and page.live else None
        provenance = draft.provenance
        diff = diffs.between(before, draft.content, "published", "draft")
        claims = draft.content.claims
        text = pagefile.for_reading(draft.content, item.id)
        return Detail(
            text=text,
            diff=diff,
            claims=claims,
            passes=provenance["passes"],
            score=provenance["confidence"],
            patches=case_patches.for_person(self._context, provenance),
        )

    def objections(self, tx: Transaction, item: Item, decision: Approver) -> list[str]:
        draft = Draft.of(item)
        page = draft.page(tx)
        reasons = changes_since(tx, draft) + self._of_origin(tx, draft.provenance)
        if page and edits.has_changed(tx, self._context.settings.vault, page.path):
            reasons.append(f"{page.path} has an edit that could not be taken in.")
        if edits.has_changed(tx, self._context.settings.vault, drafts.path_of(item)):
            reasons.append(f"{drafts.path_of(item)} has an edit that could not be taken in.")
        reasons += policy.guard_objections(page, draft.provenance, automatic=decision.automatic)
        if decision.automatic:
            reasons += policy.automatic_objections(self._context.settings.wiki, item)
        return reasons

    def commit(self, tx: Transaction, batch: Sequence[Item], decision: Approver) -> list[Published]:
        changes = Batch(tx, decision.approver)
        published = []
        for item in batch:
            draft = Draft.of(item)
            page = draft.page(tx)
            page = changes.revived(page) if page else changes.new_page(draft.namespace, item.title)
            provenance = draft.provenance | {"approver": decision.approver, "item": item.id}
            blocking = [finding.message for finding in item.findings if finding.blocks]
            if decision.override and blocking:
                provenance["overridden"] = blocking
            page = changes.save(
                page,
                Edit(
                    change="publish",
                    content=draft.content,
                    provenance=provenance,
                    note=decision.override,
                ),
            )
            changes.rerender(disputes.record(tx, page.id, item.findings))
            drafts.withdraw(tx, item)
            published.append(Published(id=page.id, title=page.title, path=page.path, item=item.id))
        if self._context.settings.wiki.stubs:
            _add_stubs(tx, changes, [Draft.of(item) for item in batch])
        changes.close()
        return published

    def withdraw(self, tx: Transaction, item: Item) -> None:
        drafts.withdraw(tx, item)

    def edit(self, item: Item, text: str) -> Item:
        return self._edit(item, text, [])

    def _edit(
        self, item: Item, text: str, warnings: list[str], file: edits.File | None = None
    ) -> Item:
        """Make a new draft of the text. Changed sentences are judged against their footnotes."""
        validate_text(text, "draft", edits.FILE_BYTES)
        context, draft = self._context, Draft.of(item)
        text = with_lf(text).removeprefix("\ufeff")
        findings = redaction.credential_findings(
            text, item.title, file.path if file else "the edit"
        )
        with context.db.write() as tx:
            text = without_credentials(redaction.PurgedVersions(tx).erased_from(text, item.id))
            content = pagefile.parse(text, draft.content, {"draft": item.id})
            if not content.sentences:
                raise InvalidInput("The edited draft says nothing.", "To drop it, reject it.")
            if file and findings:
                outbox.keep(tx, file.hash)
            content = footnote_binding.bound_draft(tx, content) or content
            content = _titled_by_heading(tx, draft, content)
        with context.db.read() as tx:
            content = staleness.reanchored(CitationTracker(tx), content)
        changed = {s.key for s in content.sentences} - {s.key for s in draft.content.sentences}
        content = support.judged(context, content, changed, warnings)
        edited = replace(
            draft,
            content=replace(content, related=draft.content.related),
            provenance=draft.provenance | {"edited_by": context.principal.name},
        )
        findings += _unsettled(item, draft.content, content)
        return drafts.add(context, edited, findings, [item], warnings, taken_from=file)

    def overrule(self, item: Item, position: int, support: Support, reason: str) -> Item:
        draft = Draft.of(item)
        content = draft.content
        sentence = content.sentences[position]
        with self._context.db.read() as tx:
            if not staleness.current(CitationTracker(tx), sentence.claim):
                raise Conflict("The lines that it cites have changed.", "Edit or redraft it.")
        claim = replace(sentence.claim, support=support, reason=reason, judged_by="person")
        overruled = replace(
            draft,
            content=replace(content, verdicts=content.verdicts | {sentence.key: Verdict.of(claim)}),
            provenance=draft.provenance | {"edited_by": self._context.principal.name},
        )
        findings = [finding for finding in item.findings if finding.code in _FROM_WRITING]
        return drafts.add(self._context, overruled, findings, [item], [])

    def finish(self, published: Sequence[Published]) -> list[str]:
        warnings = find_disputes(self._context, [page.id for page in published])
        warnings += files.flush(self._context)
        if published:
            titles = [page.title for page in published]
            what = titles[0] if len(titles) == 1 else f"{len(titles)} pages\n\n" + "\n".join(titles)
            warnings += git.commit(self._context.settings.vault, f"Publish {what}")
        return list(dict.fromkeys(warnings))

    def _import_edit(self, item: Item, warnings: list[str]) -> bool:
        """Replace the item with a new one if its file was edited. Returns whether it was."""
        context = self._context
        path = drafts.path_of(item)
        with context.db.read() as tx:
            if not edits.has_changed(tx, context.settings.vault, path):
                return False
            written = tx.value("SELECT hash FROM vault_files WHERE path = ?", path)
        try:
            file = edits.read(context.settings.vault, path)
            if file.hash != written and file.text != drafts.text_of(item):
                self._edit(item, file.text, warnings, file)
                return True
        except (UnreadableFile, InvalidInput, Conflict) as error:
            warnings.append(f"{path}: {error}")
            return False
        with context.db.write() as tx:
            outbox.record_seen(tx, path, file.hash, file.signature)
        return False


def _titled_by_heading(tx: Transaction, draft: Draft, edited: Content) -> Content:
    """Give an edited draft the title of its changed heading. The old one becomes an alias."""
    heading = _heading(edited)
    if not heading or heading in (_heading(draft.content), edited.title):
        return edited
    title = names.validate(heading)
    page = draft.page(tx)
    other = pages.titled(tx, draft.namespace, title)
    if other and other.live and not (page and page.id == other.id):
        raise Conflict(f"Another page has the title “{title}”.", "Choose another heading.")
    known = {names.fold(alias): alias for alias in (*edited.aliases, edited.title)}
    known.pop(names.fold(title), None)
    return replace(edited, title=title, aliases=list(known.values()))


def _heading(content: Content) -> str | None:
    first_line = content.body.lstrip("\n").partition("\n")[0]
    return plain(first_line[2:], "markdown").strip() if first_line.startswith("# ") else None


def _unsettled(item: Item, before: Content, after: Content) -> list[Finding]:
    """Return the conflicts with a person's edit whose sentences this edit has left as they were."""
    old = {sentence.claim.text for sentence in before.sentences}
    new = {sentence.claim.text for sentence in after.sentences}
    unsettled = []
    for finding in item.findings:
        if finding.code == "edit_conflict":
            at_issue = {text for text in old if text in finding.message} or old | new
            if at_issue <= old & new:
                unsettled.append(finding)
    return unsettled


def changes_since(tx: Transaction, draft: Draft) -> list[str]:
    """Say how the draft's page or its cited sources have changed since it was written."""
    reasons = []
    page = draft.page(tx)
    if page and drafts.hash_of(page) != draft.page_hash:
        if not draft.page_hash:
            reasons.append(f"The page {page.path} was made since.")
        elif page.live:
            reasons.append(f"The page {page.path} has changed since.")
        else:
            reasons.append(f"The page {page.path} was archived since.")
    content = draft.content
    # A person's sentence may rest on an old version; that is a finding, which they can override.
    generated = [sentence for sentence in content.sentences if not content.by_hand(sentence)]
    cited = [citation for sentence in generated for citation in sentence.claim.citations]
    for name, digest in sorted({(citation.source, citation.digest) for citation in cited}):
        source = versions.source_of(tx, name, digest)
        if not source or source["state"] != "current":
            reasons.append(f"The source {name} was {source['state'] if source else 'removed'}.")
        elif source["digest"] != digest:
            reasons.append(f"The source {name} has changed since.")
    return reasons


def pending(context: Context) -> list[Item]:
    """Import any edits of the drafts' files, and return the pending drafts."""
    with context.db.read() as tx:
        waiting = drafts.pending(tx)
    PageHandler(context).prepare(waiting)
    with context.db.read() as tx:
        return drafts.pending(tx)


def _add_stubs(tx: Transaction, batch: Batch, published: Sequence[Draft]) -> None:
    """Add an empty page for each link of the published drafts that leads nowhere."""
    for draft in published:
        wanted = [link.name for link in links_in(draft.content.body)] + draft.content.related
        for title in map(names.tidy, wanted):
            absent = not pages.titled(tx, draft.namespace, title)
            if title and absent and not graph.resolve(tx, draft.namespace, title):
                empty = outline.build(title, [], outline.Notes({}))
                stub = Edit("publish", empty, {"origin": "stub"})
                batch.save(batch.new_page(draft.namespace, title), stub)
