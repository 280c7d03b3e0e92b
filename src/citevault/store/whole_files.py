"""Write a new file so that it is whole or absent, however the process ends."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

_DESCRIPTORS = "/proc/self/fd"


@contextmanager
def creating(path: Path, mode: int = 0o666) -> Iterator[IO[bytes]]:
    """Open a new file that gets its name only when the block ends. It never replaces one."""
    unnamed = _open_unnamed(path.parent, mode)
    with unnamed or tempfile.TemporaryFile(dir=path.parent) as stream:
        yield stream
        if unnamed:
            _sync(stream)
            _link(stream, path)
        else:
            _copy(stream, path, mode)


def unfinished_copy(path: Path) -> Path:
    """Where `replace` writes first. A kill leaves this file behind."""
    return path.with_name(f".{path.name}.unfinished")


def replace(path: Path, data: bytes) -> None:
    """Give a file new contents. A kill leaves a hidden copy, which the next write replaces."""
    unfinished = unfinished_copy(path)
    unfinished.unlink(missing_ok=True)
    try:
        with unfinished.open("xb") as output:
            output.write(data)
            _sync(output)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def _open_unnamed(folder: Path, mode: int) -> IO[bytes] | None:
    """Open a file that can be named later. Only Linux offers that, and not on every disk."""
    if not (hasattr(os, "O_TMPFILE") and Path(_DESCRIPTORS).is_dir()):
        return None
    try:
        return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_RDWR, mode), "w+b")
    except OSError:
        return None


def _link(stream: IO[bytes], path: Path) -> None:
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        # Only with a folder's descriptor does Python follow the link to the open file.
        os.link(f"{_DESCRIPTORS}/{stream.fileno()}", path.name, dst_dir_fd=folder)
        os.fsync(folder)
    finally:
        os.close(folder)


def _copy(stream: IO[bytes], path: Path, mode: int) -> None:
    """Copy the stream to `path`. A kill leaves NAME.unfinished, which the next try replaces."""
    unfinished = path.with_name(f"{path.name}.unfinished")
    unfinished.unlink(missing_ok=True)
    unfinished.touch(mode)
    try:
        with unfinished.open("wb") as output:
            stream.seek(0)
            shutil.copyfileobj(stream, output)
            _sync(output)
        if os.path.lexists(path):
            raise FileExistsError(0, "it is there already", str(path))
        unfinished.rename(path)
    finally:
        unfinished.unlink(missing_ok=True)


def _sync(stream: IO[bytes]) -> None:
    stream.flush()
    os.fsync(stream.fileno())
