"""Bring the store into line with the files: list, compare, read what differs, commit in batches."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from citevault.index import passages
from citevault.progress import Progress, silent
from citevault.settings import Settings
from citevault.sources import catalog, intake, skips
from citevault.sources.catalog import FileResult, stored_path
from citevault.sources.intake import Intake, Outcome
from citevault.sources.roots import UPLOADED, Root, all_roots, below, distinct, enclosing
from citevault.sources.walk import Seen, Walk
from citevault.sources.workers import take_in_all
from citevault.store import Database, Row, Transaction, presence, versions
from citevault.store.signature import signature

# A batch bounds memory, the time that others wait to write, and what a crash loses.
BATCH_CHARS = 1_000_000
BATCH_SECONDS = 2


def barred_paths(tx: Transaction, settings: Settings) -> dict[str, str]:
    return skips.vault_paths(settings) | {
        path: f"It was {'purged' if purged else 'removed'}. Add this very path to take it back."
        for path, purged in tx.rows("SELECT path, purged FROM exclusions")
    }


def sync(
    db: Database, settings: Settings, paths: Sequence[str] | None, progress: Progress = silent
) -> list[FileResult]:
    """Everything at or under `paths`, or under every root."""
    with db.read() as tx:
        if not tx.keeps_files():
            return []
        roots, barred = all_roots(tx), barred_paths(tx, settings)
        known = _known(tx, paths)
        uploaded = tx.rows("SELECT name FROM files WHERE path BETWEEN ? AND 'upload;'", UPLOADED)
    seen = _list(roots, barred, [root.path for root in roots] if paths is None else paths)
    seen = _with_unavailable_files(seen, known)

    # Removals commit first, so that a moved file finds its source among the removed.
    gone = [row for path, row in known.items() if path not in seen]
    if gone:
        with db.write() as tx:
            for row in gone:
                catalog.forget(tx, row["path"])
    removed = {r["name"]: FileResult(r["name"], "removed") for r in gone if r["source_id"]}

    plan = list(_plan(seen, known, {name for (name,) in uploaded}, settings))
    results = [step for step in plan if isinstance(step, FileResult)]
    outcomes = chain(
        (step for step in plan if isinstance(step, Outcome)),
        _read([step for step in plan if isinstance(step, Intake)], progress),
    )
    written = bool(gone)
    for batch in _batches(outcomes):
        with db.write() as tx:
            for outcome in batch:
                result, old_name = catalog.record(tx, outcome)
                results.append(result)
                removed.pop(old_name or "", None)
                written = written or result.status in ("updated", "moved", "failed")
    if written:
        with db.write() as tx:
            versions.prune(tx, settings.store.keep_versions_days)
            passages.drop_unused_vectors(tx)
    return sorted([*results, *removed.values()], key=lambda result: result.source)


def left_to_keeper(db: Database) -> list[str]:
    """A warning, where `sync` has not read the folders."""
    if db.keeps_files():
        return []
    watched = presence.any_alive(db, presence.WATCHER)
    now = "follows them" if watched else "is not watching them now"
    return [f"The added folders were not read: another node has them, and {now}."]


def _known(tx: Transaction, paths: Sequence[str] | None) -> dict[str, Row]:
    select = "SELECT f.*, file_hash FROM files f LEFT JOIN sources s ON s.id = source_id"
    if paths is None:
        return {
            row["path"]: row for row in tx.rows(f"{select} WHERE f.path NOT LIKE '{UPLOADED}%'")
        }
    # Paths in a folder sort between its name with a separator, and with the character after that.
    within = f"{select} WHERE f.path = ? OR (f.path > ? AND f.path < ?)"
    after = chr(ord(os.sep) + 1)
    return {
        row["path"]: row
        for path in (path.rstrip(os.sep) for path in paths)
        for row in tx.rows(within, path, path + os.sep, path + after)
    }


def _list(roots: list[Root], barred: dict[str, str], paths: Sequence[str]) -> dict[str, Seen]:
    asked = set(paths)
    walks = {
        root.path: root
        for root in roots
        if any(str(folder) in asked for folder in (root.path, *Path(root.path).parents))
    }
    walks |= {path: root for path in asked - set(walks) if (root := enclosing(roots, path))}
    return {
        stored_path(seen.path): seen
        for within, root in sorted(walks.items())
        for seen in Walk(root, roots, barred).entries(within)
    }


def _with_unavailable_files(seen: dict[str, Seen], known: dict[str, Row]) -> dict[str, Seen]:
    """Files known to be in a folder that cannot be listed are unavailable, not deleted."""
    for folder, entry in list(seen.items()):
        if entry.unavailable:
            held = [p for p, row in known.items() if row["source_id"] and below(p, folder)]
            if held or (
                entry.path == entry.root.path and Path(folder).is_dir() and entry.is_folder
            ):
                del seen[folder]  # an empty folder that never held a source is no fault
            seen = {path: entry._replace(path=path, is_folder=False) for path in held} | seen
    return seen


def _plan(
    seen: dict[str, Seen], known: dict[str, Row], taken: set[str], settings: Settings
) -> Iterator[FileResult | Outcome | Intake]:
    """For each file: its result if nothing has changed, else what to record, or to read."""
    names = taken | {row["name"] for path, row in known.items() if path in seen}
    for path, entry in seen.items():
        row = known.get(path)
        if row and row["name"].endswith("/") == entry.is_folder:
            name = row["name"]
        else:  # two spellings of one name can stand side by side on disk
            name = entry.root.name_of(entry.path) + ("/" if entry.is_folder else "")
            name = distinct(name, names, not entry.is_folder)
            names.add(name)
        yield _examine(entry, name, row, settings)


def _examine(
    entry: Seen, name: str, row: Row | None, settings: Settings
) -> FileResult | Outcome | Intake:
    if not entry.status:
        state: intake.State = "skipped" if entry.skipped else "unavailable"
        reason = entry.skipped or entry.unavailable
        if row and (row["state"], row["reason"]) == (state, reason):
            return catalog.unchanged(name, state, reason)
        return Outcome(entry.root, entry.path, name, state, reason)
    alike = (
        row if row and row["recipe"] == intake.recipe(entry.root, name, settings.encoders) else None
    )
    if alike and alike["signature"] == signature(entry.status):
        return catalog.unchanged(name, alike["state"], alike["reason"])
    known_hash = alike["file_hash"] if alike and alike["state"] == "indexed" else None
    return Intake(entry.root, entry.path, name, entry.status.st_size, known_hash, settings.encoders)


def _read(files: list[Intake], progress: Progress) -> Iterator[Outcome]:
    progress("Reading", 0, len(files))
    for done, outcome in enumerate(take_in_all(files), 1):
        progress("Reading", done, len(files))
        yield outcome


def _batches(outcomes: Iterable[Outcome]) -> Iterator[list[Outcome]]:
    batch: list[Outcome] = []
    size, began = 0, time.monotonic()
    for outcome in outcomes:
        batch.append(outcome)
        size += len(outcome.content.source.text) if outcome.content else 0
        if size > BATCH_CHARS or time.monotonic() - began > BATCH_SECONDS:
            yield batch
            batch, size, began = [], 0, time.monotonic()
    if batch:
        yield batch
