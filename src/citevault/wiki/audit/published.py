"""Audit what is published, and record the contradictions that turn up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from citevault.context import Context
from citevault.errors import ModelUnavailable
from citevault.evidence.findings import Finding
from citevault.index import embedding
from citevault.progress import Progress, silent
from citevault.store import git, marks
from citevault.wiki import disputes, files, graph, pages, staleness
from citevault.wiki.audit import contradictions, passes, support
from citevault.wiki.pages import Page
from citevault.wiki.publish import Batch


@dataclass(frozen=True)
class PageAudit:
    id: str
    title: str
    passes: dict[str, passes.Result]
    score: float


@dataclass(frozen=True)
class Audit:
    findings: list[Finding]
    pages: list[PageAudit]
    warnings: list[str]


def audit(context: Context, scope: str, progress: Progress) -> Audit:
    """Run the passes over each live page of a scope, and mark the disputed ones."""
    warnings = files.refresh(context)
    staleness.refresh(context)
    with context.db.read() as tx:
        live = pages.live(tx, scope)
        is_only_page = len(pages.live(tx)) == 1
    findings: list[Finding] = []
    audited = []
    marked = False
    for done, page in enumerate(live):
        progress("Auditing", done, len(live))
        outcome = _audit(context, page, warnings)
        audited.append(
            PageAudit(id=page.id, title=page.title, passes=outcome.passes, score=outcome.score)
        )
        if _open_disputes(context, page, outcome.findings):
            marked = True
        with context.db.read() as tx:
            recorded = disputes.of_page(tx, page.id)
            orphan = not is_only_page and not graph.backlinks(tx, page.id)
        findings += [finding for finding in outcome.findings if not finding.sides]
        findings += [finding for finding in recorded if finding not in findings]
        if orphan:
            findings.append(
                Finding(
                    code="orphan",
                    severity="warning",
                    message="No page links to it.",
                    page=page.title,
                )
            )
    progress("Auditing", len(live), len(live))
    if marked:
        warnings += files.flush(context)
        warnings += git.commit(context.settings.vault, "Mark disputed pages")
    return Audit(findings, audited, list(dict.fromkeys(warnings)))


def find_disputes(context: Context, page_ids: Sequence[str]) -> list[str]:
    """Compare pages that were just published with all the others. Returns warnings.

    A draft's own audit saw neither the rest of its batch nor what was published while it waited.
    """
    warnings = _embed(context, page_ids)
    for page_id in page_ids:
        with context.db.read() as tx:
            [page] = pages.where(tx, "id = ?", page_id)
            content = pages.revision(tx, page).content
        found = contradictions.check(context, content, page, warnings)
        for dispute in _open_disputes(context, page, found):
            warnings.append(
                f"{dispute.page} is disputed ({dispute.id}): it says “{dispute.claim}”,"
                f" but {dispute.message}"
            )
    return warnings


def _embed(context: Context, page_ids: Sequence[str]) -> list[str]:
    """Give new pages their vectors, by which their batch and later drafts find them."""
    with context.db.read() as tx:
        if not page_ids or not embedding.is_in_use(tx, context.encoders):
            return []
        first = tx.value(
            "SELECT min(passages.id) FROM passages JOIN pages USING (source_id)"
            f" WHERE pages.id IN ({marks(page_ids)})",
            *page_ids,
        )
    try:
        embedding.fill(context.db, context.encoders, silent, first or 0)
    except ModelUnavailable as error:
        return [f"The new pages were compared only by the words that they share. {error}"]
    return []


def _open_disputes(context: Context, page: Page, findings: list[Finding]) -> list[Finding]:
    """Record the contradictions, and mark both pages of each. Returns those that are new."""
    opened: list[Finding] = []
    if not any(finding.sides for finding in findings):
        return opened
    with context.db.write() as tx:
        batch = Batch(tx, context.principal.name)
        for finding in findings:
            if touched := disputes.record(tx, page.id, [finding]):
                batch.rerender(touched)
                opened.append(finding)
        batch.close()
    return opened


def _audit(context: Context, page: Page, warnings: list[str]) -> passes.AuditOutcome:
    with context.db.read() as tx:
        revision = pages.revision(tx, page)
    keys = {sentence.key for sentence in revision.content.sentences}
    content = support.judged(context, revision.content, keys, warnings)
    subject = passes.Subject(
        namespace=page.namespace, content=content, page=page, provenance=revision.provenance
    )
    outcome = passes.run(context, subject, [], warnings)
    # Someone has approved its headings, so they are no news.
    return replace(outcome, findings=[f for f in outcome.findings if f.code != "heading"])
