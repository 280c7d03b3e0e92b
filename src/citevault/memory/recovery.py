"""Fill a new database with the memories whose files lie in the vault's folder, as in a clone."""

from dataclasses import replace
from pathlib import PurePosixPath

from citevault.context import Context
from citevault.errors import CitevaultError
from citevault.memory import (
    duplicates,
    file_format,
    files,
    import_edits,
    propose,
    records,
    transitions,
)
from citevault.memory.records import Record
from citevault.store import Transaction, edits


def commit_approved(tx: Transaction, context: Context) -> None:
    """Commit each file that records its own approval. No file is written.

    The others are left for `propose_the_rest`, or for a sync to explain.
    """
    vault = context.settings.vault
    found = []
    for path in edits.strays(tx, vault, files.COMMITTED):
        if (vault / files.INBOX / PurePosixPath(path).name).exists():  # it was awaiting review
            continue
        try:
            file = edits.read(vault, path)
            parsed = file_format.parse(file.text)
            record = import_edits.new_memory(tx, file, parsed)
            if record.id and record.approver and import_edits.has_approved_words(parsed):
                found.append((record, file, parsed.has_only(record, parsed.leads())))
        except CitevaultError:
            continue
    # A merge in git can leave a memory beside the one that replaced it.
    successors = {record.replaces: record for record, _, _ in found if record.replaces != record.id}
    for record, file, retained in sorted(found, key=lambda entry: entry[0].created_at):
        if memory := _commit(tx, record):
            files.mark_read(tx, file, retained=retained)
            if later := successors.get(memory.id):
                transitions.end(
                    tx,
                    memory,
                    "superseded",
                    by=later.approver or "",
                    at=later.committed_at or later.created_at,
                    successor=later.id,
                )


def propose_the_rest(context: Context) -> None:
    """Put the files that have a memory's name, and no approval, into the inbox."""
    with context.db.read() as tx:
        strays = [
            path
            for folder in (files.INBOX, files.COMMITTED)
            for path in edits.strays(tx, context.settings.vault, folder)
        ]
    if named := [path for path in strays if import_edits.is_id(PurePosixPath(path).stem)]:
        import_edits.import_files(context, named)


def _commit(tx: Transaction, described: Record) -> Record | None:
    """Commit the memory that a file describes. None if another file had the same memory."""
    approver = described.approver or ""
    approved_at = described.committed_at or described.created_at
    record = replace(described, key=duplicates.key_of(described))
    same = f"key = ? AND coalesce(replaces, '') = ? AND {records.ACTIVE}"
    if records.where(tx, same, record.key, record.replaces or ""):
        return None
    propose.add_item(tx, record, findings=[])
    tx.run(
        "UPDATE items SET state = 'approved', decided_by = ?, decided_at = ? WHERE id = ?",
        approver,
        approved_at,
        record.id,
    )
    return transitions.make_searchable(tx, transitions.store(tx, record), approver, approved_at)
