"""Import what others did to the wiki's files: edits, renames, deletions and new pages."""

import os
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Literal

from citevault.context import Context
from citevault.errors import UnreadableFile
from citevault.evidence.secrets.typed import has_credential, masked_path
from citevault.sources import fingerprints
from citevault.sources.conflict_copies import is_conflict_copy
from citevault.store import Row, Transaction, git_history, outbox, versions
from citevault.store.edits import File, read
from citevault.wiki import copies, import_page, pages, redaction
from citevault.wiki.folders import FOLDERS
from citevault.wiki.pages import Page
from citevault.wiki.publish import Batch, Edit
from citevault.wiki.text import pagefile


def import_changes(context: Context, present: dict[str, str]) -> list[str]:
    """Make revisions of the files that changed. Returns warnings.

    `present` has the signature of each file on disk. The files' lock must be held.
    """
    vault = context.settings.vault
    with context.db.write() as tx:
        seen = {row["path"]: row for row in tx.rows("SELECT * FROM vault_files")}
        live = {page.path: page for page in pages.live(tx)}
        overtaken = {path for (path,) in tx.rows("SELECT path FROM outbox WHERE from_afar")}
        missing = {
            page.id: page
            for path, page in live.items()
            if path in seen and path not in present and path not in overtaken
        }

        # A page's path is its name everywhere, so it cannot be masked as its text is.
        misnamed = [path for path in sorted(present.keys() - live.keys()) if has_credential(path)]
        renamed = _renamed_to(tx, vault, misnamed, missing, seen)
        for page in renamed:
            del missing[page.id]
        readable = {path: present[path] for path in present.keys() - set(misnamed)}

        edited, warnings = _edited(tx, vault, readable, seen, overtaken)
        warnings += [
            f"{masked_path(path)} has a credential in its name, and is not read. Rename it."
            for path in misnamed
        ]
        # A page that we wrote under such a name is no copy.
        edited = [file for file in edited if file.path in live or not is_conflict_copy(file.path)]
        edited += _successors(tx, vault, readable, edited, missing)
        edited, purge_warnings = redaction.redact(tx, edited)
        edited = [file for file in edited if not _is_back(tx, file, live, seen)]

        owners = _owners(tx, edited, live, present, seen)
        owned = [(file, owners[file.path]) for file in edited if file.path in owners]
        with_a_file = {page.id for page in owners.values() if page}
        # A page is lost too if another page's file was moved onto its own.
        lost = [*missing.values(), *(live[path] for path in owners if path in live)]
        lost = [page for page in lost if page.id not in with_a_file]
        deleted, absence_warnings = _deleted(vault, lost, present)

        if owned or deleted:
            _save(tx, vault, owned, deleted, present)
        # A renamed page's last hash is kept, to know its file by when that gets a usable name.
        for path in seen.keys() - present.keys() - {page.path for page in renamed}:
            if path.startswith(FOLDERS) and _folder_state(vault, path) != "unreadable":
                outbox.record_seen(tx, path, None)
    return list(dict.fromkeys([*warnings, *purge_warnings, *absence_warnings]))


def _save(
    tx: Transaction,
    vault: Path,
    owned: list[tuple[File, Page | None]],
    deleted: list[Page],
    present: dict[str, str],
) -> None:
    """Archive the deleted pages, and save each edited file as a revision of its page."""
    batch = Batch(tx, import_page.ACTOR)
    for page in deleted:
        _archive(tx, batch, page)
    import_page.revise_all(tx, batch, owned)
    changed = [file.path for file, _ in owned] + [page.path for page in deleted]
    if _is_as_committed(vault, changed):
        # Git could not switch back or pull if we changed what it has just checked out.
        batch.close(checked_out=set())
    else:
        queued = {path for (path,) in tx.rows("SELECT path FROM outbox")}
        batch.close(checked_out=present.keys() | queued)


def _edited(
    tx: Transaction, vault: Path, present: dict[str, str], seen: dict[str, Row], overtaken: set[str]
) -> tuple[list[File], list[str]]:
    """Read the files that are new or whose bytes have changed. Returns them, and warnings.

    The `overtaken` paths are those that another node has queued a change of.
    """
    waiting = {row[0] for row in tx.rows("SELECT path FROM outbox")}
    edited, warnings = [], []
    for path, signature in sorted(present.items()):
        if path in seen and seen[path]["signature"] == signature:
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
        outbox.record_seen(tx, path, file.hash, file.signature)
        if not unchanged and not (path in waiting and _is_ours(tx, file)):
            edited.append(file)
    return edited, warnings


def _is_ours(tx: Transaction, file: File) -> bool:
    """Whether a flush wrote this file, and was killed before it could record that."""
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
    """Find the copies of pages whose own files are now gone: the person chose the copy."""
    if not missing:
        return []
    found = []
    for path in sorted(set(copies.paths(tx)) - {file.path for file in edited}):
        if path not in present or is_conflict_copy(path):
            continue
        try:
            file = read(vault, path)
        except UnreadableFile:
            continue  # it was reported when it changed
        if _id_in(tx, file) in missing:
            found.append(file)
    return found


def _id_in(tx: Transaction, file: File) -> str | None:
    """The id that we wrote into the file. A person's own `id` key is none."""
    if written := pagefile.front_of(file.text).get("id"):
        return written
    bare = pagefile.field(file.text, "id")
    return bare if bare and pages.get(tx, bare) else None


def _renamed_to(
    tx: Transaction, vault: Path, paths: list[str], missing: dict[str, Page], seen: dict[str, Row]
) -> list[Page]:
    """Those of the missing pages whose files now have one of these paths."""
    files = []
    for path in paths:
        with suppress(UnreadableFile):
            files.append(read(vault, path))
    return [
        page
        for page in missing.values()
        if any(_is_file_of(tx, file, page, seen[page.path]["hash"]) for file in files)
    ]


def _is_file_of(tx: Transaction, file: File, page: Page, last_hash: str) -> bool:
    """Whether the file has the page's id or, as one written by hand has none, most of its text."""
    if page_id := _id_in(tx, file):
        return page_id == page.id
    if file.hash == last_hash:
        return True
    before, now = fingerprints.of_text(pages.text_of(tx, page)), fingerprints.of_text(file.text)
    return fingerprints.likeness(before, now) >= fingerprints.MOSTLY_SAME


def _owners(
    tx: Transaction,
    edited: list[File],
    live: dict[str, Page],
    present: dict[str, str],
    seen: dict[str, Row],
) -> dict[str, Page | None]:
    """Find each file's page: by its id if that page's own file is gone, else by its path.

    None stands for a new page. A second file with a page's id is left out.
    """
    ids = {file.path: _id_in(tx, file) for file in edited}
    gone = [page for path, page in live.items() if path in seen and path not in present]
    id_by_hash = {seen[page.path]["hash"]: page.id for page in gone}
    owners: dict[str, Page | None] = {}
    taken = set()
    # Programs name a copy by adding to the original's name.
    for file in sorted(edited, key=lambda file: (file.path not in live, len(file.path))):
        claimed_id = id_by_hash.pop(file.hash, None) or ids[file.path]
        page = pages.get(tx, claimed_id or "")
        has_its_file = (
            page is not None
            and page.live
            and page.path in present
            and ids.get(page.path) in (None, page.id)
        )
        is_second = has_its_file or claimed_id in taken
        if is_second and file.path not in live:
            continue
        # An id that is new to us, in a page's place, is that page as another clone made it.
        if is_second or not page:
            page = live.get(file.path)
        if page and page.id in taken:
            page = None
        owners[file.path] = page
        if page:
            taken.add(page.id)
        elif claimed_id:
            taken.add(claimed_id)
    return owners


def _deleted(
    vault: Path, lost: list[Page], present: dict[str, str]
) -> tuple[list[Page], list[str]]:
    """Return the pages whose files a person deleted, and warnings of those that are only away."""
    elsewhere = _only_on_other_branches(vault, [page.path for page in lost])
    deleted, warnings = [], []
    for page in lost:
        folder = f"wiki/{page.namespace}"
        state = _folder_state(vault, page.path)
        if state == "gone" or (page.path in elsewhere and page.path not in present):
            warnings.append(
                f"Pages of {folder} are not in this checkout. They stay in the vault,"
                " and `citevault doctor --repair` writes their files again."
            )
        elif state == "unreadable":
            warnings.append(f"A folder in {folder} cannot be read, so edits there are not seen.")
        else:
            deleted.append(page)
    return deleted, warnings


def _archive(tx: Transaction, batch: Batch, page: Page) -> None:
    latest = pages.revision(tx, page)
    deleted = Edit(
        change="outside",
        content=latest.content,
        provenance=latest.provenance,
        note="Its file was deleted.",
    )
    batch.save(replace(page, live=False), deleted)


def _folder_state(vault: Path, path: str) -> Literal["readable", "unreadable", "gone"]:
    """Say whether the folders above a file can be read, or its whole namespace is gone."""
    folders = [vault / folder for folder in PurePosixPath(path).parents[:-2]]
    if not os.path.lexists(folders[-1]):
        return "gone"
    existing = filter(os.path.lexists, folders)
    if all(os.access(folder, os.R_OK | os.X_OK) for folder in existing):
        return "readable"
    return "unreadable"


def _is_as_committed(vault: Path, paths: Collection[str]) -> bool:
    """Whether git has these files just as they are, as after a checkout or a pull."""
    changed = git_history.listed_paths(
        vault, FOLDERS, ["ls-files", "--modified", "--deleted", "--others"]
    )
    return changed is not None and changed.isdisjoint(paths)


def _only_on_other_branches(vault: Path, paths: Collection[str]) -> set[str]:
    """Return those of the paths that git has, but not in the history of what is checked out."""
    if not paths:
        return set()
    anywhere = set(paths) & git_history.ever_committed(vault, FOLDERS, "--all")
    if not anywhere:
        return set()
    return anywhere - git_history.ever_committed(vault, FOLDERS, "HEAD")
