from citevault import browsing
from citevault.server.web import neighbourhood, prose
from citevault.server.web.routing import ROWS, Go, Pages, View, Visit

pages = Pages()


@pages.get("/wiki")
def listing(visit: Visit) -> View:
    return View(
        "pages",
        {"shelf": browsing.shelf(visit.context, visit.query("q").strip(), visit.offset, ROWS)},
    )


@pages.post("/wiki/compile", listing)
def compile_wiki(visit: Visit) -> Go:
    visit.vault.jobs.compile(topic=visit.typed("topic").strip() or None)
    return Go("/activity", "The drafts will appear in Review.")


@pages.get("/wiki/attention")
def attention(visit: Visit) -> View:
    found = visit.vault.findings()
    window = found.findings[visit.offset : visit.offset + ROWS]
    return View(
        "attention", {"findings": window, "total": len(found.findings), "warnings": found.warnings}
    )


def read(visit: Visit, page: str, dispute: str = "") -> View:
    opened = browsing.page(visit.context, page)
    linked = sorted(
        {page.id: page for page in opened.targets.values()}.values(), key=lambda p: p.title
    )
    text = prose.html(opened.body, opened.sentences, opened.targets)
    return View(
        "page",
        {"page": opened, "text": text, "graph": neighbourhood.drawn(opened.backlinks, linked)},
    )


@pages.post("/wiki/{page}/resolve/{dispute}", read)
def resolve(visit: Visit, page: str, dispute: str) -> Go:
    changed = visit.vault.wiki.resolve(dispute, visit.typed("reason"))
    return Go(f"/wiki/{changed.id}", " ".join(["Both sides now stand.", *changed.warnings]))


@pages.get("/wiki/{page}/history")
def history(visit: Visit, page: str) -> View:
    wiki = visit.vault.wiki
    diff = wiki.diff(page, old=visit.number("old"), new=visit.number("new"))
    return View("history", {"history": wiki.history(page), "diff": diff})


@pages.post("/wiki/{page}/rollback", history)
def roll_back(visit: Visit, page: str) -> Go:
    changed = visit.vault.wiki.rollback(page, revision=visit.number("revision"))
    return Go(f"/wiki/{changed.id}", " ".join(["Restored, as a new revision.", *changed.warnings]))


# Last, since a page may be named by its path.
pages.get("/wiki/{page:path}")(read)
