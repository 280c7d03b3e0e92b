"""Undo the transfer encoding of a part of a mail or of a web archive."""

import quopri
import re
from email.message import Message

from citevault.sources.formats.decoding import decode
from citevault.sources.formats.types import Document

HEADER = "content-transfer-encoding"
_PADDED_BREAK = re.compile(rb"=[ \t]+(?=\r?\n)")


def as_sent(document: Document) -> bytes:
    """Undo what saving a MIME file in an editor, or on an old Mac, has done to it."""
    data = document.data
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = decode(document).encode()
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    return data.removeprefix(b"\xef\xbb\xbf").lstrip()


def name_of(part: Message) -> str:
    return next(iter(str(part.get(HEADER, "")).lower().split()), "7bit").strip(';"')


def decoded(part: Message) -> bytes:
    """Return the part's content. Damage is noted in its `defects`."""
    name = name_of(part)
    # A gateway may pad lines with spaces (RFC 2045, 6.7), which the library does not allow for.
    if name == "base64" and isinstance(lines := part.get_payload(), str):
        part.set_payload(lines.replace(" ", "").replace("\t", ""))
    is_quoted = name == "quoted-printable"
    del part[HEADER]
    part[HEADER] = "8bit" if is_quoted else name
    data = part.get_payload(decode=True)
    part.replace_header(HEADER, name)
    if not isinstance(data, bytes):
        return b""
    return quopri.decodestring(_PADDED_BREAK.sub(b"=", data)) if is_quoted else data
