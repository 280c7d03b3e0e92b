"""The pages for reading the wiki and its history, and for changing a page."""

from typing import cast

from citevault.errors import InvalidInput
from citevault.server.web import link_graph, markdown
from citevault.server.web.routing import ROWS, Pages, Redirect, View, Visit
from citevault.sources.visibility import WITHHELD
from citevault.wiki import listing as wiki_listing
from citevault.wiki.edit import Changed
from citevault.wiki.pages import Guard

pages = Pages()
STALE_ROWS = 20
"""Fewer, since the old and new text behind each is compared."""


@pages.get("/wiki")
def listing(visit: Visit) -> View:
    words = visit.query("q").strip()
    state = visit.query("state")
    size = STALE_ROWS if state == "stale" else ROWS
    listed = wiki_listing.list_pages(visit.context, words, state, visit.offset, size)
    return View("pages", {"listed": listed, "size": size})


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
    return _go_to(changed, "The dispute is decided.")


@pages.get("/wiki/{page}/history")
def history(visit: Visit, page: str) -> View:
    compared = wiki_listing.history(visit.context, page, visit.number("old"), visit.number("new"))
    is_withheld = compared.diff.diff.endswith(WITHHELD)
    return View("history", vars(compared) | {"is_withheld": is_withheld})


@pages.post("/wiki/{page}/rollback", history)
def roll_back(visit: Visit, page: str) -> Redirect:
    changed = visit.vault.wiki.rollback(page, revision=visit.number("revision"))
    return _go_to(changed, "Restored, as a new revision.")


@pages.get("/wiki/{page}/change")
def change(visit: Visit, page: str) -> View:
    found, others = wiki_listing.with_others(visit.context, page)
    return View("change_page", {"page": found, "others": others})


@pages.post("/wiki/{page}/rename", change)
def rename(visit: Visit, page: str) -> Redirect:
    found, _ = wiki_listing.with_others(visit.context, page)
    if visit.typed("title").strip() == found.title:
        raise InvalidInput("It has that title already.")
    changed = visit.vault.wiki.rename(page, visit.typed("title"))
    return _go_to(changed, "Renamed. Links to it follow.")


@pages.post("/wiki/{page}/merge", change)
def merge(visit: Visit, page: str) -> Redirect:
    changed = visit.vault.wiki.merge(page, into=visit.typed("item"))
    return _go_to(changed, "Merged. It is now this page's last section.")


@pages.post("/wiki/{page}/guard", change)
def guard(visit: Visit, page: str) -> Redirect:
    chosen = cast("Guard", visit.typed("guard"))  # which the wiki checks
    return _go_to(visit.vault.wiki.guard(page, chosen), f"It is now {chosen}.")


@pages.post("/wiki/{page}/archive", change)
def archive(visit: Visit, page: str) -> Redirect:
    changed = visit.vault.wiki.archive(page)
    # Not to the page: once archived, one whose source was taken out is the owner's alone.
    return Redirect("/wiki?state=archived", " ".join(["Archived.", *changed.warnings]))


def _go_to(changed: Changed, notice: str) -> Redirect:
    return Redirect(f"/wiki/{changed.id}", " ".join([notice, *changed.warnings]))


# Last, since a page may be named by its path.
pages.get("/wiki/{page:path}")(read)
