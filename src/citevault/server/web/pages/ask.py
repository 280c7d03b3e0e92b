from typing import get_args

from citevault.ask.answer import shown
from citevault.errors import InvalidInput
from citevault.evidence.source import Claim
from citevault.index.search import Mode
from citevault.readers.execution.outcome import Retained
from citevault.server.web.routing import Go, Pages, View, Visit
from citevault.sources.listing import has_sources

pages = Pages()
HITS = 20


@pages.get("/")
def home(visit: Visit) -> View | Go:
    if "read" not in visit.context.principal.scopes:
        return Go("/review")
    question = visit.typed("q") or visit.query("q")
    return View("ask", {"q": question, "answer": None, "has_sources": has_sources(visit.context)})


@pages.post("/", home)
def ask(visit: Visit) -> View:
    """A form, and no link, since it may call a model."""
    answer = visit.vault.ask(
        visit.typed("q"), quote=bool(visit.typed("quote")), deep=bool(visit.typed("deep"))
    )
    claims = shown(answer.claims)
    withheld = [claim for claim in answer.claims if claim not in claims]
    live = [(read, [c for c in claims if _is_row(c, read)]) for read in answer.retained]
    others = [claim for claim in claims if not any(claim in rows for _, rows in live)]
    parts = {"claims": claims, "others": others, "live": live, "withheld": withheld}
    return View("ask", {"q": visit.typed("q"), "answer": answer, **parts})


@pages.get("/search")
def search(visit: Visit) -> View:
    visit.context.principal.require("read")
    query, modes = visit.query("q").strip(), get_args(Mode)
    mode: Mode = next((mode for mode in modes if mode == visit.query("mode")), "auto")
    values = {"q": query, "mode": mode, "modes": modes, "found": None}
    try:
        return View(
            "search", values | {"found": query and visit.vault.search(query, top_k=HITS, mode=mode)}
        )
    except InvalidInput as error:
        return View("search", values | {"error": error}, 422)


@pages.get("/verify")
def verify_form(visit: Visit) -> View:
    visit.context.principal.require("read")
    return View("verify", {"checked": None})


@pages.post("/verify", verify_form)
def verify(visit: Visit) -> View:
    against = visit.typed("against").strip() or None
    return View("verify", {"checked": visit.vault.verify(visit.typed("text"), against=against)})


def _is_row(claim: Claim, read: Retained) -> bool:
    """Quoted from it, and not a model's words about it."""
    cited = {(citation.source, citation.digest) for citation in claim.citations}
    return claim.support == "quoted" and cited == {(read.source, read.digest)}
