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
    path: str
    raw: bytes
    text: str
    signature: str

    @property
    def hash(self) -> str:
        return outbox.hash_of(self.raw)


def unseen(tx: Transaction, vault: Path, path: str) -> bool:
    seen = tx.value("SELECT signature FROM vault_files WHERE path = ?", path)
    return _differs(vault, path, seen) and tx.keeps_files()


def unseen_in(tx: Transaction, vault: Path, folder: str) -> list[str]:
    known = _known(tx, folder) if tx.keeps_files() else {}
    return [path for path, seen in known.items() if _differs(vault, path, seen)]


def strays(tx: Transaction, vault: Path, folder: str) -> list[str]:
    """The Markdown files in a folder that we never wrote."""
    present = {f"{folder}/{file.name}" for file in (vault / folder).glob("*.md")}
    return sorted(present - _known(tx, folder).keys())


def _known(tx: Transaction, folder: str) -> dict[str, str]:
    select = "SELECT path, signature FROM vault_files WHERE path BETWEEN ? AND ?"
    return dict(map(tuple, tx.rows(select, f"{folder}/", f"{folder}0")))


def _differs(vault: Path, path: str, seen: str | None) -> bool:
    try:
        return bool(seen and signature(os.lstat(f"{vault}/{path}")) != seen)
    except OSError:
        return False


def read(vault: Path, path: str) -> File:
    import webencodings  # a search that finds no edit does not load it

    try:
        if (vault / path).is_symlink():
            raise UnreadableFile(f"{path} is a link, and is left alone.", "Make it a plain file.")
        with (vault / path).open("rb") as stream:
            before = signature(os.fstat(stream.fileno()))
            raw = stream.read(FILE_BYTES + 1)
        if len(raw) > FILE_BYTES:
            raise UnreadableFile(f"{path} is over {FILE_BYTES:,} bytes.", "Split it.")
        return File(path, raw, with_lf(webencodings.decode(raw, "utf-8", "strict")[0]), before)
    except UnicodeError as error:
        raise UnreadableFile(f"{path} is not UTF-8, and is left alone.", "Save it so.") from error
    except OSError as error:
        raise UnreadableFile(f"{path} cannot be read: {error.strerror}.") from error
