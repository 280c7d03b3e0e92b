"""`citevault-sources.jsonl`: what a clone, or a vault that lost its database, needs of the sources.

It lists the added folders that travel with the vault, and what was taken out. It is meant for git,
so it holds no path outside the vault's repository, and of what was taken out only hashes.
"""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path, PurePosixPath
from typing import Literal

from citevault.errors import InvalidInput
from citevault.evidence.escaping import printable
from citevault.settings import Settings, absolute
from citevault.sources import exclusions, ignore_rules, roots
from citevault.sources.exclusions import Exclusion
from citevault.sources.roots import Options, Root, enclosing
from citevault.sources.skips import SOURCES_FILE
from citevault.store import Database, Transaction, outbox
from citevault.store.file_stamp import signature


@dataclass(frozen=True)
class _Added:
    added: str
    """The path, relative to the vault's folder."""
    name: str
    namespace: str = "self"
    doc_type: str = "auto"
    encoding: str | None = None
    exclude: tuple[str, ...] = ()
    by_owner: bool = True


@dataclass(frozen=True)
class _TakenOut:
    taken_out: Literal["removed", "purged"]
    name_hash: str | None = None
    is_folder: bool = False
    with_folder: bool = False
    bars_copies: bool = False
    file_hash: str | None = None
    digest: str | None = None


def save(db: Database, settings: Settings) -> None:
    """Write the file if what it should say has changed."""
    with db.read() as tx:
        text = _text(tx, settings.vault) if tx.keeps_files() else None
        known = tx.value("SELECT hash FROM vault_files WHERE path = ?", SOURCES_FILE)
    if text is None or known == outbox.hash_of(text.encode()) or not (text or known):
        return
    with outbox.writing(db, settings.vault):
        with db.write() as tx:
            outbox.put(tx, SOURCES_FILE, _text(tx, settings.vault))
        outbox.flush(db, settings.vault)


def take_in(db: Database, settings: Settings) -> list[str]:
    """Learn what the file says and the database does not. Returns the new roots' paths.

    Nothing is ever unlearnt from it, so an older copy of the file brings nothing purged back.
    """
    file = settings.vault / SOURCES_FILE
    try:
        status, data = file.stat(), file.read_bytes()
    except OSError as error:
        raise InvalidInput(f"{file} cannot be read: {error.strerror}.") from error
    lines = list(_parse(file, data))
    added = []
    with db.write() as tx:
        known = {line.name_hash or line.digest for line in _taken_out(tx)}
        # What is a source here was taken back since the line was written.
        for name, digest in tx.rows("SELECT name, digest FROM sources WHERE state = 'current'"):
            known.add(digest)
            own = PurePosixPath(name)
            known.update(exclusions.hash_of_name(str(one)) for one in (own, *own.parents))
        for line in lines:
            if isinstance(line, _Added):
                added += _add_root(tx, settings.vault, line)
            elif (line.name_hash or line.digest) not in known:
                _add_exclusion(tx, line)
        outbox.saw(tx, SOURCES_FILE, outbox.hash_of(data), signature(status))
    return added


def _text(tx: Transaction, vault: Path) -> str:
    """A sorted line for each entry, so that git merges it well."""
    added = [
        _Added(
            added=Path(os.path.relpath(root.path, vault)).as_posix(),
            name=root.name,
            namespace=root.namespace,
            doc_type=root.doc_type,
            encoding=root.encoding,
            exclude=root.excludes,
            by_owner=root.by_owner,
        )
        for root in roots.all_roots(tx)
        if _travels_with(vault, root.path)
    ]
    return "".join(sorted({*map(_line, added), *map(_line, _taken_out(tx))}))


def _line(entry: _Added | _TakenOut) -> str:
    values = {
        field.name: getattr(entry, field.name)
        for field in fields(entry)
        if getattr(entry, field.name) != field.default
    }
    return json.dumps(values, ensure_ascii=False) + "\n"


def _travels_with(vault: Path, path: str) -> bool:
    """Also what keeps a stranger's vault from indexing a folder of whoever clones it."""
    return Path(path).is_relative_to(ignore_rules.work_tree(vault) or vault)


def _taken_out(tx: Transaction) -> Iterator[_TakenOut]:
    added = roots.all_roots(tx)
    for exclusion in exclusions.load(tx):
        name_hash = None if exclusion.path else exclusion.name_hash
        if exclusion.path and (root := enclosing(added, exclusion.path)):
            if not exclusion.missing:
                name_hash = exclusions.hash_of_name(root.name_of(exclusion.path))
        elif exclusion.path and (exclusion.is_folder or exclusion.with_folder):
            continue  # an added folder that was removed whole is not added again by itself
        if name_hash or exclusion.digest:
            yield _TakenOut(
                taken_out="purged" if exclusion.purged else "removed",
                name_hash=name_hash,
                is_folder=exclusion.is_folder,
                with_folder=exclusion.with_folder,
                bars_copies=exclusion.bars_copies,
                file_hash=exclusion.file_hash,
                digest=exclusion.digest,
            )


def _parse(file: Path, data: bytes) -> Iterator[_Added | _TakenOut]:
    from pydantic import TypeAdapter, ValidationError  # an idle sync does not load it

    shape: TypeAdapter[_Added | _TakenOut] = TypeAdapter(_Added | _TakenOut)
    for number, line in enumerate(data.decode("utf-8-sig", errors="replace").split("\n"), 1):
        # Both sides of a merge conflict are wanted, and the next write drops git's marks.
        if not line.strip() or line.startswith(("<<<<<<<", "|||||||", "=======", ">>>>>>>")):
            continue
        try:
            yield shape.validate_json(line)
        except ValidationError as error:
            raise InvalidInput(
                f"Line {number} of {file} is not as citevault wrote it.",
                "Restore the file from git, or delete that line.",
            ) from error


def _add_root(tx: Transaction, vault: Path, line: _Added) -> list[str]:
    if "\0" in line.added:
        return []
    path, name = str(absolute(f"./{line.added}", vault)), printable(line.name)
    is_known = any(path == root.path or name == root.name for root in roots.all_roots(tx))
    if is_known or exclusions.at(tx, path):
        return []
    if not _travels_with(vault, path) or not Path(path).exists():
        return []
    options = Options(line.namespace, line.doc_type, line.encoding, line.exclude)
    root = Root(path, name, is_file=not Path(path).is_dir(), by_owner=line.by_owner)
    roots.save(tx, root.with_options(options), vault)
    return [path]


def _add_exclusion(tx: Transaction, line: _TakenOut) -> None:
    exclusion = Exclusion(
        path=None,
        purged=line.taken_out == "purged",
        name_hash=line.name_hash,
        is_folder=line.is_folder,
        with_folder=line.with_folder,
        bars_copies=line.bars_copies,
        file_hash=line.file_hash,
        digest=line.digest,
    )
    exclusions.add(tx, exclusion)
