"""The pages for listing, adding, correcting and forgetting memories."""

from citevault.memory import listing as memory_listing
from citevault.memory.remember import Remembered
from citevault.memory.views import too_many
from citevault.server.web.routing import ROWS, Pages, Redirect, View, Visit

pages = Pages()


@pages.get("/memories")
def listing(visit: Visit) -> View:
    limit = visit.offset + ROWS + 1
    found = visit.vault.memory.list(
        state=visit.query("state") or "committed",
        project=visit.query("project") or None,
        tags=visit.query("tag") or (),
        words=visit.query("q"),
        limit=limit,
    )
    return View(
        "memories",
        {
            "memories": found.memories[visit.offset :][:ROWS],
            "known": len(found.memories),
            "warnings": [warning for warning in found.warnings if warning != too_many(limit)],
        },
    )


@pages.post("/memories", listing)
def remember(visit: Visit) -> Redirect:
    remembered = visit.vault.memory.remember(
        visit.typed("content"),
        tags=[tag.strip() for tag in visit.typed("tags").split(",") if tag.strip()],
        project=visit.typed("project").strip() or None,
        expires=visit.typed("expires").strip() or None,
        private=bool(visit.typed("private")),
        approve="review" in visit.context.principal.scopes,
    )
    return _go_to(remembered, "Remembered.")


@pages.get("/memories/{memory}")
def show(visit: Visit, memory: str) -> View:
    history = visit.vault.memory.history(memory)
    return View("memory", {"opened": memory_listing.opened(visit.context, memory, history)})


@pages.post("/memories/{memory}/correct", show)
def correct(visit: Visit, memory: str) -> Redirect:
    return _go_to(visit.vault.memory.correct(memory, visit.typed("content")), "Corrected.")


@pages.post("/memories/{memory}/forget", show)
def forget(visit: Visit, memory: str) -> Redirect:
    forgotten = visit.vault.memory.forget(memory)
    notice = " ".join(["It is forgotten, and no longer searched.", *forgotten.warnings])
    return Redirect(f"/memories/{forgotten.id}", notice)


@pages.post("/memories/{memory}/purge", show)
def purge(visit: Visit, memory: str) -> View:
    purged = visit.vault.memory.forget(memory, purge=True)
    return View("purged", {"what": "The memory", "unreachable": purged.unreachable})


def _go_to(remembered: Remembered, done: str) -> Redirect:
    outcomes = {
        "committed": done,
        "proposed": "It awaits review, and is not searched until then.",
        "duplicate": "This memory says so already. Nothing changed.",
    }
    notice = " ".join([outcomes[remembered.state], *remembered.warnings])
    return Redirect(f"/memories/{remembered.id}", notice)
