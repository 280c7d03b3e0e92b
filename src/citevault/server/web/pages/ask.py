"""The pages for asking, searching and verifying."""

from itertools import groupby
from typing import get_args

from citevault.ask.answer import shown
from citevault.errors import InvalidInput
from citevault.evidence.source import Claim
from citevault.index.search import Mode
from citevault.readers.execution.outcome import Retained
from citevault.server.web.routing import Pages, Redirect, View, Visit
from citevault.sources.listing import has_sources

pages = Pages()
HITS = 20


@pages.get("/")
def home(visit: Visit) -> View | Redirect:
    if "read" not in visit.context.principal.scopes:
        return Redirect("/review")
    question = visit.typed("q") or visit.query("q")
    return View("ask", {"q": question, "answer": None, "has_sources": has_sources(visit.context)})


@pages.post("/", home)
def ask(visit: Visit) -> View:
    """Answer a question. It comes by POST and not by a link, since it may call a model."""
    answer = visit.vault.ask(
        visit.typed("q"), quote=bool(visit.typed("quote")), deep=bool(visit.typed("deep"))
    )
    claims = shown(answer.claims)
    withheld = [claim for claim in answer.claims if claim not in claims]
    # The claims are in the order of the answer's text, with what answers best first.
    by_read = groupby(claims, key=lambda claim: _read_of(claim, answer.retained))
    sections = [(read, list(group)) for read, group in by_read]
    parts = {"claims": claims, "sections": sections, "withheld": withheld}
    return View("ask", {"q": visit.typed("q"), "answer": answer, **parts})


@pages.get("/search")
def search(visit: Visit) -> View:
    visit.context.principal.require("read")
    query = visit.query("q").strip()
    modes = get_args(Mode)
    mode: Mode = next((mode for mode in modes if mode == visit.query("mode")), "auto")
    values = {"q": query, "mode": mode, "modes": modes, "found": None}
    try:
        found = visit.vault.search(query, top_k=HITS, mode=mode) if query else None
    except InvalidInput as error:
        return View("search", values | {"error": error}, status=422)
    return View("search", values | {"found": found})


@pages.get("/verify")
def verify_form(visit: Visit) -> View:
    visit.context.principal.require("read")
    return View("verify", {"checked": None})


@pages.post("/verify", verify_form)
def verify(visit: Visit) -> View:
    against = visit.typed("against").strip() or None
    return View("verify", {"checked": visit.vault.verify(visit.typed("text"), against=against)})


def _read_of(claim: Claim, reads: list[Retained]) -> Retained | None:
    """Find the read whose row a claim quotes. A model's words about a row have none."""
    if claim.support != "quoted":
        return None
    cited = {(citation.source, citation.digest) for citation in claim.citations}
    return next((read for read in reads if cited == {(read.source, read.digest)}), None)
