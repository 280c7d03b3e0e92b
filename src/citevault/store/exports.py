"""Record where packs, bundles and backups were written, so that a purge can name them."""

from pathlib import Path
from typing import Literal

from citevault.store.database import Database, stored_path

Kind = Literal["pack", "bundle", "backup"]


def record(db: Database, path: Path, kind: Kind) -> None:
    """Remember an export that has just been written."""
    stored = stored_path(str(path))
    with db.write() as tx:
        tx.run("DELETE FROM exports WHERE path = ?", stored)
        tx.run(
            "INSERT INTO exports (path, kind, created_at) VALUES (?, ?, ?)", stored, kind, tx.now()
        )
