"""Collect what the writer of a page is told besides the evidence."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from citevault.context import Context
from citevault.evidence.findings import Finding
from citevault.evidence.source import Citation
from citevault.wiki import (
    disputes,
    pages,
)
from citevault.wiki.compile.due_pages import Topic
from citevault.wiki.drafts import Draft
from citevault.wiki.pages import Page
from citevault.wiki.text import names

MOST_NOTES = 8


@dataclass(frozen=True)
class Brief:
    doc_type: str
    related: Sequence[str]
    contradictions: Sequence[str]
    feedback: Sequence[str]
    quoted_citations: Sequence[Citation]
    """What those quote, for a purge to follow."""


def brief_for(
    context: Context,
    topic: Topic,
    *,
    doc_type: str,
    feedback: list[str],
    live_pages: Sequence[Page],
) -> Brief:
    """Collect related pages, disputes, and the last draft's faults."""
    findings: list[Finding] = []
    last_cited: list[Citation] = []
    if topic.history:
        last = topic.history[-1]
        findings += [finding for finding in last.findings if finding.code != "left_out"]
        last_cited += Draft.of(last).content.notes.values()
    if topic.page:
        with context.db.read() as tx:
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
    others = {names.key(page.title): page for page in live_pages if page != topic.page}
    text = "\n".join(evidence.passage.text for evidence in topic.material.passages)
    related = Counter(others[key] for _, _, key in names.occurrences(text, others))
    nearest = [page for page, _ in related.most_common(MOST_NOTES)]
    with context.db.read() as tx:
        summarised = [
            citation
            for page in nearest
            for claim in pages.revision(tx, page).content.claims
            if claim.text == page.summary
            for citation in claim.citations
        ]
    return Brief(
        doc_type=doc_type,
        related=[f"{p.title}: {p.summary}" if p.summary else p.title for p in nearest],
        contradictions=contradictions[:MOST_NOTES],
        feedback=feedback + objections + faults[:MOST_NOTES],
        quoted_citations=disputed_cited + last_cited + summarised,
    )
