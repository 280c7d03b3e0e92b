"""What is put right each time a vault is opened, before anything reads from it."""

from contextlib import suppress

from citevault.context import Context
from citevault.errors import StoreError
from citevault.index import segments
from citevault.memory import recall
from citevault.sources.skips import SOURCES_FILE
from citevault.store import stored_path
from citevault.store.file_stamp import signature


def prepare(context: Context) -> None:
    """Bring a vault up to date with this release. With nothing to do, it costs a few queries."""
    _index_keywords(context)
    _follow_folder(context)
    with context.db.read() as tx:
        has_old_secrets = tx.value("SELECT 1 FROM upkeep WHERE task LIKE ?", "%_secrets%")
    if has_old_secrets:
        from citevault.maintenance.old_secrets import task

        task.run(context)
    recall.recover(context)


def _index_keywords(context: Context) -> None:
    """Build the keyword index of a vault from 0.1.0, of which the upgrade keeps only the terms."""
    db = context.db.acting(None)
    with db.read() as tx:
        is_behind = segments.is_behind(tx)
    if is_behind:
        with db.write() as tx:
            segments.update(tx)


def _follow_folder(context: Context) -> None:
    """Notice that the vault was copied, moved or cloned, or that a pull changed its sources."""
    db, settings = context.db.acting(None), context.settings
    file = settings.vault / SOURCES_FILE
    with db.read() as tx:
        if not tx.keeps_files():
            return
        elsewhere = "SELECT 1 FROM roots WHERE coalesce(vault, '') != ? LIMIT 1"
        has_moved = tx.value(elsewhere, stored_path(str(settings.vault)))
        seen = tx.value("SELECT signature FROM vault_files WHERE path = ?", SOURCES_FILE)
    is_unread = file.is_file() and signature(file.stat()) != seen
    if not has_moved and not is_unread:
        return
    from citevault.sources import moved_vault, sources_file, sync

    if db.is_path_index:
        return
    with suppress(StoreError):  # a vault that cannot be written to still answers
        if has_moved:
            moved_vault.follow_vault(db, settings)
        if is_unread and (added := sources_file.import_changes(db, settings)):
            sync.sync(db, settings, added)
