"""Approve those of a compile's drafts that the policy allows, and report the others."""

from __future__ import annotations

from citevault.context import Context
from citevault.review.items import Item
from citevault.wiki import (
    pages,
    policy,
    review_handler,
)
from citevault.wiki.compile.report import Compilation, Drafted, Options
from citevault.wiki.drafts import Draft


def approve(
    context: Context,
    options: Options,
    report: Compilation,
    drafted: list[Item],
    *,
    has_writer: bool,
) -> None:
    """Approve what the policy allows. Earlier runs' drafts count, so a repeat finishes."""
    waiting = review_handler.pending(context)
    batch = [item for item in waiting if _is_in_scope(item, options, report.planned)]
    handler = review_handler.PageHandler(context)
    approval = policy.apply(context, handler, batch, asked=options.auto_approve)
    report.published = approval.published
    report.warnings += approval.warnings
    for refusal in approval.refused:
        report.warnings.append(f"{refusal.title} was not approved: {' '.join(refusal.reasons)}")
    for item in batch:
        is_written = has_writer and Draft.of(item).provenance.get("origin") == "compile"
        if is_written and has_objections(item):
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


def _is_in_scope(item: Item, options: Options, planned: list[str]) -> bool:
    """Whether a compile made this draft, and this one's scope and topic cover it."""
    draft = Draft.of(item)
    concept = draft.provenance.get("concept")
    if not concept or options.scope not in ("all", pages.scope_of(draft.namespace)):
        return False
    return not options.topic or concept in planned


def has_objections(item: Item) -> bool:
    return any(finding.code == "adversary" and finding.blocks for finding in item.findings)
