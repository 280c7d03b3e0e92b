"""One file as the web shows it: where it is from, its versions and the pages that cite them."""

from dataclasses import dataclass

from citevault.context import Context
from citevault.errors import NotFound
from citevault.sources import removal_target, resolve_name
from citevault.sources.roots import UPLOADED
from citevault.sources.visibility import Hidden, shown_files, shown_sources
from citevault.store import Row, Transaction, marks
from citevault.store.clock import timestamp


@dataclass(frozen=True)
class KeptVersion:
    digest: str
    first_seen: str
    retired: str | None
    """When it was replaced or removed."""
    characters: int
    cited_by: list[Row]
    """The live pages, each with its id and title."""


@dataclass(frozen=True)
class FileHistory:
    name: str
    state: str
    """indexed, skipped, failed, unavailable, removed or purged."""
    reason: str | None
    path: str | None
    """An upload and a web page have none."""
    address: str | None
    namespace: str | None
    versions: list[KeptVersion]
    """Newest first."""
    may_remove: bool
    may_purge: bool


def of_file(context: Context, typed: str) -> FileHistory:
    """Describe the file that has this name or, for the owner, had it last."""
    principal = context.principal
    principal.require("read")
    visible = principal.visibilities
    name = resolve_name.resolve_afresh(context.db, context.settings, typed, visible)
    with context.db.read() as tx:
        file = tx.row(f"SELECT * FROM files f WHERE name = ? AND {shown_files(visible)}", name)
        source = tx.row(
            "SELECT s.*, address FROM sources s"
            " LEFT JOIN versions v ON v.source_id = s.id AND v.digest = s.digest"
            f" WHERE name = ? AND kind = 'file' AND visibility IN ({marks(visible)})"
            f" AND {shown_sources(visible)} ORDER BY state != 'current', id DESC LIMIT 1",
            name,
            *visible,
        )
        known = source or file
        if not known:
            raise NotFound(f"{name} is not one file.", "`citevault status` lists the files.")
        versions = _versions(tx, source["id"]) if source else []
        path = (file or known)["path"]
        on_disk = path and not path.startswith(UPLOADED)
        shown_path = Hidden(tx, visible).masked_path(path) if on_disk else None
    state = file["state"] if file else known["state"]
    if state == "skipped" and source:  # a sync has passed over it since it was taken out
        state = source["state"]
    is_in = state in ("indexed", "failed", "unavailable")
    return FileHistory(
        name=name,
        state=state,
        reason=file["reason"] if file else None,
        path=shown_path,
        address=source["address"] if source else None,
        namespace=source["namespace"] if source else None,
        versions=versions,
        may_remove=is_in and removal_target.may_remove(principal, [path]),
        may_purge=bool(versions) and principal.owner and "ingest" in principal.scopes,
    )


def _versions(tx: Transaction, source_id: int) -> list[KeptVersion]:
    citing = tx.rows(
        "SELECT DISTINCT digest, p.id, title FROM citations c"
        " JOIN pages p ON holder = 'page:' || p.id WHERE c.source_id = ? AND live ORDER BY title",
        source_id,
    )
    rows = tx.rows(
        "SELECT digest, created_at, retired_at, length(text) FROM versions"
        " WHERE source_id = ? AND text IS NOT NULL"
        " ORDER BY retired_at IS NOT NULL, retired_at DESC, created_at DESC",
        source_id,
    )
    return [
        KeptVersion(
            digest=digest,
            first_seen=timestamp(created_at),
            retired=timestamp(retired_at) if retired_at else None,
            characters=characters,
            cited_by=[page for page in citing if page["digest"] == digest],
        )
        for digest, created_at, retired_at, characters in rows
    ]
