"""A compile from start to end. Each draft commits, so an interrupted run goes on where it was."""

from __future__ import annotations

from collections import Counter
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from citevault.context import Context
from citevault.errors import CitevaultError, InvalidInput, StoreError
from citevault.jobs import shared_steps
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
from citevault.wiki.compile.due_pages import Topic
from citevault.wiki.compile.report import Compilation, Drafted, Options, PageOutcome, Passed
from citevault.wiki.compile.select_topics import Chooser
from citevault.wiki.drafts import Draft
from citevault.wiki.text import names

if TYPE_CHECKING:
    from citevault.wiki.compile.page_by_model import Brief

# Names that are linked as soon as they have a page, beyond those that get one now.
LINKABLE = 200
FAILURES = 3
MOST_NOTES = 8
_SAID = "Its page says this already."
STEP = "Drafting"


def compile_wiki(context: Context, options: Options, progress: Progress) -> Compilation:
    if options.limit < 1:
        raise InvalidInput(f"The limit is {options.limit}.", "It must be at least 1.")
    return _Run(context, options, progress).result()


def assist(context: Context, options: Options, helper: shared_steps.Helper) -> None:
    _Run(context, options, silent).assist(helper)


class _Run:
    def __init__(self, context: Context, options: Options, progress: Progress) -> None:
        self._context, self._options, self._progress = context, options, progress
        self._done = Compilation()
        self._writer, self._failures = None, 0
        if context.settings.model("heavy") and not options.quote:
            from citevault.wiki.compile.page_by_model import Writer

            self._writer = Writer(context)

    def result(self) -> Compilation:
        done = self._done
        done.warnings += files.refresh(self._context)
        done.warnings += files.sync_all(self._context, self._progress)
        topics = self._plan(spot=True)
        if self._options.dry_run:
            written = sum(not topic.is_authored for topic in topics) if self._writer else 0
            done.calls += written * (2 if self._context.settings.model("reviewer") else 1)
        else:
            self._approve(self._draft_all())
        done.warnings = list(dict.fromkeys(done.warnings))
        return done

    def assist(self, helper: shared_steps.Helper) -> None:
        """It plans for itself, and takes only those of the lead's subjects that it has too."""
        if helper.step.name == STEP:
            self._plan(spot=False)
            helper.help(self._context.db, self._topics, self._try, lambda: self._failures)
        else:
            from citevault.wiki.compile.concepts_by_model import Spotter

            with self._context.db.read() as tx:
                rows = scan_sources.sources(tx, self._options.scope)
            Spotter(self._context, rows).assist(helper)

    def _plan(self, *, spot: bool) -> list[Topic]:
        with self._context.db.read() as tx:
            self._read_at = tx.now()
        waiting = review_handler.pending(self._context)
        self._find_concepts(spot=spot)
        topics = self._choose(waiting)
        self._topics = {topic.subject: topic for topic in topics}
        self._done.planned = [topic.concept.title for topic in topics]
        self._coming = [concept.title for concept in self._ranked[:LINKABLE]] + self._done.planned
        self._coming += [alias for topic in topics for alias in topic.concept.aliases]
        return topics

    def _find_concepts(self, *, spot: bool) -> None:
        context, options = self._context, self._options
        with context.db.read() as tx:
            self._pages = pages.live(tx, options.scope)
            self._stale = {page.id for page in staleness.stale_pages(tx)}
            rows = scan_sources.sources(tx, options.scope)
        if spot and context.settings.model("fast") and not options.quote and not options.topic:
            from citevault.wiki.compile.concepts_by_model import Spotter

            spotter = Spotter(context, rows)
            if options.dry_run:
                self._done.calls = spotter.calls()
            else:
                spotter.run(self._progress, self._done.warnings)
        self._sources = {s.name: s for s in scan_sources.survey(context, rows, self._progress)}
        self._titles = {name: source.seen.title for name, source in self._sources.items()}
        self._ranked = merge_concepts.rank([*self._sources.values()])

    def _choose(self, waiting: list[Item]) -> list[Topic]:
        options, person = self._options, self._context.principal.person
        with self._context.db.read() as tx:
            chooser = Chooser(
                tx, options, person, self._ranked, self._recipe, self._done, self._progress
            )
            if options.topic is None:
                return chooser.due(waiting, self._stale)
            return chooser.asked(options.topic)

    def _draft_all(self) -> list[Item]:
        context, made = self._context, []
        share = bool(self._writer) and context.settings.takes_several("heavy")
        subjects = [*self._topics]
        for outcome in shared_steps.run(
            context.db, STEP, subjects, self._try, self._progress, share=share
        ):
            made += outcome["items"]
            self._done.skipped += [Passed(**passed) for passed in outcome["skipped"]]
            self._done.failed += [Passed(**passed) for passed in outcome["failed"]]
            self._done.warnings += outcome["warnings"]
        self._done.warnings += files.flush(context)
        with context.db.read() as tx:
            return [item for item_id in made if (item := items.get(tx, item_id))]

    def _try(self, subject: str) -> dict[str, Any]:
        topic, outcome = self._topics[subject], PageOutcome()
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
        context, principal, coming = self._context, self._context.principal, self._coming
        with context.db.read() as tx:  # a helper may have drafted it, and died before it said so
            topic = replace(
                topic, history=due_pages.topic_for(tx, topic.concept, topic.page).history
            )
        made = {
            "author": principal.name,
            "by_person": principal.person,
            "concept": topic.concept.title,
        }
        earlier = [item for item in topic.pending if "concept" in Draft.of(item).provenance]
        writing = None if topic.is_authored else self._write(topic, outcome.warnings)
        with context.db.read() as tx:
            page = topic.page and pages.get(tx, topic.page.id)
            if writing:
                writing = replace(writing, provenance=writing.provenance | made)
                namespace = topic.concept.namespace
                draft, findings = make_draft.compose(tx, namespace, writing, page, earlier, coming)
            else:
                assert page
                content, findings = refresh_claims.repair(tx, pages.revision(tx, page).content)
                begun = make_draft.edited_drafts(earlier)
                content, clashes = make_draft.with_edits(content, begun)
                findings += clashes
                if begun:
                    made["edited_by"] = True
                kept = {key: topic.made.get(key) for key in ("origin", "authored", "model")}
                draft = Draft.replacing(page, page.namespace, content, kept | made)
        if reason := self._pointless(topic, draft):
            outcome.skipped.append(Passed(topic.concept.title, reason))
            if reason == _SAID:
                self._retire(earlier, draft)
            return
        try:
            item = drafts.enter(context, draft, findings, earlier, outcome.warnings, compiled=True)
            outcome.items.append(item.id)
        except drafts.Overtaken as overtaken:
            outcome.skipped.append(Passed(topic.concept.title, overtaken.message))

    def _retire(self, earlier: list[Item], unneeded: Draft) -> None:
        """Those for an older page cannot be approved, and no new draft will take their place."""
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
            writing = self._writer.write(concept, topic.material.passages, brief, warnings)
        else:
            parts = page_from_quotes.outline(topic.material, self._titles, "\n".join(feedback))
            writing = make_draft.Writing(
                concept.title, parts, {"authored": False}, concept.aliases, concept.related
            )
        made = {"origin": "compile", "recipe": self._recipe(topic), "read_at": self._read_at}
        made |= {"considered": due_pages.considered(topic)}
        made |= {"retried": bool(topic.pending)}
        return replace(writing, provenance=writing.provenance | made)

    def _brief(self, topic: Topic, feedback: list[str]) -> Brief:
        from citevault.wiki.compile.page_by_model import Brief

        found = [f for item in topic.history[-1:] for f in item.findings if f.code != "left_out"]
        with self._context.db.read() as tx:
            found += disputes.of_page(tx, topic.page.id) if topic.page else []
        others = {names.key(page.title): page.title for page in self._pages if page != topic.page}
        text = "\n".join(evidence.passage.text for evidence in topic.material.passages)
        related = Counter(others[key] for _, _, key in names.occurrences(text, others))
        notes = [(bool(f.sides), f"{f.claim or f.page} {f.message}") for f in found]
        cited = [c for f in found for side in f.sides for c in side.claim.citations]
        cited += [c for item in topic.history[-1:] for c in Draft.of(item).content.notes.values()]
        return Brief(
            self._doc_type(topic),
            [title for title, _ in related.most_common(MOST_NOTES)],
            [note for disputed, note in notes if disputed][:MOST_NOTES],
            [*feedback, *[note for disputed, note in notes if not disputed][:MOST_NOTES]],
            cited,
        )

    def _doc_type(self, topic: Topic) -> str:
        known = (self._sources.get(evidence.source) for evidence in topic.material.passages[:1])
        return next((source.doc_type for source in known if source), "notes")

    def _recipe(self, topic: Topic) -> str:
        return (
            self._writer.recipe(self._doc_type(topic)) if self._writer else page_from_quotes.VERSION
        )

    def _pointless(self, topic: Topic, draft: Draft) -> str | None:
        content, page = draft.content, topic.page
        if not content.sentences:
            hint = " `citevault page archive` drops its page." if page and page.live else ""
            return f"Nothing is left to say about it.{hint}"
        if page and drafts.hash_of(page) == content.hash and page.id not in self._stale:
            return _SAID
        for item in topic.history:
            earlier = Draft.of(item)
            if earlier.content.hash == content.hash and earlier.content.cited == content.cited:
                if item.state == "pending" and earlier.page_hash == draft.page_hash:
                    return f"Draft {item.id} says this already."
                if item.state == "rejected" and not self._options.topic:
                    return f"It would be the same as draft {item.id}, which was rejected."
        return None

    def _approve(self, made: list[Item]) -> None:
        """Drafts that an earlier run left are tried too, so that a repeat finishes the job."""
        context, options, done = self._context, self._options, self._done
        batch = [
            item
            for item in review_handler.pending(context)
            if (concept := Draft.of(item).provenance.get("concept"))
            and options.scope in ("all", pages.scope_of(Draft.of(item).namespace))
            and (not options.topic or concept in done.planned)
        ]
        approval = policy.apply(
            context, review_handler.PageHandler(context), batch, asked=options.auto_approve
        )
        done.published = approval.published
        done.warnings += approval.warnings
        done.warnings += [
            f"{r.title} was not approved: {' '.join(r.reasons)}" for r in approval.refused
        ]
        admitted = {page.item for page in approval.published}
        done.drafts = [Drafted(i.id, i.title, i.findings) for i in made if i.id not in admitted]
