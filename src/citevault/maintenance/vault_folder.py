"""Find the vault's folder, or make one."""

import json
import os
from pathlib import Path

from citevault import settings
from citevault.errors import InvalidInput, NotFound, StoreError
from citevault.settings import FILE_NAME, Settings, StrPath, absolute
from citevault.sources.skips import LOCK_FILE, has_lock
from citevault.store import restore_mark
from citevault.store.open_database import open_database

IGNORED = (".citevault/", "wiki/.drafts/", "memory/inbox/")
TEMPLATE = Path(settings.__file__).with_name("template.toml")


def settings_for(path: StrPath | None, config: StrPath | None, *, create: bool) -> Settings:
    """Find the vault, make it if need be, and load its settings."""
    named = path or os.environ.get("CITEVAULT_VAULT")
    folder = absolute(named) if named else (_nearest(FILE_NAME) or _default())
    restore_mark.require_finished(folder)
    config = config or os.environ.get("CITEVAULT_CONFIG")
    if not (folder / FILE_NAME).is_file():
        if named and not create:
            raise NotFound(f"{folder} is not a vault.", f"Make it one: `citevault init {folder}`.")
        initialise(folder)
    return settings.load(folder, absolute(config) if config else None)


def with_lock(path: StrPath | None) -> Path | None:
    """Find the vault's folder if it has pins. A checkout need have no settings file."""
    named = path or os.environ.get("CITEVAULT_VAULT")
    folder = absolute(named) if named else _nearest(FILE_NAME, LOCK_FILE)
    return folder if folder and has_lock(folder) else None


def has_database(folder: Path, config: StrPath | None) -> bool:
    """Whether the vault's database was made already, or is on a server."""
    if not (folder / FILE_NAME).is_file():
        return False
    found = settings_for(folder, config, create=False)
    return bool(found.store.url) or found.database.exists()


def initialise(folder: Path, address: str | None = None) -> None:
    """Add the vault's files to a folder. What is already there is kept."""
    file = folder / FILE_NAME
    wanted = settings.with_database(Settings(folder), address) if address else None
    try:
        if wanted and file.exists():
            written = settings.as_written(folder)
            if _address_of(wanted) != _address_of(written):
                raise InvalidInput(f"{folder} is a vault already.", f"Set the database in {file}.")
        folder.mkdir(parents=True, exist_ok=True)
        if wanted and wanted.store.url:  # an address that does not work is not written down
            open_database(wanted, to_fill=True).close()
        _extend_gitignore(folder / ".gitignore")
        if not file.exists():
            _write_settings(file, wanted)
    except OSError as error:
        raise StoreError(
            f"A vault cannot be made in {folder}: {error.strerror}.", "Choose another folder."
        ) from error


def _address_of(chosen: Settings) -> str:
    return chosen.store.url or str(chosen.database)


def _extend_gitignore(file: Path) -> None:
    present = file.read_bytes() if file.exists() else b""
    missing = [line for line in IGNORED if line.encode() not in present.split()]
    if missing:
        gap = "\n" if present else ""
        with file.open("ab") as output:
            output.write((gap + "\n".join(missing) + "\n").encode())


def _write_settings(file: Path, wanted: Settings | None) -> None:
    text = TEMPLATE.read_text(encoding="utf-8")
    if wanted:
        text += f"\n[store]\ndatabase = {json.dumps(_address_of(wanted), ensure_ascii=False)}\n"
    may_hold_password = bool(wanted and wanted.store.url)
    file.touch(0o600 if may_hold_password else 0o666)
    file.write_text(text, encoding="utf-8")


def _nearest(*names: str) -> Path | None:
    """The first folder, from here upwards, that has a file of one of these names."""
    here = Path.cwd()
    folders = (here, *here.parents)
    return next((each for each in folders if any((each / name).is_file() for name in names)), None)


def _default() -> Path:
    import platformdirs

    return absolute(platformdirs.user_data_path("citevault") / "vault")
