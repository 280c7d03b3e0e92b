"""Archive a memory whose file was deleted, and restore it when the file comes back.

A file that is only absent, because another branch is checked out or the whole folder is missing,
changes nothing.
"""

import os
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from citevault.context import Context
from citevault.errors import CitevaultError, Conflict
from citevault.memory import file_format, files, records, transitions
from citevault.memory.records import BY_DELETION, Record
from citevault.sources.conflict_copies import is_conflict_copy
from citevault.store import Transaction, edits, git_history, outbox


def archive(context: Context) -> list[str]:
    """Archive the committed memories whose files were deleted. Returns warnings."""
    db, vault = context.db, context.settings.vault
    with db.read() as tx:
        absent = _without_file(tx, vault)
        deleted = _deleted_among(tx, vault, absent)
    warnings = []
    if absent.keys() - deleted:
        warnings.append(
            f"Some memories have no file in {files.COMMITTED} of this checkout. They stay in the"
            " vault, and `citevault doctor --repair` writes their files again."
        )
    if not deleted:
        return warnings
    with outbox.writing(db, vault), db.write() as tx:
        # Another process may have written a file, or ended its memory, while git was asked.
        for path, memory in _without_file(tx, vault).items():
            if path in deleted:
                transitions.end(tx, memory, "forgotten", by=BY_DELETION, at=tx.now())
                files.disown(tx, path)
                warnings.append(
                    f"{path} was deleted, so its memory is archived until the file comes back."
                    f" `citevault memory forget {memory.id} --purge` erases it here too."
                )
    return warnings


def paths(tx: Transaction, vault: Path) -> set[str]:
    """The deleted files whose memories are not archived yet."""
    return _deleted_among(tx, vault, _without_file(tx, vault))


def archived_for(tx: Transaction, path: str) -> Record | None:
    """The memory that was archived because the file at this path was deleted."""
    for memory in records.where(tx, "id = ?", PurePosixPath(path).stem):
        if memory.is_file_deleted and path == files.committed_path(memory.id):
            return memory
    return None


def restore(context: Context, path: str) -> list[str]:
    """Restore the memory, if any, whose deleted file is back at this path. Returns warnings."""
    with context.db.read() as tx:
        if not archived_for(tx, path):
            return []
    with context.db.write() as tx:
        memory = archived_for(tx, path)
        if not memory:  # another process was first
            return []
        require_not_repeated(tx, memory)
        transitions.restore(tx, memory)
    return [f"{path} is back, and so is its memory."]


def require_not_repeated(tx: Transaction, memory: Record) -> None:
    """Refuse to restore a memory whose words were remembered again meanwhile."""
    for same in records.where(tx, f"key = ? AND {records.ACTIVE}", memory.key):
        if same.replaces != memory.id:
            raise Conflict(f"Memory {same.id} says that already.", "Delete the file.")


def _without_file(tx: Transaction, vault: Path) -> dict[str, Record]:
    """The committed memories whose files were there and are not now, by path."""
    known = tx.rows(
        "SELECT path FROM vault_files WHERE path LIKE ? EXCEPT SELECT path FROM outbox",
        f"{files.COMMITTED}/%",
    )
    return {
        path: memory
        for path in sorted(path for [path] in known if not os.path.lexists(f"{vault}/{path}"))
        for memory in records.where(tx, "id = ? AND state = 'committed'", PurePosixPath(path).stem)
    }


def _deleted_among(tx: Transaction, vault: Path, absent: Collection[str]) -> set[str]:
    """Return those of the `absent` paths that a person deleted."""
    if not absent:
        return set()
    folders = [files.COMMITTED]
    candidates = set(absent) - _renamed(tx, vault)
    on_this_branch = git_history.ever_committed(vault, folders, "HEAD")
    if os.access(vault / files.COMMITTED, os.R_OK | os.X_OK):
        elsewhere = git_history.ever_committed(vault, folders, "--all") - on_this_branch
        return candidates - elsewhere
    # Git removes a folder with its last file, so a missing folder counts if a commit emptied it.
    in_head = git_history.listed_paths(vault, folders, ["ls-tree", "-r", "--name-only", "HEAD"])
    if in_head is None:
        return set()
    return (candidates & on_this_branch) - in_head


def _renamed(tx: Transaction, vault: Path) -> set[str]:
    """The former paths of the memories' files that a person gave another name."""
    former = set()
    for path in edits.strays(tx, vault, files.COMMITTED):
        try:
            memory_id = file_format.parse(edits.read(vault, path).text).text("id")
        except CitevaultError:
            continue  # the import of that file reports it
        if memory_id and not is_conflict_copy(path):
            former.add(files.committed_path(memory_id))
    return former
