"""Read one file and make all that the store needs of it, outside any transaction."""

import hashlib
import io
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import BinaryIO, Literal

from citevault.errors import CitevaultError, ModelUnavailable, NotADocument
from citevault.evidence.source import Source
from citevault.evidence.splitting import HEADING_CHARS, split_passages
from citevault.index import passages
from citevault.settings import EncoderSettings
from citevault.sources import formats, skips
from citevault.sources.formats.seam import Document, Extraction
from citevault.sources.roots import Root, printable
from citevault.store.signature import signature

State = Literal["indexed", "skipped", "failed", "unavailable"]
HEAD_BYTES = 8192
# File times are coarse, so a file this fresh could change again and keep them.
SETTLE_SECONDS = 2
_NAMED_BY_FOLDER = ("readme", "index", "_index", "__init__")


@dataclass(frozen=True)
class Content:
    source: Source
    file_hash: str
    entries: list[passages.Entry]
    tags: tuple[str, ...]


@dataclass(frozen=True)
class Outcome:
    """What became of a file. If it is indexed and has no content, its bytes are as they were."""

    root: Root
    path: str
    name: str
    state: State
    reason: str | None = None
    signature: str | None = None
    recipe: str | None = None
    content: Content | None = None


def recipe(root: Root, name: str, encoders: EncoderSettings) -> str:
    return f"{formats.recipe(name, encoders)} {root.namespace} {root.doc_type} {root.encoding}"


@dataclass(frozen=True)
class Intake:
    """A file to read."""

    root: Root
    path: str
    name: str
    size: int
    known_hash: str | None
    """Of its bytes when it was last indexed."""
    encoders: EncoderSettings
    data: bytes | None = None
    """Of an upload, which is on no disk."""

    def outcome(
        self,
        state: State,
        reason: str | None,
        signature: str | None = None,
        content: Content | None = None,
    ) -> Outcome:
        made_with = recipe(self.root, self.name, self.encoders)
        return Outcome(
            self.root, self.path, self.name, state, reason, signature, made_with, content
        )


def take_in(file: Intake) -> Outcome:
    settled = None
    try:
        with _opened(file) as (stream, size, settled):
            head = stream.read(HEAD_BYTES)
            formats.admit(file.name, size, head)
            if skips.holds_private_key(head):
                return file.outcome("skipped", skips.SECRET, settled)
            stream.seek(0)
            data = stream.read()
        file_hash = hashlib.sha256(data).hexdigest()
        if file_hash == file.known_hash:
            return file.outcome("indexed", None, settled)
        document = Document(Path(file.path).name, data, file.root.encoding, file.encoders)
        extraction = formats.extract(document)
    except NotADocument as error:
        return file.outcome("skipped", str(error), settled)
    # The next two are no fault of the file's. With no signature, the next sync tries again.
    except OSError as error:
        return file.outcome("unavailable", f"It cannot be read: {error.strerror}.")
    except ModelUnavailable as error:
        return file.outcome("failed", str(error))
    except CitevaultError as error:
        return file.outcome("failed", str(error), settled)
    content = _content(file.name, file.path, extraction, file_hash)
    return file.outcome("indexed", " ".join(extraction.warnings) or None, settled, content)


def _content(name: str, path: str, extraction: Extraction, file_hash: str) -> Content:
    file = PurePosixPath(name)
    stem = file.parent.name if file.stem.lower() in _NAMED_BY_FOLDER else file.stem
    title = printable(extraction.title or stem or file.stem)[:HEADING_CHARS]
    # The added folder's own name is left out: every file has it.
    where = " ".join([*file.parts[1:-1], file.stem])
    source = Source(name, extraction.text, locators=extraction.locators, path=path)
    split = split_passages(source.text, extraction.syntax, title, source.locators)
    entries = [passages.entry(passage, where) for passage in split]
    return Content(source, file_hash, entries, tuple(map(printable, extraction.tags)))


@contextmanager
def _opened(file: Intake) -> Iterator[tuple[BinaryIO, int, str | None]]:
    """With its size, and its signature if that can be relied on."""
    if file.data is not None:
        yield io.BytesIO(file.data), file.size, None
        return
    with open(file.path, "rb", opener=_without_following) as stream:
        status = os.fstat(stream.fileno())
        settled = time.time() - status.st_ctime > SETTLE_SECONDS
        yield stream, status.st_size, signature(status) if settled else None


def _without_following(path: str, flags: int) -> int:
    """The file may have been swapped for a link or a pipe since it was listed."""
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0))
