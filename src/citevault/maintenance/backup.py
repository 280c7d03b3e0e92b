"""A vault in one ZIP file: its database, its settings and its own files, with their digests."""

import hashlib
import json
import os
import re
import shutil
import tomllib
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from citevault import settings
from citevault.context import Context
from citevault.errors import Conflict, InvalidInput, StoreError
from citevault.maintenance import copy_database, vault_folder
from citevault.settings import FILE_NAME, Settings
from citevault.sources.skips import VAULT_OUTPUT
from citevault.store import exports, index_page, outbox, restore_mark, whole_files
from citevault.store.clock import timestamp
from citevault.store.open_database import open_database
from citevault.store.scratch import Scratch
from citevault.store.sqlite import Sqlite
from citevault.wiki import files
from citevault.wiki.folders import DRAFTS

FORMAT = 1
MANIFEST, DATABASE = "backup.json", "state.db"
_HELD = (*VAULT_OUTPUT, DRAFTS, outbox.KEPT, index_page.PATH)
_SETTINGS = (FILE_NAME, "prompts")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError)
_DATABASE_KEY = re.compile(rb"(?m)^[ \t]*(?:store\.)?database[ \t]*=.*")


@dataclass(frozen=True)
class Backup:
    path: str
    time: str
    bytes: int
    warnings: list[str]


@dataclass(frozen=True)
class Restored:
    path: str
    time: str
    """When the backup was made."""
    warnings: list[str]


@dataclass(frozen=True)
class _Manifest:
    time: str
    digests: dict[str, str]
    """By each file's name."""


def make(context: Context, file: Path) -> Backup:
    """Write a backup. Until it is whole, nothing that holds the database's text has a name."""
    if os.path.lexists(file):
        raise Conflict(f"{file} is there already.", "Name a new file; none is overwritten.")
    warnings = files.refresh(context)
    with (
        _explained(file),
        whole_files.creating(file, 0o600) as stream,  # it holds everyone's private memories
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped,
    ):
        made = _pack(context, zipped)
    exports.record(context.db, file, "backup")
    return Backup(path=str(file), time=made, bytes=file.stat().st_size, warnings=warnings)


def _pack(context: Context, zipped: zipfile.ZipFile) -> str:
    """Write the files, the database and the manifest. Returns the time of the backup."""
    db, vault = context.db, context.settings.vault
    with closing(Scratch(db.path.parent)) as saved:
        # With the files held still, each is as the database has it, or is a newer hand edit.
        with outbox.writing(db, vault):
            with db.read() as tx:
                made = timestamp(tx.now())
            # A backup holds an SQLite file whatever it was made from, so it restores to either.
            if isinstance(db, Sqlite):
                saved.copy_from(db)
            else:
                saved.create_tables()
                copy_database.copy(db, saved)
            for name in _files(vault, _HELD if db.keeps_files() else _SETTINGS):
                with (vault / name).open("rb") as source, _entry(zipped, name) as entry:
                    shutil.copyfileobj(source, entry)
        saved.compact()
        with _entry(zipped, DATABASE) as entry:
            saved.save(entry)
    digests = {name: _digest(zipped.open(name)) for name in zipped.namelist()}
    zipped.writestr(MANIFEST, json.dumps({"format": FORMAT, "time": made, "files": digests}))
    return made


def _entry(zipped: zipfile.ZipFile, name: str) -> IO[bytes]:
    return zipped.open(name, "w", force_zip64=name == DATABASE)


def restore(file: Path, folder: Path) -> Restored:
    """Make a vault of a backup. A mark keeps the folder from opening until all of it is there."""
    mark = restore_mark.mark_of(folder)
    with _explained(file), _opened(file) as (zipped, manifest):
        target = _target(folder, zipped, manifest)
        is_resumed = _is_resumed(mark, manifest)
        if not is_resumed:
            _require_free(target)
        folder.mkdir(parents=True, exist_ok=True)
        with closing(Scratch(mark.parent)) as saved:
            with zipped.open(DATABASE) as stream:
                saved.load(stream)
            warnings = _about_tokens(saved)
            if not is_resumed:
                with whole_files.creating(mark, 0o600) as stream:
                    stream.write(manifest.digests[DATABASE].encode())
            warnings += _unpack(zipped, manifest, folder)
            vault_folder.initialise(folder)
            if not (is_resumed and _is_installed(target)):
                _install(saved, target)
        mark.unlink(missing_ok=True)
    return Restored(str(folder), manifest.time, warnings)


def _target(folder: Path, zipped: zipfile.ZipFile, manifest: _Manifest) -> Settings:
    """The settings that say where the restored vault's database is to be."""
    if (folder / FILE_NAME).exists():
        return settings.load(folder)
    if FILE_NAME in manifest.digests:
        _detached(zipped.read(FILE_NAME))  # it may refuse, and should before anything is written
    return settings.with_environment(Settings(folder))


def _about_tokens(saved: Scratch) -> list[str]:
    with saved.read() as tx:
        if tx.value("SELECT 1 FROM tokens WHERE revoked_at IS NULL"):
            return ["Tokens are as they were then: revoke again any revoked since."]
    return []


def _is_resumed(mark: Path, manifest: _Manifest) -> bool:
    if not mark.exists():
        return False
    if mark.read_bytes() != manifest.digests[DATABASE].encode():
        hint = f"Finish that one, or choose a new folder. To keep what it wrote, delete {mark}."
        raise Conflict("The restore of another backup was begun in this folder.", hint)
    return True


def _unpack(zipped: zipfile.ZipFile, manifest: _Manifest, folder: Path) -> list[str]:
    """Write the files that the folder lacks. Returns warnings."""
    warnings = []
    for name, digest in manifest.digests.items():
        file = folder / name
        if name == DATABASE:
            continue
        if os.path.lexists(file):
            if not file.is_file() or _digest(file.open("rb")) != digest:
                warnings.append(f"{name} differs from the backup's, and was kept as it is.")
            continue
        file.parent.mkdir(parents=True, exist_ok=True)
        with whole_files.creating(file) as output, zipped.open(name) as stream:
            if name != FILE_NAME:
                shutil.copyfileobj(stream, output)
                continue
            written = stream.read()
            output.write(_detached(written))
            if _names_a_database(written):
                warnings.append(f"The line of {name} that named the original's database is gone.")
    return warnings


def _require_free(target: Settings) -> None:
    database = target.database
    if found := [p for p in (database, Path(f"{database}-wal")) if p.exists()]:
        hint = "Restore into a new folder, or stop the vault and move its state.db* away."
        raise Conflict(f"{found[0]} is there already, and is not overwritten.", hint)
    if target.store.url:
        with closing(open_database(target, to_fill=True)) as db, db.read() as tx:
            copy_database.require_empty(tx, db)


def _is_installed(target: Settings) -> bool:
    """Whether an earlier try got as far as the database, which goes in at one stroke."""
    if not target.store.url:
        return target.database.exists()
    with closing(open_database(target, to_fill=True)) as db, db.read() as tx:
        return tx.keeps_files() and not copy_database.is_empty(tx)


def _install(saved: Scratch, target: Settings) -> None:
    if target.store.url:
        with closing(open_database(target, to_fill=True)) as db:
            copy_database.copy(saved, db)
    else:
        saved.save_as(target.database)


@contextmanager
def _opened(file: Path) -> Iterator[tuple[zipfile.ZipFile, _Manifest]]:
    """Open a backup, having checked that every file in it has its digest."""
    with file.open("rb") as stream:
        try:
            zipped = zipfile.ZipFile(stream)
            manifest = _checked_manifest(file, zipped)
        except _DAMAGE as error:
            message = f"{file} is not a whole backup: {error}."
            raise InvalidInput(message, "Nothing was restored.") from error
        yield zipped, manifest


def _checked_manifest(file: Path, zipped: zipfile.ZipFile) -> _Manifest:
    listed = json.loads(zipped.read(MANIFEST))
    if listed["format"] != FORMAT:
        raise InvalidInput(f"{file} is from a newer citevault.", "Upgrade citevault.")
    manifest = _Manifest(time=listed["time"], digests=dict(listed["files"]))
    if DATABASE not in manifest.digests:
        raise zipfile.BadZipFile("it has no database")
    for name, digest in manifest.digests.items():
        if not _belongs(name) or _digest(zipped.open(name)) != digest:
            raise zipfile.BadZipFile(f"{name} is not as it was saved")
    return manifest


def _belongs(name: str) -> bool:
    path = PurePosixPath(name)
    return ".." not in path.parts and any(map(path.is_relative_to, (DATABASE, *_HELD)))


def _detached(written: bytes) -> bytes:
    """The settings without their database's address, which would lead the copy to the original."""
    if not _names_a_database(written):
        return written
    detached = _DATABASE_KEY.sub(b"", written)
    if _names_a_database(detached):
        hint = "Run `citevault init` on a new folder, move its database away, and restore into it."
        raise InvalidInput("The backup's settings name a database elsewhere.", hint)
    return detached


def _names_a_database(written: bytes) -> bool:
    try:
        store = tomllib.loads(written.decode("utf-8-sig")).get("store")
    except ValueError as error:
        hint = f"Put a {FILE_NAME} into the folder, even an empty one, and restore again."
        raise InvalidInput(f"The backup's settings cannot be read: {error}.", hint) from error
    return isinstance(store, dict) and bool(store.get("database"))


def _files(folder: Path, names: tuple[str, ...]) -> list[str]:
    found = [path for name in names for path in (folder / name, *(folder / name).rglob("*"))]
    return sorted(path.relative_to(folder).as_posix() for path in found if path.is_file())


def _digest(stream: IO[bytes]) -> str:
    """Read the stream to its end, close it, and return its digest."""
    digest = hashlib.sha256()
    with stream:
        while chunk := stream.read(2**20):
            digest.update(chunk)
    return f"sha256:{digest.hexdigest()}"


@contextmanager
def _explained(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"The backup {file} failed: {error.strerror}."
        raise StoreError(message, "Check the paths, and that the disk has room.") from error
