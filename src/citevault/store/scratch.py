"""An SQLite database in a file that has no name, so that a killed process leaves no copy of it."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO

from citevault.store import permissions, whole_files
from citevault.store.create_sqlite import SCHEMA
from citevault.store.database import REVISION, Database
from citevault.store.sqlite import Sqlite

# Offsets in SQLite's file header.
_LOG_FLAGS = 18  # two bytes that say whether it uses a write-ahead log
_CHANGE_COUNTER = 24  # four bytes; a connection drops its cache when they change
_WITH_LOG = b"\2\2"
_WITHOUT_LOG = b"\1\1"


class _UnclosableConnection(sqlite3.Connection):
    """A file with no name cannot be opened again, so its borrowers may not close it."""

    def close(self) -> None:
        pass


class Scratch(Sqlite):
    """A database to fill and then save, for one thread. With no journal, it cannot roll back."""

    def __init__(self, folder: Path) -> None:
        permissions.make_folder(folder)
        descriptor, name = tempfile.mkstemp(dir=folder, prefix="scratch-")
        # Skip Sqlite.__init__, which would open the file by its name.
        Database.__init__(self, Path(name), "that is being copied")
        self._idle = []
        self._file = os.fdopen(descriptor, "r+b", buffering=0)
        with self.explained():
            self._sole_connection = sqlite3.connect(
                name, isolation_level=None, factory=_UnclosableConnection
            )
            with suppress(PermissionError):  # Windows deletes no open file
                self.path.unlink()
            self._sole_connection.execute("PRAGMA journal_mode = OFF")

    def close(self) -> None:
        sqlite3.Connection.close(self._sole_connection)
        self._file.close()
        self.path.unlink(missing_ok=True)

    def create_tables(self) -> None:
        with self.explained():
            schema = SCHEMA.read_text(encoding="utf-8")
            self._sole_connection.executescript(f"PRAGMA page_size = 16384; {schema}")

    def copy_from(self, db: Sqlite) -> None:
        """Copy a consistent snapshot of a database. Others may write to it meanwhile."""
        with db._connection() as source:
            source.backup(self._sole_connection)
        self._turn_off_wal()

    def load(self, stream: IO[bytes]) -> None:
        """Fill it from the bytes of a database file, and migrate it to this release."""
        with open(self._file.fileno(), "wb", closefd=False) as output:
            shutil.copyfileobj(stream, output)
        self._turn_off_wal()
        if self._revision() != REVISION:
            from citevault.store.migrate import upgrade

            upgrade(self)

    def compact(self) -> None:
        """Rewrite the file so that no trace of deleted text is left."""
        with self.explained():
            self._sole_connection.execute("VACUUM")

    def save(self, stream: IO[bytes]) -> None:
        """Write it as an ordinary vault's database."""
        self._file.seek(0)
        start = self._file.read(_LOG_FLAGS + len(_WITH_LOG))
        stream.write(start[:_LOG_FLAGS] + _WITH_LOG)
        shutil.copyfileobj(self._file, stream)

    def save_as(self, file: Path) -> None:
        """Make it the database at that path, in one step."""
        permissions.make_folder(file.parent)
        with whole_files.creating(file, 0o600) as stream:
            self.save(stream)

    def _turn_off_wal(self) -> None:
        """Edit the header so that SQLite uses no write-ahead log, which would be a named file."""
        self._file.seek(_CHANGE_COUNTER)
        changes = (int.from_bytes(self._file.read(4)) + 1) % 2**32
        self._file.seek(_CHANGE_COUNTER)
        self._file.write(changes.to_bytes(4))
        self._file.seek(_LOG_FLAGS)
        self._file.write(_WITHOUT_LOG)

    def _connect(self) -> sqlite3.Connection:
        self._sole_connection.isolation_level = None
        return self._sole_connection
