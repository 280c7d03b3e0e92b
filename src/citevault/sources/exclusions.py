"""What was removed or purged, and so stays out of later syncs.

A file is known by its content as well as by its path, so that its exclusion follows it when it is
renamed, and leaves the name free for another file.
"""

import hashlib
from dataclasses import asdict, dataclass, replace

from citevault.evidence.source import Source
from citevault.sources import fingerprints
from citevault.sources.roots import below
from citevault.store import Row, Transaction, marks

REMOVED = "It was removed. Add this very path to take it back."
PURGED = "It was purged. Add this very path to take it back."
COPY = "It has the same text as a file that was taken out. Add this very path to take it in."
ALIKE = "It resembles a file that was removed or purged. Add this very path to take it in."
UNERASED = (
    "It was purged in another copy of the vault. Here it is only removed:"
    " `citevault remove --purge` erases it here too."
)


@dataclass(frozen=True)
class Exclusion:
    path: str | None
    """None if it was never seen on this disk."""
    purged: bool
    name_hash: str | None = None
    """Of its name as a source. It finds the path, if that is not known."""
    is_folder: bool = False
    with_folder: bool = False
    """It was removed only because its folder was, and comes back with that."""
    bars_copies: bool = False
    """Any other file with exactly its text stays out too."""
    missing: bool = False
    """A sync has found it gone from its path."""
    only_alike: bool = False
    """Nobody took it out: it resembles a file that was taken out, and might be that one."""
    source_id: int | None = None
    file_hash: str | None = None
    digest: str | None = None
    fingerprint: int | None = None
    id: int | None = None

    @property
    def reason(self) -> str:
        if self.only_alike:
            return ALIKE
        return PURGED if self.purged else REMOVED

    @property
    def is_only_a_version(self) -> bool:
        """Whether it stands for no file, but for one version of a source purged in another copy."""
        return not (self.path or self.name_hash or self.file_hash or self.source_id)

    def with_content(self, source: Source, file_hash: str) -> "Exclusion":
        """The same exclusion, of the file as it is now."""
        return replace(
            self,
            path=source.path,
            missing=False,
            with_folder=self.with_folder and source.path == self.path,
            file_hash=file_hash,
            digest=source.digest,
            fingerprint=fingerprints.of_text(source.text),
        )


def hash_of_name(name: str) -> str:
    return hashlib.sha256(name.rstrip("/").encode()).hexdigest()


def load(tx: Transaction) -> list[Exclusion]:
    """All of them, oldest first."""
    return [_from_row(row) for row in tx.rows("SELECT * FROM exclusions ORDER BY id")]


def at(tx: Transaction, path: str) -> Exclusion | None:
    """The exclusion of what lies at a path now."""
    row = tx.row("SELECT * FROM exclusions WHERE path = ? AND NOT missing ORDER BY id DESC", path)
    return _from_row(row) if row else None


def reasons_by_path(tx: Transaction) -> dict[str, str]:
    """Why each excluded file or folder is left out."""
    return {
        exclusion.path: exclusion.reason
        for exclusion in load(tx)
        if exclusion.path and not exclusion.missing and not exclusion.with_folder
    }


def get(tx: Transaction, exclusion_id: int | None) -> Exclusion | None:
    row = tx.row("SELECT * FROM exclusions WHERE id = ?", exclusion_id)
    return _from_row(row) if row else None


def of_source(tx: Transaction, source_id: int) -> Exclusion | None:
    row = tx.row("SELECT * FROM exclusions WHERE source_id = ? ORDER BY id DESC", source_id)
    return _from_row(row) if row else None


def of_copies(tx: Transaction, digest: str, file_hash: str = "") -> list[Exclusion]:
    """Those that keep out a file with this text. A purge does so for every version.

    The same bytes are a copy too, though a page reads otherwise without its style sheets.
    """
    rows = tx.rows(
        "SELECT * FROM exclusions WHERE bars_copies AND (digest = ? OR file_hash = ?) UNION"
        " SELECT e.* FROM versions v JOIN exclusions e ON e.source_id = v.source_id"
        " WHERE bars_copies AND purged AND v.digest = ?",
        digest,
        file_hash,
        digest,
    )
    return [_from_row(row) for row in rows]


def purged_versions(tx: Transaction, *, only_files: bool = False) -> set[str]:
    """The digests of the versions that were purged, here or in another copy of the vault."""
    of_kind = "AND kind = 'file'" if only_files else ""
    rows = tx.rows(
        "SELECT digest FROM (SELECT v.digest FROM sources s CROSS JOIN versions v"
        f" WHERE state = 'purged' {of_kind} AND source_id = s.id"
        # A clone knows of a purge only by its exclusions.
        " UNION SELECT digest FROM exclusions WHERE purged AND digest IS NOT NULL) AS purged"
        # The person may have added the same text again, or kept it in another file.
        " WHERE NOT EXISTS (SELECT 1 FROM versions v JOIN sources s ON s.id = source_id"
        "  WHERE v.digest = purged.digest AND state = 'current' AND text IS NOT NULL)"
    )
    return {digest for (digest,) in rows}


def unerased(tx: Transaction) -> list[str]:
    """The names of the sources that were purged elsewhere, and whose text is still here."""
    rows = tx.rows(
        "SELECT name FROM exclusions e JOIN sources s ON s.id = e.source_id"
        " WHERE e.purged AND s.state != 'purged' ORDER BY name"
    )
    return [name for (name,) in rows]


def lift_folder(tx: Transaction, folder: str) -> None:
    """Let a folder back in, without what was taken out of it separately."""
    inside = [one for one in load(tx) if one.path and below(one.path, folder)]
    deeper = [one.path for one in inside if one.is_folder and one.path and one.path != folder]
    lifted = [
        one
        for one in inside
        if (one.is_folder or one.with_folder)
        and not any(below(one.path or "", other) for other in deeper)
    ]
    for exclusion in lifted:
        delete(tx, exclusion)


def add(tx: Transaction, exclusion: Exclusion) -> None:
    row = _to_row(exclusion)
    tx.run(f"INSERT INTO exclusions ({', '.join(row)}) VALUES ({marks(row)})", *row.values())


def update(tx: Transaction, exclusion: Exclusion) -> None:
    row = _to_row(exclusion)
    assignments = ", ".join(f"{column} = ?" for column in row)
    tx.run(f"UPDATE exclusions SET {assignments} WHERE id = ?", *row.values(), exclusion.id)


def delete(tx: Transaction, exclusion: Exclusion) -> None:
    tx.run("DELETE FROM exclusions WHERE id = ?", exclusion.id)


def _to_row(exclusion: Exclusion) -> dict[str, object]:
    row = asdict(exclusion)
    del row["id"]
    if exclusion.fingerprint is not None:
        row["fingerprint"] = f"{exclusion.fingerprint:x}"
    return row


def _from_row(row: Row) -> Exclusion:
    return Exclusion(
        id=row["id"],
        path=row["path"],
        name_hash=row["name_hash"],
        purged=bool(row["purged"]),
        is_folder=bool(row["is_folder"]),
        with_folder=bool(row["with_folder"]),
        bars_copies=bool(row["bars_copies"]),
        missing=bool(row["missing"]),
        only_alike=bool(row["only_alike"]),
        source_id=row["source_id"],
        file_hash=row["file_hash"],
        digest=row["digest"],
        fingerprint=int(row["fingerprint"], 16) if row["fingerprint"] else None,
    )
