"""Record what became of each file.

Every function reads the rows that it changes inside the caller's transaction, so two processes
may sync the same folder at once.
"""

from dataclasses import dataclass
from typing import Literal

from citevault.index import passages
from citevault.sources.intake import Content, Outcome
from citevault.sources.roots import UPLOADED, printable
from citevault.store import Row, Transaction, acts, versions

Status = Literal["added", "updated", "unchanged", "moved", "removed", "skipped", "failed"]


@dataclass(frozen=True)
class FileResult:
    source: str
    status: Status
    reason: str | None = None


def unchanged(name: str, state: str, reason: str | None) -> FileResult:
    if state == "unavailable":
        return FileResult(name, "failed", f"Unavailable: {reason}")
    statuses: dict[str, Status] = {"indexed": "unchanged", "skipped": "skipped", "failed": "failed"}
    return FileResult(name, statuses[state], reason)


def stored_path(path: str) -> str:
    """The path itself, unless it is not valid UTF-8."""
    return path.encode(errors="backslashreplace").decode()


def record(tx: Transaction, outcome: Outcome) -> tuple[FileResult, str | None]:
    """The result, and the name that the source had if it moved."""
    path = stored_path(outcome.path)
    row = tx.row("SELECT * FROM files WHERE path = ?", path)
    source_id: int | None = row["source_id"] if row else None
    reason = outcome.reason and printable(outcome.reason)
    result, old_name = unchanged(outcome.name, outcome.state, reason), None
    if tx.value("SELECT 1 FROM exclusions WHERE path = ?", path) and outcome.state == "indexed":
        return FileResult(outcome.name, "skipped", "It was removed while it was read."), None
    if outcome.content:
        source_id, status, old_name = _store(tx, outcome, outcome.content, source_id)
        result = FileResult(outcome.name, status, f"From {old_name}." if old_name else reason)
        acts.made(tx, status, outcome.name, outcome.content.source.digest)
    elif outcome.state == "indexed":
        tx.run(
            "UPDATE files SET signature = ? WHERE path = ? AND state = 'indexed'",
            *(outcome.signature, path),
        )
        return unchanged(outcome.name, "indexed", row["reason"] if row else None), None
    elif source_id and outcome.state != "unavailable":
        retire(tx, source_id)  # what is indexed is no longer what the file says
        source_id = None
    if row:
        tx.run("DELETE FROM files WHERE path = ?", path)
    tx.run(
        "INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?)",
        *(path, outcome.name, outcome.state, reason, outcome.signature, outcome.recipe, source_id),
    )
    return result, old_name


def forget(tx: Transaction, path: str) -> None:
    """The file is gone. Its versions stay, and it is revived if the same bytes turn up."""
    source_id = tx.value("DELETE FROM files WHERE path = ? RETURNING source_id", path)
    if source_id:
        retire(tx, source_id)
    tx.run("DELETE FROM roots WHERE path = ? AND is_file", path)
    if path.startswith(UPLOADED):
        tx.run("DELETE FROM uploads WHERE name = ?", path.removeprefix(UPLOADED))


def retire(tx: Transaction, source_id: int) -> None:
    tx.run("UPDATE sources SET state = 'removed' WHERE id = ? AND state = 'current'", source_id)
    passages.remove(tx, source_id)
    versions.retire(tx, source_id)


def _store(
    tx: Transaction, outcome: Outcome, content: Content, source_id: int | None
) -> tuple[int, Status, str | None]:
    source, root = content.source, outcome.root
    before = (
        tx.row("SELECT * FROM sources WHERE id = ?", source_id)
        if source_id
        else _earlier_self(tx, outcome.path, content.file_hash)
    )
    values = [source.name, root.namespace, root.doc_type, source.digest, source.path]
    values += [content.file_hash, source.kind, source.visibility]
    if before:
        stored: int = before["id"]
        versions.retire(tx, stored)
        tx.run(
            "UPDATE sources SET name = ?, namespace = ?, doc_type = ?, digest = ?, path = ?,"
            " file_hash = ?, kind = ?, visibility = ?, state = 'current' WHERE id = ?",
            *(*values, stored),
        )
    else:
        # Not RETURNING, before which FTS5 would write out its buffer, for each file.
        tx.run(
            "INSERT INTO sources"
            " (name, namespace, doc_type, digest, path, file_hash, kind, visibility, state)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, 'current')",
            *values,
        )
        stored = tx.value("SELECT max(id) FROM sources")
    versions.retain(tx, stored, source)
    passages.replace(tx, stored, content.entries, content.tags)
    if before and before["path"] != source.path:
        return stored, "moved", before["name"]
    if not before or not source_id:
        return stored, "added", None
    return stored, "unchanged" if before["digest"] == source.digest else "updated", None


def _earlier_self(tx: Transaction, path: str, file_hash: str) -> Row | None:
    """The removed source that a new file continues: the same bytes, else the same place."""
    removed = "SELECT * FROM sources WHERE state = 'removed' AND "
    in_place = tx.row(removed + "path = ? ORDER BY id DESC LIMIT 1", path)
    if in_place and in_place["file_hash"] == file_hash:
        return in_place
    # A file that only failed to read is still where it was, and has not moved.
    gone = "file_hash = ? AND NOT EXISTS (SELECT 1 FROM files WHERE path = sources.path) LIMIT 1"
    return tx.row(removed + gone, file_hash) or in_place
