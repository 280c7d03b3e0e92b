"""Choose the topics of one compile: the one that was named, or those that are due."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import get_args

from citevault.index.filters import NAMESPACES
from citevault.progress import Progress
from citevault.review.items import Item
from citevault.store import Transaction
from citevault.wiki import pages, review_handler
from citevault.wiki.compile import due_pages
from citevault.wiki.compile.concept_evidence import gather
from citevault.wiki.compile.due_pages import Topic
from citevault.wiki.compile.material import Material
from citevault.wiki.compile.merge_concepts import Concept
from citevault.wiki.compile.merit import Merit, gain, merit_of
from citevault.wiki.compile.report import Compilation, Options, Passed
from citevault.wiki.compile.sections import Documents
from citevault.wiki.drafts import Draft
from citevault.wiki.folders import COMPILE_LIMIT
from citevault.wiki.text import names

# Concepts looked at for each page wanted, since some have too little said about them.
TRIED = 10
# While fewer subjects than this join sources, as in a new vault, a single note may make a page.
FEW = 5


@dataclass(frozen=True)
class Chooser:
    """Chooses topics, and notes in `report` which ones it passes over."""

    tx: Transaction
    options: Options
    by_person: bool
    ranked: Sequence[Concept]
    recipe: Callable[[Topic], str]
    report: Compilation
    progress: Progress
    _gathered: dict[tuple[str, str], Material] = field(default_factory=dict, init=False)

    def asked(self, typed: str) -> list[Topic]:
        """Return the topic with this name in each namespace of the scope."""
        title = names.validate(typed)
        scope = self.options.scope
        found = []
        for namespace in NAMESPACES if scope == "all" else [scope]:
            topic = due_pages.topic_for(self.tx, due_pages.named(namespace, title, self._known))
            if topic.page and topic.page.live:
                concept = due_pages.concept_of(topic.page, topic.provenance, self._known)
                topic = replace(
                    topic, concept=concept, provenance=topic.provenance | {"origin": "compile"}
                )
            found.append(self._with_material(topic))
        return found

    def due(self, waiting: Sequence[Item], stale: set[str]) -> list[Topic]:
        """Return stale pages, then pages and drafts whose sources say more, then new concepts."""
        topics: dict[str, Topic] = {}
        for topic in (*self._published(stale), *self._drafted(waiting), *self._salient()):
            topics.setdefault(topic.subject, topic)
        for subject in _retitled(waiting):
            topics.pop(subject, None)
        due = [topic for topic in topics.values() if self._wanted(topic, stale)]
        if left := len(due[self.options.limit :]):
            self.report.warnings.append(f"The limit left {left} that are due for another run.")
        return due[: self.options.limit]

    @cached_property
    def _documents(self) -> Documents:
        return Documents(self.tx)

    @cached_property
    def _known(self) -> due_pages.ByName:
        return due_pages.by_name(self.ranked)

    def _with_material(self, topic: Topic) -> Topic:
        """Add what is found by name. It is cached, since a concept may come up twice."""
        key = topic.concept.namespace, topic.concept.title
        if key not in self._gathered:
            self._gathered[key] = gather(self.tx, self._documents, topic.concept)
        return replace(topic, material=self._gathered[key])

    def _published(self, stale: set[str]) -> Iterator[Topic]:
        live = pages.live(self.tx, self.options.scope)
        for page in sorted(live, key=lambda page: page.id not in stale):
            provenance = pages.revision(self.tx, page).provenance
            topic = due_pages.topic_for(
                self.tx, due_pages.concept_of(page, provenance, self._known), page
            )
            if provenance.get("origin") == "compile":
                yield self._with_material(topic)
            elif topic.is_authored and page.id in stale:
                yield topic

    def _drafted(self, waiting: Sequence[Item]) -> Iterator[Topic]:
        for draft in map(Draft.of, waiting):
            if "concept" in draft.provenance and self.options.scope in ("all", draft.namespace):
                concept = due_pages.named(draft.namespace, draft.provenance["concept"], self._known)
                topic = due_pages.topic_for(self.tx, concept)
                if not topic.has_generated_page:
                    yield self._with_material(topic)

    def _salient(self) -> Iterator[Topic]:
        """Of the `limit` concepts that would make the best pages, those that have none yet."""
        limit = self.options.limit
        by_merit: dict[Merit, list[Topic]] = {merit: [] for merit in get_args(Merit)}
        best = by_merit["joins"]
        for concept in self.ranked[: TRIED * limit]:
            self.progress("Choosing pages", len(best), limit)
            if len(best) == limit:
                break
            topic = self._with_material(due_pages.topic_for(self.tx, concept))
            merit = merit_of(concept, topic.material)
            joined = [*best, *by_merit["adds"]]
            if merit and not any(_overlaps(topic, other) for other in (*joined, *by_merit[merit])):
                by_merit[merit].append(topic)
        self.progress("Choosing pages", limit, limit)
        chosen = [*best, *sorted(by_merit["adds"], key=lambda t: -gain(t.concept, t.material))]
        if len(chosen) < FEW or limit > COMPILE_LIMIT:  # a raised limit asks for more
            chosen += by_merit["little"]
        yield from (topic for topic in chosen[:limit] if not topic.has_generated_page)

    def _wanted(self, topic: Topic, stale_ids: set[str]) -> bool:
        if topic.is_authored:
            latest = [Draft.of(item) for item in topic.pending[-1:]]
            due = all(review_handler.changes_since(self.tx, draft) for draft in latest)
        else:
            stale = topic.page is not None and topic.page.id in stale_ids
            due = due_pages.is_due(self.tx, topic, self.recipe(topic), stale=stale)
        reason = due_pages.reason_to_skip(self.tx, topic, self.by_person) if due else None
        if reason:
            self.report.skipped.append(Passed(topic.concept.title, reason))
        return due and not reason


def _retitled(waiting: Sequence[Item]) -> Iterator[str]:
    """Yield the former subjects of the drafts that a reviewer has given another title."""
    for item in waiting:
        draft = Draft.of(item)
        concept = draft.provenance.get("concept")
        if concept and (former := pages.subject_of(draft.namespace, concept)) != item.subject:
            yield former


def _overlaps(topic: Topic, other: Topic) -> bool:
    """Whether most of a topic's page would repeat the other's."""
    theirs = {unit.blocks[0] for part in other.material.parts for unit in part.units}
    own = [unit for part in topic.material.parts for unit in part.units]
    repeated = sum(unit.size for unit in own if unit.blocks[0] in theirs)
    return 2 * repeated > sum(unit.size for unit in own)
