"""Take sources out of the vault, or purge them. Their files are never touched."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace

from citevault.access import Principal
from citevault.index import passages
from citevault.llm import ledger
from citevault.sources import (
    catalog,
    exclusions,
    fingerprints,
    path_index,
    purge_report,
    removal_target,
)
from citevault.sources.attachments import file_of, is_attached
from citevault.sources.exclusions import Exclusion
from citevault.sources.removal_target import Target
from citevault.sources.roots import all_roots, enclosing
from citevault.sources.visibility import Hidden
from citevault.store import Database, Row, Transaction, activity_log, versions


@dataclass(frozen=True)
class Dependant:
    """Something that cites a source which goes."""

    holder: str
    source: str
    digest: str
    start_line: int
    end_line: int


@dataclass(frozen=True)
class Removal:
    sources: list[str]
    dependants: list[Dependant]
    purged: bool
    dry_run: bool
    unreachable: list[str]
    """Where a purged text may still be."""
    earlier_names: list[str]
    """What the sources were called before they were moved."""


def remove(
    db: Database,
    principal: Principal,
    typed: str,
    erase_derived: Callable[[Transaction, list[int]], list[str]],
    *,
    digest: str | None,
    purge: bool,
    dry_run: bool,
) -> Removal:
    """`erase_derived` takes the sources' ids, and returns the places that it cannot reach."""
    with db.read() if dry_run else db.write() as tx:
        target = removal_target.find(tx, principal, typed, digest=digest, purge=purge)
        handed_over = _versions_living_on(tx, target) if purge else {}
        hidden = Hidden(tx, principal.visibilities)
        dependants = [
            dependant
            for source in target.sources
            for dependant in _dependants(tx, hidden, source)
            if (source["id"], dependant.digest) not in handed_over
        ]
        earlier_names = _earlier_names(tx, target)
        unreachable = purge_report.left_among_sources(tx, target) if purge else []
        if not dry_run:
            _take_out(tx, target)
            activity_log.record(tx, "removed", target.name)
            if purge:
                for (source_id, version), heir in handed_over.items():
                    _hand_over(tx, source_id, version, heir)
                for source in target.sources:
                    _exclude_for_good(tx, source)
                unreachable += erase_derived(tx, [source["id"] for source in target.sources])
                _erase(tx, target.sources)
    if purge and not dry_run:
        path_index.drop_all(db)
    return Removal(
        sources=[source["name"] for source in target.sources],
        dependants=dependants,
        purged=purge,
        dry_run=dry_run,
        unreachable=unreachable,
        earlier_names=earlier_names,
    )


def _earlier_names(tx: Transaction, target: Target) -> list[str]:
    select = "SELECT name FROM source_names WHERE source_id = ? AND name != ?"
    rows = (
        row for source in target.sources for row in tx.rows(select, source["id"], source["name"])
    )
    return sorted({name for (name,) in rows})


def _versions_living_on(tx: Transaction, target: Target) -> dict[tuple[int, str], int]:
    """The earlier versions that a source which stays has too, each with that source's id.

    That file was renamed from here, or copied, and a similar one took its place. What cites
    such a version rests on that file, and is spared.
    """
    going = {source["id"] for source in target.sources}
    found = {}
    for source in target.sources:
        for digest, heir in tx.rows(
            "SELECT own.digest, s.id FROM versions own JOIN versions other USING (digest)"
            " JOIN sources s ON s.id = other.source_id"
            " WHERE own.source_id = ? AND own.digest != ? AND other.text IS NOT NULL"
            " AND s.kind = 'file' AND s.state = 'current'",
            source["id"],
            source["digest"],
        ):
            if heir not in going:
                found[source["id"], digest] = heir
    return found


def _hand_over(tx: Transaction, source_id: int, digest: str, heir: int) -> None:
    tx.run(
        "INSERT INTO source_names (name, source_id) SELECT name, ? FROM source_names"
        " WHERE source_id = ? ON CONFLICT DO NOTHING",
        heir,
        source_id,
    )
    tx.run(
        "INSERT INTO citations (source_id, digest, holder, start_line, end_line)"
        " SELECT ?, digest, holder, start_line, end_line FROM citations"
        " WHERE source_id = ? AND digest = ? ON CONFLICT DO NOTHING",
        heir,
        source_id,
        digest,
    )
    for table in ("citations", "versions"):
        tx.run(f"DELETE FROM {table} WHERE source_id = ? AND digest = ?", source_id, digest)


def _dependants(tx: Transaction, hidden: Hidden, source: Row) -> list[Dependant]:
    """A page, and its history, go by its path. That would tell a hidden page's title."""
    rows = tx.rows(
        "SELECT DISTINCT coalesce(path, holder), ?, digest, start_line, end_line, id"
        " FROM citations LEFT JOIN pages ON id = substr(holder, instr(holder, ':') + 1)"
        " WHERE citations.source_id = ? ORDER BY 1, start_line",
        source["name"],
        source["id"],
    )
    return [Dependant(*cited) for *cited, page_id in rows if not (page_id and hidden.page(page_id))]


def _take_out(tx: Transaction, target: Target) -> None:
    """Forget the files, and exclude those that are still on disk for a later sync to find."""
    for path in target.roots:
        tx.run("DELETE FROM roots WHERE path = ?", path)
    for file in target.files:
        catalog.forget(tx, file["path"])
    for folder in target.folders:
        if os.path.lexists(folder) and not exclusions.at(tx, folder):
            exclusions.add(tx, Exclusion(path=folder, purged=False, is_folder=True))
    staying = all_roots(tx)
    sources = {source["id"]: source for source in target.sources}
    paths = {file["path"] for file in target.files}
    for file in target.files:
        on_disk = file_of(file["path"])
        if is_attached(file["path"]) and on_disk in paths:
            continue  # it is out while its mail is, and comes back with that
        in_folder = file["name"] != target.name and not is_attached(file["path"])
        source = sources.get(file["source_id"])
        if in_folder and not source:
            continue
        if earlier := exclusions.at(tx, file["path"]):
            exclusions.update(tx, replace(earlier, only_alike=False))
            continue
        # A file may have been renamed since the last sync, but not if its drive is missing.
        if file["state"] == "unavailable" and not os.path.lexists(on_disk):
            continue
        if source and source["path"]:
            exclusion = _exclusion_of(tx, source)
            if in_folder:
                # The files of an added folder that goes whole are free to be added elsewhere.
                bars_copies = exclusion.bars_copies and bool(enclosing(staying, file["path"]))
                exclusion = replace(exclusion, with_folder=True, bars_copies=bars_copies)
            exclusions.add(tx, exclusion)
        elif not source and os.path.lexists(on_disk):
            exclusions.add(tx, Exclusion(path=file["path"], purged=False))


def _exclude_for_good(tx: Transaction, source: Row) -> None:
    if source["kind"] != "file" or source["state"] == "purged":
        return
    made = replace(_exclusion_of(tx, source), purged=True)
    path = source["path"]
    earlier = exclusions.of_source(tx, source["id"])
    if not earlier and path and (unread := exclusions.at(tx, path)) and not unread.digest:
        earlier = replace(made, id=unread.id)
    if earlier:
        fingerprint = earlier.fingerprint or made.fingerprint
        changed = replace(earlier, purged=True, with_folder=False, bars_copies=made.bars_copies)
        exclusions.update(tx, replace(changed, fingerprint=fingerprint, only_alike=False))
    else:
        is_there = path and os.path.lexists(file_of(path)) and not exclusions.at(tx, path)
        is_taken = tx.value("SELECT source_id FROM files WHERE path = ?", path)
        exclusions.add(tx, replace(made, missing=bool(is_taken or not is_there)))


def _exclusion_of(tx: Transaction, source: Row) -> Exclusion:
    text = versions.text_of(tx, source["id"], source["digest"])
    # Whoever removes one of two identical files means to keep the other.
    has_twin = tx.value(
        "SELECT 1 FROM versions v JOIN sources s ON s.id = v.source_id AND s.digest = v.digest"
        " WHERE v.digest = ? AND state = 'current' AND kind = 'file'",
        source["digest"],
    )
    return Exclusion(
        path=source["path"],
        purged=False,
        bars_copies=not has_twin,
        source_id=source["id"],
        file_hash=source["file_hash"],
        digest=source["digest"],
        fingerprint=fingerprints.of_text(text) if text else None,
    )


def _erase(tx: Transaction, sources: list[Row]) -> None:
    for source in sources:
        versions.erase(tx, source["id"])
        ledger.erase(tx, source["id"])
        tx.run("UPDATE sources SET state = 'purged', file_hash = NULL WHERE id = ?", source["id"])
        if not source["path"] and not tx.value(
            "SELECT 1 FROM files WHERE name = ?", source["name"]
        ):
            tx.run("DELETE FROM uploads WHERE name = ?", source["name"])
    passages.forget_removed(tx)
