"""Plan a compile: find the concepts, and choose the topics to draft."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from citevault.context import Context
from citevault.errors import NotFound
from citevault.progress import Progress
from citevault.review.items import Item
from citevault.wiki import (
    pages,
    review_handler,
    staleness,
)
from citevault.wiki.compile import (
    due_pages,
    merge_concepts,
    page_from_quotes,
    scan_sources,
)
from citevault.wiki.compile.by_meaning import MeaningSearch
from citevault.wiki.compile.concept_evidence import gather
from citevault.wiki.compile.due_pages import Topic
from citevault.wiki.compile.merge_concepts import Concept
from citevault.wiki.compile.report import Compilation, Options, Passed
from citevault.wiki.compile.scan_sources import ScannedSource
from citevault.wiki.compile.sections import Documents
from citevault.wiki.compile.select_topics import Chooser
from citevault.wiki.pages import Page

if TYPE_CHECKING:
    from citevault.wiki.compile.page_by_model import Writer

# Names that are linked as soon as they have a page, beyond those that get one now.
LINKABLE = 200


@dataclass(frozen=True)
class Plan:
    topics: dict[str, Topic]
    """By their subjects, in the order in which they are drafted."""
    coming: list[str]
    """The names that may soon have a page."""
    live_pages: list[Page]
    stale_ids: set[str]
    read_at: float
    """When the sources were read."""


class Planner:
    """Makes a plan, and notes in `report` what it plans and passes over."""

    def __init__(
        self,
        context: Context,
        options: Options,
        writer: Writer | None,
        report: Compilation,
        progress: Progress,
    ) -> None:
        self._context = context
        self._options = options
        self._writer = writer
        self._report = report
        self._progress = progress
        self._meaning = MeaningSearch(context)
        self._sources: dict[str, ScannedSource] = {}

    def plan(self, *, ask_model: bool) -> Plan:
        with self._context.db.read() as tx:
            read_at = tx.now()
        waiting = review_handler.pending(self._context)
        with self._context.db.read() as tx:
            live_pages = pages.live(tx, self._options.scope)
            stale_ids = {page.id for page in staleness.touched_pages(tx)}
        ranked = self._find_concepts(ask_model=ask_model)
        topics = self._choose(ranked, waiting, stale_ids)
        self._report.planned = [topic.concept.title for topic in topics]
        coming = [concept.title for concept in ranked[:LINKABLE]] + self._report.planned
        coming += [alias for topic in topics for alias in topic.concept.aliases]
        return Plan(
            topics={topic.subject: topic for topic in topics},
            coming=coming,
            live_pages=live_pages,
            stale_ids=stale_ids,
            read_at=read_at,
        )

    def doc_type(self, topic: Topic) -> str:
        known = (self._sources.get(evidence.source) for evidence in topic.material.passages[:1])
        return next((source.doc_type for source in known if source), "notes")

    def recipe(self, topic: Topic) -> str:
        """Name how the topic's page would be written. A page is due when that changes."""
        if self._writer:
            return self._writer.recipe(self.doc_type(topic))
        return page_from_quotes.VERSION

    def with_meaning(self, topic: Topic) -> Topic:
        """Add what is about the topic without its name. That is too slow for choosing topics."""
        concept, material = topic.concept, topic.material
        if material.is_named:
            found = self._meaning.beside_name(concept.namespace, concept.title)
        else:
            found = self._meaning.instead_of_name(concept.namespace, concept.title)
        unlike = []
        if material.doubtful:
            unlike = self._meaning.unlike(material.passages[0], material.doubtful)
        if not found and not unlike:
            return topic
        with self._context.db.read() as tx:
            material = gather(tx, Documents(tx), concept, by_meaning=found, unlike=unlike)
        return replace(topic, material=material)

    def _find_concepts(self, *, ask_model: bool) -> list[Concept]:
        context, options = self._context, self._options
        with context.db.read() as tx:
            rows = scan_sources.sources(tx, options.scope)
        if ask_model and context.settings.model("fast") and not options.quote and not options.topic:
            from citevault.wiki.compile.concepts_by_model import ConceptFinder

            finder = ConceptFinder(context, rows)
            if options.dry_run:
                self._report.calls = finder.calls()
            else:
                finder.run(self._progress, self._report.warnings)
        self._sources = {s.name: s for s in scan_sources.scan_all(context, rows, self._progress)}
        return merge_concepts.rank([*self._sources.values()])

    def _choose(
        self, ranked: list[Concept], waiting: list[Item], stale_ids: set[str]
    ) -> list[Topic]:
        options = self._options
        person = self._context.principal.person
        with self._context.db.read() as tx:
            chooser = Chooser(
                tx=tx,
                options=options,
                by_person=person,
                ranked=ranked,
                recipe=self.recipe,
                report=self._report,
                progress=self._progress,
            )
            if options.topic is None:
                return chooser.due(waiting, stale_ids)
            found = chooser.asked(options.topic)
        return self._best_asked([self.with_meaning(topic) for topic in found])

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
