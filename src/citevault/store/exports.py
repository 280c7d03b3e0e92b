"""Record where packs, bundles and backups were written, so that a purge can name them."""

from pathlib import Path
from typing import Literal

from citevault.store.database import Database

Kind = Literal["pack", "bundle", "backup"]


def record(db: Database, path: Path, kind: Kind) -> None:
    """Remember an export that has just been written."""
    stored = str(path).encode(errors="backslashreplace").decode()
    with db.write() as tx:
        tx.run("DELETE FROM exports WHERE path = ?", stored)
        tx.run(
            "INSERT INTO exports (path, kind, created_at) VALUES (?, ?, ?)", stored, kind, tx.now()
        )
