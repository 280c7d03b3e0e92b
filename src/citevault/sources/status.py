"""What the vault holds, file by file, as of the last sync."""

from collections import Counter
from dataclasses import dataclass, replace

from citevault.encoders import Encoders, Role
from citevault.index import embedding
from citevault.settings import Settings
from citevault.sources import resolve_name
from citevault.sources.roots import UPLOADED, all_roots
from citevault.sources.visibility import Hidden, shown_files
from citevault.store import Database, clock, marks, under

_ROLES: tuple[Role, ...] = ("embed", "rerank", "entail")


@dataclass(frozen=True)
class FileStatus:
    source: str
    status: str
    """indexed, skipped, failed or unavailable."""
    reason: str | None
    path: str | None
    """An upload has none."""
    digest: str | None
    namespace: str | None
    doc_type: str | None
    address: str | None = None
    """Of a web page."""
    fetched_at: str | None = None
    """When a web page was last fetched, in UTC."""


@dataclass(frozen=True)
class Added:
    name: str
    path: str
    namespace: str
    encoding: str | None
    exclude: list[str]
    """Shown only to the owner, since the patterns name what is ignored."""


@dataclass(frozen=True)
class EncoderStatus:
    role: str
    name: str
    digest: str | None
    """None until the model is fetched."""


@dataclass(frozen=True)
class Status:
    path: str
    added: list[Added]
    counts: dict[str, int]
    memories: int
    """The committed ones."""
    passages: int
    pending_vectors: int
    encoders: list[EncoderStatus]
    files: list[FileStatus]


def status(
    db: Database,
    settings: Settings,
    encoders: Encoders,
    visibilities: tuple[str, ...],
    typed: str | None,
) -> Status:
    """Every file that the reader may see with its state, or those under the name that was typed."""
    model = embedding.model_key(encoders)
    with db.read() as tx:
        name = resolve_name.resolve(tx, typed, visibilities) if typed else None
        condition, values = under("f.name", name) if name else ("TRUE", [])
        rows = tx.rows(
            "SELECT f.name, f.state, reason, nullif(f.path, ? || f.name),"
            " s.digest, namespace, doc_type, v.address, v.fetched_at"
            " FROM files f LEFT JOIN sources s ON s.id = f.source_id"
            " LEFT JOIN (SELECT source_id AS of_source, digest AS version, address, fetched_at"
            " FROM versions) v ON s.path IS NULL AND of_source = s.id AND version = s.digest"
            f" WHERE coalesce(visibility, 'shared') IN ({marks(visibilities)}) AND {condition}"
            f" AND {shown_files(visibilities)} ORDER BY f.name",
            UPLOADED,
            *visibilities,
            *values,
        )
        skipped = tx.value(
            f"SELECT count(*) FROM files f WHERE state = 'skipped' AND {condition}", *values
        )
        hidden = Hidden(tx, visibilities)
        added = [
            Added(
                name=root.name,
                path=hidden.masked_path(root.path),
                namespace=root.namespace,
                encoding=root.encoding,
                exclude=[] if hidden.applies else [*root.excludes],
            )
            for root in all_roots(tx)
            if not hidden.name(root.name)
        ]
        passages = tx.value("SELECT count(*) FROM passages")
        pending_vectors = embedding.pending(tx, model)
        memories = tx.value(
            "SELECT count(*) FROM sources WHERE kind = 'memory' AND state = 'current'"
            f" AND visibility IN ({marks(visibilities)})",
            *visibilities,
        )
    files = [
        replace(
            FileStatus(*row), fetched_at=row["fetched_at"] and clock.timestamp(row["fetched_at"])
        )
        for row in rows
    ]
    files = [replace(file, path=file.path and hidden.masked_path(file.path)) for file in files]
    counts = Counter(file.status for file in files)
    counts["skipped"] = skipped  # others are told how many, though not which
    return Status(
        path=str(settings.vault),
        added=added,
        counts={state: counts[state] for state in ("indexed", "skipped", "failed", "unavailable")},
        memories=memories,
        passages=passages,
        pending_vectors=pending_vectors,
        encoders=[
            EncoderStatus(role, encoders.name(role), encoders.digest(role)) for role in _ROLES
        ],
        files=files,
    )
