"""The cached index behind `ask --from`: a database for each path, beside the vault's own."""

import hashlib
import os
import shutil
from dataclasses import replace
from pathlib import Path

from citevault.access import OWNER
from citevault.settings import Settings
from citevault.sources.adding import admit
from citevault.sources.update import Sync
from citevault.store import Database

NAMED = 3


def settings_for(db: Database, settings: Settings, named: str | os.PathLike[str]) -> Settings:
    with db.read() as tx:
        path = admit(tx, settings, OWNER, named)
    database = _folder(db) / f"{hashlib.sha256(path.encode()).hexdigest()[:16]}.db"
    return replace(settings, store=replace(settings.store, database=database, url=None))


def drop_all(db: Database) -> None:
    if _folder(db).exists():
        shutil.rmtree(_folder(db))


def gaps(synced: Sync) -> list[str]:
    """What the answer could not draw on."""
    indexed = any(
        file.status in ("added", "updated", "unchanged", "moved") for file in synced.files
    )
    missed = [f for f in synced.files if f.status == "failed" or (not indexed and f.reason)]
    more = [f"{len(missed) - NAMED} more files were not read."] if len(missed) > NAMED else []
    return [f"{file.source} was not read. {file.reason}" for file in missed[:NAMED]] + more


def _folder(db: Database) -> Path:
    return db.path.with_name(f"{db.path.name}.from")
