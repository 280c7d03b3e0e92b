"""Take in what others did to the wiki's files: edits, renames, deletions, new pages."""

import os
from dataclasses import replace
from pathlib import Path, PurePosixPath

from citevault.context import Context
from citevault.errors import UnreadableFile
from citevault.sources.conflict_copies import is_conflict_copy
from citevault.store import Row, Transaction, outbox, versions
from citevault.store.edits import File, read
from citevault.wiki import checkout, copies, import_page, pages, redaction
from citevault.wiki.folders import FOLDERS
from citevault.wiki.pages import Page
from citevault.wiki.publish import Batch, Edit
from citevault.wiki.text import pagefile


def take_in(context: Context, present: dict[str, str]) -> list[str]:
    """Make revisions of the files that changed. The files' lock must be held. Returns warnings."""
    vault = context.settings.vault
    with context.db.write() as tx:
        seen = {row["path"]: row for row in tx.rows("SELECT * FROM vault_files")}
        live = {page.path: page for page in pages.live(tx)}
        overtaken = {row[0] for row in tx.rows("SELECT path FROM outbox WHERE from_afar")}
        edited, warnings = _edited(tx, vault, present, seen, overtaken)
        # A page that we wrote under such a name is no copy.
        edited = [file for file in edited if file.path in live or not is_conflict_copy(file.path)]
        missing = {
            page.id: page
            for path, page in live.items()
            if path in seen and path not in present and path not in overtaken
        }
        edited += _successors(tx, vault, present, edited, missing)
        edited, of_purges = redaction.redact(tx, edited)
        warnings += of_purges
        edited = [file for file in edited if not _is_back(tx, file, live, seen)]
        owners = _owners(tx, edited, live, present, seen)
        claimed = {page.id for page in owners.values() if page}
        # A page is lost too if another page's file was moved onto its own.
        lost = [*missing.values(), *(live[path] for path in owners if path in live)]
        lost = [page for page in lost if page.id not in claimed]
        deleted, notes = _deleted(vault, lost, present)

        batch = Batch(tx, import_page.ACTOR)
        for page in deleted:
            _archive(tx, batch, page)
        import_page.revise_all(tx, batch, [(f, owners[f.path]) for f in edited if f.path in owners])
        changed = [*owners, *(page.path for page in deleted)]
        if changed:
            # Git could not switch back or pull if we changed what it has just checked out.
            by_git = checkout.is_as_committed(vault, changed)
            coming = {row[0] for row in tx.rows("SELECT path FROM outbox")}
            batch.close(checked_out=set() if by_git else present.keys() | coming)
        for path in seen.keys() - present:
            if path.startswith(FOLDERS) and _listable(vault, path) is not False:
                outbox.saw(tx, path, None)
    return list(dict.fromkeys([*warnings, *notes]))


def _edited(
    tx: Transaction, vault: Path, present: dict[str, str], seen: dict[str, Row], overtaken: set[str]
) -> tuple[list[File], list[str]]:
    """The files that are new or hold something else than when we last saw them, and warnings."""
    waiting = {row[0] for row in tx.rows("SELECT path FROM outbox")}
    edited, warnings = [], []
    for path, now in sorted(present.items()):
        if path in seen and seen[path]["signature"] == now:
            continue
        try:
            file = read(vault, path)
        except UnreadableFile as error:
            warnings.append(str(error))
            continue
        unchanged = path in seen and seen[path]["hash"] == file.hash
        if path in overtaken and not (unchanged or _is_ours(tx, file)):
            warnings.append(f"Another node has changed {path}. Your edit is in {outbox.KEPT}.")
            continue
        outbox.saw(tx, path, file.hash, file.signature)
        if not unchanged and not (path in waiting and _is_ours(tx, file)):
            edited.append(file)
    return edited, warnings


def _is_ours(tx: Transaction, file: File) -> bool:
    """A flush may have written it and been killed before it could say so."""
    return bool(versions.source_of(tx, file.path, file.hash))


def _is_back(tx: Transaction, file: File, live: dict[str, Page], seen: dict[str, Row]) -> bool:
    """Whether it is a page's file that was away, as on another branch, and has not changed."""
    was_away = file.path in live and file.path not in seen
    return was_away and file.text == pages.text_of(tx, live[file.path])


def _successors(
    tx: Transaction,
    vault: Path,
    present: dict[str, str],
    edited: list[File],
    missing: dict[str, Page],
) -> list[File]:
    """Second files with the id of a page whose own file is now gone: the person chose them."""
    found = []
    for path in sorted({*copies.paths(tx)} - {f.path for f in edited}) if missing else ():
        try:
            file = read(vault, path) if path in present and not is_conflict_copy(path) else None
        except UnreadableFile:
            continue  # it was reported when it changed
        if file and _id_in(tx, file) in missing:
            found.append(file)
    return found


def _id_in(tx: Transaction, file: File) -> str | None:
    """The id that we wrote into the file. A person's own `id` key is none."""
    if written := pagefile.front_of(file.text).get("id"):
        return written
    bare = pagefile.field(file.text, "id")
    return bare if bare and pages.get(tx, bare) else None


def _owners(
    tx: Transaction,
    edited: list[File],
    live: dict[str, Page],
    present: dict[str, str],
    seen: dict[str, Row],
) -> dict[str, Page | None]:
    """Whose file each one is: by its id if that page's own file is gone, else by its place.

    None stands for a new page. A second file with a page's id is left out.
    """
    ids = {file.path: _id_in(tx, file) for file in edited}
    gone = [page for path, page in live.items() if path in seen and path not in present]
    moved = {seen[page.path]["hash"]: page.id for page in gone}
    owners: dict[str, Page | None] = {}
    taken = set()
    # Programs name a copy by adding to the original's name.
    for file in sorted(edited, key=lambda file: (file.path not in live, len(file.path))):
        wanted = moved.pop(file.hash, None) or ids[file.path]
        page = pages.get(tx, wanted or "")
        has_its_file = (
            page is not None
            and page.live
            and page.path in present
            and ids.get(page.path) in (None, page.id)
        )
        is_second = has_its_file or wanted in taken
        if is_second and file.path not in live:
            continue
        # An id that is new to us, in a page's place, is that page as another clone made it.
        if is_second or not page:
            page = live.get(file.path)
        if page and page.id in taken:
            page = None
        owners[file.path] = page
        taken |= {page.id if page else wanted} - {None}
    return owners


def _deleted(
    vault: Path, lost: list[Page], present: dict[str, str]
) -> tuple[list[Page], list[str]]:
    """The pages whose files a person deleted, and warnings of those that are only away."""
    elsewhere = checkout.only_on_other_branches(vault, [page.path for page in lost])
    deleted, warnings = [], []
    for page in lost:
        listable, folder = _listable(vault, page.path), f"wiki/{page.namespace}"
        if listable is None or (page.path in elsewhere and page.path not in present):
            warnings.append(
                f"Pages of {folder} are not in this checkout. They stay in the vault,"
                " and `citevault doctor --repair` writes their files again."
            )
        elif not listable:
            warnings.append(f"A folder in {folder} cannot be read, so edits there are not seen.")
        else:
            deleted.append(page)
    return deleted, warnings


def _archive(tx: Transaction, batch: Batch, page: Page) -> None:
    latest = pages.revision(tx, page)
    deleted = Edit("outside", latest.content, latest.provenance, "Its file was deleted.")
    batch.save(replace(page, live=False), deleted)


def _listable(vault: Path, path: str) -> bool | None:
    """Whether the file's absence can be told. None if its whole namespace is gone."""
    folders = [vault / folder for folder in PurePosixPath(path).parents[:-2]]
    if not os.path.lexists(folders[-1]):
        return None
    return all(os.access(f, os.R_OK | os.X_OK) or not os.path.lexists(f) for f in folders)
