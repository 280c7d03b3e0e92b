"""Keep the database, and all that lies beside it, to its owner: folders 0700 and files 0600."""

from __future__ import annotations

import os
import stat
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from filelock import BaseFileLock

_FOLDER_MODE = 0o700
_FILE_MODE = 0o600
_OTHERS = stat.S_IRWXG | stat.S_IRWXO
# What the vault adds to a database's name, for the files and folders that go with it.
_COMPANIONS = ("", "-wal", "-shm", ".lock", ".files.lock", ".watch.lock", ".live", ".from")


def make_folder(folder: Path) -> None:
    """Make a folder, and any missing above it, for the owner alone. One that exists is left."""
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(_FOLDER_MODE, exist_ok=True)


def make_file(file: Path) -> None:
    """Make an empty file for the owner alone, before anything is written to it."""
    make_folder(file.parent)
    # One that exists is not opened: closing it would drop this process's SQLite locks on it.
    with suppress(FileExistsError):
        os.close(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, _FILE_MODE))


def lock(path: str | Path, *, blocking: bool = True) -> BaseFileLock:
    """A lock between processes, whose file is the owner's alone."""
    from filelock import FileLock

    make_folder(Path(path).parent)
    return FileLock(path, mode=_FILE_MODE, blocking=blocking)


def restrict(database: Path, own_folder: Path) -> None:
    """Take other users' access away from a database, its companions and the vault's `own_folder`.

    A folder that the user chose for the database may hold other things, so it is left as it is.
    """
    if os.name != "posix":
        return
    _restrict(own_folder)
    for suffix in _COMPANIONS:
        _restrict(Path(f"{database}{suffix}"))


def _restrict(path: Path) -> None:
    # It may be missing, on a read-only disk, or another user's. The vault must open all the same.
    with suppress(OSError):
        mode = path.stat().st_mode
        if not mode & _OTHERS:
            return
        # The contents go first, so that the next opening finishes what a crash left.
        if stat.S_ISDIR(mode):
            for child in path.iterdir():
                if not child.is_symlink():
                    _restrict(child)
        path.chmod(stat.S_IMODE(mode) & ~_OTHERS)
