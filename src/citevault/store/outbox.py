"""The vault's own files follow the database: a transaction says what they must hold, and a
flush writes them. A flush can be repeated, so whoever comes next finishes what a crash left."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from citevault.errors import StoreError
from citevault.store.database import Database, Row, Transaction
from citevault.store.file_stamp import signature

KEPT = ".citevault/kept"
SPARED = "wiki/"


def hash_of(data: bytes) -> str:
    return "sha256:" + hashlib.sha256(data).hexdigest()


def put(tx: Transaction, path: str, text: str | None) -> None:
    """`path` is relative to the vault. With None, the file is to be deleted."""
    data = None if text is None else text.encode()
    tx.run(
        "INSERT INTO outbox VALUES (?, ?, ?, ?) ON CONFLICT (path)"
        " DO UPDATE SET hash = excluded.hash, content = excluded.content,"
        " from_afar = outbox.from_afar OR excluded.from_afar",
        *(path, None if data is None else hash_of(data), data, not tx.keeps_files()),
    )


def saw(tx: Transaction, path: str, file_hash: str | None, file_signature: str = "") -> None:
    """Record what is on disk. These bytes may now be replaced, so they must be retained."""
    tx.run("DELETE FROM vault_files WHERE path = ?", path)
    if file_hash:
        tx.run("INSERT INTO vault_files VALUES (?, ?, ?)", path, file_hash, file_signature)


@contextmanager
def writing(db: Database, vault: Path) -> Iterator[None]:
    """Around all work on the files, which one process does at a time."""
    from filelock import FileLock

    try:
        with db.files_turn, FileLock(f"{db.path}.files.lock"):
            yield
    except OSError as error:
        raise StoreError(
            f"The files of {vault} are behind its database:"
            f" {error.strerror}{f' at {error.filename}' if error.filename else ''}.",
            "Nothing is lost. Free some space or allow writing, and the next command writes them.",
        ) from error


def flush(db: Database, vault: Path) -> list[str]:
    """Within `writing`. A file that someone else changed is copied aside before it is replaced;
    under `SPARED` it is left, and its row waits until its owner has taken the edit in. Not so
    if another node made the change, long ago perhaps: the edit would undo it, even a purge.
    Returns the paths that were left."""
    with db.read() as tx:
        if not tx.keeps_files():
            return []
        # Deletions go first: on a case-blind disk, the old name may be the new one.
        rows = tx.rows(
            "SELECT o.*, f.hash AS seen FROM outbox o LEFT JOIN vault_files f USING (path)"
            " ORDER BY o.hash IS NOT NULL, path"
        )
    done = [(row, written) for row in rows if (written := _follow(vault, row)) is not None]
    left = sorted({row["path"] for row in rows} - {row["path"] for row, _ in done})
    if not done:
        return left
    for folder in {(vault / row["path"]).parent for row, _ in done}:
        _sync_folder(folder)
    with db.write() as tx:
        for row, written in done:
            saw(tx, row["path"], row["hash"], written)
            tx.run(
                "DELETE FROM outbox WHERE path = ? AND coalesce(hash, '') = ?",
                *(row["path"], row["hash"] or ""),
            )
    return left


def _follow(vault: Path, row: Row) -> str | None:
    """The file's new signature, or None if it was left."""
    target = vault / row["path"]
    temporary = target.with_name(f".{hash_of(target.name.encode())[-16:]}.tmp")
    try:
        if row["hash"]:
            _write(temporary, row["content"])
        # Read after the slow part, so that an edit has next to no time to slip in.
        present = target.read_bytes() if target.exists() else None
        if present is not None and hash_of(present) not in (row["seen"], row["hash"]):
            if row["path"].startswith(SPARED) and not row["from_afar"]:
                return None
            _write(vault / KEPT / f"{hash_of(present)[-8:]} {target.name}", present)
        if not row["hash"]:
            target.unlink(missing_ok=True)
            return ""
        temporary.replace(target)
        return signature(target.stat())
    finally:
        if temporary.exists():
            temporary.unlink()


def _write(file: Path, data: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("wb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


def _sync_folder(folder: Path) -> None:
    """A rename survives a power cut only once its folder is synced."""
    if os.name == "posix" and folder.is_dir():
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
