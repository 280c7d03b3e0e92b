"""The pages for verifying a draft. Its verdict is kept and has an address."""

from typing import Any

from citevault.ask import kept_results
from citevault.ask.kept_results import Kept
from citevault.checker import marked_draft
from citevault.server.web.routing import Pages, Redirect, View, Visit
from citevault.sources.complete_name import completed

pages = Pages()


@pages.get("/verify")
def verify_form(visit: Visit) -> View:
    visit.context.principal.require("read")
    asked = {"against": visit.query("against")}
    if visit.context.settings.checker.reviewer:
        asked["reviewer"] = "on"
    return View("verify", {"asked": asked, "found": None})


@pages.post("/verify", verify_form)
def verify(visit: Visit) -> View | Redirect:
    text = visit.typed("text")
    against = completed(visit.context, visit.typed("against"))
    reviewer = visit.typed("reviewer")
    has_choice = visit.context.settings.model("reviewer") is not None
    checked = visit.vault.verify(
        text, against=against, reviewer=bool(reviewer) if has_choice else None
    )
    asked = {"text": text, "against": against or "", "reviewer": reviewer}
    kept = kept_results.keep(visit.context, asked, checked)
    return Redirect(f"/verdicts/{kept.id}") if kept.id else _verdict_page(kept)


@pages.get("/verdicts/{result}")
def verdict(visit: Visit, result: str) -> View:
    return _verdict_page(kept_results.reopen(visit.context, result, "verdict"))


@pages.post("/verdicts/{result}/forget")
def forget_verdict(visit: Visit, result: str) -> Redirect:
    kept_results.forget(visit.context, result, "verdict")
    return Redirect("/conversations", "The draft and its verdict were forgotten.")


def _verdict_page(kept: Kept) -> View:
    values: dict[str, Any] = {"asked": kept.asked, "found": kept}
    if kept.result:
        claims = [marked_draft.closest_first(claim) for claim in kept.result.claims]
        values |= {"claims": claims, "pieces": marked_draft.pieces(kept.asked["text"], claims)}
    return View("verify", values)
