"""Read one file and make all that the store needs of it, outside any transaction."""

import errno
import hashlib
import io
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import BinaryIO, Literal, NamedTuple

from citevault.errors import CitevaultError, InvalidInput, ModelUnavailable, NotADocument
from citevault.evidence.escaping import printable
from citevault.evidence.passage import HEADING_CHARS
from citevault.evidence.source import Source
from citevault.evidence.splitting import split_passages
from citevault.index import passages
from citevault.index.entries import document_entries
from citevault.settings import EncoderSettings
from citevault.sources import attachments, file_id, formats, limits
from citevault.sources.attachments import Attachments
from citevault.sources.formats.notion_names import without_ids
from citevault.sources.formats.types import Attachment, Document, Extraction
from citevault.sources.linked_sheets import LinkedSheets
from citevault.sources.links import open_unfollowed
from citevault.sources.roots import Root
from citevault.store.file_stamp import FRESH_SECONDS, signature

State = Literal["indexed", "skipped", "failed", "unavailable"]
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
    attachments: tuple[str, ...] = ()
    """The names of those that are sources of their own."""
    sheets: str | None = None
    """The stamp of the style sheets that it links to."""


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
    if file.data is not None or attachments.is_attached(file.path):
        return _read(file)
    attached = Attachments()
    sheets = LinkedSheets(Path(file.path), Path(file.root.path))
    outcome = _read(file, attached, sheets)
    return replace(outcome, attachments=tuple(attached.by_name), sheets=sheets.stamp())


def _read(
    file: FileToRead, attached: Attachments | None = None, sheets: LinkedSheets | None = None
) -> FileOutcome:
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
        with _opened(file) as (stream, size, stamp, attachment):
            formats.validate(
                file_name if served else file.name, size, stream.read(formats.HEAD_BYTES)
            )
            stream.seek(0)
            data = stream.read()
        file_hash = hashlib.sha256(data).hexdigest()
        if file_hash == file.known_hash:
            return file.outcome("indexed", None, stamp)
        encoding = file.root.encoding or (served.charset if served else None)
        document = Document(
            name=file_name,
            data=data,
            encoding=(attachment and attachment.encoding) or encoding,
            _encoders=file.encoders,
            _read_enclosed=enclosed.read,
            _set_apart=attached.add if attached else None,
            _read_linked=sheets.read if sheets else None,
        )
        extracted = formats.extract(document)
        if attachment:  # its title is the context of whatever is quoted from it
            extracted = replace(extracted, title=f"{file_name}, attached to {attachment.message}")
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


class _Opened(NamedTuple):
    stream: BinaryIO
    size: int
    stamp: str | None = None
    """Its id, with its signature if that can be relied on."""
    attachment: Attachment | None = None


@contextmanager
def _opened(file: FileToRead) -> Iterator[_Opened]:
    if file.data is not None:
        yield _Opened(io.BytesIO(file.data), file.size)
        return
    path = attachments.file_of(file.path)
    with open_unfollowed(path) as stream:
        opened = os.fstat(stream.fileno())
        # Later syncs compare with `lstat`, whose change time on Windows is not that of `fstat`.
        listed = os.lstat(path)
        is_settled = time.time() - max(opened.st_ctime, listed.st_ctime) > FRESH_SECONDS
        sign = signature(listed) if is_settled and os.path.samestat(opened, listed) else None
        if path == file.path:
            stamp = file_id.stamp(sign, file_id.of_open_file(stream.fileno()))
            yield _Opened(stream, opened.st_size, stamp)
            return
    attachment = attachment_at(file.path, file.root.encoding)
    yield _Opened(io.BytesIO(attachment.data), len(attachment.data), sign, attachment)


def attachment_at(path: str, encoding: str | None) -> Attachment:
    """Take an attachment out of its mail. Like a file, it raises `OSError` if it has gone."""
    mail = attachments.file_of(path)
    found = attachments_of(mail, signature(os.lstat(mail)), encoding)
    if attachment := found.get(attachments.name_in(path)):
        return attachment
    raise FileNotFoundError(errno.ENOENT, "its mail no longer has it")


@lru_cache(maxsize=1)
def attachments_of(mail: str, _signature: str, encoding: str | None) -> dict[str, Attachment]:
    """A mailbox is parsed once for all its attachments. A sync clears the cache when it ends."""
    with open_unfollowed(mail) as stream:
        data = stream.read(limits.DOCUMENT_BYTES)
    attached = Attachments()
    formats.extract(Document(Path(mail).name, data, encoding, _set_apart=attached.add))
    return attached.by_name
