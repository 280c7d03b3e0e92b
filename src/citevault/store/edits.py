"""Notice and read what someone else saved in one of the vault's own files."""

import os
from dataclasses import dataclass
from pathlib import Path

from citevault.errors import UnreadableFile
from citevault.evidence.lines import with_lf
from citevault.store import outbox
from citevault.store.database import Transaction
from citevault.store.file_stamp import signature

FILE_BYTES = 1_000_000


@dataclass(frozen=True)
class File:
    """One of the vault's own files, as it was read."""

    path: str
    raw: bytes
    text: str
    """Decoded, with LF line ends."""
    hash: str
    """Of the bytes on disk, even if something was then taken out of `raw` and `text`."""
    signature: str


def has_changed(tx: Transaction, vault: Path, path: str) -> bool:
    """Whether a file that the vault knows has changed on disk since it was last seen."""
    seen = tx.value("SELECT signature FROM vault_files WHERE path = ?", path)
    return _differs(vault, path, seen) and tx.keeps_files()


def unseen_in(tx: Transaction, vault: Path, folder: str) -> list[str]:
    """Return the known files in a folder that have changed on disk since they were last seen."""
    known = _known(tx, folder) if tx.keeps_files() else {}
    return [path for path, seen in known.items() if _differs(vault, path, seen)]


def strays(tx: Transaction, vault: Path, folder: str) -> list[str]:
    """Return the Markdown files in a folder that the vault does not know."""
    present = {f"{folder}/{file.name}" for file in (vault / folder).glob("*.md")}
    return sorted(present - _known(tx, folder).keys())


def _known(tx: Transaction, folder: str) -> dict[str, str]:
    """The last seen signature of each file in a folder, by its path."""
    select = "SELECT path, signature FROM vault_files WHERE path BETWEEN ? AND ?"
    return dict(map(tuple, tx.rows(select, f"{folder}/", f"{folder}0")))


def _differs(vault: Path, path: str, seen: str | None) -> bool:
    try:
        return bool(seen and signature(os.lstat(f"{vault}/{path}")) != seen)
    except OSError:
        return False


def read(vault: Path, path: str) -> File:
    """Read a file as UTF-8, or as UTF-16 if it has a byte order mark."""
    import webencodings  # a search that finds no edit does not load it

    try:
        if (vault / path).is_symlink():
            raise UnreadableFile(f"{path} is a link, and is left alone.", "Make it a plain file.")
        with (vault / path).open("rb") as stream:
            before = signature(os.fstat(stream.fileno()))
            raw = stream.read(FILE_BYTES + 1)
        if len(raw) > FILE_BYTES:
            raise UnreadableFile(f"{path} is over {FILE_BYTES:,} bytes.", "Split it.")
        text, _ = webencodings.decode(raw, "utf-8", "strict")
        return File(
            path=path, raw=raw, text=with_lf(text), hash=outbox.hash_of(raw), signature=before
        )
    except UnicodeError as error:
        raise UnreadableFile(f"{path} is not UTF-8, and is left alone.", "Save it so.") from error
    except OSError as error:
        raise UnreadableFile(f"{path} cannot be read: {error.strerror}.") from error
