"""The cached index behind `ask --from`: a database for each path, beside the vault's own."""

import hashlib
import os
import shutil
from dataclasses import replace

from citevault.access import OWNER
from citevault.progress import Progress
from citevault.settings import Settings
from citevault.sources import add, exclusions
from citevault.sources.catalog import FileResult
from citevault.sources.record_file import Named
from citevault.sources.roots import Options
from citevault.sources.sync import sync
from citevault.store import Database

NAMED = 3


def settings_for(db: Database, settings: Settings, named: str | os.PathLike[str]) -> Settings:
    with db.read() as tx:
        path = add.validate_path(tx, settings, OWNER, named)
    database = db.path_indexes / f"{hashlib.sha256(path.encode()).hexdigest()[:16]}.db"
    return replace(settings, store=replace(settings.store, database=database, url=None))


def fill(
    db: Database,
    side: Database,
    settings: Settings,
    named: str | os.PathLike[str],
    progress: Progress,
) -> list[str]:
    """Index the path in `side`, without what was taken out of the vault. Returns the gaps."""
    with db.read() as tx:
        taken_out = exclusions.load(tx)
    with side.write() as tx:
        tx.run("DELETE FROM exclusions")
        for exclusion in taken_out:
            exclusions.add(tx, replace(exclusion, source_id=None))
    paths = add.register(side, settings, OWNER, [named], Options()).paths
    return _gaps(sync(side, settings, paths, progress, Named(paths, even_if_purged=False)))


def drop_all(db: Database) -> None:
    if db.path_indexes.exists():
        shutil.rmtree(db.path_indexes)


def _gaps(files: list[FileResult]) -> list[str]:
    """What the answer could not draw on."""
    indexed = any(file.status in ("added", "updated", "unchanged", "moved") for file in files)
    missed = [f for f in files if f.status == "failed" or (not indexed and f.reason)]
    more = [f"{len(missed) - NAMED} more files were not read."] if len(missed) > NAMED else []
    return [f"{file.source} was not read. {file.reason}" for file in missed[:NAMED]] + more
