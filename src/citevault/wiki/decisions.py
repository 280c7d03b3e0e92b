"""Gather the decisions that bear on a page: on its disputes, and on its sources' conflicts."""

from collections.abc import Iterator
from dataclasses import replace

from citevault.conflicts.resolved import cites, resolved
from citevault.evidence.decisions import Decided
from citevault.evidence.findings import Finding, Side
from citevault.sources.visibility import Hidden
from citevault.store import Transaction
from citevault.wiki import disputes
from citevault.wiki.text.content import Content


def of_page(tx: Transaction, page_id: str, content: Content) -> list[Decided]:
    return [*disputes.decided(tx, page_id), *_against_its_sources(tx, page_id, content)]


def findings(tx: Transaction, content: Content) -> list[Finding]:
    """Warn of each claim that rests on a statement which a person decided against."""
    return [
        Finding(
            code="overruled",
            severity="warning",
            message=f"It rests on a statement that lost a conflict. {found.decision}",
            page=content.title,
            claim=found.claim,
        )
        for found in _against_its_sources(tx, None, content)
    ]


def _against_its_sources(
    tx: Transaction, page_id: str | None, content: Content
) -> Iterator[Decided]:
    """Yield each resolved conflict, with the page's claim in place of the side that lost."""
    # A page is for every reader, so a reason is shown only as the least of them may see it.
    for conflict in resolved(tx, Hidden(tx, ("shared",))):
        for claim in content.claims:
            if conflict.overruled and cites(claim, conflict.overruled):
                own = Side(page=content.title, page_id=page_id, claim=claim)
                sides = [own if side is conflict.overruled else side for side in conflict.sides]
                yield replace(conflict, page=content.title, claim=claim.text, sides=sides)
