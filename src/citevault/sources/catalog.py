"""Record what became of each file.

Every function reads the rows that it changes inside the caller's transaction, so two processes
may sync the same folder at once.
"""

import json
from dataclasses import dataclass
from typing import Literal

from citevault.evidence.escaping import printable
from citevault.index import passages
from citevault.sources import attachments, fingerprints
from citevault.sources.edited_text import is_edit
from citevault.sources.read_file import Content, FileOutcome
from citevault.sources.roots import UPLOADED
from citevault.store import Row, Transaction, activity_log, stored_path, versions

Status = Literal["added", "updated", "unchanged", "moved", "removed", "skipped", "failed"]


@dataclass(frozen=True)
class FileResult:
    source: str
    status: Status
    reason: str | None = None


def unchanged(name: str, state: str, reason: str | None) -> FileResult:
    """The result for a file that is as its row in `files` says."""
    if state == "unavailable":
        return FileResult(name, "failed", f"Unavailable: {reason}")
    statuses: dict[str, Status] = {"indexed": "unchanged", "skipped": "skipped", "failed": "failed"}
    return FileResult(name, statuses[state], reason)


def record(
    tx: Transaction, outcome: FileOutcome, *, continues: int | None = None
) -> tuple[FileResult, str | None]:
    """Store what was read. `continues` is the source that the file is, if not its path's own.

    Returns the result, and the path that the source had if it moved.
    """
    path = stored_path(outcome.path)
    row = tx.row("SELECT * FROM files WHERE path = ?", path)
    source_id: int | None = row["source_id"] if row else None
    reason = outcome.reason and printable(outcome.reason)
    result, old_path = unchanged(outcome.name, outcome.state, reason), None
    if outcome.content:
        before = _source_so_far(tx, path, outcome.content, source_id, continues)
        status: Status = "added"
        said = reason
        if before and before["path"] != outcome.content.source.path:
            status = "moved"
            said = f"From {before['name']}."
            old_path = before["path"]
        elif before and before["id"] == source_id:
            status = "unchanged" if before["digest"] == outcome.content.source.digest else "updated"
        source_id = _store(tx, outcome, outcome.content, before)
        if before and _is_rereading(before, row, outcome, outcome.content):
            digest = outcome.content.source.digest
            versions.record_rereading(tx, source_id, before=before["digest"], after=digest)
        result = FileResult(outcome.name, status, said)
        activity_log.record_job_output(tx, status, outcome.name, outcome.content.source.digest)
    elif outcome.state == "indexed":
        tx.run(
            "UPDATE files SET signature = ? WHERE path = ? AND state = 'indexed'",
            outcome.signature,
            path,
        )
        return unchanged(outcome.name, "indexed", row["reason"] if row else None), None
    elif source_id and outcome.state != "unavailable":
        retire(tx, source_id)  # what is indexed is no longer what the file says
        source_id = None
    if row:
        tx.run("DELETE FROM files WHERE path = ?", path)
    tx.run(
        "INSERT INTO files (path, name, state, reason, signature, recipe, source_id,"
        " attachments, sheets) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        path,
        outcome.name,
        outcome.state,
        reason,
        outcome.signature,
        outcome.recipe,
        source_id,
        json.dumps(outcome.attachments) if outcome.attachments and source_id else None,
        outcome.sheets,
    )
    return result, old_path


def add_removed(tx: Transaction, outcome: FileOutcome, content: Content) -> int:
    """Retain a file's text as that of a source which is not in the vault. Returns its id."""
    source_id = _store(tx, outcome, content, before=None)
    retire(tx, source_id)
    return source_id


def forget(tx: Transaction, path: str) -> None:
    """Drop a file that is gone. Its source is removed, and its versions stay."""
    source_id = tx.value("DELETE FROM files WHERE path = ? RETURNING source_id", path)
    if source_id:
        retire(tx, source_id)
    tx.run("DELETE FROM roots WHERE path = ? AND is_file", path)
    if path.startswith(UPLOADED):
        tx.run("DELETE FROM uploads WHERE name = ?", path.removeprefix(UPLOADED))


def retire(tx: Transaction, source_id: int) -> None:
    """Take a source out of search. Its versions stay until they are pruned."""
    tx.run("UPDATE sources SET state = 'removed' WHERE id = ? AND state = 'current'", source_id)
    passages.remove(tx, source_id)
    versions.retire(tx, source_id)


def _source_so_far(
    tx: Transaction, path: str, content: Content, at_path: int | None, continues: int | None
) -> Row | None:
    """The source of which this content is the next version. It is freed from its old path."""
    select = "SELECT * FROM sources WHERE id = ? AND state != 'purged'"
    if continues and continues != at_path and (moved := tx.row(select, continues)):
        tx.run("DELETE FROM files WHERE source_id = ?", continues)
        if at_path:
            retire(tx, at_path)  # it was overwritten
        return moved
    if at_path:
        return tx.row(select, at_path)
    return _earlier_self(tx, path, content)


def _earlier_self(tx: Transaction, path: str, content: Content) -> Row | None:
    """A source that went in an earlier sync, and is back: the same bytes anywhere, or an edit of
    its text in the same place."""
    removed = "SELECT * FROM sources s WHERE state = 'removed'"
    in_place = tx.row(f"{removed} AND path = ? ORDER BY id DESC LIMIT 1", path)
    if in_place and in_place["file_hash"] == content.file_hash:
        return in_place
    # A file that only failed to read is still where it was, and has not moved.
    same_bytes = tx.row(
        f"{removed} AND file_hash = ? AND coalesce(attached_to, 0) = ? AND NOT EXISTS"
        " (SELECT 1 FROM files WHERE path = s.path AND source_id IS NULL) LIMIT 1",
        content.file_hash,
        _mail_of(tx, path) or 0,
    )
    if same_bytes or not in_place:
        return same_bytes
    text = versions.text_of(tx, in_place["id"], in_place["digest"]) or ""
    old, new = fingerprints.of_text(text), fingerprints.of_text(content.source.text)
    is_alike = fingerprints.likeness(old, new) >= fingerprints.MOSTLY_SAME
    return in_place if is_alike and is_edit(text, content.source.text, path, path) else None


def _mail_of(tx: Transaction, path: str) -> int | None:
    """The id of the source that the file is attached to."""
    if not attachments.is_attached(path):
        return None
    select = "SELECT source_id FROM files WHERE path = ?"
    mail_id: int | None = tx.value(select, attachments.file_of(path))
    return mail_id


def _is_rereading(before: Row, row: Row | None, outcome: FileOutcome, content: Content) -> bool:
    """Whether only the reader has changed. A page also changes with its style sheets."""
    if outcome.sheets and (not row or row["recipe"] == outcome.recipe):
        return False
    has_same_bytes = before["file_hash"] == content.file_hash
    return bool(has_same_bytes and before["digest"] != content.source.digest)


def _store(tx: Transaction, outcome: FileOutcome, content: Content, before: Row | None) -> int:
    source, root = content.source, outcome.root
    values = [source.name, root.namespace, root.doc_type, source.digest, source.path]
    values += [content.file_hash, source.kind, source.visibility]
    if before:
        source_id: int = before["id"]
        versions.retire(tx, source_id)
        tx.run(
            "UPDATE sources SET name = ?, namespace = ?, doc_type = ?, digest = ?, path = ?,"
            " file_hash = ?, kind = ?, visibility = ?, state = 'current' WHERE id = ?",
            *values,
            source_id,
        )
    else:
        source_id = tx.value(
            "INSERT INTO sources"
            " (name, namespace, doc_type, digest, path, file_hash, kind, visibility, state)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, 'current') RETURNING id",
            *values,
        )
    versions.retain(tx, source_id, source)
    if mail_id := _mail_of(tx, outcome.path):
        tx.run("UPDATE sources SET attached_to = ? WHERE id = ?", mail_id, source_id)
    passages.replace(tx, source_id, content.entries, content.tags)
    return source_id
