"""Keep the wiki's files and the database in step: import edits, then write pending files."""

import os
from collections.abc import Iterator

from citevault.context import Context
from citevault.errors import StoreError, UnreadableFile
from citevault.progress import Progress
from citevault.store import edits, outbox
from citevault.store.file_stamp import signature
from citevault.wiki import copies
from citevault.wiki.folders import FOLDERS, IS_PAGE_PATH

_REREAD = "FROM upkeep WHERE task = 'reread_pages'"


def finish_flush(context: Context) -> list[str]:
    """Write what a crash left unwritten. Returns warnings."""
    with context.db.read() as tx:
        waiting = tx.keeps_files() and tx.value("SELECT 1 FROM outbox LIMIT 1")
    return _catch_up(context) if waiting else []


def refresh(context: Context) -> list[str]:
    """Import pages edited on disk, write pending files and bind footnotes. Returns warnings.

    With nothing to do, it costs a `stat` for each page.
    """
    if not context.db.keeps_files():
        return []
    warnings = [] if _is_in_step(context) else _catch_up(context)
    with context.db.read() as tx:
        warnings += [" ".join(copies.explain(path)) for path in copies.paths(tx)]
        masked = outbox.paths_to_keep(tx)
    return warnings + _credential_warnings(context, masked) + _bind_footnotes(context)


def sync_all(context: Context, progress: Progress) -> list[str]:
    """Sync every source, new files too. Returns warnings of cited files that were not read."""
    from citevault.sources.sync import left_to_keeper, sync

    synced = sync(context.db, context.settings, None, progress)
    warnings = _bind_footnotes(context)
    with context.db.read() as tx:
        rows = tx.rows(
            "SELECT DISTINCT name FROM citations JOIN sources s ON s.id = source_id"
            " WHERE holder BETWEEN 'page:' AND 'page;'"
        )
        has_folders = tx.value("SELECT 1 FROM roots LIMIT 1")
    cited = {name for (name,) in rows}
    for file in synced:
        if file.status == "failed" and file.source in cited:
            warnings.append(f"{file.source} was not read. {file.reason}")
    if has_folders:
        warnings += left_to_keeper(context.db)
    return warnings


def _bind_footnotes(context: Context) -> list[str]:
    """Bind the footnotes that wait for their sources, if there are any. Returns warnings."""
    with context.db.read() as tx:
        if not tx.value("SELECT 1 FROM unbound_citations LIMIT 1"):
            return []
    from citevault.wiki import footnote_binding

    try:
        footnote_binding.bind_due(context)
    except StoreError as error:  # they count as stale meanwhile
        return [str(error)]
    return []


def _credential_warnings(context: Context, paths: list[str]) -> list[str]:
    """Say where these files hold credentials. It is said each time, until those are taken out."""
    if not paths:
        return []
    from citevault.evidence.secrets import mask, name_lines

    warnings = []
    for path in paths:
        try:
            lines = mask(edits.read(context.settings.vault, path).text).lines
        except UnreadableFile:  # it is gone, or was reported when it changed
            continue
        if lines:
            warnings.append(
                f"{path} has a credential in {name_lines(lines)}, which the vault masks."
                f" Take it out of the file, which is copied to {outbox.KEPT} if it is rewritten."
            )
    return warnings


def _is_in_step(context: Context) -> bool:
    present = on_disk(context)
    with context.db.read() as tx:
        # Only pages count, so that a search does not wait for the files of others' proposals.
        waiting = tx.value(f"SELECT 1 FROM outbox WHERE {IS_PAGE_PATH} LIMIT 1")
        seen = tx.rows(f"SELECT path, signature FROM vault_files WHERE {IS_PAGE_PATH}")
        outdated = tx.value(f"SELECT 1 {_REREAD}")
    return not waiting and not outdated and present == dict(map(tuple, seen))


def _catch_up(context: Context) -> list[str]:
    from citevault.wiki import import_edits, import_page

    db, vault = context.db, context.settings.vault
    try:
        with outbox.writing(db, vault):
            with db.write() as tx:
                if tx.run(f"DELETE {_REREAD}"):
                    import_page.reread(tx, on_disk(context))
            warnings = import_edits.import_changes(context, on_disk(context))
            write_queued(context)
    except StoreError as error:  # the database still answers
        return [str(error)]
    return warnings


def flush(context: Context) -> list[str]:
    """Write the files that a transaction has just queued. Returns warnings."""
    db, vault = context.db, context.settings.vault
    with outbox.writing(db, vault):
        left = write_queued(context)
    edited = [path for path in left if path.startswith(FOLDERS)]
    if not edited:
        return []
    warnings = [
        f"{path} was edited just then, and that edit is its latest revision." for path in edited
    ]
    return warnings + refresh(context)


def write_queued(context: Context) -> list[str]:
    """Write the queued files, with their lock held. Returns the paths that were left unwritten."""

    def without_purged(path: str, data: bytes) -> bytes:
        from citevault.wiki import redaction

        with context.db.read() as tx:
            return redaction.without_purged(tx, path, data)

    return outbox.flush(context.db, context.settings.vault, without_purged)


def on_disk(context: Context) -> dict[str, str]:
    """Return the signature of each Markdown file among the pages, by its path in the vault."""
    root = context.settings.vault
    return dict(found for folder in FOLDERS for found in _walk(f"{root}/{folder}", folder))


def _walk(folder: str, name: str) -> Iterator[tuple[str, str]]:
    try:
        with os.scandir(folder) as listing:
            entries = [entry for entry in listing if not entry.name.startswith(".")]
    except OSError:
        return
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(entry.path, f"{name}/{entry.name}")
        elif entry.name.endswith(".md") and entry.name.isprintable():
            try:
                yield f"{name}/{entry.name}", signature(entry.stat(follow_symlinks=False))
            except FileNotFoundError:  # an editor is saving it
                continue
