"""Change a memory's state. Each step updates its row, index and file in the caller's transaction.

proposed → committed → superseded, expired, forgotten
    ↓
rejected, superseded, expired, forgotten

A memory that was forgotten only because its file was deleted is restored if the file returns.

Which memories an approval supersedes is decided in `review_handler.py`.
"""

from citevault.context import Context
from citevault.evidence.source import Source
from citevault.evidence.splitting import split_passages
from citevault.index import passages
from citevault.memory import citation_binding, duplicates, files, records
from citevault.memory.records import ACTIVE, BY_EDIT, Record, State
from citevault.review import items
from citevault.store import Transaction, activity_log, versions

_REASONS: dict[State, str] = {
    "superseded": "It was edited, or a later proposal replaced it.",
    "expired": "It expired while it waited.",
    "forgotten": "It was withdrawn.",
}


def enter(tx: Transaction, record: Record) -> Record:
    """Store a proposal, and queue its file."""
    record = store(tx, record)
    files.put(tx, record)
    return record


def store(tx: Transaction, record: Record) -> Record:
    """Add a memory's rows, without its file."""
    record = records.insert(tx, record)
    duplicates.index_terms(tx, record)
    citation_binding.bind(tx, record)
    return record


def commit(tx: Transaction, record: Record, approver: str, now: float) -> Record:
    """Make an approved proposal searchable, and move its file out of the inbox."""
    files.drop(tx, record)
    record = make_searchable(tx, record, approver, now)
    files.put(tx, record)
    return record


def make_searchable(tx: Transaction, record: Record, approver: str, now: float) -> Record:
    """Commit a memory as a source like any other, whose locator says who said it and when."""
    source = source_of(record)
    source_id = tx.value(
        "INSERT INTO sources (name, kind, visibility, namespace, doc_type, state, digest)"
        " VALUES (?, 'memory', ?, 'self', 'notes', 'current', ?) RETURNING id",
        source.name,
        source.visibility,
        source.digest,
    )
    versions.retain(tx, source_id, source)
    record = records.update(
        tx, record, state="committed", source_id=source_id, approver=approver, committed_at=now
    )
    index(tx, record)
    return record


def source_of(record: Record) -> Source:
    return Source(
        name=record.name,
        text=record.content,
        kind="memory",
        visibility=record.visibility,
        locators=((1, record.attribution),),
    )


def index(tx: Transaction, record: Record) -> None:
    """Put a committed memory's passages into the search index."""
    source = source_of(record)
    split = split_passages(source.text, "plain", record.project or "", source.locators)
    entries = [passages.entry(passage, " ".join(record.tags)) for passage in split]
    passages.replace(tx, record.source_id or 0, entries, record.tags)


def end(
    tx: Transaction,
    record: Record,
    state: State,
    *,
    by: str,
    at: float,
    successor: str | None = None,
) -> None:
    """Supersede, expire, forget or reject a memory. Its passages stay, for `search --as-of`."""
    if record.state == "proposed" and (item := items.get(tx, record.id)):
        items.close(tx, item, "superseded", by=by, reason=_REASONS.get(state), successor=successor)
    tx.run("UPDATE sources SET state = 'archived' WHERE id = ?", record.source_id)
    if record.committed_at:
        activity_log.record(tx, state, record.id, by=by)
    duplicates.unindex_terms(tx, record)
    files.drop(tx, record)
    records.update(tx, record, state=state, ended_by=by, ended_at=at, successor=successor)
    if record.state == "proposed" and record.replaces and state in ("rejected", "forgotten"):
        _undo_file_edit(tx, record.replaces)


def restore(tx: Transaction, record: Record) -> None:
    """Undo the `end` of a committed memory. Its file is left as it is."""
    tx.run("UPDATE sources SET state = 'current' WHERE id = ?", record.source_id)
    record = records.update(tx, record, state="committed", ended_by=None, ended_at=None)
    duplicates.index_terms(tx, record)


def _undo_file_edit(tx: Transaction, memory_id: str) -> None:
    """Write a memory's file again once no edit of it awaits review. History keeps the edits."""
    proposals = records.where(tx, "replaces = ? AND worded_by = ?", memory_id, BY_EDIT)
    if proposals and not any(proposal.is_active for proposal in proposals):
        for memory in records.where(tx, "id = ? AND state = 'committed'", memory_id):
            files.put(tx, memory)


def expire(context: Context) -> None:
    """End the memories whose expiry has passed."""
    with context.db.write() as tx:
        for record in records.where(tx, f"{ACTIVE} AND expires_at <= ?", tx.now()):
            end(tx, record, "expired", by="its expiry", at=record.expires_at or 0)
    files.flush(context)
