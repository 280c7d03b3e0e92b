"""What `add` and `sync` do: commit the keyword index first, then follow with vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

from citevault.encoders import Encoders
from citevault.errors import ModelUnavailable
from citevault.index import embedding
from citevault.progress import Progress
from citevault.settings import Settings
from citevault.sources import uploads
from citevault.sources.catalog import FileResult
from citevault.sources.sync import left_to_keeper, sync
from citevault.store import Database, reads


@dataclass(frozen=True)
class Sync:
    files: list[FileResult]
    warnings: list[str]


def run(
    db: Database,
    settings: Settings,
    encoders: Encoders,
    paths: Sequence[str] | None,
    embed: bool,
    progress: Progress,
) -> Sync:
    files = sync(db, settings, paths, progress)
    if paths is None:
        files += uploads.follow(db, settings)
        with db.write() as tx:
            reads.prune(tx, settings.store.keep_reads_days)
    warnings = warnings_of(files) + left_to_keeper(db)
    if embed:
        try:
            embedding.fill(db, encoders, progress)
        except ModelUnavailable as error:
            warnings.append(f"No vectors were computed; keyword search works. {error}")
    return Sync(files, warnings)


def warnings_of(files: list[FileResult]) -> list[str]:
    read = (file for file in files if file.status in ("added", "updated"))
    return [f"{file.source}: {file.reason}" for file in read if file.reason]
