"""Check the files behind results before they are returned, and refresh or mark what changed."""

import os
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace

from citevault.errors import NotFound, StoreError
from citevault.index.search import Found, Match
from citevault.settings import Settings
from citevault.sources import attachments, linked_sheets
from citevault.sources.file_id import signature_in
from citevault.sources.roots import UPLOADED, all_roots, enclosing
from citevault.store import Database, Row, marks, under
from citevault.store.file_stamp import signature

# The first round refreshes single files, and the later ones their whole folders.
ROUNDS = 3


def current(db: Database, settings: Settings, search: Callable[[], Found]) -> Found:
    """Search, refresh the files behind the results, and search again while any has changed."""
    for attempt in range(ROUNDS):
        found = search()
        paths = {match.evidence.path for match in found.matches if match.evidence.path}
        files = refresh(db, settings, paths, widely=attempt > 0)
        matches = [_marked(match, files) for match in found.matches]
        if all(match.state != "changed" for match in matches):
            break
    warnings = dict.fromkeys(_warning(match) for match in matches if match.state != "current")
    return replace(found, matches=matches, warnings=[*found.warnings, *warnings])


def require_current(db: Database, settings: Settings, name: str) -> None:
    """Refuse a name, of a source or a folder, under which nothing is indexed."""
    condition, values = under("name", name)
    select = f"SELECT path, reason, source_id FROM files WHERE {condition} ORDER BY name"
    with db.read() as tx:
        rows = tx.rows(select, *values)
    if len({attachments.file_of(row["path"]) for row in rows}) == 1:
        refresh(db, settings, [rows[0]["path"]])  # its new text may hold what the index lacks
        with db.read() as tx:
            rows = tx.rows(select, *values)
    if not any(row["source_id"] for row in rows):
        reason = rows[0]["reason"] if len(rows) == 1 else "Nothing current has that name."
        raise NotFound(f"{name} is not indexed.", reason)


def refresh(
    db: Database, settings: Settings, paths: Collection[str], *, widely: bool = False
) -> dict[str, Row]:
    """Index again those of the files that changed.

    Returns the rows of those that are now known to be up to date, or to be unavailable.
    """
    files = _files(db, paths)
    if not db.keeps_files():  # the keeper's watcher follows them
        return files
    signatures = {path: _signature(path) for path in files if not path.startswith(UPLOADED)}
    suspects = [
        path
        for path, now in signatures.items()
        if now != signature_in(files[path]["signature"])
        or linked_sheets.have_changed(path, files[path]["sheets"])
    ]
    if not suspects:
        return files
    from citevault.sources.sync import sync  # a search that finds no change does not load it

    with db.read() as tx:
        roots = all_roots(tx)
    scopes = set()
    for path in suspects:
        # Only the whole folder tells a deletion from a move or a missing drive.
        root = enclosing(roots, path) if widely or signatures[path] == "missing" else None
        scopes.add(root.path if root else path)
    with suppress(StoreError):  # a vault that cannot be written to still answers, with marks
        sync(db, settings, sorted(scopes))
        return _files(db, paths)
    return {path: row for path, row in files.items() if path not in suspects}


def _files(db: Database, paths: Collection[str]) -> dict[str, Row]:
    with db.read() as tx:
        rows = tx.rows(
            "SELECT f.path, f.state, signature, sheets, digest FROM files f"
            f" LEFT JOIN sources s ON s.id = source_id WHERE f.path IN ({marks(paths)})",
            *paths,
        )
    return {row["path"]: row for row in rows}


def _signature(path: str) -> str:
    try:
        return signature(os.lstat(attachments.file_of(path)))
    except OSError:
        return "missing"


def _marked(match: Match, files: dict[str, Row]) -> Match:
    if not match.evidence.path:
        return match
    row = files.get(match.evidence.path)
    if not row or row["digest"] != match.evidence.digest:
        return replace(match, state="changed")
    return replace(match, state="unavailable") if row["state"] == "unavailable" else match


def _warning(match: Match) -> str:
    if match.state == "changed":
        return f"{match.evidence.source} has changed and could not be refreshed."
    return f"{match.evidence.source} is unavailable; its text is as it was when last read."
