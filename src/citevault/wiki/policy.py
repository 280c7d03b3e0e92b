"""Decide who may write a page, and what may be published with no person looking."""

from collections.abc import Mapping, Sequence
from typing import Any

from citevault.context import Context
from citevault.review.handler import Approver, Handler
from citevault.review.inbox import Approval, commit
from citevault.review.items import Item
from citevault.settings.schema import WikiSettings
from citevault.wiki.drafts import KIND, Draft
from citevault.wiki.pages import Page


def guard_objections(
    page: Page | None, provenance: Mapping[str, Any], *, automatic: bool
) -> list[str]:
    """Say why the page's guard refuses a draft with this provenance, if it does."""
    if page is None:
        return []
    if page.guard == "frozen" and (automatic or not provenance["by_person"]):
        return [f"{page.title} is frozen: only people may write it."]
    has_its_hash = provenance.get("presented_hash") == page.hash
    if page.guard == "protected" and not (provenance["by_person"] or has_its_hash):
        return [f"{page.title} is protected: an agent must present its current hash."]
    return []


def automatic_objections(settings: WikiSettings, item: Item) -> list[str]:
    """Say why a draft needs a person's approval. Blocking findings are checked elsewhere."""
    draft = Draft.of(item)
    content = draft.content
    passes = draft.provenance["passes"]
    claims = [sentence.claim for sentence in content.sentences if not content.by_hand(sentence)]
    has_own_words = any(claim.support != "quoted" for claim in claims)
    has_own_words = has_own_words or any(finding.code == "heading" for finding in item.findings)
    needed = ["structure", "support"]
    if has_own_words:
        needed.append("adversarial")
    reasons = [f"The {name} pass: {passes[name]}." for name in needed if passes[name] != "passed"]
    if has_own_words and not settings.auto_approve_supported:
        reasons.append("It has words that are not quotes, which a person must approve.")
    elif any(claim.needs_a_person for claim in claims):
        reasons.append("It has a claim that the checker could not confirm by itself.")
    if draft.provenance["confidence"] < settings.threshold:
        reasons.append("Its score is under the threshold.")
    if draft.provenance.get("self_verified"):
        reasons.append("Its case's verdict is not independent.")
    if draft.provenance.get("edited_by"):
        reasons.append("A person has begun to edit it.")
    return reasons


def apply(context: Context, handler: Handler, batch: Sequence[Item], *, asked: bool) -> Approval:
    """Publish what the owner's policy, or a reviewer's own flag, allows."""
    principal = context.principal
    setting = context.settings.wiki.auto_approve
    by_reviewer = asked and principal.person and "review" in principal.scopes
    if not (by_reviewer or setting == "always" or (asked and setting == "on_request")):
        note = "Nothing was approved: the owner's policy does not let an agent ask for that."
        return Approval(published=[], refused=[], warnings=[note] if asked else [])
    warnings = handler.prepare(batch)
    decision = Approver(
        f"{principal.name} (automatic)" if by_reviewer else "policy", automatic=True
    )
    return commit(context.db, {KIND: handler}, batch, decision, skipping=True, warnings=warnings)
