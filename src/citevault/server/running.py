"""Note the address of each server that runs on this vault folder, so that a command can find it.

A server holds a lock beside its address. One that was killed leaves both files, but no lock.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from citevault.store import Database


@contextmanager
def announced(db: Database, url: str) -> Iterator[None]:
    """Let `addresses` give this address while the block lasts."""
    _folder(db).mkdir(exist_ok=True)
    file = _folder(db) / f"{secrets.token_hex(8)}.url"
    with FileLock(file.with_suffix(".lock")):
        addresses(db)  # which clears away those of killed servers
        file.write_text(url, encoding="utf-8")
        try:
            yield
        finally:
            _remove(file)


def addresses(db: Database) -> list[str]:
    """Return the addresses of the servers that are running."""
    found = []
    for file in sorted(_folder(db).glob("*.url")):
        try:
            with FileLock(file.with_suffix(".lock"), timeout=0):
                _remove(file)
        except Timeout:
            with suppress(FileNotFoundError):  # it has just stopped
                found.append(file.read_text(encoding="utf-8"))
    return [url for url in found if url]


def _remove(file: Path) -> None:
    file.unlink(missing_ok=True)
    with suppress(OSError):  # Windows keeps a file that is open
        file.with_suffix(".lock").unlink()


def _folder(db: Database) -> Path:
    return db.path.with_name(f"{db.path.name}.servers")
