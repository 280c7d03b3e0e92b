from citevault.errors import Conflict, InvalidInput
from citevault.review.listing import waiting
from citevault.server.web.routing import Go, Pages, View, Visit

pages = Pages()
LISTED = 100


@pages.get("/review")
def inbox(visit: Visit, item: str = "") -> View | Go:
    items = waiting(visit.context, visit.offset, LISTED)
    if item or items:
        view = visit.vault.review.show(item or items[0].id)
        return View("review", {"items": items, "item": view, "size": LISTED})
    return Go("/review") if visit.offset else View("review", {"items": [], "item": None})


pages.get("/review/{item}")(inbox)


@pages.post("/review", inbox)
def publish(visit: Visit) -> Go:
    if not (chosen := visit.all("item")):
        raise InvalidInput("Nothing is selected.", "Tick items, or press x on each.")
    return Go("/review", _approved(visit, chosen))


@pages.post("/review/{item}/approve", inbox)
def approve(visit: Visit, item: str) -> Go:
    after = _after(visit, item)
    return Go(after, _approved(visit, [item]))


@pages.post("/review/{item}/reject", inbox)
def reject(visit: Visit, item: str) -> Go:
    after = _after(visit, item)
    rejected = visit.vault.review.reject(
        item, visit.typed("reason"), drop=bool(visit.typed("drop"))
    )
    return Go(after, f"Rejected “{rejected.title}”.")


@pages.post("/review/{item}/edit", inbox)
def edit(visit: Visit, item: str) -> Go:
    edited = visit.vault.review.edit(item, visit.typed("text"))
    return Go(f"/review/{edited.id}", "Saved, and checked afresh. It still needs approval.")


def _approved(visit: Visit, items: list[str]) -> str:
    override, keep_both = visit.typed("override") or None, bool(visit.typed("keep_both"))
    approval = visit.vault.review.approve(*items, override=override, keep_both=keep_both)
    if approval.refused:
        reasons = (f"“{item.title}”: {' '.join(item.reasons)}" for item in approval.refused)
        raise Conflict("\n".join(reasons), "Nothing was published.")
    done = approval.published
    what = f"“{done[0].title}”" if len(done) == 1 else f"{len(done)} items"
    gone = sum(len(item.supersedes) for item in done)
    replaced = [f"Memories superseded: {gone}."] * bool(gone)
    return " ".join([f"Approved {what}.", *replaced, *approval.warnings])


def _after(visit: Visit, item: str) -> str:
    """The next item, so that those which were passed over do not come up again at once."""
    ids = [entry.id for entry in waiting(visit.context, visit.offset, LISTED + 1)]
    following = ids[ids.index(item) + 1 :] if item in ids else []
    window = f"?from={visit.offset}" if visit.offset else ""
    return f"/review/{following[0]}{window}" if following else "/review"
