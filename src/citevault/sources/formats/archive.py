"""Open the ZIP container of a DOCX, PPTX, XLSX or EPUB file, checking it before it is unpacked."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from lxml import etree

from citevault.errors import TooLarge, UnreadableFile
from citevault.sources import limits

# How older Office files begin, and also newer ones that are encrypted.
_OLE = bytes.fromhex("d0cf11e0a1b11ae1")
_ENCRYPTED_FLAG = 1
_UNLOCK = "Save a copy without the password and add that."
# What the readers raise for a missing, cut-off or malformed member. XML errors are SyntaxErrors.
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, KeyError, ValueError, SyntaxError, ExpatError)


@contextmanager
def opened(data: bytes, kind: str) -> Iterator[ZipFile]:
    """Open the archive. Damage found inside the `with` block also raises `UnreadableFile`."""
    if data.startswith(_OLE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise UnreadableFile("It is encrypted with a password.", _UNLOCK)
        raise UnreadableFile(
            f"It is in an older Office format, not {kind}.", f"Open it and save it as {kind}."
        )
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            _validate(archive)
            yield archive
    except _DAMAGE as error:
        cause = str(error).partition("\n")[0].strip("\"'. ") or type(error).__name__
        raise UnreadableFile(
            f"It is damaged or is no {kind} file: {cause}.",
            "Check that it opens in the program that made it, and save it again.",
        ) from error


def xml(archive: ZipFile, name: str) -> Any:
    """Parse a member of the archive, and return its root element."""
    return etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False))


def office_title(archive: ZipFile) -> str | None:
    name = "docProps/core.xml"
    return xml(archive, name).findtext("{*}title") if name in archive.namelist() else None


def _validate(archive: ZipFile) -> None:
    members = archive.infolist()
    # The declared sizes can be trusted: zipfile never returns more of a member than they say.
    size = sum(member.file_size for member in members)
    if size > limits.UNPACKED_BYTES:
        raise TooLarge(
            f"It unpacks to {size:,} bytes, and the limit is {limits.UNPACKED_BYTES:,}.",
            "Split it, or save a copy without its embedded media.",
        )
    if any(member.flag_bits & _ENCRYPTED_FLAG for member in members):
        raise UnreadableFile("It is encrypted with a password.", _UNLOCK)
