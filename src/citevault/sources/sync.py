"""Bring the store into line with the files: scan, read what differs, identify it, and record it."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from citevault.index import passages
from citevault.progress import Progress, silent
from citevault.settings import Settings
from citevault.sources import (
    attachments,
    catalog,
    exclusions,
    file_id,
    linked_sheets,
    read_file,
    record_file,
    scan,
)
from citevault.sources.catalog import FileResult
from citevault.sources.exclusions import Exclusion
from citevault.sources.identity import Identified, Matcher
from citevault.sources.read_file import FileOutcome, FileToRead
from citevault.sources.read_in_parallel import read_all
from citevault.sources.record_file import Named
from citevault.sources.roots import UPLOADED, below, distinct
from citevault.sources.scan import Scan
from citevault.sources.source_names import SourceNames
from citevault.sources.walk import Seen
from citevault.store import Database, Row, liveness, stored_path, versions
from citevault.store import results as kept_results
from citevault.store.file_stamp import signature

# A batch bounds memory, the time that others wait to write, and what a crash loses.
BATCH_CHARS = 1_000_000
BATCH_SECONDS = 2


@dataclass
class _Pass:
    results: dict[str, FileResult] = field(default_factory=dict)
    """By path."""
    must_look_further: bool = False
    """It stopped, since a file has left its path and may have gone to one that was not scanned."""
    mails: set[str] = field(default_factory=set)
    """The paths of the files in which it found attachments."""


def sync(
    db: Database,
    settings: Settings,
    paths: Sequence[str] | None,
    progress: Progress = silent,
    named: Named | None = None,
) -> list[FileResult]:
    """Follow the files at or under `paths`, or under every root."""
    if not db.keeps_files():
        return []
    named = named or Named()
    paths = paths and sorted(set(map(attachments.file_of, paths)))
    first = _follow(db, settings, paths, progress, named)
    results = first.results
    if first.must_look_further:
        for path, result in _follow(db, settings, None, progress, named).results.items():
            if result.status in ("added", "updated", "moved", "removed"):
                results[path] = result
            elif any(below(path, asked) for asked in paths or ()):
                results.setdefault(path, result)
    if any(result.status not in ("added", "unchanged", "skipped") for result in results.values()):
        with db.write() as tx:
            kept_results.prune(tx, settings.store.keep_reads_days)
            versions.prune(tx, settings.store.keep_versions_days)
            passages.drop_unused_vectors(tx)
    return sorted(results.values(), key=lambda result: result.source)


def left_to_keeper(db: Database) -> list[str]:
    """A warning, where `sync` has not read the folders."""
    if db.keeps_files():
        return []
    watched = liveness.any_alive(db, liveness.WATCHER)
    now = "follows them" if watched else "is not watching them now"
    return [f"The added folders were not read: another node has them, and {now}."]


def _follow(
    db: Database, settings: Settings, paths: Sequence[str] | None, progress: Progress, named: Named
) -> _Pass:
    """Follow the files on disk, and then the attachments of those that are in the vault."""
    files = scan.take(db, settings, paths, taken_back=named.paths)
    done = _follow_scan(db, settings, files, progress, named)
    mails = files.mails | done.mails
    if done.must_look_further or not mails:
        return done
    attached = _follow_scan(db, settings, scan.take_attachments(db, files, mails), progress, named)
    read_file.attachments_of.cache_clear()
    return replace(attached, results=done.results | attached.results)


def _follow_scan(
    db: Database, settings: Settings, scanned: Scan, progress: Progress, named: Named
) -> _Pass:
    if not scanned.is_whole and scanned.has_departures():
        return _Pass(must_look_further=True)

    done = _Pass()
    unread, to_read = [], []
    for path, step in _plan(db, settings, scanned, named):
        if isinstance(step, FileResult):
            done.results[path] = step
        elif isinstance(step, FileOutcome):
            unread.append(step)
        else:
            to_read.append(step)

    changing = [outcome.path for outcome in unread] + [file.path for file in to_read]
    by_path = scan.identities(scanned, changing)
    to_read.sort(key=lambda file: file.path not in by_path)
    matcher = Matcher(db, by_path, scan.departed(db, scanned) if to_read else [])

    def read() -> Iterator[FileOutcome]:
        progress("Reading", 0, len(to_read))
        for count, outcome in enumerate(read_all(to_read), 1):
            if not scanned.is_whole and matcher.is_replaced(outcome):
                done.must_look_further = True
                return
            progress("Reading", count, len(to_read))
            yield outcome

    # What is now ignored goes at once. What is missing goes last, so that a sync which is killed
    # leaves a moved file's source where the next one looks for it.
    gone = scanned.gone()
    ignored = [row for row in gone if os.path.lexists(row["path"])]
    _forget(db, ignored, [])
    moved_from = set()
    for batch in _batches(matcher.identify(chain(unread, read()))):
        with db.write() as tx:
            for identified in batch:
                result, old_path = record_file.record(tx, identified, named)
                done.results[stored_path(identified.outcome.path)] = result
                moved_from.add(old_path)
                if identified.outcome.attachments:
                    done.mails.add(identified.outcome.path)
    missing = [row for row in gone if not os.path.lexists(row["path"])]
    _forget(db, missing, scanned.absent_exclusions() if scanned.is_whole else [])
    for row in gone:
        if row["source_id"] and row["path"] not in moved_from:
            done.results[row["path"]] = FileResult(row["name"], "removed")
    return done


def _forget(db: Database, files: Sequence[Row], absent: Sequence[Exclusion]) -> None:
    if not files and not absent:
        return
    with db.write() as tx:
        for row in files:
            catalog.forget(tx, row["path"])
        for exclusion in absent:
            if exclusion.path and (unfollowed := exclusions.at(tx, exclusion.path)):
                exclusions.update(tx, replace(unfollowed, missing=True))


def _plan(
    db: Database, settings: Settings, scanned: Scan, named: Named
) -> Iterator[tuple[str, FileResult | FileOutcome | FileToRead]]:
    """For each path: its result if nothing has changed, else what to record, or to read."""
    names = _names(db, scanned)
    excluded = scanned.excluded_files()
    taken_out = frozenset(
        one.file_hash for one in scanned.exclusions if one.file_hash and one.bars_copies
    )
    for path, entry in scanned.seen.items():
        exclusion = excluded.get(path)
        if named.takes_back(path, exclusion):
            exclusion = None
        step = _examine(entry, names[path], scanned.known.get(path), exclusion, settings)
        if isinstance(step, FileToRead):
            step = replace(step, taken_out=taken_out)
        yield path, step


def _names(db: Database, scanned: Scan) -> dict[str, str]:
    """The name of each listed path: the one that it has, or else one that no other has."""
    with db.read() as tx:
        # ";" sorts straight after ":", so this range is a prefix that can use the index.
        uploaded = tx.rows("SELECT name FROM files WHERE path BETWEEN ? AND 'upload;'", UPLOADED)
        taken = {name for (name,) in uploaded}
        taken |= {row["name"] for path, row in scanned.known.items() if path in scanned.seen}
        source_names = SourceNames(tx)
        names = {}
        for path, entry in scanned.seen.items():
            row = scanned.known.get(path)
            if row and row["name"].endswith("/") == entry.is_folder:
                names[path] = row["name"]
                continue
            name = source_names.of(entry.root, entry.path, is_file=not entry.is_folder)
            name += "/" if entry.is_folder else ""
            # Two spellings of one name can stand side by side on disk.
            names[path] = distinct(name, taken, not entry.is_folder)
            taken.add(names[path])
    return names


def _examine(
    entry: Seen, name: str, row: Row | None, exclusion: Exclusion | None, settings: Settings
) -> FileResult | FileOutcome | FileToRead:
    if not entry.status:
        state: read_file.State = "skipped" if entry.skipped else "unavailable"
        reason = entry.skipped or entry.unavailable
        if row and (row["state"], row["reason"]) == (state, reason):
            return catalog.unchanged(name, state, reason)
        return FileOutcome(entry.root, entry.path, name, state, reason)
    known_hash = None
    if row and _was_read_alike(
        row, read_file.recipe(entry.root, name, settings.encoders), exclusion
    ):
        if file_id.signature_in(row["signature"]) == signature(entry.status):
            return catalog.unchanged(name, row["state"], row["reason"])
        if row["state"] == "indexed":
            known_hash = row["file_hash"]
    if exclusion and exclusion.fingerprint is not None:
        known_hash = exclusion.file_hash
    return FileToRead(
        root=entry.root,
        path=entry.path,
        name=name,
        size=entry.status.st_size,
        known_hash=known_hash,
        encoders=settings.encoders,
    )


def _was_read_alike(row: Row, recipe: str, exclusion: Exclusion | None) -> bool:
    """Whether the row still holds, provided that the file has not changed."""
    if row["recipe"] != recipe or linked_sheets.have_changed(row["path"], row["sheets"]):
        return False
    if exclusion:
        return bool(row["reason"] == exclusion.reason)
    return row["reason"] not in (
        exclusions.REMOVED,
        exclusions.PURGED,
        exclusions.ALIKE,
        exclusions.COPY,
    )


def _batches(files: Iterable[Identified]) -> Iterator[list[Identified]]:
    batch: list[Identified] = []
    size, began = 0, time.monotonic()
    for file in files:
        batch.append(file)
        if file.outcome.content:
            size += len(file.outcome.content.source.text)
        if size > BATCH_CHARS or time.monotonic() - began > BATCH_SECONDS:
            yield batch
            batch, size, began = [], 0, time.monotonic()
    if batch:
        yield batch
