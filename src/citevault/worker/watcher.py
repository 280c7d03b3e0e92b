"""Watch the added folders and the wiki, and sync what changes. One process does so at a time."""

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
# Related events, such as those of a save by renaming, arrive within this time.
STEP_SECONDS = 0.2
# Network drives send no events, and the system drops them when there are too many.
SWEEP_SECONDS = 300
SWEEP_WITHOUT_EVENTS_SECONDS = 30


class Watcher(threading.Thread):
    def __init__(self, vault: Vault) -> None:
        super().__init__(name="watcher", daemon=True)
        self._vault = vault
        self._context = context_of(vault)
        self._settings = self._context.settings
        self._stopping = threading.Event()
        actor = Actor(CARETAKER.name, fence=lambda _: self._raise_if_stopping())
        self._db = self._context.db.acting(actor)
        self._markdown_folders = [str(self._settings.vault / name) for name in ("wiki", "memory")]
        self._vault_paths = [*skips.vault_paths(self._settings)]
        self._index_generation: int | None = None
        self._last_sources_state: tuple[object, ...] | None = None
        self._compile_at = math.inf

    def stop(self) -> None:
        self._stopping.set()

    def wait_until_stopped(self, grace: float) -> bool:
        """Wait up to `grace` seconds for the thread to end. Returns whether it did."""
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

    def _raise_if_stopping(self) -> None:
        if self._stopping.is_set():
            raise Stopped

    def _follow(self) -> None:
        """Sync changes as they come. Returns when the set of folders to watch changes."""
        roots = self._roots()
        folders = self._folders(roots)
        files = _signatures(roots)
        self._follow_up()
        # The first full sync comes after the watch has begun, so that no change is missed.
        sweep_at = 0.0
        for changed, sweep_seconds in self._events(folders, roots):
            # An editor replaces a single file by another, which a watch on it would miss.
            roots = self._roots()
            before = files
            files = _signatures(roots)
            changed |= {path for path in files if files[path] != before.get(path)}
            # A sweep during an `add` would read its files too, which it would call unchanged.
            if time.monotonic() > sweep_at and not liveness.any_alive(self._db, liveness.ADDING):
                self._sync(None)
                sweep_at = time.monotonic() + sweep_seconds
            elif changed:
                with self._db.read() as tx:
                    paths = watch_events.scopes(tx, changed)
                self._sync(paths)
            self._follow_up()
            if self._folders(roots) != folders or not self._db.keeps_files():
                return

    def _events(self, folders: dict[str, int], roots: list[Root]) -> Iterator[tuple[set[str], int]]:
        """Yield the changed paths at least once a tick, with the seconds between full syncs."""
        import watchfiles

        def wanted(change: watchfiles.Change, path: str) -> bool:
            root = enclosing(roots, path)
            if path.startswith(tuple(self._markdown_folders)) and path.endswith(".md"):
                return True
            return bool(
                root
                and watch_events.may_matter(path, root, self._vault_paths)
                and not _is_log(path)
            )

        try:
            if folders:
                batches = watchfiles.watch(
                    *folders,
                    watch_filter=wanted,
                    step=int(1000 * STEP_SECONDS),
                    rust_timeout=int(1000 * TICK_SECONDS),
                    yield_on_timeout=True,
                    stop_event=self._stopping,
                    ignore_permission_denied=True,
                )
                for events in batches:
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
        """Map each folder to watch to its inode: a remounted or remade one needs a new watch."""
        wanted = [*self._markdown_folders, *(root.path for root in roots if not root.is_file)]
        return {path: Path(path).stat().st_ino for path in wanted if os.path.isdir(path)}  # noqa: PTH112

    def _sync(self, paths: list[str] | None) -> None:
        """Import edited pages and memories, and sync these paths. None means every folder."""
        warnings = finish_flush(self._context)
        warnings += search.refresh(self._context) + recall.import_files(self._context)
        sources_file.import_changes(self._db, self._settings)
        synced = sync(self._db, self._settings, paths) if paths != [] else []
        sources_file.save(self._db, self._settings, by_command=False)
        counts = Counter(f.status for f in synced if f.status not in ("unchanged", "skipped"))
        # A full sync meets the same broken files each time, so those alone are not logged.
        worth_logging = counts if paths else counts.keys() - {"failed"}
        if worth_logging or warnings:
            logs.event("synced", files=counts, warnings=len(warnings))

    def _follow_up(self) -> None:
        """Act on what any process has changed: write pending files, and submit automatic jobs."""
        with self._db.read() as tx:
            generation = tx.value("SELECT generation FROM index_state")
            from_other_nodes = tx.value("SELECT 1 FROM outbox WHERE from_afar LIMIT 1")
        if from_other_nodes:
            finish_flush(self._context)
            git.commit(self._settings.vault, "Follow what other nodes published")
        if generation != self._index_generation:
            self._index_generation = generation
            automatic_jobs.embed_soon(self._vault)
            if self._settings.watch.compile:
                before = self._last_sources_state
                self._last_sources_state = self._state_of_sources()
                if before and before != self._last_sources_state:
                    self._compile_at = time.monotonic() + self._settings.watch.quiet_seconds
        if time.monotonic() > self._compile_at:
            self._compile_at = math.inf
            automatic_jobs.compile_soon(self._vault)

    def _state_of_sources(self) -> tuple[object, ...]:
        """Return a value that changes whenever a file gains or loses a version."""
        with self._db.read() as tx:
            [row] = tx.rows(
                "SELECT count(*), max(created_at), max(retired_at), count(retired_at)"
                " FROM versions JOIN sources ON id = source_id WHERE kind = 'file'"
            )
        return tuple(row)


def _is_log(path: str) -> bool:
    """Whether this is our own log file. Watching it would make each sync set off the next."""
    try:
        return os.path.samestat(os.lstat(path), os.fstat(2))
    except OSError:
        return False


def _signatures(roots: list[Root]) -> dict[str, str | None]:
    """Stamp each file that was added by itself, so that a change to it can be noticed."""
    files = [Path(root.path) for root in roots if root.is_file]
    return {str(file): signature(file.stat()) if file.exists() else None for file in files}
