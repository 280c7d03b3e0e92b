"""A purge's search of the disk for copies of the vault's files, and for what it exported."""

import json
import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from citevault.context import Context
from citevault.evidence.quotations import Quotations
from citevault.maintenance import keeper
from citevault.sources.conflict_copies import is_conflict_copy
from citevault.store import Transaction, bundles, index_page, outbox
from citevault.wiki.folders import DRAFTS, FOLDERS
from citevault.wiki.packs import current

_OWN_FOLDERS = (*FOLDERS, DRAFTS, "memory/inbox", "memory/committed", current.FOLDER, outbox.KEPT)


def erase_from_strays(tx: Transaction, vault: Path, quotations: Quotations) -> list[str]:
    """Put tombstones in the stray files among the vault's own, such as conflict copies.

    The rest of such a file may be a person's edit, and stays. Returns what is left.
    """
    rows = tx.rows("SELECT path FROM outbox")
    kept_up = {vault / path for path in (*keeper.texts(tx), *(path for (path,) in rows))}
    strays = [file for name in _OWN_FOLDERS for file in _files(vault / name) if file not in kept_up]
    if index_page.is_taken(vault) and index_page.was_generated(vault / index_page.PATH):
        strays.append(vault / index_page.PATH)
    return [
        f"The rest of {file}, from which its words were erased." if done else _unwritable(file)
        for file, done in _erase_from(strays, quotations)
    ]


def erase_from_packs(vault: Path, quotations: Quotations, digests: Collection[str]) -> list[str]:
    """Erase it from the packs and bundles in the vault's own `packs` folder."""
    left = []
    for manifest in sorted((vault / "packs").glob(f"*/{bundles.MANIFEST}")):
        pack = manifest.parent
        if texts := _texts_in(pack, digests):
            try:
                for text in texts:
                    text.unlink()
            except OSError:
                left.append(_unwritable(pack))
                continue
            # The texts of its other sources are not copies of this one.
            others = [file for file in _files(pack) if file.parent != pack / "sources"]
            left += [
                _unwritable(file) for file, done in _erase_from(others, quotations) if not done
            ]
            left.append(f"The rest of the pack {pack}, which no longer verifies. Export a new one.")
    return left


def copies_left(context: Context, digests: Collection[str], first_seen: float) -> list[str]:
    """Name the exports and the copies of the database that hold it. They are not ours to change."""
    with context.db.read() as tx:
        exported = tx.rows("SELECT path, kind, created_at FROM exports ORDER BY path")
    left = []
    for path, kind, created_at in exported:
        if kind == "backup":
            if created_at >= first_seen and Path(path).exists():
                left.append(f"The backup {path}.")
        elif _texts_in(Path(path), digests):
            left.append(f"The exported {kind} {path}.")
    database = context.db.path
    for file in sorted(database.parent.glob(f"*{database.suffix}")):
        if is_conflict_copy(file.name) or (file == database and context.settings.store.url):
            left.append(f"{file}, an earlier copy of the database.")
    return left


def _texts_in(export: Path, digests: Collection[str]) -> list[Path]:
    paths = (export / bundles.source_path(digest) for digest in digests)
    return [path for path in paths if os.path.lexists(path)]


def _files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*") if file.is_file() and not file.is_symlink())


def _erase_from(files: Iterable[Path], quotations: Quotations) -> Iterator[tuple[Path, bool]]:
    """Each file that has quotations or cannot be read, and whether they are now erased."""
    for file in files:
        try:
            data = file.read_bytes()
            # A person's editor may have saved it so. Other bytes pass through unchanged.
            is_wide = data.startswith((b"\xff\xfe", b"\xfe\xff"))
            encoding = "utf-16" if is_wide else "utf-8"
            text = data.decode(encoding, errors="surrogateescape")
            erased = _erased(file, text, quotations)
            if erased != text:
                file.write_bytes(erased.encode(encoding, errors="surrogateescape"))
                yield file, True
        except (OSError, UnicodeError):
            yield file, False


def _erased(file: Path, text: str, quotations: Quotations) -> str:
    if file.suffix == ".json":
        try:
            value = json.loads(text)
        except ValueError:
            return quotations.erased_from(text)
        erased = quotations.erased_from_json(value)
        return text if erased == value else json.dumps(erased, ensure_ascii=False, indent=1)
    return quotations.erased_from(text)


def _unwritable(path: Path) -> str:
    return f"{path}, which could not be changed."
