"""Follow the added folders and the wiki. Of the processes on a vault, one does it at a time."""

import logging
import math
import os
import threading
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from citevault import logs, search
from citevault.access import CARETAKER
from citevault.errors import CitevaultError
from citevault.memory import recall
from citevault.sources import skips, sources_file, watch_events
from citevault.sources.roots import Root, all_roots, enclosing
from citevault.sources.sync import sync
from citevault.store import Actor, Stopped, git, liveness
from citevault.store.database import Disconnected
from citevault.store.file_stamp import signature
from citevault.vault import Vault, context_of
from citevault.wiki.files import finish_flush
from citevault.worker import automatic_jobs

TICK_SECONDS = 2
# Events for what belongs together, such as a save by renaming, come within this time.
STEP_SECONDS = 0.2
# Network drives send no events, and the system drops them when there are too many.
SWEEP_SECONDS = 300
SWEEP_WITHOUT_EVENTS_SECONDS = 30


class Watcher(threading.Thread):
    def __init__(self, vault: Vault) -> None:
        super().__init__(name="watcher", daemon=True)
        self._vault, self._context = vault, context_of(vault)
        self._settings, self._stopping = self._context.settings, threading.Event()
        self._db = self._context.db.acting(Actor(CARETAKER.name, fence=lambda _: self._go_on()))
        self._own = [str(self._settings.vault / name) for name in ("wiki", "memory")]
        self._barred = [*skips.vault_paths(self._settings)]
        self._generation: int | None = None
        self._sources: tuple[object, ...] | None = None
        self._compile_at = math.inf

    def stop(self) -> None:
        self._stopping.set()

    def ended(self, grace: float) -> bool:
        if self.is_alive():
            self.join(grace)
        return not self.is_alive()

    def run(self) -> None:
        lock = FileLock(f"{self._db.path}.watch.lock", blocking=False)
        while not self._stopping.is_set():
            try:
                with lock:
                    while self._db.keeps_files():
                        with liveness.present(self._context.db, liveness.WATCHER):
                            self._follow()
                self._stopping.wait(TICK_SECONDS)
            except (Timeout, Disconnected):
                self._stopping.wait(TICK_SECONDS)
            except Stopped:
                return
            except CitevaultError as error:
                logs.event("watching failed", logging.ERROR, error=error.message)
                self._stopping.wait(SWEEP_WITHOUT_EVENTS_SECONDS)
            except Exception as error:
                logs.failure("watching failed", error)
                self._stopping.wait(SWEEP_WITHOUT_EVENTS_SECONDS)

    def _go_on(self) -> None:
        if self._stopping.is_set():
            raise Stopped

    def _follow(self) -> None:
        """Until there are other folders to watch."""
        roots = self._roots()
        folders, files = self._folders(roots), _signatures(roots)
        self._notice()
        sweep_at = 0.0  # after the watch has begun, so that nothing slips between the two
        for changed, sweep_seconds in self._events(folders, roots):
            # An editor replaces a single file by another, which a watch on it would miss.
            roots, before = self._roots(), files
            files = _signatures(roots)
            changed |= {path for path in files if files[path] != before.get(path)}
            if time.monotonic() > sweep_at:
                self._sync(None)
                sweep_at = time.monotonic() + sweep_seconds
            elif changed:
                with self._db.read() as tx:
                    paths = watch_events.scopes(tx, changed)
                self._sync(paths)
            self._notice()
            if self._folders(roots) != folders or not self._db.keeps_files():
                return

    def _events(self, folders: dict[str, int], roots: list[Root]) -> Iterator[tuple[set[str], int]]:
        """The paths that changed, at least once a tick, and how long a sweep may wait."""
        import watchfiles

        def wanted(change: watchfiles.Change, path: str) -> bool:
            root = enclosing(roots, path)
            if path.startswith(tuple(self._own)) and path.endswith(".md"):
                return True
            return bool(
                root and watch_events.may_matter(path, root, self._barred) and not _is_log(path)
            )

        try:
            for events in (
                watchfiles.watch(
                    *folders,
                    watch_filter=wanted,
                    step=int(1000 * STEP_SECONDS),
                    rust_timeout=1000 * TICK_SECONDS,
                    yield_on_timeout=True,
                    stop_event=self._stopping,
                    ignore_permission_denied=True,
                )
                if folders
                else ()
            ):
                yield {path for _, path in events}, SWEEP_SECONDS
        except (OSError, RuntimeError) as error:  # such as the system's limit on watches
            logs.event("no events: folders are swept", logging.WARNING, error=str(error))
        while not self._stopping.wait(TICK_SECONDS):
            yield set(), SWEEP_WITHOUT_EVENTS_SECONDS
        raise Stopped

    def _roots(self) -> list[Root]:
        with self._db.read() as tx:
            return all_roots(tx)

    def _folders(self, roots: list[Root]) -> dict[str, int]:
        """With their inodes: one that is mounted or made again needs a new watch."""
        wanted = [*self._own, *(root.path for root in roots if not root.is_file)]
        return {path: Path(path).stat().st_ino for path in wanted if os.path.isdir(path)}  # noqa: PTH112

    def _sync(self, paths: list[str] | None) -> None:
        warnings = finish_flush(self._context)
        warnings += search.refresh(self._context) + recall.take_in_edits(self._context)
        sources_file.import_changes(self._db, self._settings)
        synced = sync(self._db, self._settings, paths) if paths != [] else []
        sources_file.save(self._db, self._settings, by_command=False)
        counts = Counter(f.status for f in synced if f.status not in ("unchanged", "skipped"))
        if counts.keys() - {"failed"} or (counts and paths) or warnings:
            logs.event("synced", files=counts, warnings=len(warnings))

    def _notice(self) -> None:
        """Whichever process changed the index: ask for vectors, and for pages once it is quiet."""
        with self._db.read() as tx:
            generation = tx.value("SELECT generation FROM index_state")
            from_other_nodes = tx.value("SELECT 1 FROM outbox WHERE from_afar LIMIT 1")
        if from_other_nodes:
            finish_flush(self._context)
            git.commit(self._settings.vault, "Follow what other nodes published")
        if generation != self._generation:
            self._generation = generation
            automatic_jobs.embed_soon(self._vault)
            if self._settings.watch.compile:
                before, self._sources = self._sources, self._state_of_sources()
                if before and before != self._sources:
                    self._compile_at = time.monotonic() + self._settings.watch.quiet_seconds
        if time.monotonic() > self._compile_at:
            self._compile_at = math.inf
            automatic_jobs.compile_soon(self._vault)

    def _state_of_sources(self) -> tuple[object, ...]:
        with self._db.read() as tx:
            [row] = tx.rows(
                "SELECT count(*), max(created_at), max(retired_at), count(retired_at)"
                " FROM versions JOIN sources ON id = source_id WHERE kind = 'file'"
            )
        return tuple(row)


def _is_log(path: str) -> bool:
    """Were our own log followed, each sync would set off the next."""
    try:
        return os.path.samestat(os.lstat(path), os.fstat(2))
    except OSError:
        return False


def _signatures(roots: list[Root]) -> dict[str, str | None]:
    files = [Path(root.path) for root in roots if root.is_file]
    return {str(file): signature(file.stat()) if file.exists() else None for file in files}
