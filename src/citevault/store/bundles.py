"""A folder of files with a manifest of their digests: an exported pack, or a case's bundle."""

import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ValidationError

from citevault.errors import InvalidInput, StoreError
from citevault.evidence.findings import Finding
from citevault.store.outbox import hash_of

Record = TypeVar("Record", bound=BaseModel)
MANIFEST = "manifest.json"


class Manifest(BaseModel):
    format: Literal[1]
    created: str
    files: dict[str, str]
    """The digest of every other file, by its path."""


def source_path(digest: str) -> str:
    """Return where a bundle keeps the source text with this digest."""
    return f"sources/{digest.removeprefix('sha256:')}.txt"


def with_manifest(files: Iterable[tuple[str, str]], created: str) -> Iterator[tuple[str, str]]:
    """Yield each (path, text) pair, and then a manifest of their digests."""
    digests = {}
    for path, text in files:
        digests[path] = hash_of(text.encode())
        yield path, text
    yield MANIFEST, Manifest(format=1, created=created, files=digests).model_dump_json(indent=1)


def write(target: Path, files: Iterable[tuple[str, str]]) -> list[str]:
    """Write the files into a new folder, which appears whole or not at all. Returns their paths."""
    if target.exists():
        raise InvalidInput(f"{target} exists already.", "Name a new folder.")
    written = []
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=target.parent) as scratch:
            folder = Path(scratch, "pack")
            for path, text in files:
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_bytes(text.encode())
                written.append(path)
            folder.rename(target)
    except OSError as error:
        hint = "Free some space, or name another folder."
        raise StoreError(f"{target} could not be written: {error.strerror}.", hint) from error
    return written


class Bundle:
    """An exported folder, opened for checking."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.manifest = self.record(MANIFEST, Manifest)
        # Only what lies in the folder is opened, whatever paths the manifest names.
        self.present = {
            file.relative_to(folder).as_posix(): file
            for file in folder.rglob("*")
            if file.is_file() and not file.is_symlink()
        }

    def text(self, name: str) -> str:
        """Return a file's text, or "" if it is missing."""
        file = self.present.get(name)
        return file.read_bytes().decode(errors="replace") if file else ""

    def record(self, name: str, kind: type[Record]) -> Record:
        """Parse a JSON file of the bundle as the given model."""
        file = self._folder / name
        hint = "Name a folder that `pack export` or `cases export` made."
        try:
            return kind.model_validate_json(file.read_bytes())
        except OSError as error:
            raise InvalidInput(f"{file} cannot be read: {error.strerror}.", hint) from error
        except ValidationError as error:
            first = error.errors()[0]
            cause = " ".join([*map(str, first["loc"]), first["msg"]])
            raise InvalidInput(f"{file} is not as a pack has it: {cause}.", hint) from error

    def faults(self) -> Iterator[Finding]:
        """Report each file of the manifest that is missing or has changed."""
        for name, digest in self.manifest.files.items():
            if name not in self.present:
                yield Finding("file", "blocking", f"{name} is missing.")
            elif hash_of(self.present[name].read_bytes()) != digest:
                yield Finding("file", "blocking", f"{name} has changed.")
