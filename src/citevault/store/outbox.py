"""Write the vault's own files from the database.

A transaction queues what the files must hold (`put`), and `flush` writes them after it commits. A
flush can be repeated, so the next command finishes whatever a crash left.
"""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from citevault.errors import StoreError
from citevault.store import index_page
from citevault.store.database import Database, Row, Transaction
from citevault.store.file_stamp import signature

KEPT = ".citevault/kept"
"""Where a file is copied before it is replaced, if the database lacks some of its text."""
SPARED = "wiki/"
"""An edited file in this folder is not replaced until its edit has been imported."""
_KEEP_TASK = "keep_file "
"""In `upkeep`, followed by the hash of a file that is to be copied to `KEPT`."""

ToKeep = Callable[[str, bytes], bytes]
"""Given a file's path and bytes, it returns what may be copied to `KEPT`."""


def hash_of(data: bytes) -> str:
    return "sha256:" + hashlib.sha256(data).hexdigest()


def put(tx: Transaction, path: str, text: str | None) -> None:
    """Queue a file to be written, or with None to be deleted. `path` is relative to the vault."""
    data = None if text is None else text.encode()
    file_hash = None if data is None else hash_of(data)
    by_another_node = not tx.keeps_files()
    tx.run(
        "INSERT INTO outbox (path, hash, content, from_afar) VALUES (?, ?, ?, ?) ON CONFLICT (path)"
        " DO UPDATE SET hash = excluded.hash, content = excluded.content,"
        " from_afar = outbox.from_afar OR excluded.from_afar",
        path,
        file_hash,
        data,
        by_another_node,
    )


def record_seen(
    tx: Transaction, path: str, file_hash: str | None, file_signature: str = ""
) -> None:
    """Record what is on disk at a path, or with None that nothing is.

    A flush may now replace these bytes, so the caller must store them or call `keep`.
    """
    tx.run("DELETE FROM vault_files WHERE path = ?", path)
    if file_hash:
        tx.run(
            "INSERT INTO vault_files (path, hash, signature) VALUES (?, ?, ?)",
            path,
            file_hash,
            file_signature,
        )


def keep(tx: Transaction, file_hash: str) -> None:
    """Have the file with this hash copied to `KEPT` if a flush ever replaces or deletes it."""
    tx.run("INSERT INTO upkeep (task) VALUES (?) ON CONFLICT DO NOTHING", _KEEP_TASK + file_hash)


def paths_to_keep(tx: Transaction) -> list[str]:
    """Return the paths of the files on disk that `keep` was called for."""
    if not tx.value("SELECT 1 FROM upkeep WHERE task LIKE ?", f"{_KEEP_TASK}%"):
        return []
    rows = tx.rows(
        "SELECT path FROM vault_files JOIN upkeep ON task = ? || hash ORDER BY path", _KEEP_TASK
    )
    return [path for (path,) in rows]


@contextmanager
def writing(db: Database, vault: Path) -> Iterator[None]:
    """Hold the lock on the vault's files, so that one process works on them at a time."""
    from filelock import FileLock

    try:
        with db.files_turn, FileLock(f"{db.path}.files.lock"):
            yield
    except OSError as error:
        where = f" at {error.filename}" if error.filename else ""
        raise StoreError(
            f"The files of {vault} are behind its database: {error.strerror}{where}.",
            "Nothing is lost. Free some space or allow writing, and the next command writes them.",
        ) from error


def flush(db: Database, vault: Path, to_keep: ToKeep | None = None) -> list[str]:
    """Write the queued files, within `writing`. Returns the paths that were left unwritten.

    A file that someone else changed is copied to `KEPT` before it is replaced. Under `SPARED` it
    is left instead, and stays queued until its edit is imported. The exception is a change that
    another node queued, perhaps long ago: importing the edit would undo that, even a purge.

    A file under `SPARED` may hold purged sentences, which only the wiki can find. So it is copied
    through the wiki's `to_keep`, and a flush without that leaves it queued.
    """
    with db.read() as tx:
        if not tx.keeps_files():
            return []
        # Deletions go first: on a case-blind disk, the old name may be the new one.
        queued = tx.rows(
            "SELECT o.*, f.hash AS seen FROM outbox o LEFT JOIN vault_files f USING (path)"
            " ORDER BY o.hash IS NOT NULL, path"
        )
        marked = set(paths_to_keep(tx))
    written, left = [], []
    for row in queued:
        new_signature = _apply(vault, row, to_keep, keep_copy=row["path"] in marked)
        if new_signature is None:
            left.append(row["path"])
        else:
            written.append((row, new_signature))
    if written:
        for folder in {(vault / row["path"]).parent for row, _ in written}:
            _sync_folder(folder)
        with db.write() as tx:
            for row, new_signature in written:
                if row["path"] != index_page.PATH:  # it tells by itself whether it was edited
                    record_seen(tx, row["path"], row["hash"], new_signature)
                tx.run(
                    "DELETE FROM outbox WHERE path = ? AND coalesce(hash, '') = ?",
                    row["path"],
                    row["hash"] or "",
                )
    return sorted(left)


def _apply(vault: Path, row: Row, to_keep: ToKeep | None, *, keep_copy: bool) -> str | None:
    """Write or delete one queued file. Returns its new signature, or None if it was left."""
    target = vault / row["path"]
    temporary = target.with_name(f".{hash_of(target.name.encode())[-16:]}.tmp")
    try:
        if row["hash"]:
            _write(temporary, row["content"])
        # Read after the slow part, so that an edit has next to no time to slip in.
        if row["path"] == index_page.PATH:
            if not index_page.is_taken(vault):
                temporary.replace(target)
            return ""
        present = target.read_bytes() if target.exists() else None
        if present is not None and hash_of(present) != row["hash"]:
            is_edited = hash_of(present) != row["seen"]
            if is_edited and row["path"].startswith(SPARED) and not row["from_afar"]:
                return None
            if is_edited or keep_copy:
                if row["path"].startswith(SPARED):
                    if not to_keep:
                        return None
                    present = to_keep(row["path"], present)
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
