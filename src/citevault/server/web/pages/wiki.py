"""The pages for reading the wiki and its history."""

from citevault.server.web import link_graph, markdown
from citevault.server.web.routing import ROWS, Pages, Redirect, View, Visit
from citevault.wiki import listing as wiki_listing

pages = Pages()
STALE_ROWS = 20
"""Fewer, since the old and new text behind each is compared."""


@pages.get("/wiki")
def listing(visit: Visit) -> View:
    words = visit.query("q").strip()
    state = visit.query("state")
    size = STALE_ROWS if state == "stale" else ROWS
    shelf = wiki_listing.list_pages(visit.context, words, state, visit.offset, size)
    return View("pages", {"shelf": shelf, "size": size})


@pages.post("/wiki/compile", listing)
def compile_wiki(visit: Visit) -> Redirect:
    job = visit.vault.jobs.compile(topic=visit.typed("topic").strip() or None)
    return Redirect(f"/activity/jobs/{job.id}")


def read(visit: Visit, page: str, dispute: str = "") -> View:
    opened = wiki_listing.page(visit.context, page)
    by_id = {target.id: target for target in opened.targets.values()}
    linked = sorted(by_id.values(), key=lambda target: target.title)
    text = markdown.html(opened.body, opened.sentences, opened.targets)
    return View(
        "page",
        {
            "page": opened,
            "text": text,
            "linked": linked,
            "graph": link_graph.lay_out(opened.backlinks, linked),
        },
    )


@pages.post("/wiki/{page}/resolve/{dispute}", read)
def resolve(visit: Visit, page: str, dispute: str) -> Redirect:
    stands = visit.typed("stands") or "both"
    changed = visit.vault.wiki.resolve(dispute, visit.typed("reason"), stands=stands)
    return Redirect(f"/wiki/{changed.id}", " ".join(["The dispute is decided.", *changed.warnings]))


@pages.get("/wiki/{page}/history")
def history(visit: Visit, page: str) -> View:
    found, diff = wiki_listing.history(
        visit.context, page, visit.number("old"), visit.number("new")
    )
    return View("history", {"history": found, "diff": diff})


@pages.post("/wiki/{page}/rollback", history)
def roll_back(visit: Visit, page: str) -> Redirect:
    changed = visit.vault.wiki.rollback(page, revision=visit.number("revision"))
    return Redirect(
        f"/wiki/{changed.id}", " ".join(["Restored, as a new revision.", *changed.warnings])
    )


# Last, since a page may be named by its path.
pages.get("/wiki/{page:path}")(read)
