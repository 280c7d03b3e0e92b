"""A vault in one ZIP file: its database, its settings and its own files, with their digests."""

import hashlib
import json
import os
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from citevault import copying, home, settings
from citevault.context import Context
from citevault.errors import Conflict, InvalidInput, StoreError
from citevault.settings import FILE_NAME, Settings
from citevault.sources.skips import VAULT_OUTPUT
from citevault.store import Database, outbox
from citevault.store.clock import timestamp
from citevault.store.opening import open_database
from citevault.store.sqlite import Sqlite
from citevault.wiki import files
from citevault.wiki.layout import DRAFTS

FORMAT = 1
MANIFEST, DATABASE = "backup.json", "state.db"
_HELD = (*VAULT_OUTPUT, DRAFTS, outbox.KEPT)
_SETTINGS = (FILE_NAME, "prompts")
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


def make(context: Context, file: Path) -> Backup:
    if os.path.lexists(file):
        raise Conflict(f"{file} is there already.", "Name a new file; none is overwritten.")
    db, vault = context.db, context.settings.vault
    warnings = files.settle(context)
    with _explained(file), tempfile.TemporaryDirectory(dir=file.parent, prefix=".") as scratch:
        held, archive = Path(scratch, "held"), Path(scratch, "archive")
        held.mkdir()
        # With the files held still, each is as the database has it, or is a newer hand edit.
        with outbox.writing(db, vault):
            with db.read() as tx:
                made = timestamp(tx.now())
            _save(db, held / DATABASE)
            for own in _files(vault, _HELD if db.keeps_files() else _SETTINGS):
                _copy(vault / own, held / own)
        digests = {name: _digest(held / name) for name in _files(held, (DATABASE, *_HELD))}
        archive.touch(0o600)  # it holds everyone's private memories
        with archive.open("wb") as stream:
            with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
                manifest = {"format": FORMAT, "time": made, "files": digests}
                zipped.writestr(MANIFEST, json.dumps(manifest))
                for name in digests:
                    zipped.write(held / name, name)
            stream.flush()
            os.fsync(stream.fileno())
        archive.rename(file)
    return Backup(str(file), made, file.stat().st_size, warnings)


def restore(file: Path, folder: Path) -> Restored:
    """The database goes in last, so one that is cut short can be run again."""
    warnings = []
    with _explained(file):
        file.stat()
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(
            dir=folder if folder.is_dir() else folder.parent, prefix="."
        ) as scratch:
            held = Path(scratch)
            made, names = _unpack(file, held)
            with closing(Sqlite(held / DATABASE)) as db, db.read() as tx:
                if tx.value("SELECT 1 FROM tokens WHERE revoked_at IS NULL"):
                    warnings.append("Tokens are as they were then: revoke again any revoked since.")
            if (folder / FILE_NAME).exists():
                target = settings.load(folder)
            else:
                warnings += _detach(held)
                target = settings.with_environment(Settings(folder))
            _require_free(target)
            for name in (name for name in names if name != DATABASE):
                if not os.path.lexists(folder / name):
                    _copy(held / name, folder / name)
                elif _digest(folder / name) != _digest(held / name):
                    warnings.append(f"{name} differs from the backup's, and was kept as it is.")
            home.initialise(folder)
            _install(held / DATABASE, target)
    return Restored(str(folder), made, warnings)


def _save(db: Database, file: Path) -> None:
    """A backup holds an SQLite file whatever it was made from, so it restores to either."""
    if isinstance(db, Sqlite):
        db.copy_to(file)
    else:
        with closing(Sqlite(file)) as saved:
            copying.copy(db, saved)


def _require_free(target: Settings) -> None:
    database = target.database
    if found := [p for p in (database, Path(f"{database}-wal")) if p.exists()]:
        hint = "Restore into a new folder, or stop the vault and move its state.db* away."
        raise Conflict(f"{found[0]} is there already, and is not overwritten.", hint)
    if target.store.url:
        with closing(open_database(target, to_fill=True)) as db, db.read() as tx:
            copying.require_empty(tx, db)


def _install(saved: Path, target: Settings) -> None:
    if target.store.url:
        with closing(Sqlite(saved)) as old, closing(open_database(target, to_fill=True)) as new:
            copying.copy(old, new)
    else:
        fresh = target.database.with_name(f"{target.database.name}.new")
        fresh.parent.mkdir(parents=True, exist_ok=True)
        Path(shutil.move(saved, fresh)).rename(target.database)


def _unpack(file: Path, into: Path) -> tuple[str, list[str]]:
    try:
        with zipfile.ZipFile(file) as zipped:
            manifest = json.loads(zipped.read(MANIFEST))
            if manifest["format"] != FORMAT:
                raise InvalidInput(f"{file} is from a newer citevault.", "Upgrade citevault.")
            for name, digest in manifest["files"].items():
                if not _belongs(name) or _digest(Path(zipped.extract(name, into))) != digest:
                    raise zipfile.BadZipFile(f"{name} is not as it was saved")
            zipped.getinfo(DATABASE)
            return manifest["time"], [*manifest["files"]]
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        message = f"{file} is not a whole backup: {error}."
        raise InvalidInput(message, "Nothing was restored.") from error


def _belongs(name: str) -> bool:
    path = PurePosixPath(name)
    return ".." not in path.parts and any(map(path.is_relative_to, (DATABASE, *_HELD)))


def _detach(held: Path) -> list[str]:
    """Settings that name a database elsewhere would lead the copy to the original's."""
    if not (held / FILE_NAME).exists() or not _names_a_database(held):
        return []
    file = held / FILE_NAME
    file.write_bytes(_DATABASE_KEY.sub(b"", file.read_bytes()))
    if _names_a_database(held):
        hint = "Run `citevault init` on a new folder, move its database away, and restore into it."
        raise InvalidInput("The backup's settings name a database elsewhere.", hint)
    return [f"The database that {FILE_NAME} named is the original's, so its line was dropped."]


def _names_a_database(folder: Path) -> bool:
    store = settings.as_written(folder).store
    return bool(store.database or store.url)


def _files(folder: Path, names: tuple[str, ...]) -> list[str]:
    found = [path for name in names for path in (folder / name, *(folder / name).rglob("*"))]
    return sorted(path.relative_to(folder).as_posix() for path in found if path.is_file())


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return "sha256:" + hashlib.file_digest(stream, "sha256").hexdigest()


@contextmanager
def _explained(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"The backup {file} failed: {error.strerror}."
        raise StoreError(message, "Check the paths, and that the disk has room.") from error
