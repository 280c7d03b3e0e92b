"""Read one file and make all that the store needs of it, outside any transaction."""

import hashlib
import os
import time
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Literal

from citevault.errors import CitevaultError, ModelUnavailable, NotADocument
from citevault.evidence.source import Source
from citevault.evidence.splitting import HEADING_CHARS, split_passages
from citevault.index import passages
from citevault.settings import EncoderSettings
from citevault.sources import formats, skips
from citevault.sources.formats.seam import Document, Extraction
from citevault.sources.roots import Root, printable
from citevault.sources.signature import signature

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


def recipe(root: Root, name: str) -> str:
    return f"{formats.recipe(name)} {root.namespace} {root.doc_type} {root.encoding}"


def take_in(
    root: Root, path: str, name: str, known_hash: str | None, encoders: EncoderSettings
) -> Outcome:
    settled = None

    def outcome(state: State, reason: str | None, content: Content | None = None) -> Outcome:
        reason = printable(reason) if reason else None
        return Outcome(root, path, name, state, reason, settled, recipe(root, name), content)

    try:
        with open(path, "rb", opener=_without_following) as file:
            status = os.fstat(file.fileno())
            if time.time() - status.st_ctime > SETTLE_SECONDS:
                settled = signature(status)
            head = file.read(HEAD_BYTES)
            formats.admit(name, status.st_size, head)
            if skips.holds_private_key(head):
                return outcome("skipped", skips.SECRET)
            file.seek(0)
            data = file.read()
        file_hash = hashlib.sha256(data).hexdigest()
        if file_hash == known_hash:
            return outcome("indexed", None)
        extraction = formats.extract(Document(Path(path).name, data, root.encoding, encoders))
    except NotADocument as error:
        return outcome("skipped", str(error))
    except OSError as error:
        settled = None
        return outcome("unavailable", f"It cannot be read: {error.strerror}.")
    except CitevaultError as error:
        if isinstance(error, ModelUnavailable):
            settled = None  # no fault of the file's, so the next sync tries again
        return outcome("failed", str(error))

    content = _content(name, path, extraction, file_hash)
    return outcome("indexed", " ".join(extraction.warnings), content)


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


def _without_following(path: str, flags: int) -> int:
    """The file may have been swapped for a link or a pipe since it was listed."""
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0))
