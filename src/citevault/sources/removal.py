"""Take sources out of the vault, or purge them. Their files are never touched."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from citevault.access import Principal
from citevault.errors import InvalidInput
from citevault.index import passages
from citevault.llm import ledger
from citevault.sources import catalog, naming, side_index, uploads
from citevault.sources.roots import UPLOADED, all_roots, enclosing
from citevault.store import Database, Row, Transaction, acts, under, versions

_INSTEAD = {
    "page": "`citevault page archive` drops a page.",
    "memory": "`citevault memory forget` drops a memory.",
    "conversation": "`citevault conversation forget` drops a conversation.",
    "read": "Retained reads expire by themselves; --purge erases them now.",
    "case": "A case is a lasting record; --purge erases its text.",
}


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


def remove(
    db: Database,
    principal: Principal,
    typed: str,
    erase_derived: Callable[[Transaction, list[int]], list[str]],
    *,
    purge: bool,
    dry_run: bool,
) -> Removal:
    """`erase_derived` takes the sources' ids, and returns the places that it cannot reach."""
    with db.read() if dry_run else db.write() as tx:
        name = naming.resolve(tx, typed, principal.visibilities)
        _require_right(tx, principal, name)
        condition, values = under("name", name)
        # A purge also reaches what once had the name; a removal only what has it now.
        named = f"id IN (SELECT source_id FROM source_names WHERE {condition})"
        where = (
            named if purge else f"{condition} AND (state = 'current' OR kind IN ('read', 'case'))"
        )
        kinds = ("file", "read", "case") if purge else ("file",)
        sources = tx.rows(f"SELECT * FROM sources WHERE {where} ORDER BY name", *values)
        if sources and all(source["kind"] not in kinds for source in sources):
            raise InvalidInput(f"{name} was not added.", _INSTEAD[sources[0]["kind"]])
        sources = [source for source in sources if source["kind"] in kinds]
        dependants = [dependant for source in sources for dependant in _dependants(tx, source)]
        unreachable = _unreachable(tx, sources) if purge else []
        if not dry_run:
            _take_out(tx, name)
            acts.record(tx, "removed", name)
            if purge:
                unreachable += erase_derived(tx, [source["id"] for source in sources])
                _purge(tx, sources)
    if purge and not dry_run:
        side_index.drop_all(db)
        unreachable += db.scrub()
    return Removal([row["name"] for row in sources], dependants, purge, dry_run, unreachable)


def _require_right(tx: Transaction, principal: Principal, name: str) -> None:
    condition, values = under("name", name)
    own = f"{UPLOADED}{uploads.folder_of(principal.name)}/"
    paths = [row[0] for row in tx.rows(f"SELECT path FROM files WHERE {condition}", *values)]
    if not (paths and all(path.startswith(own) for path in paths)):
        principal.require_operator("remove what they did not upload")
        principal.require_person("remove what they did not upload")


def _dependants(tx: Transaction, source: Row) -> list[Dependant]:
    """A page, and its history, go by its path."""
    rows = tx.rows(
        "SELECT DISTINCT coalesce(path, holder), ?, digest, start_line, end_line FROM citations"
        " LEFT JOIN pages ON id = substr(holder, instr(holder, ':') + 1)"
        " WHERE citations.source_id = ? ORDER BY 1, start_line",
        *(source["name"], source["id"]),
    )
    return [Dependant(*row) for row in rows]


def _take_out(tx: Transaction, name: str) -> None:
    condition, values = under("name", name)
    files = tx.rows(f"SELECT path, name FROM files WHERE {condition}", *values)
    roots = all_roots(tx)
    going = [root for root in roots if f"{root.name}/".startswith(f"{name}/")]
    staying = [root for root in roots if root not in going]
    tx.run(f"DELETE FROM roots WHERE {condition}", *values)
    for row in tx.rows("SELECT path FROM exclusions WHERE NOT purged"):
        if not enclosing(staying, row["path"]):
            tx.run("DELETE FROM exclusions WHERE path = ?", row["path"])
    for path, file_name in files:
        catalog.forget(tx, path)
        # The file, or the folder that was named, is still on disk for the next sync to find.
        depth = file_name.rstrip("/").count("/") - name.count("/")
        top = str(Path(path).parents[depth - 1]) if depth else path
        if enclosing(staying, top):
            tx.run("INSERT INTO exclusions (path, purged) VALUES (?, FALSE)", top)


def _purge(tx: Transaction, sources: list[Row]) -> None:
    for source in sources:
        if path := tx.value("SELECT path FROM files WHERE source_id = ?", source["id"]):
            catalog.forget(tx, path)
        versions.erase(tx, source["id"])
        ledger.erase(tx, source["id"])
        tx.run("UPDATE sources SET state = 'purged', file_hash = NULL WHERE id = ?", source["id"])
        if source["path"]:
            tx.run("DELETE FROM exclusions WHERE path = ?", source["path"])
            tx.run("INSERT INTO exclusions (path, purged) VALUES (?, TRUE)", source["path"])
        else:
            tx.run("DELETE FROM uploads WHERE name = ?", source["name"])
    passages.forget_removed(tx)


def _unreachable(tx: Transaction, sources: list[Row]) -> list[str]:
    ids = {source["id"] for source in sources}
    digests = {source["digest"] for source in sources}
    kept = tx.rows(
        "SELECT s.id, name, v.digest FROM sources s JOIN versions v ON v.source_id = s.id"
        " WHERE state != 'purged'"
    )
    copies = sorted(
        {row["name"] for row in kept if row["digest"] in digests and row["id"] not in ids}
    )
    return [
        "The files themselves, which citevault never changes.",
        "Git history, backups, answers that were copied elsewhere, and what a model's server kept.",
        "Exported packs, the titles and hand-written text of pages, and .citevault/kept.",
        *(f"The source {name}, which has the same text." for name in copies),
    ]
