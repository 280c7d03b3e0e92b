"""Extract a message or a mailbox. Its content decides how, since suffixes are often wrong."""

import re
from collections.abc import Iterator
from itertools import pairwise

from citevault.errors import UnreadableFile
from citevault.sources.formats import ole, text, transfer_encoding, writer
from citevault.sources.formats.mail import mime, outlook, writing
from citevault.sources.formats.mail.message import Message
from citevault.sources.formats.types import Document, Extraction

_HEAD_BYTES = 200_000
_FIELD = rb"[!-9;-~]{1,80}:"
_KNOWN_FIELD = re.compile(rb"(?im)^(?:from|to|subject|date|received|message-id|content-type):")
# A sentence may begin with "From" too, where a program did not escape it.
_SEPARATOR = re.compile(
    rb"(?m)^From (?:-?\r?|\S[^\n]{0,300}\d:\d\d[^\n]{0,60})\n(?=" + _FIELD + rb")"
)
_ESCAPED_FROM = re.compile(rb"(?m)^>(>*From )")


def extract(document: Document) -> Extraction:
    if ole.is_ole(document.data):
        return writing.write([outlook.read(document.data)], document)
    data = transfer_encoding.as_sent(document)
    if not _is_mail(data):
        if document.name.lower().endswith(".msg") and b"\0" not in data:
            return text.plain(document)  # programs keep their own texts under this suffix too
        raise UnreadableFile(
            "It is damaged or is no mail: it does not begin with a message's headers.",
            "If it is plain text, give it the suffix .txt.",
        )
    if data.startswith(b"From "):
        return writing.write(_mailbox(data, document.encoding), document, is_mailbox=True)
    message = mime.read(data, document.encoding)
    message.is_deleted = False  # someone saved it by itself, and so meant to keep it
    _require_readable(message)
    return writing.write([message], document)


def _require_readable(message: Message) -> None:
    body = "".join(message.body)
    if body == writer.not_read(mime.ENCRYPTED):
        raise UnreadableFile("It is encrypted or sealed.", "Save a decrypted copy and add that.")
    if body == writer.not_read(mime.DAMAGED) and not message.attachments:
        raise UnreadableFile("It is damaged: its body cannot be decoded.", "Save it again.")


def _is_mail(data: bytes) -> bool:
    headers = re.split(rb"\n\r?\n", data[:_HEAD_BYTES], maxsplit=1)[0]
    return bool(re.match(b"From |" + _FIELD, headers) and _KNOWN_FIELD.search(headers))


def _mailbox(data: bytes, encoding: str | None) -> Iterator[Message]:
    """Yield each message. One that is damaged leaves a marker, and costs no other."""
    starts = [0, *(found.start() for found in _SEPARATOR.finditer(data, 1)), len(data)]
    for number, (start, end) in enumerate(pairwise(starts), start=1):
        try:
            yield mime.read(_ESCAPED_FROM.sub(rb"\1", data[start:end]), encoding)
        except (UnreadableFile, ValueError, LookupError):
            yield Message(subject=f"Message {number}", body=[writer.not_read(mime.DAMAGED)])
