"""Make a new database from schema.sql, which is what the migrations produce, but far quicker."""

import sqlite3
from contextlib import closing
from pathlib import Path

from citevault.store import permissions

SCHEMA = Path(__file__).with_name("schema.sql")


def create(path: Path) -> None:
    """Create the database file. If several processes try at once, one wins and all use its file."""
    with permissions.lock(f"{path}.lock"):
        if path.exists():
            return
        # The switch to WAL ignores the busy timeout, so it is made before others see the file.
        fresh = path.with_name(f"{path.name}.new")
        fresh.unlink(missing_ok=True)
        permissions.make_file(fresh)  # SQLite gives its log the same mode
        with closing(sqlite3.connect(fresh)) as connection:
            connection.executescript(
                "PRAGMA page_size = 16384;"
                f" BEGIN; {SCHEMA.read_text(encoding='utf-8')} COMMIT;"
                " PRAGMA journal_mode = WAL"
            )
        fresh.rename(path)
