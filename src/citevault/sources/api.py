"""What `add` and `sync` do: commit the keyword index first, then follow with vectors."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from citevault.context import Context
from citevault.errors import ModelUnavailable
from citevault.index import embedding
from citevault.progress import Progress
from citevault.sources import addresses, exclusions, sources_file, uploads
from citevault.sources.add import register, validate_address
from citevault.sources.catalog import FileResult
from citevault.sources.record_file import Named
from citevault.sources.roots import Options
from citevault.sources.sync import left_to_keeper, sync
from citevault.store import live_reads, liveness


@dataclass(frozen=True)
class Sync:
    files: list[FileResult]
    warnings: list[str]


def add_paths(
    context: Context,
    paths: Sequence[str | os.PathLike[str]],
    options: Options,
    *,
    embed: bool,
    progress: Progress,
) -> Sync:
    """Remember folders or files, and index them. Fetch those that are web addresses."""
    db, settings = context.db, context.settings
    pages = [str(path) for path in paths if addresses.is_address(path)]
    on_disk = [path for path in paths if not addresses.is_address(path)]
    for address in pages:
        validate_address(context.principal, address)
    files: list[FileResult] = []
    warnings: list[str] = []
    if on_disk or not pages:
        sources_file.import_changes(db, settings)
        with liveness.present(db, liveness.ADDING):
            added = register(db, settings, context.principal, on_disk, options)
            named = Named(added.paths if context.principal.owner else ())
            files += sync(db, settings, added.paths, progress, named)
        warnings += added.warnings
        sources_file.save(db, settings, by_command=True)
    if pages:
        from citevault.sources import web_pages

        files += web_pages.add(db, settings, pages, options, progress)
    return Sync(files, warnings + _finish(context, files, embed=embed, progress=progress))


def sync_all(context: Context, *, embed: bool, progress: Progress) -> Sync:
    """Follow the changes in everything that was added or uploaded."""
    db, settings = context.db, context.settings
    sources_file.import_changes(db, settings)
    files = [*sync(db, settings, None, progress), *uploads.follow(db, settings)]
    with db.write() as tx:
        live_reads.prune(tx, settings.store.keep_reads_days)
    sources_file.save(db, settings, by_command=False)
    return Sync(files, _finish(context, files, embed=embed, progress=progress))


def warnings_of(files: list[FileResult]) -> list[str]:
    """What the extractors and the search for credentials said of the files that were read."""
    read = (file for file in files if file.status in ("added", "updated"))
    return [f"{file.source}: {file.reason}" for file in read if file.reason]


def _finish(
    context: Context, files: list[FileResult], *, embed: bool, progress: Progress
) -> list[str]:
    """Compute the missing vectors. Returns all the warnings of a sync."""
    warnings = warnings_of(files) + left_to_keeper(context.db)
    with context.db.read() as tx:
        for name in (file.source for file in files if file.status == "moved"):
            # Its result gives its old name as the reason, and its row has the rest.
            if reason := tx.value("SELECT reason FROM files WHERE name = ?", name):
                warnings.append(f"{name}: {reason}")
        warnings += [f"{name}: {exclusions.UNERASED}" for name in exclusions.unerased(tx)]
    if embed:
        warnings += compute_vectors(context, progress)
    return warnings


def compute_vectors(context: Context, progress: Progress) -> list[str]:
    """Give a vector to each passage that has none. Returns warnings."""
    try:
        embedding.fill(context.db, context.encoders, progress)
    except ModelUnavailable as error:
        return [f"No vectors were computed; keyword search works. {error}"]
    return []
