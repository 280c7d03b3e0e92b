"""The pages for asking, following up, and looking back at what was asked.

A question comes by POST, since it may call a model. Its answer is kept and has an address.
"""

from itertools import groupby
from typing import Any
from urllib.parse import urlencode

from citevault.ask import kept_results
from citevault.ask.answer import Answer, shown
from citevault.ask.kept_results import Kept
from citevault.checker.marked_draft import closest_first
from citevault.conversations import listing
from citevault.evidence.source import Claim
from citevault.readers.execution.outcome import Retained
from citevault.server.web.routing import ROWS, Pages, Redirect, View, Visit
from citevault.sources.complete_name import completed
from citevault.sources.listing import has_sources
from citevault.vault import HISTORY_BUDGET

pages = Pages()
_OPTIONS = ("path", "project", "quote", "deep")


@pages.get("/")
def home(visit: Visit) -> View | Redirect:
    if "read" not in visit.context.principal.scopes:
        return Redirect("/review")
    asked = {"text": visit.query("q"), "path": visit.query("path")}
    return View("ask", {"asked": asked, "found": None, "has_sources": has_sources(visit.context)})


@pages.post("/", home)
def ask(visit: Visit) -> View | Redirect:
    return _ask(visit, session_id=None)


@pages.get("/answers/{result}")
def answer(visit: Visit, result: str) -> View:
    return _answer_page(visit, kept_results.reopen(visit.context, result, "answer"))


@pages.post("/answers/{result}", answer)
def follow_up(visit: Visit, result: str) -> View | Redirect:
    return _ask(visit, kept_results.conversation_of(visit.context, result, HISTORY_BUDGET))


@pages.post("/answers/{result}/forget")
def forget_answer(visit: Visit, result: str) -> Redirect:
    kept_results.forget(visit.context, result, "answer")
    return Redirect("/conversations", "The answer was forgotten.")


@pages.get("/conversations")
def history(visit: Visit) -> View:
    asked, total = listing.asked(visit.context, visit.offset, ROWS)
    return View("conversations", {"asked": asked, "total": total})


# A session's id is any text, such as "..", so it is no part of the path.
@pages.get("/conversation")
def conversation(visit: Visit) -> View:
    return View("conversation", _conversation(visit, visit.query("id")))


@pages.post("/conversation", conversation)
def continue_conversation(visit: Visit) -> View | Redirect:
    return _ask(visit, visit.vault.conversations.show(visit.query("id")).session_id)


@pages.post("/conversation/forget", conversation)
def forget_conversation(visit: Visit) -> Redirect:
    deleted = visit.vault.conversations.forget(visit.query("id"))
    notice = " ".join(["The conversation was forgotten.", *deleted.warnings])
    return Redirect("/conversations", notice)


def _ask(visit: Visit, session_id: str | None) -> View | Redirect:
    asked = {"text": visit.typed("q")} | {name: visit.typed(name).strip() for name in _OPTIONS}
    asked["path"] = completed(visit.context, asked["path"]) or ""
    given = visit.vault.ask(
        asked["text"],
        path=asked["path"] or None,
        project=asked["project"] or None,
        session_id=session_id,
        quote=bool(asked["quote"]),
        deep=bool(asked["deep"]),
        save=bool(visit.typed("save")),
    )
    kept = kept_results.keep(visit.context, asked, given, session_id)
    if not kept.id:
        return _answer_page(visit, kept)
    return Redirect(f"/answers/{kept.id}" + ("#latest" if session_id else ""))


def _answer_page(visit: Visit, kept: Kept) -> View:
    values: dict[str, Any] = {"asked": kept.asked, "found": kept, "turns": []}
    if kept.session_id:
        values |= _conversation(visit, kept.session_id)
    if isinstance(kept.result, Answer):
        retained = kept.result.retained
        all_claims = [_for_reading(claim) for claim in kept.result.claims]
        claims = shown(all_claims)
        # The claims are in the order of the answer's text, with what answers best first.
        by_read = groupby(claims, key=lambda claim: _read_of(claim, retained))
        values["claims"] = claims
        values["sections"] = [(read, list(group)) for read, group in by_read]
        values["withheld"] = [claim for claim in all_claims if claim not in claims]
    return View("ask", values)


def _conversation(visit: Visit, session_id: str) -> dict[str, Any]:
    return {
        "turns": visit.vault.conversations.show(session_id).turns,
        "kept_answers": listing.kept_answers(visit.context, session_id),
        "session": urlencode({"id": session_id}),
    }


def _for_reading(claim: Claim) -> Claim:
    """Put a claim's closest citation first.

    A quote's first citation gives the context that is shown above it, so it stays first.
    """
    return claim if claim.support == "quoted" else closest_first(claim)


def _read_of(claim: Claim, reads: list[Retained]) -> Retained | None:
    """Find the read whose row a claim quotes. A model's words about a row have none."""
    if claim.support != "quoted":
        return None
    cited = {(citation.source, citation.digest) for citation in claim.citations}
    return next((read for read in reads if cited == {(read.source, read.digest)}), None)
