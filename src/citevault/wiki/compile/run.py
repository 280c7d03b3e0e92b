"""Run a compile: sync, find concepts, choose topics, draft each, and approve what may be.

Each draft is committed by itself, so an interrupted run goes on where it was.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from citevault.context import Context
from citevault.errors import CitevaultError, InvalidInput, NotFound, StoreError
from citevault.evidence.findings import Finding
from citevault.evidence.source import Citation
from citevault.jobs import shared_steps
from citevault.llm import ledger
from citevault.progress import Progress, silent
from citevault.review import items
from citevault.review.items import Item
from citevault.wiki import (
    disputes,
    drafts,
    files,
    make_draft,
    pages,
    policy,
    review_handler,
    staleness,
)
from citevault.wiki.compile import (
    due_pages,
    merge_concepts,
    page_from_quotes,
    refresh_claims,
    scan_sources,
)
from citevault.wiki.compile.by_meaning import MeaningSearch
from citevault.wiki.compile.concept_evidence import gather
from citevault.wiki.compile.due_pages import Topic
from citevault.wiki.compile.report import Compilation, Drafted, Options, PageOutcome, Passed
from citevault.wiki.compile.sections import Documents
from citevault.wiki.compile.select_topics import Chooser
from citevault.wiki.drafts import Draft
from citevault.wiki.pages import Page
from citevault.wiki.text import names

if TYPE_CHECKING:
    from citevault.wiki.compile.page_by_model import Brief

# Names that are linked as soon as they have a page, beyond those that get one now.
LINKABLE = 200
FAILURES = 3
MOST_NOTES = 8
_ALREADY_SAID = "Its page says this already."
STEP = "Drafting"
_PURPOSES = ("concepts", "page", "second_opinion", "audit")


def compile_wiki(context: Context, options: Options, progress: Progress) -> Compilation:
    """Draft the pages that are due, or the one topic that `options` names."""
    if options.limit < 1:
        raise InvalidInput(f"The limit is {options.limit}.", "It must be at least 1.")
    return _Run(context, options, progress).result()


def assist(context: Context, options: Options, helper: shared_steps.Helper) -> None:
    """Do a share of a compile that another worker leads."""
    _Run(context, options, silent).assist(helper)


class _Run:
    def __init__(self, context: Context, options: Options, progress: Progress) -> None:
        self._context = context
        self._options = options
        self._progress = progress
        self._report = Compilation()
        self._failures = 0  # in a row
        self._meaning = MeaningSearch(context)
        self._writer = None
        if context.settings.model("heavy") and not options.quote:
            from citevault.wiki.compile.page_by_model import Writer

            self._writer = Writer(context)

    def result(self) -> Compilation:
        report = self._report
        db, principal = self._context.db, self._context.principal.name
        earlier_call = ledger.last_call(db)
        report.warnings += files.refresh(self._context)
        report.warnings += files.sync_all(self._context, self._progress)
        topics = self._plan(ask_model=True)
        if self._options.dry_run:
            if self._writer:
                calls_a_page = 2 if self._context.settings.model("reviewer") else 1
                report.calls += calls_a_page * sum(not topic.is_authored for topic in topics)
        else:
            self._approve(self._draft_all())
            report.calls = ledger.count_since(db, earlier_call, principal, _PURPOSES)
        report.warnings = list(dict.fromkeys(report.warnings))
        return report

    def assist(self, helper: shared_steps.Helper) -> None:
        """Plan like the leading worker, and take over those of its topics that this plan has."""
        if helper.step.name == STEP:
            self._plan(ask_model=False)
            helper.help(self._context.db, self._topics, self._try_draft, lambda: self._failures)
        else:
            from citevault.wiki.compile.concepts_by_model import ConceptFinder

            with self._context.db.read() as tx:
                rows = scan_sources.sources(tx, self._options.scope)
            ConceptFinder(self._context, rows).assist(helper)

    def _plan(self, *, ask_model: bool) -> list[Topic]:
        """Find the concepts, and choose the topics to draft."""
        with self._context.db.read() as tx:
            self._read_at = tx.now()
        waiting = review_handler.pending(self._context)
        self._find_concepts(ask_model=ask_model)
        topics = self._choose(waiting)
        self._topics = {topic.subject: topic for topic in topics}
        self._report.planned = [topic.concept.title for topic in topics]
        self._coming = [concept.title for concept in self._ranked[:LINKABLE]] + self._report.planned
        self._coming += [alias for topic in topics for alias in topic.concept.aliases]
        return topics

    def _find_concepts(self, *, ask_model: bool) -> None:
        context, options = self._context, self._options
        with context.db.read() as tx:
            self._pages = pages.live(tx, options.scope)
            self._stale = {page.id for page in staleness.touched_pages(tx)}
            rows = scan_sources.sources(tx, options.scope)
        if ask_model and context.settings.model("fast") and not options.quote and not options.topic:
            from citevault.wiki.compile.concepts_by_model import ConceptFinder

            finder = ConceptFinder(context, rows)
            if options.dry_run:
                self._report.calls = finder.calls()
            else:
                finder.run(self._progress, self._report.warnings)
        self._sources = {s.name: s for s in scan_sources.scan_all(context, rows, self._progress)}
        self._ranked = merge_concepts.rank([*self._sources.values()])

    def _choose(self, waiting: list[Item]) -> list[Topic]:
        options = self._options
        person = self._context.principal.person
        with self._context.db.read() as tx:
            chooser = Chooser(
                tx=tx,
                options=options,
                by_person=person,
                ranked=self._ranked,
                recipe=self._recipe,
                report=self._report,
                progress=self._progress,
            )
            if options.topic is None:
                return chooser.due(waiting, self._stale)
            found = chooser.asked(options.topic)
        return self._best_asked([self._with_meaning(topic) for topic in found])

    def _best_asked(self, found: list[Topic]) -> list[Topic]:
        """Choose among the namespaces. There is no topic if its page's guard refuses it."""
        title = found[0].concept.title
        found = [t for t in found if t.material.statements or (t.page and t.page.live)]
        if not found:
            raise NotFound(f"No source says anything about {title!r}.", "Try `citevault search`.")
        topic = max(found, key=lambda t: (bool(t.page), t.concept.salience, t.material.is_named))
        if reason := due_pages.guard_objection(topic, self._context.principal.person):
            self._report.failed.append(Passed(topic.concept.title, reason))
            return []
        return [topic]

    def _with_meaning(self, topic: Topic) -> Topic:
        """Add what is about the topic without its name. That is too slow for choosing topics."""
        concept, material = topic.concept, topic.material
        if material.is_named:
            found = self._meaning.beside_name(concept.namespace, concept.title)
        else:
            found = self._meaning.instead_of_name(concept.namespace, concept.title)
        unlike = (
            self._meaning.unlike(material.passages[0], material.doubtful)
            if material.doubtful
            else []
        )
        if not found and not unlike:
            return topic
        with self._context.db.read() as tx:
            material = gather(tx, Documents(tx), concept, by_meaning=found, unlike=unlike)
        return replace(topic, material=material)

    def _draft_all(self) -> list[Item]:
        context = self._context
        item_ids = []
        share = bool(self._writer) and context.settings.takes_several("heavy")
        subjects = [*self._topics]
        for outcome in shared_steps.run(
            context.db, STEP, subjects, self._try_draft, self._progress, share=share
        ):
            item_ids += outcome["items"]
            self._report.skipped += [Passed(**passed) for passed in outcome["skipped"]]
            self._report.failed += [Passed(**passed) for passed in outcome["failed"]]
            self._report.warnings += outcome["warnings"]
        self._report.warnings += files.flush(context)
        with context.db.read() as tx:
            return [item for item_id in item_ids if (item := items.get(tx, item_id))]

    def _try_draft(self, subject: str) -> dict[str, Any]:
        """Draft one topic. Returns its `PageOutcome` as JSON, which other workers can share."""
        topic = self._topics[subject]
        outcome = PageOutcome()
        try:
            if self._failures == FAILURES:
                raise CitevaultError(f"It was not tried, after {FAILURES} failures in a row.")
            self._draft(topic, outcome)
            self._failures = 0
        except StoreError:
            raise
        except CitevaultError as error:
            self._failures = min(self._failures + 1, FAILURES)
            outcome.failed.append(Passed(topic.concept.title, str(error)))
        return asdict(outcome)

    def _draft(self, topic: Topic, outcome: PageOutcome) -> None:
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
            topic = self._with_meaning(topic)
        writing = self._write(topic, warnings)
        writing = replace(writing, provenance=writing.provenance | self._authorship(topic))
        with self._context.db.read() as tx:
            page = pages.get(tx, topic.page.id) if topic.page else None
            namespace = topic.concept.namespace
            return make_draft.compose(tx, namespace, writing, page, earlier, self._coming)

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
                if items.close(tx, item, "superseded", self._context.principal.name, why):
                    drafts.withdraw(tx, item)

    def _write(self, topic: Topic, warnings: list[str]) -> make_draft.Writing:
        concept = topic.concept
        feedback = [item.reason or "" for item in topic.rejected][-MOST_NOTES:]
        if self._writer and topic.material.passages:
            brief = self._brief(topic, feedback)
            writing = self._writer.write(concept, topic.material, brief, warnings)
            if topic.history and _has_objections(topic.history[-1]):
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
        if note := topic.material.left_out_note():
            left_out = Finding(
                code="left_out", severity="warning", message=note, page=concept.title
            )
            writing = replace(writing, findings=[*writing.findings, left_out])
        provenance = {
            "origin": "compile",
            "recipe": self._recipe(topic),
            "read_at": self._read_at,
            "considered": due_pages.considered(topic),
            "retried": bool(topic.pending),
        }
        return replace(writing, provenance=writing.provenance | provenance)

    def _brief(self, topic: Topic, feedback: list[str]) -> Brief:
        """Collect what the model is told: related pages, disputes, and the last draft's faults."""
        from citevault.wiki.compile.page_by_model import Brief

        findings: list[Finding] = []
        last_cited: list[Citation] = []
        if topic.history:
            last = topic.history[-1]
            findings += [finding for finding in last.findings if finding.code != "left_out"]
            last_cited += Draft.of(last).content.notes.values()
        if topic.page:
            with self._context.db.read() as tx:
                findings += disputes.of_page(tx, topic.page.id)
        contradictions, objections, faults = [], [], []
        disputed_cited: list[Citation] = []
        for finding in findings:
            note = f"{finding.claim or finding.page} {finding.message}"
            if finding.sides:
                contradictions.append(note)
                disputed_cited += [c for side in finding.sides for c in side.claim.citations]
            elif finding.blocks:  # every one must be met, so none is cut
                objections.append(note)
            else:
                faults.append(note)
        others = {names.key(page.title): page for page in self._pages if page != topic.page}
        text = "\n".join(evidence.passage.text for evidence in topic.material.passages)
        related = Counter(others[key] for _, _, key in names.occurrences(text, others))
        nearest = [page for page, _ in related.most_common(MOST_NOTES)]
        with self._context.db.read() as tx:
            summarised = [
                citation
                for page in nearest
                for claim in pages.revision(tx, page).content.claims
                if claim.text == page.summary
                for citation in claim.citations
            ]
        return Brief(
            doc_type=self._doc_type(topic),
            related=[f"{p.title}: {p.summary}" if p.summary else p.title for p in nearest],
            contradictions=contradictions[:MOST_NOTES],
            feedback=feedback + objections + faults[:MOST_NOTES],
            quoted_citations=disputed_cited + last_cited + summarised,
        )

    def _doc_type(self, topic: Topic) -> str:
        known = (self._sources.get(evidence.source) for evidence in topic.material.passages[:1])
        return next((source.doc_type for source in known if source), "notes")

    def _recipe(self, topic: Topic) -> str:
        """Name how the topic's page would be written. A page is due when that changes."""
        if self._writer:
            return self._writer.recipe(self._doc_type(topic))
        return page_from_quotes.VERSION

    def _reason_to_discard(self, topic: Topic, draft: Draft) -> str | None:
        """Say why a new draft is not worth a review, if it is not."""
        content, page = draft.content, topic.page
        if not content.sentences:
            hint = f" {_archive_hint(page)}" if page and page.live else ""
            return f"Nothing is left to say about it.{hint}"
        if page and drafts.hash_of(page) == content.hash and page.id not in self._stale:
            return _ALREADY_SAID
        for item in topic.history:
            earlier = Draft.of(item)
            if earlier.content.hash == content.hash and earlier.content.cited == content.cited:
                if item.state == "pending" and earlier.page_hash == draft.page_hash:
                    return f"Draft {item.id} says this already."
                if item.state == "rejected" and not self._options.topic:
                    return f"It would be the same as draft {item.id}, which was rejected."
        return None

    def _approve(self, drafted: list[Item]) -> None:
        """Approve what the policy allows. Earlier runs' drafts count, so a repeat finishes."""
        context = self._context
        report = self._report
        batch = [item for item in review_handler.pending(context) if self._is_in_scope(item)]
        handler = review_handler.PageHandler(context)
        approval = policy.apply(context, handler, batch, asked=self._options.auto_approve)
        report.published = approval.published
        report.warnings += approval.warnings
        for refusal in approval.refused:
            report.warnings.append(f"{refusal.title} was not approved: {' '.join(refusal.reasons)}")
        for item in batch:
            is_written = self._writer and Draft.of(item).provenance.get("origin") == "compile"
            if is_written and _has_objections(item):
                report.warnings.append(
                    f"Draft {item.id} of {item.title} is blocked by the reviewer's objections."
                    " Compile that topic again, and the writer is given them to correct it."
                )
        approved_ids = {page.item for page in approval.published}
        report.drafts = [
            Drafted(item.id, item.title, item.findings)
            for item in drafted
            if item.id not in approved_ids
        ]

    def _is_in_scope(self, item: Item) -> bool:
        """Whether a compile made this draft, and this one's scope and topic cover it."""
        draft = Draft.of(item)
        concept = draft.provenance.get("concept")
        if not concept or self._options.scope not in ("all", pages.scope_of(draft.namespace)):
            return False
        return not self._options.topic or concept in self._report.planned


def _has_objections(item: Item) -> bool:
    return any(finding.code == "adversary" and finding.blocks for finding in item.findings)


def _archive_hint(page: Page) -> str:
    return f"`citevault page archive {page.id}` archives its page."
