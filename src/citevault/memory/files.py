"""A shared memory's Markdown file. A private one has none."""

from citevault.context import Context
from citevault.errors import StoreError
from citevault.memory import citation_binding, file_format, records
from citevault.memory.records import Record
from citevault.store import Transaction, edits, outbox

INBOX, COMMITTED = "memory/inbox", "memory/committed"
FOLDERS = {"proposed": INBOX, "committed": COMMITTED}
_NOT_RETAINED = outbox.hash_of(b"")


def path_of(record: Record) -> str | None:
    """Named by id, so that no listing or git log keeps a purged memory's words."""
    has_file = record.standing and not record.private
    return f"{FOLDERS[record.state]}/{record.id}.md" if has_file else None


def committed_path(memory_id: str) -> str:
    """A proposal has a file there too if it came as one, as by `git pull`."""
    return f"{COMMITTED}/{memory_id}.md"


def text_of(tx: Transaction, record: Record) -> str:
    return file_format.render(record, citation_binding.leads_of(tx, record.citations))


def wanted(tx: Transaction) -> dict[str, str]:
    """What each memory's file should hold, by its path."""
    standing = records.newest(tx, records.STANDING)
    return {path: text_of(tx, record) for record in standing if (path := path_of(record))}


def put(tx: Transaction, record: Record) -> None:
    if path := path_of(record):
        outbox.put(tx, path, text_of(tx, record))


def drop(tx: Transaction, record: Record) -> None:
    if path := path_of(record):
        outbox.put(tx, path, None)
    if tx.value("SELECT 1 FROM vault_files WHERE path = ?", committed_path(record.id)):
        outbox.put(tx, committed_path(record.id), None)


def mark_read(tx: Transaction, file: edits.File, *, retained: bool) -> None:
    """Unless the database has all that it says, the file is copied aside before it is replaced."""
    outbox.saw(tx, file.path, file.hash if retained else _NOT_RETAINED, file.signature)


def flush(context: Context) -> list[str]:
    """After a commit, which stands even if this fails. Returns warnings."""
    try:
        with outbox.writing(context.db, context.settings.vault):
            outbox.flush(context.db, context.settings.vault)
    except StoreError as error:
        return [str(error)]
    return []


def is_edited(tx: Transaction, context: Context, record: Record) -> bool:
    path = path_of(record)
    return bool(path and edits.unseen(tx, context.settings.vault, path))
