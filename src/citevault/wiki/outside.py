"""Take in what others did to the wiki's files: edits, renames, deletions, new pages."""

import os
import re
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from citevault.context import Context
from citevault.errors import UnreadableFile
from citevault.store import Transaction, outbox, versions
from citevault.store.edits import File, read
from citevault.wiki import pages
from citevault.wiki.audit import scoring
from citevault.wiki.layout import FOLDERS
from citevault.wiki.pages import Page
from citevault.wiki.publishing import Batch, Edit
from citevault.wiki.text import names, pagefile
from citevault.wiki.text.content import Content

ACTOR = "outside"


def take_in(context: Context, present: dict[str, str]) -> list[str]:
    """With the files' lock held. Returns warnings."""
    vault = context.settings.vault
    warnings: list[str] = []
    with context.db.write() as tx:
        seen = {row["path"]: row for row in tx.rows("SELECT * FROM vault_files")}
        waiting = {row[0] for row in tx.rows("SELECT path FROM outbox")}
        overtaken = {row[0] for row in tx.rows("SELECT path FROM outbox WHERE from_afar")}
        edited = []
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
        batch = Batch(tx, ACTOR)
        live = {page.path: page for page in pages.live(tx)}
        missing = [p for path, p in live.items() if path not in present and path in seen]
        missing = [page for page in missing if page.path not in overtaken]
        owners = _owners(tx, edited, live, {page.id: seen[page.path]["hash"] for page in missing})
        claimed = {page.id for page in owners.values()}
        # A page is lost too if another page's file was moved onto its own.
        for page in [*missing, *(live[path] for path in owners if path in live)]:
            if page.id not in claimed:
                warnings += _lost(tx, batch, vault, page)
        for file in edited:
            _revise(tx, batch, file, owners.get(file.path))
        batch.close()
        for path in seen.keys() - present:
            if path.startswith(FOLDERS) and _listable(vault, path) is not False:
                outbox.saw(tx, path, None)
    return list(dict.fromkeys(warnings))


def _is_ours(tx: Transaction, file: File) -> bool:
    """A flush may have written it and been killed before it could say so."""
    return bool(versions.source_of(tx, file.path, file.hash))


def _owners(
    tx: Transaction, edited: list[File], live: dict[str, Page], missing: dict[str, str]
) -> dict[str, Page]:
    """Whose file each one is: by its id if that page's own file is gone, else by its place."""
    ids = {file.path: pagefile.field(file.text, "id") for file in edited}
    by_hash = {file_hash: page_id for page_id, file_hash in missing.items()}
    owners: dict[str, Page] = {}
    taken = set()
    for file in sorted(edited, key=lambda file: file.path not in live):
        page = pages.get(tx, by_hash.get(file.hash) or ids[file.path] or "")
        displaced = page and ids.get(page.path) not in (None, page.id)
        if not page or page.id in taken or (page.live and not (page.id in missing or displaced)):
            page = live.get(file.path)
        if page and page.id not in taken:
            owners[file.path] = page
            taken.add(page.id)
    return owners


def _revise(tx: Transaction, batch: Batch, file: File, page: Page | None) -> None:
    place = PurePosixPath(file.path)
    namespace, stem = place.parts[1], names.tidy(place.stem)[: names.TITLE_CHARS]
    base, note = Content(stem, "", ""), "Written by hand."
    provenance: dict[str, Any] = {"author": ACTOR}
    if page:
        # An editor may still have had an earlier revision open.
        named = pagefile.field(file.text, "revision") or ""
        known = re.fullmatch("[0-9]{1,9}", named) and 0 < int(named) <= page.revision
        earlier = pages.revision(tx, page, int(named) if known else None)
        base, provenance = replace(earlier.content, title=page.title), earlier.provenance
        note = f"Moved from {page.path}." if page.path != file.path else "Edited by hand."
        if PurePosixPath(page.path).stem != place.stem:
            base = replace(base, title=stem)
    page = page or batch.new_page(namespace, stem, file.path)
    # The links that were generated are in the file now, or were taken out on purpose.
    content = replace(pagefile.parse(file.text, base), mentions=[])
    confidence = min(provenance.get("confidence", 1.0), scoring.score(content, []))
    made = provenance | {"confidence": confidence}
    wanted = replace(page, live=True, path=file.path, namespace=namespace)
    batch.save(wanted, Edit("outside", content, made, note, file.raw, file.text))


def _lost(tx: Transaction, batch: Batch, vault: Path, page: Page) -> list[str]:
    listable = _listable(vault, page.path)
    folder = f"wiki/{page.namespace}"
    if listable is None:
        outbox.put(tx, page.path, pages.text_of(tx, page))
        return [f"{folder} was gone, and was written again. `citevault page archive` drops a page."]
    if not listable:
        return [f"A folder in {folder} cannot be read, so edits there are not seen."]
    latest = pages.revision(tx, page)
    deleted = Edit("outside", latest.content, latest.provenance, "Its file was deleted.")
    batch.save(replace(page, live=False), deleted)
    return []


def _listable(vault: Path, path: str) -> bool | None:
    """Whether the file's absence can be told. None if its whole namespace is gone."""
    folders = [vault / folder for folder in PurePosixPath(path).parents[:-2]]
    if not os.path.lexists(folders[-1]):
        return None
    return all(os.access(f, os.R_OK | os.X_OK) or not os.path.lexists(f) for f in folders)
