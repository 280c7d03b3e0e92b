"""What a name stands for in `remove`: what has it now, and never what only had it once."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from citevault.access import Principal
from citevault.errors import InvalidInput, NotFound
from citevault.settings import Settings
from citevault.sources import catalog, exclusions, file_id, resolve_name, uploads
from citevault.sources.attachments import file_of, is_attached
from citevault.sources.read_file import FileToRead, read_one
from citevault.sources.roots import UPLOADED, all_roots, below, enclosing
from citevault.sources.source_names import SourceNames
from citevault.sources.sync import sync
from citevault.store import Database, Row, Transaction, under
from citevault.store.file_stamp import signature

_INSTEAD = {
    "page": "`citevault page archive` drops a page.",
    "memory": "`citevault memory forget` drops a memory.",
    "conversation": "`citevault conversation forget` drops a conversation.",
    "read": "Retained reads expire by themselves; --purge erases them now.",
    "case": "A case is a lasting record; --purge erases its text.",
}


@dataclass(frozen=True)
class Target:
    name: str
    sources: list[Row]
    files: list[Row] = field(default_factory=list)
    """Rows of `files`, indexed or not."""
    folders: list[str] = field(default_factory=list)
    """The paths of the folders that have the name."""
    roots: list[str] = field(default_factory=list)
    """The paths of the added folders and files that have the name, or lie below it."""


def refresh(db: Database, settings: Settings, typed: str) -> None:
    """Read the named files that have changed, since another file may have taken such a name."""
    with db.read() as tx:
        files = [row for name in resolve_name.candidates(tx, typed) for row in _files(tx, name)]
    changed = [
        row["path"]
        for row in files
        if Path(file_of(row["path"])).is_file()
        and signature(os.lstat(file_of(row["path"]))) != file_id.signature_in(row["signature"])
    ]
    if changed:
        sync(db, settings, changed)


def read_excluded(db: Database, settings: Settings, typed: str) -> None:
    """Read the named files that were removed before this database began, as in a clone.

    Each becomes a removed source, since a purge needs its text to find what rests on it.
    """
    with db.read() as tx:
        files = [row for name in resolve_name.candidates(tx, typed) for row in _files(tx, name)]
        roots, excluded = all_roots(tx), exclusions.load(tx)
    for exclusion in excluded:
        path = exclusion.path or ""
        on_disk = Path(file_of(path))
        if exclusion.source_id or exclusion.purged or exclusion.missing or not on_disk.is_file():
            continue
        root = enclosing(roots, path)
        if not root or not any(below(path, file["path"]) for file in files):
            continue
        size = on_disk.stat().st_size
        with db.read() as tx:
            name = SourceNames(tx).of(root, path, is_file=True)
        outcome = read_one(FileToRead(root, path, name, size, None, settings.encoders))
        if outcome.content:
            with db.write() as tx:
                source_id = catalog.add_removed(tx, outcome, outcome.content)
                exclusions.update(tx, replace(exclusion, source_id=source_id))


def find(
    tx: Transaction, principal: Principal, typed: str, *, digest: str | None, purge: bool
) -> Target:
    """A purge also takes the sources that were deleted or removed under that name."""
    name = resolve_name.resolve(tx, typed, principal.visibilities)
    _require_right(tx, principal, name)
    if digest:
        principal.require_owner("remove a source by its digest")
        source = _with_version(tx, name, digest)
        if source["state"] != "current":
            erased = _with_attachments(tx, [source]) if purge else []
            return Target(name, _of_kinds(name, erased, purge))
        name = source["name"]

    files = _files(tx, name)
    roots = all_roots(tx)
    going = [root for root in roots if f"{root.name}/".startswith(f"{name}/")]
    folders = {root.path for root in going if root.name == name and not root.is_file}
    folders |= {top for file in files if (top := _folder_named(name, file))}
    condition, values = under("name", name)
    bearers = tx.rows(f"SELECT * FROM sources WHERE {condition} ORDER BY name, id", *values)
    if any(source["name"] == name and _was_fetched(tx, source) for source in bearers):
        # A page is no folder, though the addresses of other pages may begin with its own.
        files = [file for file in files if file["name"] == name]
        bearers = [source for source in bearers if source["name"] == name]
        going, folders = [], set()
    if not (files or going or bearers):
        raise _renamed(tx, name)

    sources = [s for s in bearers if s["state"] == "current" or s["kind"] in ("read", "case")]
    if purge:
        sources = _with_attachments(tx, sources + _former(tx, name, bearers, files, folders))
    return Target(
        name=name,
        sources=_of_kinds(name, sources, purge),
        files=files,
        folders=sorted(folders),
        roots=[root.path for root in going],
    )


def _with_attachments(tx: Transaction, sources: list[Row]) -> list[Row]:
    """A mail is purged with all that was ever attached to it, under whatever name."""
    by_id = {source["id"]: source for source in sources}
    for attachment in tx.rows("SELECT * FROM sources WHERE attached_to IS NOT NULL"):
        if attachment["attached_to"] in by_id:
            by_id[attachment["id"]] = attachment
    return list(by_id.values())


def _was_fetched(tx: Transaction, source: Row) -> bool:
    fetched = "SELECT 1 FROM versions WHERE source_id = ? AND fetched_at IS NOT NULL LIMIT 1"
    return bool(tx.value(fetched, source["id"]))


def _former(
    tx: Transaction, name: str, bearers: list[Row], files: list[Row], folders: set[str]
) -> list[Row]:
    """The sources that are no longer current, and that the name still stands for."""
    if any(source["name"] == name and source["state"] == "current" for source in bearers):
        return []
    # A removed file may have been renamed since, which only its exclusion knows.
    places = folders or {file["path"] for file in files}
    found = {
        one.source_id: tx.rows("SELECT * FROM sources WHERE id = ?", one.source_id)[0]
        for one in exclusions.load(tx)
        if one.source_id and one.path and not one.missing
        if any(below(one.path, place) for place in places)
    }
    past = [s for s in bearers if s["state"] != "current" and s["kind"] not in ("read", "case")]
    if namesakes := [source for source in past if source["name"] == name]:
        latest = max(namesakes, key=lambda source: _last_seen(tx, source))
        found = found or {latest["id"]: latest}
    for source in past:
        # Another folder may have had this name before.
        is_inside = not folders or any(below(source["path"] or "", one) for one in folders)
        if source["name"] != name and is_inside and not (namesakes and source["attached_to"]):
            found[source["id"]] = source
    return [source for source in found.values() if source["state"] != "current"]


def _last_seen(tx: Transaction, source: Row) -> tuple[float, int]:
    retired = tx.value("SELECT max(retired_at) FROM versions WHERE source_id = ?", source["id"])
    return retired or 0, source["id"]


def _with_version(tx: Transaction, name: str, digest: str) -> Row:
    wanted = resolve_name.typed_digest(digest)
    source = tx.row(
        "SELECT s.* FROM source_names n JOIN versions v USING (source_id)"
        " JOIN sources s ON s.id = n.source_id WHERE n.name = ? AND v.digest = ?"
        " ORDER BY state = 'purged', state = 'current', s.id DESC",
        name,
        wanted,
    )
    if not source:
        raise NotFound(f"{name} has no version {wanted}.", "Give the whole digest.")
    return source


def _of_kinds(name: str, sources: list[Row], purge: bool) -> list[Row]:
    """Those that `remove` acts on. It refuses a name that has only others."""
    kinds = ("file", "read", "case") if purge else ("file",)
    kept = [source for source in sources if source["kind"] in kinds]
    if sources and not kept:
        raise InvalidInput(f"{name} was not added.", _INSTEAD[sources[0]["kind"]])
    return sorted(kept, key=lambda source: source["name"])


def _files(tx: Transaction, name: str) -> list[Row]:
    condition, values = under("name", name)
    return tx.rows(f"SELECT * FROM files WHERE {condition}", *values)


def _folder_named(name: str, file: Row) -> str | None:
    """The path of the folder with that name, if this row is that folder or lies in it."""
    if file["name"] == name or file["path"].startswith(UPLOADED) or is_attached(file["path"]):
        return None
    depth = file["name"].rstrip("/").count("/") - name.count("/")
    return str(Path(file["path"]).parents[depth - 1]) if depth else str(file["path"])


def _renamed(tx: Transaction, name: str) -> NotFound:
    condition, values = under("n.name", name)
    [(then, now)] = tx.rows(
        "SELECT n.name, s.name FROM source_names n JOIN sources s ON s.id = n.source_id"
        f" WHERE {condition} ORDER BY s.id DESC LIMIT 1",
        *values,
    )
    return NotFound(f"Nothing has the name {name!r} any more.", f"{then} is now {now}.")


def may_remove(principal: Principal, paths: Sequence[str]) -> bool:
    """Whether the principal may remove the files that have these paths in the table of files."""
    if "ingest" not in principal.scopes:
        return False
    return _are_own_uploads(principal, paths) or (principal.operator and principal.person)


def _require_right(tx: Transaction, principal: Principal, name: str) -> None:
    if not _are_own_uploads(principal, [file["path"] for file in _files(tx, name)]):
        principal.require_operator("remove what they did not upload")
        principal.require_person("remove what they did not upload")


def _are_own_uploads(principal: Principal, paths: Sequence[str]) -> bool:
    own = f"{UPLOADED}{uploads.folder_of(principal.name)}/"
    return bool(paths) and all(path.startswith(own) for path in paths)
