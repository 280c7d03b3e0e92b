"""What `add` and `sync` do: commit the keyword index first, then follow with vectors."""

from dataclasses import dataclass

from citevault.encoders import Encoders
from citevault.errors import ModelUnavailable
from citevault.index import embedding
from citevault.progress import Progress
from citevault.settings import Settings
from citevault.sources import exclusions, sources_file, uploads
from citevault.sources.add import Registered
from citevault.sources.catalog import FileResult
from citevault.sources.record_file import Named
from citevault.sources.sync import left_to_keeper, sync
from citevault.store import Database, live_reads


@dataclass(frozen=True)
class Sync:
    files: list[FileResult]
    warnings: list[str]


def run(
    db: Database,
    settings: Settings,
    encoders: Encoders,
    added: Registered | None,
    embed: bool,
    progress: Progress,
) -> Sync:
    """Follow the paths that were just `added`, or everything."""
    sources_file.import_changes(db, settings)
    if added:
        named = Named(added.paths if added.by_owner else ())
        files = sync(db, settings, added.paths, progress, named)
    else:
        files = [*sync(db, settings, None, progress), *uploads.follow(db, settings)]
        with db.write() as tx:
            live_reads.prune(tx, settings.store.keep_reads_days)
    sources_file.save(db, settings, by_command=added is not None)
    warnings = [*(added.warnings if added else ()), *warnings_of(files), *left_to_keeper(db)]
    with db.read() as tx:
        warnings += [f"{name}: {exclusions.UNERASED}" for name in exclusions.unerased(tx)]
    if embed:
        try:
            embedding.fill(db, encoders, progress)
        except ModelUnavailable as error:
            warnings.append(f"No vectors were computed; keyword search works. {error}")
    return Sync(files, warnings)


def warnings_of(files: list[FileResult]) -> list[str]:
    read = (file for file in files if file.status in ("added", "updated"))
    return [f"{file.source}: {file.reason}" for file in read if file.reason]
