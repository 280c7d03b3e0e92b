"""Read one file and make all that the store needs of it, outside any transaction."""

import hashlib
import io
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import BinaryIO, Literal

from citevault.errors import CitevaultError, InvalidInput, ModelUnavailable, NotADocument
from citevault.evidence.escaping import printable
from citevault.evidence.passage import HEADING_CHARS
from citevault.evidence.source import Source
from citevault.evidence.splitting import split_passages
from citevault.index import passages
from citevault.index.entries import document_entries
from citevault.settings import EncoderSettings
from citevault.sources import file_id, formats
from citevault.sources.formats.notion_names import without_ids
from citevault.sources.formats.types import Document, Extraction
from citevault.sources.links import open_unfollowed
from citevault.sources.roots import Root
from citevault.store.file_stamp import signature

State = Literal["indexed", "skipped", "failed", "unavailable"]
# File times are coarse, so a file this fresh could change again and keep them.
FRESH_SECONDS = 2
_NAMED_BY_FOLDER = ("readme", "index", "_index", "__init__")


@dataclass(frozen=True)
class Content:
    source: Source
    file_hash: str
    entries: list[passages.Entry]
    tags: tuple[str, ...]
    kept: bytes | None = None
    """What to keep in place of an upload's bytes, if they hold a credential."""


@dataclass(frozen=True)
class FileOutcome:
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
    """How a file is read today. When that changes, the next sync reads it again."""
    return f"{formats.recipe(name, encoders)} {root.namespace} {root.doc_type} {root.encoding}"


@dataclass(frozen=True)
class Served:
    """What a web server said of a file, whose address need not show its format."""

    suffix: str
    charset: str | None


@dataclass(frozen=True)
class FileToRead:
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
    taken_out: frozenset[str] = frozenset()
    """The hashes of the files that stay out even as its attachments."""
    served: Served | None = None

    def outcome(
        self,
        state: State,
        reason: str | None,
        signature: str | None = None,
        content: Content | None = None,
    ) -> FileOutcome:
        return FileOutcome(
            root=self.root,
            path=self.path,
            name=self.name,
            state=state,
            reason=reason,
            signature=signature,
            recipe=recipe(self.root, self.name, self.encoders),
            content=content,
        )


def read_one(file: FileToRead) -> FileOutcome:
    """Read a file, mask its credentials and split it. A fault becomes the outcome's reason."""
    # A sync that finds no change does not load these.
    from citevault.sources import mask_secrets
    from citevault.sources.enclosed_files import EnclosedFiles

    if file.data and file.data.startswith(mask_secrets.KEPT_TEXT):
        return _indexed(file, *mask_secrets.from_kept(file.data))
    stamp = None
    served = file.served
    file_name = f"page{served.suffix}" if served else Path(file.path).name
    enclosed = EnclosedFiles(file.taken_out)
    try:
        with _opened(file) as (stream, size, stamp):
            formats.validate(
                file_name if served else file.name, size, stream.read(formats.HEAD_BYTES)
            )
            stream.seek(0)
            data = stream.read()
        file_hash = hashlib.sha256(data).hexdigest()
        if file_hash == file.known_hash:
            return file.outcome("indexed", None, stamp)
        document = Document(
            name=file_name,
            data=data,
            encoding=file.root.encoding or (served.charset if served else None),
            _encoders=file.encoders,
            _read_enclosed=enclosed.read,
        )
        extracted = formats.extract(document)
        extraction = mask_secrets.masked(document.name, extracted)
    except NotADocument as error:
        return file.outcome("skipped", str(error), stamp)
    # The next two are no fault of the file's. With no signature, the next sync tries again.
    except OSError as error:
        return file.outcome("unavailable", f"It cannot be read: {error.strerror}.")
    except ModelUnavailable as error:
        return file.outcome("failed", str(error))
    except CitevaultError as error:
        return file.outcome("failed", str(error), stamp)
    # An upload's bytes may hold one that its text does not show, as in a web page's script.
    is_secret = file.data is not None and (
        extraction != extracted or enclosed.held_secret or mask_secrets.shows_credential(data)
    )
    kept = mask_secrets.to_kept(extraction, file_hash) if is_secret else None
    return _indexed(file, extraction, file_hash, stamp, kept)


def to_stage(upload: FileToRead) -> bytes:
    """The bytes to store until an upload's job runs. A credential in plain text is masked first.

    One inside a PDF or the like is found only by the job, which then replaces the bytes.
    """
    from citevault.sources import mask_secrets

    data = upload.data or b""
    if data.startswith(mask_secrets.KEPT_TEXT):
        raise InvalidInput(f"{upload.name} was refused. It is a binary file.")
    if not mask_secrets.shows_credential(data):
        return data
    outcome = read_one(upload)
    if not outcome.content:
        raise InvalidInput(f"{upload.name} was refused. {outcome.reason}", "Nothing was stored.")
    return outcome.content.kept or data


def _indexed(
    file: FileToRead,
    extraction: Extraction,
    file_hash: str,
    stamp: str | None = None,
    kept: bytes | None = None,
) -> FileOutcome:
    content = replace(content_of(file.name, file.path, extraction, file_hash), kept=kept)
    return file.outcome("indexed", " ".join(extraction.warnings) or None, stamp, content)


def content_of(name: str, path: str | None, extraction: Extraction, file_hash: str) -> Content:
    """Split a masked extraction into what the store keeps."""
    file = PurePosixPath(without_ids(name))
    stem = file.parent.name if file.stem.lower() in _NAMED_BY_FOLDER else file.stem
    title = printable(extraction.title or stem or file.stem)[:HEADING_CHARS]
    # The added folder's own name is left out: every file has it.
    where = " ".join([*file.parts[1:-1], file.stem])
    source = Source(name, extraction.text, locators=extraction.locators, path=path)
    split = split_passages(source.text, extraction.syntax, title, source.locators, name=name)
    entries = document_entries(list(split), where, title)
    return Content(source, file_hash, entries, tuple(map(printable, extraction.tags)))


@contextmanager
def _opened(file: FileToRead) -> Iterator[tuple[BinaryIO, int, str | None]]:
    """Yield the open file, its size, and its id with its signature if that can be relied on."""
    if file.data is not None:
        yield io.BytesIO(file.data), file.size, None
        return
    with open_unfollowed(file.path) as stream:
        opened = os.fstat(stream.fileno())
        # Later syncs compare with `lstat`, whose change time on Windows is not that of `fstat`.
        listed = os.lstat(file.path)
        is_settled = time.time() - max(opened.st_ctime, listed.st_ctime) > FRESH_SECONDS
        sign = signature(listed) if is_settled and os.path.samestat(opened, listed) else None
        yield stream, opened.st_size, file_id.stamp(sign, file_id.of_open_file(stream.fileno()))
