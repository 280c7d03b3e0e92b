"""Which pages are due, and why the others are not. No model is called."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from citevault.evidence.source import digest_of
from citevault.review import items
from citevault.review.items import Item
from citevault.store import Transaction
from citevault.wiki import graph, pages, policy, review_handler
from citevault.wiki.compile import page_from_quotes
from citevault.wiki.compile.concept_evidence import Material
from citevault.wiki.compile.merge_concepts import Concept
from citevault.wiki.drafts import Draft
from citevault.wiki.pages import Page
from citevault.wiki.text import names
from citevault.wiki.text.outline import Block

# A concept that no document is about needs this many statements.
LEAST_STATEMENTS = 3
ByName = dict[tuple[str, str], Concept]
"""By namespace and name, the most salient concept that goes by it."""


@dataclass(frozen=True)
class Topic:
    concept: Concept
    page: Page | None
    made: dict[str, Any]
    """The provenance of its page."""
    history: list[Item]
    """Its drafts since the page was last published."""
    material: Material = field(default_factory=lambda: Material([], [], None, False))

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
    def is_settled(self) -> bool:
        """It has a page that a compile or another author made."""
        return self.is_authored or self.made.get("origin") == "compile"

    @property
    def is_authored(self) -> bool:
        """Such a page is repaired, not composed again."""
        return self.made.get("origin") in ("proposal", "answer", "case")


def topic_for(tx: Transaction, concept: Concept, page: Page | None = None) -> Topic:
    page = page or _page_of(tx, concept)
    subject = pages.subject_of(concept.namespace, concept.title, page)
    decided = items.about(tx, subject)
    published = max((at for at, i in enumerate(decided) if i.state == "approved"), default=-1)
    made = pages.revision(tx, page).provenance if page and page.live else {}
    return Topic(concept, page, made, decided[published + 1 :])


def concept_of(page: Page, made: dict[str, Any], known: ByName) -> Concept:
    """As it was when the page was compiled, even if the page has been renamed since."""
    return named(page.namespace, made.get("concept", page.title), known)


def by_name(ranked: Sequence[Concept]) -> ByName:
    return {(c.namespace, key): c for c in reversed(ranked) for key in c.keys}


def named(namespace: str, title: str, known: ByName) -> Concept:
    concept = known.get((namespace, names.key(title)), Concept(namespace, title))
    return replace(concept, vouched=True)


def is_enough(topic: Topic) -> bool:
    return len([*_statements(topic)]) >= (
        1 if topic.concept.homes or topic.concept.vouched else LEAST_STATEMENTS
    )


def hindrance(tx: Transaction, topic: Topic, by_person: bool) -> str | None:
    """Why it is left alone whatever has changed."""
    if topic.history and topic.history[-1].state == "dropped":
        return "A reviewer dropped it."
    if topic.page and not topic.page.live:
        return "Its page is archived."
    for item in topic.pending:
        draft = Draft.of(item)
        # One that can no longer be approved is in nobody's way.
        if "concept" not in draft.provenance and not review_handler.changes_since(tx, draft):
            return f"Draft {item.id} by {item.author} awaits review."
    return guard(topic, by_person)


def guard(topic: Topic, by_person: bool) -> str | None:
    made = {"by_person": by_person}
    return next(iter(policy.guard_objections(topic.page, made, automatic=False)), None)


def is_due(tx: Transaction, topic: Topic, recipe: str, *, stale: bool) -> bool:
    """Measured against its latest draft, or else its page."""
    latest = topic.history[-1] if topic.history else None
    made = Draft.of(latest).provenance if latest else topic.made
    if latest and latest.state == "pending":
        failed = any(f.blocks for f in latest.findings) and made.get("model")
        retry = failed and not made.get("retried") and not made.get("edited_by")
        if retry or review_handler.changes_since(tx, Draft.of(latest)):
            return True
    elif latest or stale or made.get("origin") != "compile":
        return True
    return made.get("recipe") != recipe or any(_news(tx, topic, made))


def considered(topic: Topic) -> list[str]:
    return [_mark(text) for text, _ in _statements(topic)]


def _news(tx: Transaction, topic: Topic, made: dict[str, Any]) -> Iterator[bool]:
    """Whether each statement that would be chosen is one that was written since.

    A choice that only shifted, as the index's statistics did, is no reason for a draft.
    """
    before = set(made.get("considered", ()))
    for text, digest in _statements(topic):
        if _mark(text) not in before:
            added = tx.value("SELECT max(created_at) FROM versions WHERE digest = ?", digest)
            yield added > made.get("read_at", 0)


def _statements(topic: Topic) -> Iterator[tuple[str, str]]:
    for part in page_from_quotes.outline(topic.material, {}, ""):
        for claim in part.claims if isinstance(part, Block) else ():
            yield claim.text, claim.citations[0].digest


def _mark(text: str) -> str:
    return digest_of(text)[-8:]


def _page_of(tx: Transaction, concept: Concept) -> Page | None:
    """The page with its title; else one that has that as an alias, as after a merge."""
    page = pages.titled(tx, concept.namespace, concept.title)
    if page and page.live:
        return page
    for name in (concept.title, f"{concept.title}s", concept.title.removesuffix("s")):
        other = pages.get(tx, graph.resolve(tx, concept.namespace, name) or "")
        if other and other.namespace == concept.namespace:
            return other
    return page
