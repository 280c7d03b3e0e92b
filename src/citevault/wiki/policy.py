"""Who may write a page, and what may be published with no person looking."""

from collections.abc import Mapping, Sequence
from typing import Any

from citevault.context import Context
from citevault.review.handler import Approver, Handler
from citevault.review.inbox import Approval, commit
from citevault.review.items import Item
from citevault.settings.schema import WikiSettings
from citevault.wiki.drafts import KIND, Draft
from citevault.wiki.pages import Page


def guard_objections(page: Page | None, made: Mapping[str, Any], *, automatic: bool) -> list[str]:
    if page and page.guard == "frozen" and (automatic or not made["by_person"]):
        return [f"{page.title} is frozen: only people may write it."]
    presented = page and made.get("presented_hash") == page.hash
    if page and page.guard == "protected" and not (made["by_person"] or presented):
        return [f"{page.title} is protected: an agent must present its current hash."]
    return []


def automatic_objections(settings: WikiSettings, item: Item) -> list[str]:
    """Besides blocking findings, which bar every approval that has no override."""
    draft = Draft.of(item)
    content, passes = draft.content, draft.provenance["passes"]
    claims = [sentence.claim for sentence in content.sentences if not content.by_hand(sentence)]
    written = any(claim.support != "quoted" for claim in claims)
    written = written or any(finding.code == "heading" for finding in item.findings)
    needed = ["structure", "support", *["adversarial"] * written]
    reasons = [f"The {name} pass: {passes[name]}." for name in needed if passes[name] != "passed"]
    if written and not settings.auto_approve_supported:
        reasons.append("It has words that are not quotes, which a person must approve.")
    if draft.provenance["confidence"] < settings.threshold:
        reasons.append("Its score is under the threshold.")
    if draft.provenance.get("edited_by"):
        reasons.append("A person has begun to edit it.")
    return reasons


def apply(context: Context, handler: Handler, batch: Sequence[Item], *, asked: bool) -> Approval:
    """Publish what the owner's policy, or a reviewer's own flag, allows."""
    principal, setting = context.principal, context.settings.wiki.auto_approve
    flagged = asked and principal.person and "review" in principal.scopes
    if not (flagged or setting == "always" or (asked and setting == "on_request")):
        note = "Nothing was approved: the owner's policy does not let an agent ask for that."
        return Approval([], [], [note] if asked else [])
    warnings = handler.prepare(batch)
    decision = Approver(f"{principal.name} (automatic)" if flagged else "policy", automatic=True)
    return commit(context.db, {KIND: handler}, batch, decision, skipping=True, warnings=warnings)
