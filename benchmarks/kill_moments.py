"""Watch a command from outside, and kill it some time after a moment in its work.

The moments are when it opens the database, first writes to it, begins to write the lock file, and
tells an agent that it has its answer.
"""

import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from workload import Run

from citevault.sources.skips import LOCK_FILE

LOCK = "began the lock"
ANSWER = "took an answer"
POLL_SECONDS = 0.002
Look = Callable[[], set[str]]
"""Returns the moments that show now."""


@contextmanager
def watching(vault: Path, url: str | None) -> Iterator[Look]:
    """Begin before the command does. `url` is that of PostgreSQL, if the vault is there."""
    before = _lock_files(vault)
    with _postgres(url) if url else _sqlite(vault) as in_database:
        yield lambda: in_database() | ({LOCK} if _lock_files(vault) != before else set())


def kill_after(
    run: Run, look: Look, moment: str = "opened", delay: float = float("inf")
) -> dict[str, float]:
    """Kill its process group `delay` seconds after `moment`, unless it replies first.

    Returns, for each moment seen, how long it went on with the database open.
    """
    first_seen = {}
    last_open = 0.0
    while not run.listening.done():
        now = time.perf_counter()
        if any("submitted" in reply for reply in run.replies):
            first_seen.setdefault(ANSWER, now)
        for name in look():
            first_seen.setdefault(name, now)
            if name == "opened":
                last_open = now
        if moment in first_seen and now - first_seen[moment] >= delay:
            os.killpg(run.process.pid, signal.SIGKILL)
            break
        time.sleep(POLL_SECONDS)
    return {name: max(0, last_open - then) for name, then in first_seen.items()}


def _lock_files(vault: Path) -> dict[str, int]:
    """The lock and any copy that is being written, each with its time of change."""
    found = {}
    for entry in os.scandir(vault):
        if LOCK_FILE in entry.name:
            with suppress(FileNotFoundError):
                found[entry.name] = entry.stat().st_mtime_ns
    return found


@contextmanager
def _sqlite(vault: Path) -> Iterator[Look]:
    """SQLite's log shows the moments, since it is removed whenever the last connection closes."""
    log = vault / ".citevault" / "state.db-wal"

    def look() -> set[str]:
        try:
            return {"opened", "wrote"} if log.stat().st_size else {"opened"}
        except FileNotFoundError:
            return set()

    yield look


@contextmanager
def _postgres(url: str) -> Iterator[Look]:
    """A session that writes gets a transaction id, which shows while it runs and afterwards."""
    import psycopg

    next_id = "pg_snapshot_xmax(pg_current_snapshot())::text"
    with psycopg.connect(url, autocommit=True) as connection:
        [(began, first_id)] = connection.execute(f"SELECT now(), {next_id}")
        sessions = (
            f"SELECT backend_xid IS NOT NULL OR {next_id} != %s FROM pg_stat_activity"
            " WHERE backend_start > %s AND backend_type = 'client backend'"
        )

        def look() -> set[str]:
            have_written = [wrote for (wrote,) in connection.execute(sessions, [first_id, began])]
            if any(have_written):
                return {"opened", "wrote"}
            return {"opened"} if have_written else set()

        yield look
