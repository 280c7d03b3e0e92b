"""The pages of the review inbox."""

import re

from citevault.errors import Conflict, InvalidInput
from citevault.evidence.source import Support
from citevault.review.inbox import Refusal
from citevault.review.listing import waiting
from citevault.server.web.routing import Pages, Redirect, View, Visit
from citevault.wiki.drafts import is_compiled

pages = Pages()
LISTED = 100


@pages.get("/review")
def inbox(visit: Visit, item: str = "") -> View | Redirect:
    if shown := item or next((entry.id for entry in waiting(visit.context, visit.offset, 1)), ""):
        # First, since this takes in the changes on disk that bear on the item.
        view = visit.vault.review.show(shown)
        is_in_conflict = any(finding.code == "conflict" for finding in view.findings)
        if view.obstacles:
            is_in_conflict = view.kind == "memory" and visit.vault.review.can_keep_both(view.id)
        values = {
            "items": waiting(visit.context, visit.offset, LISTED),
            "item": view,
            "size": LISTED,
            "can_keep_both": is_in_conflict,
            "can_redraft": bool(view.obstacles) and _can_redraft(visit, view.id),
        }
        return View("review", values)
    return Redirect("/review") if visit.offset else View("review", {"items": [], "item": None})


pages.get("/review/{item}")(inbox)


@pages.post("/review", inbox)
def publish(visit: Visit) -> Redirect:
    if not (chosen := visit.all("item")):
        raise InvalidInput("Nothing is selected.", "Tick items, or press x on each.")
    return Redirect("/review", _approve(visit, chosen))


@pages.post("/review/{item}/approve", inbox)
def approve(visit: Visit, item: str) -> Redirect:
    next_url = _next_item_url(visit, item)
    return Redirect(next_url, _approve(visit, [item]))


@pages.post("/review/{item}/reject", inbox)
def reject(visit: Visit, item: str) -> Redirect:
    next_url = _next_item_url(visit, item)
    rejected = visit.vault.review.reject(
        item, visit.typed("reason"), drop=bool(visit.typed("drop"))
    )
    return Redirect(next_url, " ".join([f"Rejected “{rejected.title}”.", *rejected.warnings]))


@pages.post("/review/{item}/edit", inbox)
def edit(visit: Visit, item: str) -> Redirect:
    visit.context.principal.require("review")
    before = visit.vault.review.show(item)
    if before.state == "pending" and visit.typed("text").strip() == before.text.strip():
        raise InvalidInput("The text is unchanged, so nothing was saved.")
    edited = visit.vault.review.edit(item, visit.typed("text"))
    return Redirect(f"/review/{edited.id}", "Saved, and checked afresh. It still needs approval.")


@pages.post("/review/{item}/overrule", inbox)
def overrule(visit: Visit, item: str) -> Redirect:
    number = visit.typed("claim")
    if not re.fullmatch("[0-9]{1,6}", number):
        raise InvalidInput("No claim is named.", "Use the form under the claim.")
    support: Support = "unsupported" if visit.typed("support") == "unsupported" else "supported"
    view = visit.vault.review.overrule(item, int(number), visit.typed("reason"), support=support)
    notice = " ".join(["Your verdict is recorded. It still needs approval.", *view.warnings])
    return Redirect(f"/review/{view.id}", notice)


def _approve(visit: Visit, items: list[str]) -> str:
    """Approve the items as one batch, and return the notice that says so."""
    approval = visit.vault.review.approve(
        *items, override=visit.typed("override") or None, keep_both=bool(visit.typed("keep_both"))
    )
    if approval.refused:
        reasons = map(_why_refused, approval.refused)
        raise Conflict("\n".join(reasons), "Nothing was published.")
    published = approval.published
    what = f"“{published[0].title}”" if len(published) == 1 else f"{len(published)} items"
    sentences = [f"Approved {what}."]
    if superseded := sum(len(item.supersedes) for item in published):
        sentences.append(f"Memories superseded: {superseded}.")
    return " ".join([*sentences, *approval.warnings])


def _why_refused(refusal: Refusal) -> str:
    reasons = " ".join(refusal.reasons)
    return reasons if refusal.id in reasons else f"“{refusal.title}”: {reasons}"


def _can_redraft(visit: Visit, item: str) -> bool:
    """Whether this person may start a compile that would take the item's place."""
    return "compile" in visit.context.principal.scopes and is_compiled(visit.context, item)


def _next_item_url(visit: Visit, item: str) -> str:
    """Return the address of the item after this one, so that skipped ones do not come up again."""
    ids = [entry.id for entry in waiting(visit.context, visit.offset, LISTED + 1)]
    following = ids[ids.index(item) + 1 :] if item in ids else []
    window = f"?from={visit.offset}" if visit.offset else ""
    return f"/review/{following[0]}{window}" if following else "/review"
