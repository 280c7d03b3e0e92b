"""Keep each shared memory's Markdown file in step with the database. Private ones have none."""

from pathlib import Path

from citevault.context import Context
from citevault.errors import StoreError
from citevault.memory import citation_binding, file_format, records
from citevault.memory.records import Record
from citevault.store import Transaction, edits, outbox

INBOX, COMMITTED = "memory/inbox", "memory/committed"
FOLDERS = {"proposed": INBOX, "committed": COMMITTED}
_NOT_RETAINED = outbox.hash_of(b"")


def path_of(record: Record) -> str | None:
    """The path of its file. It is named by id, so that no git log keeps a purged memory's words."""
    if record.private or not record.is_active:
        return None
    return f"{FOLDERS[record.state]}/{record.id}.md"


def committed_path(memory_id: str) -> str:
    """Its path once committed. A proposal that came by `git pull` has a file there already."""
    return f"{COMMITTED}/{memory_id}.md"


def text_of(tx: Transaction, record: Record) -> str:
    return file_format.render(record, citation_binding.leads_of(tx, record.citations))


def wanted(tx: Transaction) -> dict[str, str]:
    """What each memory's file should hold, by its path."""
    active = records.newest(tx, records.ACTIVE)
    return {path: text_of(tx, record) for record in active if (path := path_of(record))}


def put(tx: Transaction, record: Record) -> None:
    """Queue the writing of a memory's file."""
    if path := path_of(record):
        outbox.put(tx, path, text_of(tx, record))


def drop(tx: Transaction, record: Record) -> None:
    """Queue the deletion of a memory's files."""
    if path := path_of(record):
        outbox.put(tx, path, None)
    if tx.value("SELECT 1 FROM vault_files WHERE path = ?", committed_path(record.id)):
        outbox.put(tx, committed_path(record.id), None)


def disown(tx: Transaction, path: str) -> None:
    """Forget a path, so that a file which appears there later is neither deleted nor overlooked."""
    tx.run("DELETE FROM outbox WHERE path = ?", path)
    outbox.record_seen(tx, path, None)


def mark_read(tx: Transaction, file: edits.File, *, retained: bool) -> None:
    """Record that a file was imported.

    Unless it is `retained` (the database has all that it says), it is copied aside before it is
    ever replaced.
    """
    outbox.record_seen(tx, file.path, file.hash if retained else _NOT_RETAINED, file.signature)


def flush(context: Context) -> list[str]:
    """Write the queued files. The database's commit stands even if this fails. Returns warnings."""
    try:
        with outbox.writing(context.db, context.settings.vault):
            outbox.flush(context.db, context.settings.vault)
    except StoreError as error:
        return [str(error)]
    return []


def is_edited(tx: Transaction, context: Context, record: Record) -> bool:
    """Whether its file has changed since it was last written or imported."""
    path = path_of(record)
    return bool(path and edits.has_changed(tx, context.settings.vault, path))


def has_lost_file(tx: Transaction, vault: Path, proposal: Record) -> bool:
    """Whether a proposal came as a file, as by `git pull`, and that file is gone again."""
    path = committed_path(proposal.id)
    came_as_file = tx.value("SELECT 1 FROM vault_files WHERE path = ?", path)
    return bool(came_as_file) and tx.keeps_files() and not (vault / path).exists()
