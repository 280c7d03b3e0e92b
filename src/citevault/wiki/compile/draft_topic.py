"""Draft the page of one planned topic, or say why it gets no draft."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from citevault.context import Context
from citevault.evidence.findings import Finding
from citevault.review import items
from citevault.review.items import Item
from citevault.wiki import (
    drafts,
    make_draft,
    pages,
)
from citevault.wiki.compile import (
    due_pages,
    page_from_quotes,
    refresh_claims,
)
from citevault.wiki.compile.approve import has_objections
from citevault.wiki.compile.brief import MOST_NOTES, brief_for
from citevault.wiki.compile.due_pages import Topic
from citevault.wiki.compile.plan import Plan, Planner
from citevault.wiki.compile.report import Options, PageOutcome, Passed
from citevault.wiki.drafts import Draft
from citevault.wiki.pages import Page
from citevault.wiki.text.outline import Block

if TYPE_CHECKING:
    from citevault.wiki.compile.page_by_model import Writer

_ALREADY_SAID = "Its page says this already."


class Drafter:
    def __init__(
        self,
        context: Context,
        options: Options,
        writer: Writer | None,
        planner: Planner,
        plan: Plan,
    ) -> None:
        self._context = context
        self._options = options
        self._writer = writer
        self._planner = planner
        self._plan = plan

    def draft(self, topic: Topic, outcome: PageOutcome) -> None:
        context = self._context
        with context.db.read() as tx:  # another worker may have drafted it, and then died
            history = due_pages.topic_for(tx, topic.concept, topic.page).history
        topic = replace(topic, history=history)
        earlier = [item for item in topic.pending if "concept" in Draft.of(item).provenance]
        if self._offers_archive(topic, outcome):
            return
        if topic.is_authored:
            draft, findings = self._repaired(topic, earlier)
        else:
            draft, findings = self._composed(topic, earlier, outcome.warnings)
        if reason := self._reason_to_discard(topic, draft):
            outcome.skipped.append(Passed(topic.concept.title, reason))
            if reason == _ALREADY_SAID:
                self._close_outdated(earlier, draft)
            return
        try:
            item = drafts.add(context, draft, findings, earlier, outcome.warnings, compiled=True)
            outcome.items.append(item.id)
        except drafts.Overtaken as overtaken:
            outcome.skipped.append(Passed(topic.concept.title, overtaken.message))

    def _offers_archive(self, topic: Topic, outcome: PageOutcome) -> bool:
        """Offer to archive a page whose sources are all gone, unless another has its subject."""
        page = topic.page
        if not page or not page.live or topic.material.is_named:
            return False
        with self._context.db.read() as tx:
            if not due_pages.has_lost_its_sources(tx, page):
                return False
        outcome.skipped.append(Passed(page.title, f"Its sources are gone. {_archive_hint(page)}"))
        return True

    def _composed(
        self, topic: Topic, earlier: list[Item], warnings: list[str]
    ) -> tuple[Draft, list[Finding]]:
        """Write the topic's page afresh."""
        if not self._options.topic:  # one that was asked for has it already
            topic = self._planner.with_meaning(topic)
        writing = self._write(topic, warnings)
        writing = replace(writing, provenance=writing.provenance | self._authorship(topic))
        with self._context.db.read() as tx:
            page = pages.get(tx, topic.page.id) if topic.page else None
            return make_draft.compose(
                tx,
                writing,
                namespace=topic.concept.namespace,
                page=page,
                earlier=earlier,
                coming=self._plan.coming,
            )

    def _repaired(self, topic: Topic, earlier: list[Item]) -> tuple[Draft, list[Finding]]:
        """Bring another author's page up to date, changing only its stale claims."""
        assert topic.page
        with self._context.db.read() as tx:
            [page] = pages.where(tx, "id = ?", topic.page.id)
            content, findings = refresh_claims.repair(tx, pages.revision(tx, page).content)
        edited = make_draft.edited_drafts(earlier)
        content, clashes = make_draft.with_edits(content, edited)
        provenance = {key: topic.provenance.get(key) for key in ("origin", "authored", "model")}
        provenance |= self._authorship(topic)
        # The words are still that one's, whose review of them is not independent.
        first_author = topic.provenance.get("first_author") or topic.provenance.get("author")
        provenance["first_author"] = first_author
        if edited:
            provenance["edited_by"] = True
        return Draft.replacing(page, page.namespace, content, provenance), findings + clashes

    def _authorship(self, topic: Topic) -> dict[str, Any]:
        principal = self._context.principal
        return {
            "author": principal.name,
            "by_person": principal.person,
            "concept": topic.concept.title,
        }

    def _close_outdated(self, earlier: list[Item], unneeded: Draft) -> None:
        """Close the drafts for an older page, which can no longer be approved or replaced."""
        with self._context.db.write() as tx:
            for item in earlier:
                old = Draft.of(item)
                if old.page_hash == unneeded.page_hash or old.provenance.get("edited_by"):
                    continue
                why = "Its page was published meanwhile."
                if items.close(tx, item, "superseded", by=self._context.principal.name, reason=why):
                    drafts.withdraw(tx, item)

    def _write(self, topic: Topic, warnings: list[str]) -> make_draft.Writing:
        concept = topic.concept
        feedback = [item.reason or "" for item in topic.rejected][-MOST_NOTES:]
        if self._writer and topic.material.passages:
            brief = brief_for(
                self._context,
                topic,
                doc_type=self._planner.doc_type(topic),
                feedback=feedback,
                live_pages=self._plan.live_pages,
            )
            writing = self._writer.write(concept, topic.material, brief, warnings)
            if topic.history and has_objections(topic.history[-1]):
                warnings.append(
                    f"The writer of {concept.title} was given the reviewer's objections"
                    f" to draft {topic.history[-1].id}."
                )
        else:
            parts = page_from_quotes.outline(topic.material, "\n".join(feedback))
            writing = make_draft.Writing(
                title=concept.title,
                outline=parts,
                provenance={"authored": False},
                aliases=concept.aliases,
                related=concept.related,
            )
        claims = (c for piece in writing.outline if isinstance(piece, Block) for c in piece.claims)
        cited = {citation.source for claim in claims for citation in claim.citations}
        if note := topic.material.left_out_note(cited):
            left_out = Finding(
                code="left_out", severity="warning", message=note, page=concept.title
            )
            writing = replace(writing, findings=[*writing.findings, left_out])
        provenance = {
            "origin": "compile",
            "recipe": self._planner.recipe(topic),
            "read_at": self._plan.read_at,
            "considered": due_pages.considered(topic),
            "retried": bool(topic.pending),
        }
        return replace(writing, provenance=writing.provenance | provenance)

    def _reason_to_discard(self, topic: Topic, draft: Draft) -> str | None:
        """Say why a new draft is not worth a review, if it is not."""
        content, page = draft.content, topic.page
        if not content.sentences:
            hint = f" {_archive_hint(page)}" if page and page.live else ""
            return f"Nothing is left to say about it.{hint}"
        if page and drafts.hash_of(page) == content.hash and page.id not in self._plan.stale_ids:
            return _ALREADY_SAID
        for item in topic.history:
            earlier = Draft.of(item)
            if earlier.content.hash == content.hash and earlier.content.cited == content.cited:
                if item.state == "pending" and earlier.page_hash == draft.page_hash:
                    return f"Draft {item.id} says this already."
                if item.state == "rejected" and not self._options.topic:
                    return f"It would be the same as draft {item.id}, which was rejected."
        return None


def _archive_hint(page: Page) -> str:
    return f"`citevault page archive {page.id}` archives its page."
