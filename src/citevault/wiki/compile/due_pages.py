"""Decide which pages are due for a draft, and why the others are not. No model is called."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from citevault.evidence.source import digest_of
from citevault.llm import tasks
from citevault.review import items
from citevault.review.items import Item
from citevault.store import Transaction, versions
from citevault.wiki import graph, pages, policy, review_handler
from citevault.wiki.compile import page_from_quotes
from citevault.wiki.compile.material import Material
from citevault.wiki.compile.merge_concepts import Concept
from citevault.wiki.compile.sections import counts_of
from citevault.wiki.drafts import Draft
from citevault.wiki.pages import Page
from citevault.wiki.text import names

ByName = dict[tuple[str, str], Concept]
"""By namespace and name, the most salient concept that goes by it."""


@dataclass(frozen=True)
class Topic:
    """A concept, with its page and its drafts."""

    concept: Concept
    page: Page | None
    provenance: dict[str, Any]
    """Of its page."""
    history: list[Item]
    """Its drafts since the page was last published."""
    material: Material = field(default_factory=Material)

    @property
    def pending(self) -> list[Item]:
        return [item for item in self.history if item.state == "pending"]

    @property
    def rejected(self) -> list[Item]:
        return [item for item in self.history if item.state == "rejected"]

    @property
    def subject(self) -> str:
        return pages.subject_of(self.concept.namespace, self.concept.title, self.page)

    @property
    def has_generated_page(self) -> bool:
        """Whether it has a page that a compile or another author made."""
        return self.is_authored or self.provenance.get("origin") == "compile"

    @property
    def is_authored(self) -> bool:
        """Whether its page was proposed. Such a page is repaired, not composed again."""
        return self.provenance.get("origin") in ("proposal", "answer", "case")


def topic_for(tx: Transaction, concept: Concept, page: Page | None = None) -> Topic:
    """Look up a concept's page and drafts."""
    page = page or _page_of(tx, concept)
    subject = pages.subject_of(concept.namespace, concept.title, page)
    decided = items.about(tx, subject)
    approvals = [at for at, item in enumerate(decided) if item.state == "approved"]
    published = max(approvals, default=-1)
    provenance = pages.revision(tx, page).provenance if page and page.live else {}
    return Topic(
        concept=concept, page=page, provenance=provenance, history=decided[published + 1 :]
    )


def concept_of(page: Page, provenance: dict[str, Any], known: ByName) -> Concept:
    """Return the concept that a page was compiled from, even if it has been renamed since."""
    return named(page.namespace, provenance.get("concept", page.title), known)


def by_name(ranked: Sequence[Concept]) -> ByName:
    return {
        (concept.namespace, key): concept for concept in reversed(ranked) for key in concept.keys
    }


def named(namespace: str, title: str, known: ByName) -> Concept:
    """Return the concept that someone asked for by name, making one up if none is known."""
    concept = known.get((namespace, names.key(title)), Concept(namespace, title))
    return replace(concept, vouched=True)


def has_lost_its_sources(tx: Transaction, page: Page) -> bool:
    """Whether a page cites something, and none of that is in the vault any more."""
    cited = pages.revision(tx, page).content.cited.values()
    sources = (
        versions.source_of(tx, name, digest)
        for name, digest in {(c.source, c.digest) for c in cited}
    )
    return bool(cited) and all(source and source["state"] != "current" for source in sources)


def reason_to_skip(tx: Transaction, topic: Topic, by_person: bool) -> str | None:
    """Say why a topic is left alone whatever has changed, if it is."""
    if topic.history and topic.history[-1].state == "dropped":
        return "A reviewer dropped it."
    if topic.page and not topic.page.live:
        return "Its page is archived."
    for item in topic.pending:
        draft = Draft.of(item)
        # One that can no longer be approved is in nobody's way.
        if "concept" not in draft.provenance and not review_handler.changes_since(tx, draft):
            return f"Draft {item.id} by {item.author} awaits review."
    return guard_objection(topic, by_person)


def guard_objection(topic: Topic, by_person: bool) -> str | None:
    """Say why the page's guard refuses this compile, if it does."""
    objections = policy.guard_objections(topic.page, {"by_person": by_person}, automatic=False)
    return objections[0] if objections else None


def is_due(tx: Transaction, topic: Topic, recipe: str, *, stale: bool) -> bool:
    """Whether it needs a new draft, compared with its latest draft or else its page."""
    latest = topic.history[-1] if topic.history else None
    provenance = Draft.of(latest).provenance if latest else topic.provenance
    if latest and latest.state == "pending":
        failed = any(f.blocks for f in latest.findings) and provenance.get("model")
        retry = failed and not provenance.get("retried") and not provenance.get("edited_by")
        if retry or review_handler.changes_since(tx, Draft.of(latest)):
            return True
    elif latest or stale or provenance.get("origin") != "compile":
        return True
    return _has_new_recipe(provenance, recipe) or _has_new_statement(tx, topic, provenance)


def _has_new_recipe(provenance: dict[str, Any], recipe: str) -> bool:
    """Whether the page would now be written in another way.

    An agent writes only when it asks to, so a compile without one is no change of mind.
    """
    if recipe == page_from_quotes.VERSION and tasks.names_agent(provenance.get("model")):
        return False
    return provenance.get("recipe") != recipe


def considered(topic: Topic) -> list[str]:
    """Return a short hash of each statement that a page of quotes would have."""
    return [_short_hash(text) for text, _ in _statements(topic)]


def _has_new_statement(tx: Transaction, topic: Topic, provenance: dict[str, Any]) -> bool:
    """Whether a statement would be chosen that was written since the sources were read.

    A choice that only shifted, as the index's statistics did, is no reason for a draft.
    """
    before = set(provenance.get("considered", ()))
    for text, digest in _statements(topic):
        if _short_hash(text) not in before:
            added = tx.value("SELECT max(created_at) FROM versions WHERE digest = ?", digest)
            if added > provenance.get("read_at", 0):
                return True
    return False


def _statements(topic: Topic) -> Iterator[tuple[str, str]]:
    """Yield each statement of the topic's material, and its source's digest.

    The size of what is left out counts as one, since the page gives that too.
    """
    for statement in topic.material.statements:
        yield statement.text, statement.evidence.digest
    for part in topic.material.parts:
        if left_out := counts_of(part.left_out):
            yield str(sorted(left_out.items())), part.document.opening.digest


def _short_hash(text: str) -> str:
    return digest_of(text)[-8:]


def _page_of(tx: Transaction, concept: Concept) -> Page | None:
    """Find the page with the concept's title, or with that as an alias, as after a merge."""
    page = pages.titled(tx, concept.namespace, concept.title)
    if page and page.live:
        return page
    for name in (concept.title, f"{concept.title}s", concept.title.removesuffix("s")):
        other = pages.get(tx, graph.resolve(tx, concept.namespace, name) or "")
        if other and other.namespace == concept.namespace:
            return other
    return page
