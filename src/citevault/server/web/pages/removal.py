"""The page that shows what removing or purging a source would do, and then does it."""

import json
from collections import Counter
from dataclasses import dataclass

from citevault.errors import Conflict
from citevault.evidence.source import digest_of
from citevault.server.web.routing import Pages, Redirect, View, Visit
from citevault.sources.removal import Removal

pages = Pages()
NAMES_SHOWN = 8
"""The others are folded, so that what cites them stays in view."""


@dataclass(frozen=True)
class Citing:
    """What cites the sources that would go."""

    page_paths: list[str]
    others: Counter[str]
    """How many of each kind, such as "memory"."""


@pages.get("/sources/remove")
def preview(visit: Visit) -> View:
    removal = _remove(visit, dry_run=True)
    return View(
        "removal",
        {
            "removal": removal,
            "citing": _citing(removal),
            "seen": _digest(removal),
            "most": NAMES_SHOWN,
        },
    )


@pages.post("/sources/remove", preview)
def remove(visit: Visit) -> Redirect | View:
    if visit.typed("id") != _digest(_remove(visit, dry_run=True)):
        raise Conflict(
            "What would go has changed since you looked, so nothing was done.",
            "This is how it stands now.",
        )
    removal = _remove(visit, dry_run=False)
    if removal.purged:  # where its text may still be is too much for a notice
        return View("purged", {"what": visit.query("name"), "unreachable": removal.unreachable})
    return Redirect("/sources", f"Removed {visit.query('name')}. No file was deleted.")


def _remove(visit: Visit, *, dry_run: bool) -> Removal:
    purge = bool(visit.query("purge"))
    return visit.vault.remove(visit.query("name"), purge=purge, dry_run=dry_run)


def _citing(removal: Removal) -> Citing:
    holders = {dependant.holder for dependant in removal.dependants}
    page_paths = {holder for holder in holders if holder.startswith("wiki/")}
    # A conversation is a holder once for each of its answers.
    others = {tuple(holder.split(":")[:2]) for holder in holders - page_paths}
    return Citing(sorted(page_paths), Counter(kind for kind, *_ in sorted(others)))


def _digest(removal: Removal) -> str:
    """Identify a preview, so that no more goes than the person has agreed to."""
    citing = _citing(removal)
    return digest_of(
        json.dumps([removal.purged, removal.sources, citing.page_paths, citing.others])
    )
