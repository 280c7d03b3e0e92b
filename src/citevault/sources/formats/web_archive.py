"""A page and its style sheets in one MIME file (MHTML), as Chrome, Edge and Word save it."""

import email
import hashlib
from collections.abc import Mapping
from dataclasses import replace
from email.message import Message
from urllib.parse import quote, unquote, urljoin

from citevault.errors import UnreadableFile
from citevault.sources.formats import html, transfer_encoding
from citevault.sources.formats.types import Document, Extraction

CUT_OFF = "It is cut off or damaged, so some of it may be missing."
_PAGES = ("text/html", "application/xhtml+xml")


def extract(document: Document) -> Extraction:
    archive = email.message_from_bytes(transfer_encoding.as_sent(document))
    parts = [part for part in archive.walk() if not part.is_multipart()]
    pages = [part for part in parts if part.get_content_type() in _PAGES]
    if not pages:
        raise UnreadableFile("It is damaged or is no web archive: it holds no page.")
    start = archive.get_param("start")
    page = next((part for part in pages if start and part["content-id"] == start), pages[0])
    base = _header(page, "content-location")
    by_address = {f"cid:{_header(part, 'content-id').strip('<>')}": part for part in parts}
    by_address |= {_address(base, _header(part, "content-location")): part for part in parts}

    def read_linked(reference: str) -> bytes:
        part = by_address.get(_address(base, reference))
        if part is None:
            raise UnreadableFile("It was not saved with the page.")
        if part.get_content_type() == "text/x-not-fetched":
            raise UnreadableFile(transfer_encoding.decoded(part).decode(errors="replace"))
        return transfer_encoding.decoded(part)

    inner = replace(
        document,
        data=transfer_encoding.decoded(page),
        encoding=document.encoding or page.get_content_charset(),
        _read_linked=read_linked,
    )
    extraction = html.extract(inner)
    if archive.defects:
        return replace(extraction, warnings=(CUT_OFF, *extraction.warnings))
    return extraction


def packed(page: bytes, sheets: Mapping[str, bytes], causes: Mapping[str, str]) -> bytes:
    """Keep a fetched page with its sheets, and the causes why others could not be fetched.

    Nothing is encoded, so that a search for credentials sees every byte.
    """
    parts = [("text/html", "", page)]
    parts += [("text/css", reference, data) for reference, data in sheets.items()]
    parts += [("text/x-not-fetched", name, cause.encode()) for name, cause in causes.items()]
    boundary = hashlib.sha256(b"".join(data for _, _, data in parts)).hexdigest()
    pieces = [f'Content-Type: multipart/related; boundary="{boundary}"\r\n'.encode()]
    for kind, reference, data in parts:
        location = quote(unquote(reference), safe="/:?=&@")
        headers = f"Content-Type: {kind}\r\nContent-Location: {location}\r\n"
        pieces += [f"\r\n--{boundary}\r\n{headers}\r\n".encode(), data]
    return b"".join([*pieces, f"\r\n--{boundary}--\r\n".encode()])


def _address(base: str, reference: str) -> str:
    return urljoin(unquote(base), unquote(reference))


def _header(part: Message, name: str) -> str:
    """A long address is folded over several lines."""
    return "".join(line.strip() for line in str(part.get(name, "")).splitlines())
