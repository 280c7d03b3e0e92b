"""The page for finding and deciding the conflicts between sources."""

from citevault.errors import Conflict
from citevault.server.web.routing import Pages, Redirect, View, Visit

pages = Pages()
CONFLICTS_SHOWN = 20


@pages.get("/conflicts")
def listing(visit: Visit, conflict: str = "") -> View:
    """`conflict` is that of a refused form's address."""
    found = visit.vault.conflicts.list(path=visit.query("path") or None, closed=True)
    still_open = [each for each in found.findings if each.state == "open"]
    closed = [each for each in found.findings if each.state != "open"]
    return View(
        "conflicts",
        {
            "shown": closed if visit.query("state") else still_open,
            "open_count": len(still_open),
            "closed_count": len(closed),
            "uncompared": found.uncompared,
            "job": visit.vault.jobs.latest("conflicts"),
            "size": CONFLICTS_SHOWN,
        },
    )


@pages.post("/conflicts", listing)
def find(visit: Visit) -> Redirect:
    visit.vault.jobs.conflicts(reviewer=bool(visit.typed("reviewer")))
    return Redirect("/conflicts")


@pages.post("/conflicts/{conflict}/decide", listing)
def decide(visit: Visit, conflict: str) -> Redirect:
    visit.context.principal.require("review")
    conflicts = visit.vault.conflicts
    for found in conflicts.list(closed=True).findings:
        if found.id == conflict and found.decision:
            raise Conflict(f"{found.decision.by} decided this meanwhile.", "It is under Closed.")
    reason = visit.typed("reason").strip()
    if visit.typed("action") == "dismiss":
        changed = conflicts.dismiss(conflict, reason or None)
    else:
        changed = conflicts.resolve(conflict, reason, stands=visit.typed("stands"))
    notice = f"It is {changed.finding.state}. No source was changed."
    return Redirect(f"/conflicts{visit.with_query()}", " ".join([notice, *changed.warnings]))


@pages.post("/conflicts/{conflict}/reopen", listing)
def reopen(visit: Visit, conflict: str) -> Redirect:
    visit.vault.conflicts.reopen(conflict)
    return Redirect("/conflicts", "It is open again.")
